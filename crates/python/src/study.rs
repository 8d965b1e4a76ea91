//! Tasks, and the studies that keep their searches between tasks.

use conedim::Feature;
use pyo3::prelude::*;

use crate::failure::Result;
use crate::outcome::{Outcome, Report};
use crate::work::Runner;

/// A command with its methods, known to be valid.
#[pyclass(frozen, module = "conedim._native")]
pub struct Task {
    command: String,
    pub methods: Vec<String>,
}

impl Task {
    pub fn build(&self) -> Result<conedim::Task> {
        let method = self.methods.first().map_or("auto", String::as_str);
        Ok(match self.command.as_str() {
            "boundary" => conedim::Task::detect(Feature::Boundary, method),
            "intersections" => conedim::Task::detect(Feature::Intersection, method),
            "separate" => conedim::Task::separate(method),
            _ => conedim::Task::estimate(&self.methods),
        }?)
    }
}

#[pymethods]
impl Task {
    #[new]
    fn new(command: String, methods: Vec<String>) -> Result<Self> {
        let task = Self { command, methods };
        task.build()?;
        Ok(task)
    }

    /// Whether it is an estimate from a sample, for which values per row are extra work.
    fn samples(&self) -> Result<bool> {
        Ok(self.command == "estimate" && self.build()?.default_sample().is_some())
    }
}

/// Data in memory with its cached searches.
#[pyclass(frozen, module = "conedim._native")]
pub struct Study {
    pub study: conedim::Study<'static>,
    pub runner: Runner,
}

impl Study {
    pub fn new(study: conedim::Study<'static>, runner: Runner) -> Self {
        Self { study, runner }
    }
}

#[pymethods]
impl Study {
    fn run(&self, py: Python<'_>, task: &Task, per_row: bool) -> Result<Outcome> {
        let task = task.build()?.per_row(per_row);
        self.runner.run(py, || Ok(Outcome(self.study.run(&task)?)))
    }

    /// The report on an outcome of [`run`](Self::run), with a picture of the points.
    fn report(&self, py: Python<'_>, outcome: &Outcome, call: &str) -> Result<Report> {
        self.runner
            .run(py, || Ok(outcome.report(call, Some(&self.study))))
    }
}
