#![doc = include_str!("../README.md")]

mod danco;
mod ess;
mod fci;
mod fishers;
mod gride;
mod i3d;
mod knn;
mod lpca;
mod mada;
mod mind;
mod mle;
mod mom;
mod ph;
mod shared;
mod tle;
mod twonn;

// What it takes to run a method and read its result, so that this crate is the only dependency needed.
pub use conedim_core::{
    Analysis, Cell, Curve, Duplicates, Engine, Error, Estimate, Estimator, Method, Metric, Monitor,
    Note, NoteCode, Points, Result, Settings, Table, Verdict,
};
pub use {conedim_core, ndarray};

pub use danco::Danco;
pub use ess::{Ess, Skewness};
pub use fci::Fci;
pub use fishers::FisherS;
pub use gride::Gride;
pub use i3d::I3d;
pub use knn::Knn;
pub use lpca::{Lpca, Rule};
pub use mada::Mada;
pub use mind::Mind;
pub use mle::Mle;
pub use mom::Mom;
pub use ph::Ph;
pub use shared::Average;
pub use tle::Tle;
pub use twonn::TwoNn;
