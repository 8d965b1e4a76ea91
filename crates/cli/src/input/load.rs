//! Input that is read whole.

use std::path::PathBuf;

use conedim::auto::Scaling;
use conedim::periods::Periods;
use conedim::{Grouping, LeftOut, Options, Points, Source};
use conedim_io::ReadOptions;

use super::{clock, picture};
use crate::arguments;
use crate::failure::{Result, with_flags};

/// A data set in memory, with its gaps filled and its columns wrapped.
pub struct Loaded {
    pub points: Points<'static>,
    pub source: Source,
    pub grouping: Option<Grouping>,
    /// The options that remain to be applied.
    pub options: Options,
}

/// How to read the input of a command that can group its rows.
pub fn read_options(arguments: &arguments::Study) -> ReadOptions {
    ReadOptions {
        group_by: arguments.group_by.clone(),
        labels: arguments.labels.clone(),
        ..arguments.data.read_options()
    }
}

/// Reads all the inputs as one data set. The array is moved, never copied.
pub fn load(inputs: &[PathBuf], reading: &ReadOptions, options: &Options) -> Result<Loaded> {
    options.monitor.begin("reading", 0);
    let is_grouped = reading.group_by.is_some() || reading.labels.is_some();
    if let Some(picture) = picture::load(inputs, options).filter(|_| !is_grouped) {
        return picture;
    }
    let dataset = conedim_io::read_all(inputs, reading)?;
    let mut options = options.clone();
    if dataset.is_spatial && options.scale == Scaling::Auto {
        options.scale = Scaling::None;
    }
    if (dataset.is_spatial || dataset.image_shape.is_some()) && options.period == Periods::Auto {
        options.period = Periods::None;
    }
    let grouping = dataset.groups.map(|groups| Grouping {
        column: reading.group_by.clone().unwrap_or_else(|| "label".into()),
        labels: groups.labels,
        of_row: groups.of_row,
    });
    let mut source = Source {
        names: dataset.names,
        left_out: left_out(&dataset.left_out),
        dropped_rows: dataset.dropped_rows,
        clock: clock::read(inputs, reading),
        notes: dataset.notes.iter().map(|it| with_flags(it)).collect(),
    };
    let (points, options) = options.settle_columns(dataset.matrix.convert(), &mut source)?;
    Ok(Loaded {
        points,
        options,
        source,
        grouping,
    })
}

pub fn left_out(columns: &[conedim_io::LeftOut]) -> Vec<LeftOut> {
    columns
        .iter()
        .map(|out| LeftOut {
            column: out.column.clone(),
            reason: out.reason.to_string(),
        })
        .collect()
}
