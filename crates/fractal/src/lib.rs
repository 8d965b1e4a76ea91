#![doc = include_str!("../README.md")]

mod integral;
mod line;
mod log_curve;
mod methods;
mod model;
mod moments;
mod noise;
mod plots;
mod radii;
mod region;
mod rounding;

// What it takes to run a method and read its result, so that this crate is the only dependency needed.
pub use conedim_core::regression::{Regression, Term};
pub use conedim_core::{
    Analysis, Cell, Curve, Duplicates, Engine, Error, Estimate, Estimator, Method, Metric, Monitor,
    Note, NoteCode, Points, Result, Settings, Table, Verdict,
};
pub use {conedim_core, ndarray};

pub use integral::CorrelationIntegral;
pub use methods::{CorrInt, Extreme, Higuchi, Intercept, Polynomial, Renyi, Slope, Takens};
pub use model::{Fit, Model};
pub use radii::{Radii, Spacing};
pub use region::ScalingRegion;
