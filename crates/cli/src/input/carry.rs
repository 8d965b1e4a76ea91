//! The input's own columns that go into the file of `--points`.

use std::path::PathBuf;

use conedim_report::Carried;

use super::load::{is_pipe, read_options};
use crate::arguments;
use crate::cloud::is_cloud;
use crate::failure::{Failure, Result};

/// The columns of `--carry`, read from `inputs`.
pub fn carried(inputs: &[PathBuf], arguments: &arguments::Study) -> Result<Vec<Carried>> {
    if arguments.carry.is_empty() {
        return Ok(Vec::new());
    }
    if arguments.points.as_deref().is_some_and(is_cloud) {
        return Err(Failure::Usage(
            "--carry needs --points OUT.csv; a point cloud holds no text".into(),
        ));
    }
    if inputs.iter().any(|path| is_pipe(path)) {
        return Err(Failure::Usage(
            "--carry reads the input twice, so save it to a file first".into(),
        ));
    }
    let mut reading = read_options(arguments);
    reading.labels = None;
    let read = |name: &String| {
        Ok(Carried {
            name: name.clone(),
            cells: conedim_io::read_column(inputs, name, &reading)?,
        })
    };
    arguments.carry.iter().map(read).collect()
}
