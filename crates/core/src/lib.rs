#![doc = include_str!("../README.md")]

mod analysis;
mod detector;
mod error;
mod estimator;
mod formula;
pub mod gaps;
pub mod jackknife;
pub mod local;
mod method;
pub mod periods;
pub mod regression;
mod results;
pub mod series;
pub mod stream;

pub use analysis::{
    Analysis, Centres, ColumnScales, Duplicates, Neighborhood, Neighborhoods, QueryNeighborhoods,
    Request, Settings, TIE_MARGIN,
};
pub use conedim_neighbors as neighbors;
pub use conedim_neighbors::{CentreCounts, Engine, Metric, Monitor, PairCounts, Points, Space};
pub use detector::Detector;
pub use error::{Error, Result};
pub use estimator::{Estimator, Subject};
pub use formula::LocalFormula;
pub use method::{Argument, Method, MethodInfo, Needs, Parameter, Parameters, parameters};
pub use ndarray;
pub use results::{
    Axis, Cell, Curve, Detection, Estimate, Feature, Junction, JunctionKind, Linear, Note,
    NoteCode, Piece, Separation, Series, SeriesStyle, Table, Verdict,
};
pub use serde_json::Value;
