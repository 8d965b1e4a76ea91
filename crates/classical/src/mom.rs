//! The method of moments.

use conedim_core::{LocalFormula, MethodInfo, Result};

use crate::shared::{K, Pointwise, method_with_k, pointwise_estimator, require};

static INFO: MethodInfo = MethodInfo {
    name: "mom",
    summary: "Method of moments on the distances to the k nearest neighbours",
    citation: "Amsaleg et al. (2018), Extreme-value-theoretic estimation of local intrinsic \
               dimensionality",
    parameters: &[K],
    pointwise: true,
};

/// The method of moments of Amsaleg et al. (2018). With m the mean distance to the k neighbours,
///
/// ```text
/// d = m / (r_k - m)
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mom {
    k: usize,
}

method_with_k!(Mom, INFO, default: 100);

pointwise_estimator!(Mom, Pointwise::DISTANCES);

impl Mom {
    fn formula(&self) -> Result<LocalFormula> {
        require(self.k >= 2, "mom needs k of at least 2")?;
        Ok(LocalFormula::of_distances(self.k, |row| {
            let radius = row.distances[row.distances.len() - 1];
            let shortfall = row.distances.iter().map(|distance| radius - distance);
            row.distances.iter().sum::<f64>() / shortfall.sum::<f64>()
        }))
    }
}
