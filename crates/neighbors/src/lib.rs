#![doc = include_str!("../README.md")]

mod buffer;
mod distance;
mod engines;
mod error;
mod gram;
mod graph;
mod index;
mod monitor;
mod norm;
mod pairs;
mod points;
mod search;
mod simd;
mod space;
#[cfg(test)]
mod tests;

pub use distance::Metric;
pub use error::Error;
pub use graph::{Graph, Row};
pub use index::{Engine, Index};
pub use monitor::{Monitor, Progress};
pub use ndarray;
pub use pairs::{CentreCounts, MAX_RADII, PairCounts};
pub use points::{Element, Points};
pub use search::{MAX_GRAPH_ENTRIES, MAX_K, Search, Window};
pub use space::{MAX_POINTS, Space};

/// The result of a fallible call in this crate.
pub type Result<T> = std::result::Result<T, Error>;
