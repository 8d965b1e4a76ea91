//! Input that is read whole.

use std::path::{Path, PathBuf};

use conedim::auto::Scaling;
use conedim::periods::Periods;
use conedim::{Grouping, LeftOut, Options, Source};
use conedim_io::ReadOptions;

use super::{Loaded, clock, picture};
use crate::arguments;
use crate::failure::{Result, with_flags};

/// How to read the input of a command that can group its rows.
pub fn read_options(arguments: &arguments::Study) -> ReadOptions {
    ReadOptions {
        group_by: arguments.group_by.clone(),
        labels: arguments.labels.clone(),
        ..arguments.data.read_options()
    }
}

/// As [`read`], with the gaps filled and the columns wrapped.
pub fn load(inputs: &[PathBuf], reading: &ReadOptions, options: &Options) -> Result<Loaded> {
    let mut loaded = read(inputs, reading, options)?;
    (loaded.points, loaded.options) = loaded
        .options
        .settle_columns(loaded.points, &mut loaded.source)?;
    Ok(loaded)
}

/// Reads all the inputs as one data set. The array is moved, never copied.
pub fn read(inputs: &[PathBuf], reading: &ReadOptions, options: &Options) -> Result<Loaded> {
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
        array: reading.array.clone(),
        names: dataset.names,
        left_out: left_out(&dataset.left_out),
        dropped_rows: dataset.dropped_rows,
        clock: clock::read(inputs, reading),
        notes: dataset.notes.iter().map(|it| with_flags(it)).collect(),
    };
    source.notes.extend(joining_note(inputs));
    Ok(Loaded {
        points: dataset.matrix.convert(),
        options,
        source,
        grouping,
    })
}

/// Whether an input can be read only once.
pub fn is_pipe(path: &Path) -> bool {
    path == Path::new("-") || (path.exists() && !path.is_file() && !path.is_dir())
}

/// Several files are shards of one data set, which the user may not have meant.
pub fn joining_note(inputs: &[PathBuf]) -> Option<String> {
    (inputs.len() > 1).then(|| {
        format!(
            "The {} inputs were joined into one data set. To set them side by side, use `conedim compare`.",
            inputs.len()
        )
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
