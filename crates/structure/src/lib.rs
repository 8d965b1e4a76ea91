#![doc = include_str!("../README.md")]

mod atlas;
mod boundary;
mod intersections;
mod local;
mod method;
mod pieces;
mod seams;
mod separate;
mod stage;

// What it takes to run a method, so that this crate is the only dependency needed.
pub use conedim_core::{Analysis, Detection, Error, Metric, Separation, Settings, Verdict};

pub use boundary::Boundary;
pub use intersections::Intersections;
pub use separate::Separate;
