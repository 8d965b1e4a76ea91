//! The two-nearest-neighbours estimator.

use conedim_core::{
    Analysis, Argument, Estimate, Estimator, Method, MethodInfo, Needs, Parameter, Parameters,
    Result, parameters,
};
use rayon::slice::ParallelSliceMut;

use crate::shared::likelihood::log_ratios;
use crate::shared::measured::{Evidence, Measured};
use crate::shared::{FEWEST_POINTS, nearest, neighborhoods, require};

static INFO: MethodInfo = MethodInfo {
    name: "twonn",
    summary: "A line fitted to the ratios of the second to the first neighbour's distance",
    citation: "Facco et al. (2017), Estimating the intrinsic dimension of datasets by a minimal \
               neighborhood information",
    parameters: &[Parameter {
        name: "discard",
        help: "The share of the largest ratios left out of the fit, at least 0 and below 1",
    }],
    pointwise: false,
};

/// TwoNN of Facco et al. (2017). With F the empirical distribution of `m = r_2 / r_1`, d is the
/// slope of a line through the origin:
///
/// ```text
/// -ln(1 - F(m)) = d ln m
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct TwoNn {
    discard: f64,
}

impl Default for TwoNn {
    fn default() -> Self {
        Self { discard: 0.1 }
    }
}

impl TwoNn {
    /// Sets the share of the largest ratios that the fit leaves out. The default is 0.1.
    pub fn discard(self, discard: f64) -> Self {
        Self { discard }
    }
}

impl Method for TwoNn {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "discard" => self.discard = argument.parse("at least 0 and below 1", is_share)?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([("discard", self.discard.into())])
    }

    fn needs(&self) -> Needs {
        nearest(2)
    }
}

fn is_share(discard: &f64) -> bool {
    (0.0..1.0).contains(discard)
}

impl Estimator for TwoNn {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        require(
            is_share(&self.discard),
            "twonn needs discard of at least 0 and below 1",
        )?;
        analysis.require_points(FEWEST_POINTS, "twonn")?;
        let neighborhoods = neighborhoods(analysis, self.needs())?;
        let mut ratios = log_ratios(&neighborhoods, 1, 2)?;
        ratios.par_sort_unstable_by(f64::total_cmp);

        // F is 1 at the largest ratio, so that one is never fitted.
        let count = ratios.len() as f64;
        let kept = (count * (1.0 - self.discard)).min(count - 1.0) as usize;
        let (mut cross, mut squares) = (0.0, 0.0);
        for (ratio, rank) in ratios[..kept].iter().zip(1..) {
            cross -= ratio * (1.0 - f64::from(rank) / count).ln();
            squares += ratio * ratio;
        }
        let dimension = cross / squares;
        let measured = Measured {
            dimension,
            standard_error: dimension / (kept as f64).sqrt(),
            defined_share: count / neighborhoods.len() as f64,
            evidence: Evidence::Distances,
        };
        measured.judge(self, analysis)
    }
}
