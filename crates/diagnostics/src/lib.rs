#![doc = include_str!("../README.md")]

mod claim;
mod curve;
pub mod model;
mod number;
mod posterior;
mod reference;
mod support;

// The types in this crate's signatures, so that it is the only dependency needed.
pub use conedim_core::{
    Analysis, Curve, Error, Estimate, Estimator, Method, Note, NoteCode, Result, Settings, Verdict,
};
pub use conedim_profile::{Effort, Profile};
pub use {conedim_core, ndarray};

pub use claim::Claim;
pub use number::number;
pub use reference::{Gap, Reference, hull};
pub use support::Support;
