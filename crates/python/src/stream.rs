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
            Ok(array.extract::<Array<'_>>(py)?.view().to_matrix().convert())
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

/// The columns that the leading rows show to be counters or timestamps, with the reasons.
///
/// A column that is constant there may vary later, and does no harm if it does not.
#[pyfunction]
pub fn bookkeeping_columns(leading: Array<'_>) -> Vec<(usize, String)> {
    let options = ReadOptions {
        keep_constant: true,
        ..ReadOptions::default()
    };
    let columns = leading.view().left_out_columns(None, &options).into_iter();
    columns
        .map(|(column, reason)| (column, reason.to_string()))
        .collect()
}

/// A study of the sample of `blocks` that `task` needs.
#[pyfunction]
pub fn stream(
    py: Python<'_>,
    blocks: Py<PyAny>,
    rows: usize,
    left_out: Vec<(String, String)>,
    task: &Task,
    options: &str,
    threads: Option<i64>,
) -> Result<Study> {
    let (options, runner) = configure(options, threads)?;
    let (mut blocks, task) = (PythonBlocks { blocks, rows }, task.build()?);
    let source = source(left_out);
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
    let (queries, block) = (queries.view(), block.view());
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
