//! From the paths on the command line to what the library takes.

mod stream;

use conedim::{Grouping, LeftOut, Monitor, Points, Source};

pub use stream::stream;

use crate::arguments::Data;
use crate::failure::Result;

/// A data set in memory.
pub struct Loaded {
    pub points: Points<'static>,
    pub source: Source,
    pub grouping: Option<Grouping>,
}

/// Reads all the inputs as one data set. The array is moved, never copied.
pub fn load(data: &Data, group_by: Option<&str>, monitor: &Monitor) -> Result<Loaded> {
    monitor.begin("reading", 0);
    let dataset = conedim_io::read_all(&data.inputs, &data.read_options(group_by))?;
    let grouping = dataset
        .groups
        .zip(group_by)
        .map(|(groups, column)| Grouping {
            column: column.to_owned(),
            labels: groups.labels,
            of_row: groups.of_row,
        });
    let source = Source {
        names: dataset.names,
        left_out: left_out(&dataset.left_out),
        dropped_rows: dataset.dropped_rows,
        notes: dataset.notes,
    };
    Ok(Loaded {
        points: dataset.matrix.convert(),
        source,
        grouping,
    })
}

fn left_out(columns: &[conedim_io::LeftOut]) -> Vec<LeftOut> {
    columns
        .iter()
        .map(|out| LeftOut {
            column: out.column.clone(),
            reason: out.reason.to_string(),
        })
        .collect()
}
