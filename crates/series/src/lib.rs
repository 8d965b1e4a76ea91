#![doc = include_str!("../README.md")]

mod correlation;
mod dependence;
mod dynamics;
mod embedding;
mod motion;
mod record;
mod recurrence;
mod review;
mod surrogate_test;
mod surrogates;
mod sweep;
mod timeline;
mod unfolding;

// What it takes to run a method and read its result, so that this crate is the only dependency needed.
pub use conedim_core::{
    Analysis, Cell, Curve, Duplicates, Engine, Error, Estimate, Estimator, Method, Metric, Monitor,
    Note, NoteCode, Points, Result, Settings, Table, Verdict,
};
pub use conedim_fractal as fractal;
pub use {conedim_core, ndarray};

pub use conedim_core::series::{Motion, Oversampling};
pub use dependence::is_serial;
pub use embedding::{Embed, Embedding, TimeSeries};
pub use motion::review_motion;
pub use review::Review;
pub use timeline::Timeline;
pub use unfolding::Unfolding;
