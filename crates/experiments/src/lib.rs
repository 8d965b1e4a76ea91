#![doc = include_str!("../README.md")]

mod comparison;
mod conical;
mod correlation;
mod data;
mod markdown;
mod record;
mod score;

pub use comparison::{Comparison, Status};
pub use data::{Data, Faces};
pub use markdown::page;
pub use record::{Picture, Record, Records, Table};
pub use score::{Score, mean_radius};

/// Every section, in the order of the page.
pub static SECTIONS: &[Section] = &[
    conical::table1::SECTION,
    conical::intersections::SECTION,
    conical::boundaries::SECTION,
    conical::noise::SECTION,
    conical::saturation::SECTION,
    correlation::spiral::SECTION,
    correlation::simulation::SECTION,
    correlation::industrial::SECTION,
];

/// Related experiments, whose records share a JSON file and a heading.
#[derive(Debug)]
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
pub struct Experiment {
    /// Its key in the section's JSON file.
    pub name: &'static str,
    /// Computes it.
    pub run: fn(&Data) -> Result<Record>,
}

/// Why an experiment has no record.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It needs this outside data, which was not supplied.
    #[error("it needs {0}")]
    Missing(&'static str),
    /// A method failed.
    #[error(transparent)]
    Method(#[from] conedim::Error),
    /// A generator failed.
    #[error(transparent)]
    Synth(#[from] conedim::synth::Error),
}

/// The result of running an experiment.
pub type Result<T> = std::result::Result<T, Error>;
