//! Methods that estimate the dimension.

use crate::{Analysis, Estimate, LocalFormula, Method, Result};

/// A method that estimates the dimension. Call it through [`Analysis::run`].
pub trait Estimator: Method {
    /// Computes the estimate.
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate>;

    /// The dimension around one point, with whatever the method chose for its `estimate` of the
    /// `analysis`. With it, a method scores queries. `None` if it has no such formula.
    fn local(
        &self,
        _analysis: &Analysis<'_>,
        _estimate: &Estimate,
    ) -> Result<Option<LocalFormula>> {
        Ok(None)
    }

    /// What it gives the dimension of.
    fn subject(&self) -> Subject {
        Subject::Points
    }
}

/// What an [`Estimator`] gives the dimension of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The points as they are given, by a published formula.
    Points,
    /// The set behind the points, by whichever measure suits the data.
    Set,
    /// The points as sites of an integer lattice, or as rows of categories.
    Lattice,
    /// The graph of one column against time.
    Graph,
}
