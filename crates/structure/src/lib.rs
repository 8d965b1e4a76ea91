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

// What it takes to run a method and read its result, so that this crate is the only dependency needed.
pub use conedim_core::{
    Analysis, Detection, Detector, Duplicates, Engine, Error, Feature, Junction, JunctionKind,
    Method, Metric, Monitor, Note, NoteCode, Piece, Points, Result, Separation, Settings, Verdict,
};
pub use {conedim_core, ndarray};

pub use boundary::Boundary;
pub use intersections::Intersections;
pub use separate::Separate;
