//! A finished task, in the forms that the command also prints.

use std::path::PathBuf;

use conedim_io::OutputFolder;
use conedim_report::{FigureFiles, Projection, Provenance, figures, html, text};
use numpy::PyArray1;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::json::to_json;

/// What a task found.
#[pyclass(frozen, module = "conedim._native")]
pub struct Outcome(pub conedim::Outcome);

/// The name and the content of each file of the figures.
type Files = Vec<(String, String)>;

/// The page and the figures.
pub type Report = (String, Files);

impl Outcome {
    pub fn report(&self, call: &str, study: Option<&conedim::Study<'_>>) -> Report {
        let projection = study.and_then(|study| Projection::new(study, &self.0));
        let provenance = Provenance::new("Data", call);
        let figures = figures(&self.0, provenance, projection.as_ref()).into_iter();
        (
            html(&self.0, provenance, projection.as_ref()),
            figures.flat_map(FigureFiles::into_files).collect(),
        )
    }
}

/// Writes each file into `folder`, whole or not at all.
#[pyfunction]
pub fn write_files(folder: PathBuf, files: Files) -> PyResult<()> {
    let write = || {
        let names = files.iter().map(|(name, _)| name.as_str());
        let outputs = OutputFolder::new(&folder)?.outputs(names, &[])?.into_iter();
        (outputs.zip(&files))
            .try_for_each(|(output, (_, text))| output.write(|out| out.write_all(text.as_bytes())))
    };
    write().map_err(|error| PyOSError::new_err(error.to_string()))
}

#[pymethods]
impl Outcome {
    fn json(&self) -> String {
        to_json(&self.0)
    }

    /// The report, without a picture of the points.
    fn plain_report(&self, call: &str) -> Report {
        self.report(call, None)
    }

    fn text(&self) -> String {
        text(&self.0)
    }

    fn per_row<'py>(&self, py: Python<'py>) -> Vec<(&str, Bound<'py, PyArray1<f64>>)> {
        let columns = self.0.per_row.iter();
        columns
            .map(|column| {
                (
                    column.name.as_str(),
                    PyArray1::from_slice(py, &column.values),
                )
            })
            .collect()
    }
}
