#![doc = include_str!("../README.md")]

mod atlas;
mod boundary;
mod denoise;
mod groups;
mod intersections;
mod local;
mod method;
mod pieces;
mod sampling;
mod scale;
mod seams;
mod separate;
mod skeleton;
mod stability;
mod stage;
mod voronoi;

// What it takes to run a method, so that this crate is the only dependency needed.
pub use conedim_core::{
    Analysis, Detection, Error, JunctionKind, Metric, Separation, Settings, Verdict,
};

pub use boundary::Boundary;
pub use intersections::Intersections;
pub use separate::Separate;
