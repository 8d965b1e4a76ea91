//! Manifold-adaptive dimension estimation.

use std::f64::consts::LN_2;

use conedim_core::{LocalFormula, MethodInfo, Result};

use crate::shared::{K, Pointwise, method_with_k, pointwise_estimator, require};

static INFO: MethodInfo = MethodInfo {
    name: "mada",
    summary: "How much the radius grows when the number of neighbours doubles",
    citation: "Farahmand, Szepesvari and Audibert (2007), Manifold-adaptive dimension estimation",
    parameters: &[K],
    pointwise: true,
};

/// The estimator of Farahmand, Szepesvari and Audibert (2007). With k / 2 rounded down,
///
/// ```text
/// d = ln 2 / ln(r_k / r_(k/2))
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mada {
    k: usize,
}

method_with_k!(Mada, INFO, default: 20);

pointwise_estimator!(Mada, Pointwise::DISTANCES);

impl Mada {
    fn formula(&self) -> Result<LocalFormula> {
        require(self.k >= 2, "mada needs k of at least 2")?;
        let k = self.k;
        Ok(LocalFormula::of_distances(k, move |row| {
            LN_2 / (row.distances[k - 1] / row.distances[k / 2 - 1]).ln()
        }))
    }
}
