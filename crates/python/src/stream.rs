//! Streaming over blocks that Python schedules: the driver, and the two steps that workers run.

use conedim::stream::{Blocks, Candidates, Scan};
use conedim::{Points, Space};
use conedim_io::ReadOptions;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::arrays::Array;
use crate::data::source;
use crate::failure::{Failure, Result};
use crate::study::{Study, Task};
use crate::work::configure;

/// A Python object with the methods `gather(rows)` and `scan(queries, keep)`.
struct PythonBlocks {
    blocks: Py<PyAny>,
    rows: usize,
}

impl Blocks for PythonBlocks {
    type Error = Failure;

    fn rows(&self) -> usize {
        self.rows
    }

    fn gather(&mut self, rows: &[u32]) -> Result<Points<'static>> {
        Python::attach(|py| {
            let array =
                self.blocks
                    .call_method1(py, "gather", (PyArray1::from_slice(py, rows),))?;
            Ok(array
                .extract::<Array<'_>>(py)?
                .view()?
                .to_matrix()
                .convert())
        })
    }

    fn scan(&mut self, scan: &Scan<'_>) -> Result<Candidates> {
        let queries = scan
            .queries()
            .points()
            .expect("queries have coordinates")
            .to_array();
        let found = Python::attach(|py| -> PyResult<PyBackedBytes> {
            let found =
                self.blocks
                    .call_method1(py, "scan", (queries.into_pyarray(py), scan.keep()))?;
            Ok(found.extract(py)?)
        })?;
        Ok(postcard::from_bytes(&found)?)
    }
}

/// The columns that the table rules leave out of the leading rows, with the reasons.
#[pyfunction]
pub fn bookkeeping_columns(
    leading: Array<'_>,
    names: Option<Vec<String>>,
    options: &str,
) -> Result<Vec<(usize, String)>> {
    let rules = ReadOptions {
        keep_constant: configure(options, None)?.0.metric == conedim::Metric::Cosine,
        ..ReadOptions::default()
    };
    let columns = leading
        .view()?
        .left_out_columns(names.as_deref(), &rules)
        .into_iter();
    Ok(columns
        .map(|(column, reason)| (column, reason.to_string()))
        .collect())
}

/// The columns of the leading rows that the options would wrap.
#[pyfunction]
pub fn wrapped_columns(
    leading: Array<'_>,
    names: Option<Vec<String>>,
    options: &str,
) -> Result<Vec<usize>> {
    let periods = configure(options, None)?
        .0
        .periods(&leading.view()?.points(), names.as_deref())?;
    Ok((0..periods.len())
        .filter(|&column| periods[column].is_some())
        .collect())
}

/// A study of the sample of `blocks` that `task` needs.
#[pyfunction]
#[allow(clippy::too_many_arguments)] // One is Python's token.
pub fn stream(
    py: Python<'_>,
    blocks: Py<PyAny>,
    rows: usize,
    names: Option<Vec<String>>,
    left_out: Vec<(String, String)>,
    task: &Task,
    options: &str,
    threads: Option<i64>,
) -> Result<Study> {
    let (options, runner) = configure(options, threads)?;
    let (mut blocks, task) = (PythonBlocks { blocks, rows }, task.build()?);
    let source = conedim::Source {
        names,
        ..source(left_out)
    };
    // It stays on the caller's thread, where Dask finds its client and Ctrl-C arrives.
    let study = py.detach(|| conedim::Study::stream(&mut blocks, source, &options, &task))?;
    Ok(Study::new(study, runner))
}

/// The encoded candidates of one block, which starts at `first_row`.
#[pyfunction]
pub fn search_block(
    py: Python<'_>,
    queries: Array<'_>,
    keep: usize,
    first_row: usize,
    block: Array<'_>,
    options: &str,
    threads: Option<i64>,
) -> Result<Vec<u8>> {
    let (options, runner) = configure(options, threads)?;
    let settings = options.settings();
    let (queries, block) = (queries.view()?, block.view()?);
    runner.run(py, || {
        let queries = Space::new(queries.points(), options.metric)?;
        let mut found = Candidates::default();
        Scan::new(queries, keep, &settings).search(first_row, block.points(), &mut found)?;
        Ok(postcard::to_allocvec(&found)?)
    })
}

/// The encoded candidates of several blocks together.
#[pyfunction]
pub fn merge_candidates(
    py: Python<'_>,
    parts: Vec<PyBackedBytes>,
    threads: Option<i64>,
) -> Result<Vec<u8>> {
    configure("{}", threads)?.1.run(py, || {
        let mut found = Candidates::default();
        for part in &parts {
            found.merge(postcard::from_bytes(part)?);
        }
        Ok(postcard::to_allocvec(&found)?)
    })
}
