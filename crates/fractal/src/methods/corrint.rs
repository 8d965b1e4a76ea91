use conedim_core::local::median;
use conedim_core::{
    Analysis, Argument, Error, Estimate, Estimator, Method, MethodInfo, Needs, Neighborhoods, Note,
    NoteCode, Parameter, Parameters, Request, Result, parameters,
};

use super::verdict::{judge, or_reason};
use crate::model::interval_around;
use crate::region::TypicalSlope;
use crate::{CorrelationIntegral, Fit, ScalingRegion, Spacing};

/// Radii below the outer one that are counted in the same pass, to judge the result by.
const SURVEYED: usize = 16;
/// With more than this share of points exactly on a radius, rounding would decide the answer.
const TIED_SHARE: f64 = 0.2;

static INFO: MethodInfo = MethodInfo {
    name: "corrint",
    summary: "Correlation dimension from two radii, as in scikit-dimension",
    citation: "Grassberger and Procaccia (1983), Measuring the strangeness of strange attractors",
    parameters: &[
        Parameter {
            name: "k1",
            help: "the inner radius is the median distance to this neighbour",
        },
        Parameter {
            name: "k2",
            help: "the outer radius is the median distance to this neighbour",
        },
    ],
    pointwise: false,
};

/// The two-radius form `ln(C(r2) / C(r1)) / ln(r2 / r1)`, where r1 and r2 are the median distances to
/// neighbours k1 and k2. As in scikit-dimension, it counts the pairs strictly inside each radius.
///
/// Grassberger and Procaccia (1983), *Measuring the strangeness of strange attractors*, Physica D 9.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CorrInt {
    k1: usize,
    k2: usize,
}

impl Default for CorrInt {
    fn default() -> Self {
        Self { k1: 10, k2: 20 }
    }
}

impl CorrInt {
    /// Sets the neighbours whose median distances are the two radii.
    pub fn neighbors(self, k1: usize, k2: usize) -> Self {
        Self { k1, k2 }
    }
}

impl Method for CorrInt {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "k1" => self.k1 = argument.count(1)?,
            "k2" => self.k2 = argument.count(2)?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([("k1", self.k1.into()), ("k2", self.k2.into())])
    }

    fn needs(&self) -> Needs {
        Needs {
            neighbors: self.k2,
            ..Needs::default()
        }
    }
}

impl Estimator for CorrInt {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let Self { k1, k2 } = *self;
        if k1 == 0 || k1 >= k2 {
            return Err(Error::Usage(format!(
                "corrint needs 1 <= k1 < k2, not k1 = {k1} and k2 = {k2}"
            )));
        }
        let neighborhoods =
            analysis.neighborhoods(&Request::new(k2).centres(analysis.centres(None)))?;
        let [mut nearest, inner, outer] = [1, k1, k2].map(|k| radii_at(&neighborhoods, k));
        let (Some(r1), Some(r2)) = (untied_median(&inner), untied_median(&outer)) else {
            let message = "Many pairs are tied at one of the two radii, as on a grid, so counts inside them do \
                           not measure a dimension. The slope method spans many radii.";
            return Ok(Estimate::declined(self, Note::new(NoteCode::Ties, message)));
        };

        // The survey starts where 20 points have a neighbour, which is about 10 pairs.
        let rank = nearest.len().min(20) - 1;
        let closest = nearest.select_nth_unstable_by(rank, f64::total_cmp).1;
        let closest = closest.clamp(1e-9 * r1, 0.9 * r1);
        let mut radii = Spacing::Geometric.spread(closest, r2.next_down(), SURVEYED);
        let at_r1 = radii.partition_point(|&radius| radius < r1.next_down());
        radii.insert(at_r1, r1.next_down());
        let integral = CorrelationIntegral::with_neighborhoods(analysis, &radii, &neighborhoods)?;

        let slope = |values: &[f64]| (values[SURVEYED] / values[at_r1]).ln() / (r2 / r1).ln();
        let dimension = slope(&integral.values());
        let fit = Fit {
            dimension,
            interval: interval_around(dimension, integral.margin(slope)),
            regression: None,
        };
        let typical = TypicalSlope::of_neighborhoods(&neighborhoods);
        let region = ScalingRegion::within(&integral).map(|region| region.with_typical(typical));
        let region = or_reason(region, NoteCode::NoScalingRegion)?;
        judge(self, analysis, &fit, &region, true)
    }
}

/// Each centre's distance to its k-th neighbour.
fn radii_at(neighborhoods: &Neighborhoods<'_>, k: usize) -> Vec<f64> {
    (0..neighborhoods.len())
        .map(|at| neighborhoods.get(at).prefix(k).radius())
        .collect()
}

fn untied_median(radii: &[f64]) -> Option<f64> {
    let median = median(radii.iter().copied());
    let tied = radii
        .iter()
        .filter(|&&radius| (radius - median).abs() <= 1e-5 * median)
        .count();
    // Two points always tie when each is the other's k-th neighbour.
    (median > 0.0 && tied as f64 <= (TIED_SHARE * radii.len() as f64).max(2.0)).then_some(median)
}
