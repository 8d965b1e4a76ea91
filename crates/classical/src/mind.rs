//! Minimum neighbour distance estimation.

use conedim_core::{
    Analysis, Argument, Estimate, Estimator, Method, MethodInfo, Needs, Parameters, Result,
    parameters,
};

use crate::shared::likelihood::most_likely;
use crate::shared::{FEWEST_POINTS, K, nearest, neighborhoods, require};

static INFO: MethodInfo = MethodInfo {
    name: "mind",
    summary: "Maximum likelihood from the nearest distance relative to the (k + 1)-th",
    citation: "Rozza et al. (2012), Novel high intrinsic dimensionality estimators",
    parameters: &[K],
    pointwise: false,
};

/// MiND-MLk of Rozza et al. (2012): the real d under which the ratios `p = r_1 / r_(k+1)` are most
/// likely, given their density
///
/// ```text
/// k d p^(d-1) (1 - p^d)^(k-1)
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mind {
    k: usize,
}

impl Default for Mind {
    fn default() -> Self {
        Self { k: 20 }
    }
}

impl Mind {
    /// Sets the number of neighbours inside the ball. The default is 20.
    pub fn k(self, k: usize) -> Self {
        Self { k }
    }
}

impl Method for Mind {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "k" => self.k = argument.count(1)?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([("k", self.k.into())])
    }

    fn needs(&self) -> Needs {
        nearest(self.k.saturating_add(1))
    }
}

impl Estimator for Mind {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        require(self.k >= 1, "mind needs k of at least 1")?;
        analysis.require_points(FEWEST_POINTS.max(self.k.saturating_add(2)), "mind")?;
        let neighborhoods = neighborhoods(analysis, self.needs())?;
        most_likely(&neighborhoods, 1, self.k + 1)?.judge(self, analysis)
    }
}
