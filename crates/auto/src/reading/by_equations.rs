//! The bound that the cloud's equations put on a reading which no flat neighbourhood supports.

use conedim_core::Verdict;
use conedim_geometry::QuadraticFit;

use super::fill::Fill;
use super::{Basis, Judge, Reading};
use crate::evidence::{Codimension, Shell, WIDEST};

/// Below this dimension, neighbourhoods are small enough to speak for themselves.
const LEAST_DIMENSION: f64 = 4.0;
/// Curvature makes growth read at most this many times too high. A sparse torus doubles it.
pub(super) const MOST_INFLATION: f64 = 2.5;

impl Judge<'_> {
    /// A lower reading than `local`, if the `codimension` within the cloud's axes demands one.
    pub(super) fn by_equations(
        &self,
        local: &Reading,
        codimension: impl FnOnce(usize, f64) -> Option<Codimension>,
    ) -> Option<Reading> {
        // A gap settles the matter only if its neighbourhoods could pay for taking curvature out.
        let is_settled = matches!(local.basis, Basis::Gap(gap) | Basis::Noise(gap)
            if gap.is_local
                && gap.is_clear()
                && 2 * QuadraticFit::terms(gap.dimension) <= gap.neighbors.min(WIDEST));
        if is_settled || local.dimension < LEAST_DIMENSION || self.growth.has_clusters {
            return None;
        }
        let span = self.axes_above_noise(local.dimension)?;
        match codimension(span, local.dimension)? {
            // One equation is no evidence: in high dimension a solid ball hugs its own surface.
            Codimension::Fitted(taken) if (2..span).contains(&taken) => {
                self.by_fit(local, span, span - taken)
            }
            Codimension::Fitted(_) => None,
            Codimension::Shell(shell) => Some(by_shell(local, span, shell)),
        }
    }

    /// Equations leave `count` of the `span` directions.
    fn by_fit(&self, local: &Reading, span: usize, count: usize) -> Option<Reading> {
        let dimension = count as f64;
        // Equations bound the dimension from above, so they can only confirm a reading that is close.
        let confirms = local.verdict != Verdict::Reliable && dimension < 1.1 * local.dimension;
        if dimension >= local.dimension && !confirms {
            return None;
        }
        let agrees = self.fill(count, self.step) == Fill::Full
            && local.dimension <= MOST_INFLATION * dimension;
        let [low, high] = local.interval;
        let (verdict, interval) = if agrees {
            // Equations of a higher degree would go unseen.
            let slack = (0.125 * dimension).max(1.0);
            (Verdict::Reliable, [dimension - slack, dimension])
        } else {
            (
                Verdict::ScaleDependent,
                [low.min(dimension), high.max(dimension)],
            )
        };
        Some(Reading {
            dimension,
            interval,
            verdict,
            basis: Basis::Equations { span },
        })
    }
}

/// Allows for as many equations as the `shell` may obey within its `span`.
fn by_shell(local: &Reading, span: usize, shell: Shell) -> Reading {
    let [likely, least] = [shell.likely, shell.most].map(|taken| (span as f64 - taken).round());
    let [low, high] = local.interval;
    let is_thinner = likely < 0.9 * local.dimension && shell.likely > 1.0;
    let widened = Reading {
        interval: [least.min(low), high],
        ..*local
    };
    if !is_thinner && (least >= low || widened.is_narrow()) {
        return widened;
    }
    Reading {
        dimension: if is_thinner { likely } else { local.dimension },
        interval: [low.min(span as f64 / MOST_INFLATION), high],
        verdict: Verdict::ScaleDependent,
        basis: Basis::Shell { span },
    }
}
