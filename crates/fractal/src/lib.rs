#![doc = include_str!("../README.md")]

mod exhibits;
mod integral;
mod line;
mod methods;
mod model;
mod moments;
mod noise;
mod radii;
mod region;
mod rounding;

// What it takes to run a method, so that this crate is the only dependency needed.
pub use conedim_core::{Analysis, Error, Estimate, Metric, Settings, Verdict};

pub use integral::CorrelationIntegral;
pub use methods::{CorrInt, Extreme, Higuchi, Intercept, Polynomial, Renyi, Slope, Takens};
pub use model::{Fit, Model};
pub use radii::{Radii, Spacing};
pub use region::ScalingRegion;
