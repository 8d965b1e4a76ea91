//! What a formula gave, and the limits that the formulas here share.

use conedim_core::{Analysis, Estimate, Method, Note, NoteCode, Result, Verdict};
use conedim_diagnostics::Claim;
use conedim_profile::{Effort, Profile};

/// Standard errors on each side. It exceeds 1.96 because neighbourhoods overlap.
const ERRORS: f64 = 2.5;

/// What a method reads from the data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// Ratios of distances, which ties ruin.
    Distances,
    /// Angles, variances or counts of sites, which a lattice leaves intact.
    Directions,
}

/// What a method's formula gave.
#[derive(Debug, Clone, Copy)]
pub struct Measured {
    pub dimension: f64,
    /// As if the points were independent, or 0 if the method has none.
    pub standard_error: f64,
    /// The share of the centres at which the formula had a value.
    pub defined_share: f64,
    pub evidence: Evidence,
}

impl Measured {
    /// One value from directions, without a standard error.
    pub fn of_directions(dimension: f64) -> Self {
        Self {
            dimension,
            standard_error: 0.0,
            defined_share: f64::from(dimension.is_finite()),
            evidence: Evidence::Directions,
        }
    }

    /// One value from distances, without a standard error.
    pub fn of_distances(dimension: f64) -> Self {
        Self {
            evidence: Evidence::Distances,
            ..Self::of_directions(dimension)
        }
    }

    /// The interval that chance alone gives.
    pub fn interval(self) -> [f64; 2] {
        let margin = ERRORS * self.standard_error;
        [(self.dimension - margin).max(0.0), self.dimension + margin]
    }

    /// The estimate, with its interval, verdict and notes.
    pub fn judge(self, method: &impl Method, analysis: &Analysis<'_>) -> Result<Estimate> {
        self.claim(analysis)?.judge(method, analysis)
    }

    /// The value with the limits that ties and undefined points put on it.
    pub fn claim(self, analysis: &Analysis<'_>) -> Result<Claim> {
        let mut claim = Claim::new(self.dimension);
        let view = Profile::of(analysis, Effort::Quick)?
            .map(|it| [it.views[0].tied_share, it.views[0].nearest_tied_share]);
        if let Some([tied, nearest_tied]) = view
            && self.evidence == Evidence::Distances
            && tied > 0.25
        {
            let message = format!(
                "{:.0}% of successive neighbours are at tied distances, as on a grid or in coarsely \
                 rounded data, so ratios of distances mislead. `auto`, `lpca` and `ess` use directions.",
                100.0 * tied
            );
            claim.limit(Verdict::Unreliable, Note::new(NoteCode::Ties, message));
            if nearest_tied > 0.5 {
                return Ok(Claim {
                    dimension: f64::NAN,
                    ..claim
                });
            }
        }
        if !self.dimension.is_finite() || self.defined_share < 0.99 {
            let message = format!(
                "The formula has no value at {:.0}% of the points, where neighbours coincide, are all \
                 equally far or fall inside the Theiler window.",
                100.0 * (1.0 - self.defined_share)
            );
            let verdict = if self.defined_share > 0.9 {
                Verdict::Reliable
            } else {
                Verdict::Unreliable
            };
            claim.limit(verdict, Note::new(NoteCode::UndefinedPoints, message));
        }
        claim.interval = (claim.best_verdict() == Verdict::Reliable).then(|| self.interval());
        Ok(claim)
    }
}
