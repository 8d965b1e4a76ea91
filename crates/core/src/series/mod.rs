//! Rows in time order, as far as estimators need to know: their time scales, and the trajectories
//! whose neighbours in space are neighbours in time. Delay embedding is in `conedim-series`.

mod lags;
mod trajectory;

pub use lags::Lags;
pub use trajectory::{Motion, Oversampling};
