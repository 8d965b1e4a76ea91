//! How experiments are declared and grouped.

use crate::{Data, Record, Result};

/// Related experiments, whose records share a JSON file and a heading.
#[derive(Debug)]
#[non_exhaustive]
pub struct Section {
    /// The stem of its JSON file.
    pub name: &'static str,
    /// Its heading.
    pub title: &'static str,
    /// How its numbers are made, in Markdown.
    pub recipe: &'static str,
    /// Its experiments.
    pub experiments: &'static [Experiment],
}

/// A computation that needs at most one outside data set.
#[derive(Debug)]
#[non_exhaustive]
pub struct Experiment {
    /// Its key in the section's JSON file.
    pub name: &'static str,
    /// Computes it.
    pub run: fn(&Data) -> Result<Record>,
}
