#![doc = include_str!("../README.md")]

mod adaptive;
mod cdim;
mod cone;
mod detectors;
mod limits;
mod opinion;
mod survey;

// What it takes to run a method and read its result, so that this crate is the only dependency needed.
pub use conedim_core::{
    Analysis, Cell, Curve, Detection, Detector, Duplicates, Engine, Error, Estimate, Estimator,
    Feature, Method, Metric, Monitor, Note, NoteCode, Points, Result, Settings, Table, Verdict,
};
pub use conedim_geometry::SubspaceCone;
pub use {conedim_core, ndarray};

pub use cdim::Cdim;
pub use cone::{Cone, Witness};
pub use detectors::{CdimBoundary, CdimIntersections};

const CITATION: &str = "Yang, Michea and Zha, Conical dimension as an intrinsic dimension \
                        estimator and its applications";
