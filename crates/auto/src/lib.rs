#![doc = include_str!("../README.md")]

mod explain;
mod linear;
mod local;
mod method;
mod parts;
mod trajectory;
mod units;

// What it takes to run a method and read its result, so that this crate is the only dependency needed.
pub use conedim_core::{
    Analysis, Cell, Curve, Duplicates, Engine, Error, Estimate, Estimator, Linear, Method, Metric,
    Monitor, Note, NoteCode, Points, Result, Settings, Table, Verdict,
};
pub use {conedim_core, ndarray};

pub use method::{Auto, has_mixed_units};
pub use units::Scaling;
