//! The jobs that take several data sets: scoring one against another, and comparing them.

use conedim::DataSet;
use pyo3::prelude::*;

use crate::data::Data;
use crate::failure::{Failure, Result};
use crate::outcome::Outcome;
use crate::study::{Study, Task};
use crate::work::Runner;

/// A reference that is ready for any number of batches of queries.
#[pyclass(frozen, module = "conedim._native")]
pub struct Scorer {
    scorer: conedim::Scorer<'static>,
    runner: Runner,
}

#[pymethods]
impl Scorer {
    #[new]
    fn new(py: Python<'_>, reference: &Study, task: &Task) -> Result<Self> {
        let (task, runner) = (task.build()?, reference.runner.clone());
        let scorer = runner.run(py, || Ok(reference.study.scorer(&task)?))?;
        Ok(Self { scorer, runner })
    }

    fn run(&self, py: Python<'_>, queries: &Data) -> Result<Outcome> {
        let held = queries.hold(py)?;
        let points = held.points()?;
        self.runner.run(py, || {
            Ok(Outcome(self.scorer.run(&points, &queries.source)?))
        })
    }
}

/// Compares named data sets, under the options of the first.
#[pyfunction]
pub fn compare(py: Python<'_>, sets: Vec<(String, Py<Data>)>, task: &Task) -> Result<Outcome> {
    let Some(first) = sets.first().map(|(_, data)| data.get()) else {
        return Err(Failure::value("a comparison needs at least two data sets"));
    };
    let held = sets.iter().map(|(_, data)| data.get().hold(py));
    let held = held.collect::<Result<Vec<_>>>()?;
    let sets = sets.iter().zip(&held).map(|((name, data), held)| {
        Ok(DataSet {
            name: name.clone(),
            points: held.points()?,
            source: data.get().source.clone(),
        })
    });
    let sets = sets.collect::<Result<Vec<_>>>()?;
    first.runner.run(py, || {
        Ok(Outcome(conedim::compare(
            sets,
            &task.methods,
            &first.options,
        )?))
    })
}
