//! The time column of a series. It is no coordinate, so the reader leaves it out, and it is read here.

use std::path::PathBuf;

use conedim::series::Timeline;
use conedim_io::{ReadOptions, Reason, read_all};

/// The first time column's reading at each row that `options` keep. `None` unless the input is a
/// series that has one, in files that can be read again.
pub fn read(inputs: &[PathBuf], options: &ReadOptions) -> Option<Vec<f64>> {
    if !options.is_series || !inputs.iter().all(|path| path.is_file() || path.is_dir()) {
        return None;
    }
    let every_column = ReadOptions {
        columns: Vec::new(),
        drop_incomplete: true,
        group_by: None,
        labels: None,
        ..options.clone()
    };
    let left_out = read_all(inputs, &every_column).ok()?.left_out;
    let column = left_out
        .into_iter()
        .find(|it| it.reason == Reason::Date)?
        .column;
    // As labels, its cells come as they were written, whatever the format.
    let as_labels = ReadOptions {
        group_by: Some(column),
        labels: None,
        ..options.clone()
    };
    let times = read_all(inputs, &as_labels).ok()?.groups?;
    Timeline::readings(
        times
            .of_row
            .iter()
            .map(|&label| times.labels[label].as_str()),
    )
}
