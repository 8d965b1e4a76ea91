#![doc = include_str!("../README.md")]

mod explain;
mod linear;
mod local;
mod method;
mod parts;
mod trajectory;
mod units;

// What it takes to run a method, so that this crate is the only dependency needed.
pub use conedim_core::{Analysis, Error, Estimate, Metric, Settings, Verdict};

pub use method::{Auto, has_mixed_units};
pub use units::Scaling;
