//! Whether what lies beyond a gap is noise, or more dimensions that are merely short.
//!
//! The two differ only by convention. Here noise is thin, begins abruptly, and has no structure.

use super::Judge;
use crate::evidence::Gap;

/// Noise is at most this thick in any one direction, against the cloud's radius.
const THICKEST_NOISE: f64 = 0.125;
/// A cloud that is flat but for one direction is a slab, not a noisy sheet, beyond this thickness.
const THICKEST_SHEET: f64 = 0.08;
/// Noise is at most this long in all, against the cloud's radius, unless it is far thinner than the rest.
const LONGEST_NOISE: f64 = 0.2;
/// The ratio of variances at which an axis is far thinner than the one before.
const FAR_THINNER: f64 = 8.0;
/// A dimension below this share of the growth needs noise to explain the difference.
const AGREEMENT: f64 = 0.78;

impl Judge<'_> {
    /// Whether the variance beyond `gap` can be set aside, given all the `clear` gaps.
    pub(super) fn can_stop_at(&self, gap: &Gap, clear: &[Gap]) -> bool {
        let needs_noise = (gap.dimension as f64) < AGREEMENT * self.level;
        (!needs_noise || self.is_noise_floor(gap)) && !self.hides_structure(gap, clear)
    }

    /// Whether `gap` is only the step from the cloud's longer axes to its shorter ones.
    pub(super) fn is_anisotropy(&self, gap: &Gap) -> bool {
        self.is_flat(gap) && !self.could_be_noise(gap.dimension)
    }

    /// Whether noise makes the smallest neighbourhoods read higher than `dimension`. Evenly spaced
    /// points do that too, but leave them flat.
    pub(super) fn is_noisy(&self, dimension: usize) -> bool {
        (dimension as f64) < AGREEMENT * self.growth.steps[0].calibrated
            && !self.is_sharp_up_close(dimension)
    }

    /// Whether the smallest neighbourhoods that can show `dimension` leave no room for noise.
    pub(super) fn is_sharp_up_close(&self, dimension: usize) -> bool {
        let is_close =
            |gap: &&Gap| gap.dimension == dimension && gap.neighbors <= 16.max(8 * dimension);
        self.gaps.iter().filter(is_close).any(|gap| gap.drop > 4.0)
    }

    /// Whether the flat directions beyond `gap` differ so much in thickness that some may be signal.
    pub(super) fn is_uneven_beyond(&self, gap: &Gap) -> bool {
        self.is_flat(gap) && self.whole.unevenness_after(gap.dimension) > 3.0
    }

    /// The number of directions that the cloud spans, not counting a floor of noise.
    pub(super) fn span_above_noise(&self) -> Option<usize> {
        let is_noise = |&count: &usize| {
            self.whole.variances[count].sqrt() <= THICKEST_NOISE
                && self.could_be_noise(count)
                && self.is_slight_beyond(count)
        };
        self.whole
            .above_floor()
            .filter(is_noise)
            .filter(|&count| !self.is_between_clusters(count))
            .or(self.whole.span())
    }

    /// The fewest axes of the cloud, and at least `least`, beyond which there is only noise.
    pub(super) fn axes_above_noise(&self, least: f64) -> Option<usize> {
        let is_floor = |gap: &&Gap| !gap.is_local && self.is_flat(gap) && self.is_noise_floor(gap);
        let floors = self.gaps.iter().filter(is_floor).map(|gap| gap.dimension);
        floors
            .filter(|&count| count as f64 >= least)
            .chain(self.span_above_noise())
            .min()
    }

    /// Whether the cloud's first `count` axes only run from cluster to cluster. Within the clusters,
    /// growth then never comes down to that number.
    fn is_between_clusters(&self, count: usize) -> bool {
        let mut steps = self.growth.steps.iter();
        self.growth.has_clusters && steps.all(|step| (count as f64) < AGREEMENT * step.raw)
    }

    /// Whether what lies beyond `gap` is no thicker in the whole cloud than in its neighbourhoods.
    /// Then the gap is that of a linear subspace, and owes nothing to curvature.
    pub(super) fn is_flat(&self, gap: &Gap) -> bool {
        let next = self.whole.variances.get(gap.dimension);
        next.is_some_and(|&next| next < 2.5 * gap.residual)
    }

    /// Whether the cloud's axes after `dimension` are far shorter than the rest, or the majority.
    fn could_be_noise(&self, dimension: usize) -> bool {
        self.whole.step_after(dimension) > FAR_THINNER
            || self.whole.span().is_none_or(|span| span >= 2 * dimension)
    }

    /// Whether those axes are far shorter than the rest, or add up to little.
    fn is_slight_beyond(&self, dimension: usize) -> bool {
        let total: f64 = self.whole.variances[dimension..].iter().sum();
        self.whole.step_after(dimension) > FAR_THINNER || total.sqrt() <= LONGEST_NOISE
    }

    fn is_noise_floor(&self, gap: &Gap) -> bool {
        let (whole, thickness) = (self.whole, gap.residual.sqrt());
        if !self.is_flat(gap) {
            return gap.is_prominent() && thickness <= THICKEST_NOISE;
        }
        let is_slab = whole.span() == Some(gap.dimension + 1);
        let has_lower_floor = whole
            .above_floor()
            .is_some_and(|count| 2.5 * whole.variances[count] < gap.residual);
        // Some neighbourhood is as wide as any axis of an ellipsoid, and shows a gap after it. Only
        // the whole cloud shows whether that is one step of many.
        gap.is_prominent()
            && gap.across(whole).is_prominent()
            && !has_lower_floor
            && self.is_slight_beyond(gap.dimension)
            && thickness
                <= if is_slab {
                    THICKEST_SHEET
                } else {
                    THICKEST_NOISE
                }
    }

    /// Whether smaller neighbourhoods resolve what lies beyond `gap` into more dimensions, as they do
    /// the wall of a thin tube. Noise never has a clear gap of its own.
    fn hides_structure(&self, gap: &Gap, clear: &[Gap]) -> bool {
        let alike = clear
            .iter()
            .filter(|other| other.dimension == gap.dimension);
        let thinnest = alike
            .map(|other| other.residual)
            .fold(f64::INFINITY, f64::min);
        let resolves = |other: &Gap| {
            other.dimension > gap.dimension
                && 4.0 * other.residual < thinnest
                && self.fills(other.dimension, 0, Some(other))
        };
        self.is_noisy(gap.dimension) && clear.iter().any(resolves)
    }
}
