//! `conedim._native`: the facade and the reports, for the Python package beside this folder.
//!
//! Options and documents cross as JSON, so that this layer knows none of their fields.

#![cfg(feature = "extension")]

mod arrays;
mod data;
mod failure;
mod json;
mod outcome;
mod stream;
mod study;
mod together;
mod work;

use conedim::synth::Recipe;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;

use crate::failure::Result;
use crate::json::to_json;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::data::{Data, declared_kinds, plan_columns};
    #[pymodule_export]
    use super::failure::TooFewPointsError;
    #[pymodule_export]
    use super::outcome::{Outcome, write_files};
    #[pymodule_export]
    use super::stream::{
        bookkeeping_columns, merge_candidates, search_block, stream, wrapped_columns,
    };
    #[pymodule_export]
    use super::study::{Study, Task};
    #[pymodule_export]
    use super::together::{Scorer, compare};
    #[pymodule_export]
    use super::{catalog, default_options, synth};

    #[pymodule_export]
    const MAX_TABLE_COLUMNS: usize = conedim_io::MAX_TABLE_COLUMNS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// Every method, as JSON.
#[pyfunction]
fn catalog() -> String {
    to_json(&conedim::registry::catalog())
}

/// The options of a study with their defaults, as JSON.
#[pyfunction]
fn default_options() -> String {
    to_json(&conedim::Options::default())
}

/// Generated points, and for each its dimension, piece, and distances to a boundary and a crossing.
#[pyfunction]
fn synth<'py>(
    py: Python<'py>,
    shape: &str,
    points: usize,
    seed: u64,
    noise: f64,
    columns: Option<usize>,
) -> Result<[Bound<'py, PyArray2<f64>>; 2]> {
    let recipe = Recipe::new(shape)?.points(points).seed(seed).noise(noise);
    let recipe = columns.into_iter().fold(recipe, Recipe::columns);
    // The first use of NumPy imports it, which panics if an interrupt is waiting.
    PyArray2::<f64>::zeros(py, [0, 0], false);
    let (options, runner) = work::configure("{}", None)?;
    let arrays = runner.run(py, || {
        let is_cancelled = || options.monitor.check().is_err();
        let sample = recipe.generate_within(conedim_io::memory_limit(), &is_cancelled)?;
        let truth = sample.truth_table();
        Ok([sample.points, truth])
    })?;
    Ok(arrays.map(|array| array.into_pyarray(py)))
}
