//! Student's t intervals, and with the feature `regression`, ordinary least squares.

#[cfg(feature = "regression")]
mod fit;
mod student;
#[cfg(feature = "regression")]
mod table;
#[cfg(all(test, feature = "regression"))]
mod tests;

#[cfg(feature = "regression")]
pub use fit::{Regression, RegressionError, Term};
pub use student::t_quantile_95;
