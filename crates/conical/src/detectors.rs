//! The paper's two detectors, as it defines them.

use conedim_core::{
    Analysis, Argument, Centres, Detection, Detector, Feature, Method, MethodInfo, Needs,
    Parameters, Result, Verdict,
};

use crate::cdim::PARAMETERS;
use crate::survey::LocalEstimate;
use crate::{CITATION, Cdim};

/// The paper's boundary rule (Figure 14), on the neighbourhoods of a [`Cdim`].
///
/// A point is flagged if at least cdim - 1 of its neighbour vectors, and at least one, are each
/// acute to all the others. The score is their number over the number needed.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct CdimBoundary(pub Cdim);

/// The paper's intersection rule (Algorithm 3.3), on the neighbourhoods of a [`Cdim`].
///
/// A point is flagged if its cdim exceeds the rounded mean. The score is the excess.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct CdimIntersections(pub Cdim);

/// A detector takes its parameters from the `Cdim` that it wraps.
macro_rules! wraps_cdim {
    ($detector:ty, $summary:literal) => {
        impl Method for $detector {
            fn info(&self) -> &'static MethodInfo {
                &MethodInfo {
                    name: "cdim",
                    summary: $summary,
                    citation: CITATION,
                    parameters: PARAMETERS,
                    pointwise: true,
                }
            }

            fn set(&mut self, argument: Argument<'_>) -> Result<()> {
                self.0.set(argument)
            }

            fn parameters(&self) -> Parameters {
                self.0.parameters()
            }

            fn needs(&self) -> Needs {
                Needs {
                    streams: false,
                    ..self.0.needs()
                }
            }
        }
    };
}
wraps_cdim!(
    CdimBoundary,
    "The conical paper's rule: some neighbours are acute to all the others"
);
wraps_cdim!(
    CdimIntersections,
    "The conical paper's rule: cdim is above its rounded mean"
);

impl Detector for CdimBoundary {
    fn detect(&self, analysis: &Analysis<'_>) -> Result<Detection> {
        detect(&self.0, analysis, Feature::Boundary, |local, _| {
            f64::from(local.acute) / f64::from(local.cdim.max(2) - 1)
        })
    }
}

impl Detector for CdimIntersections {
    fn detect(&self, analysis: &Analysis<'_>) -> Result<Detection> {
        detect(&self.0, analysis, Feature::Intersection, |local, mean| {
            f64::from(local.cdim) - mean.round()
        })
    }
}

/// Flags the points whose `score`, given their local estimate and the mean cdim, is at least 1.
fn detect(
    cdim: &Cdim,
    analysis: &Analysis<'_>,
    feature: Feature,
    score: impl Fn(&LocalEstimate, f64) -> f64,
) -> Result<Detection> {
    let (estimate, survey) = cdim.survey(analysis, Centres::All, feature == Feature::Boundary)?;
    let scores = survey
        .estimates
        .iter()
        .map(|local| score(local, estimate.dimension()));
    let scores = analysis.per_row(&Centres::All, &scores.collect::<Vec<_>>(), 0.0);
    Ok(Detection {
        feature,
        method: estimate.method,
        parameters: estimate.parameters,
        dimension: estimate.dimension,
        // Both rules rest on cdim's value, so a mere bound on it does not support them.
        verdict: match estimate.verdict {
            Verdict::Reliable => Verdict::Reliable,
            _ => Verdict::Unreliable,
        },
        notes: estimate.notes,
        flags: scores.iter().map(|&score| score >= 1.0).collect(),
        scores,
        kinds: None,
        rims: None,
    })
}
