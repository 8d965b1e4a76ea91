//! Methods that flag points.

use crate::{Analysis, Detection, Method, Result};

/// A method that flags points. Call it through [`Analysis::detect`].
pub trait Detector: Method {
    /// Scores and flags every row.
    fn detect(&self, analysis: &Analysis<'_>) -> Result<Detection>;
}
