//! Data that seems to fill a flat space.
//!
//! Whatever is folded more finely than the points are spaced, or than the noise is thick, seems to.
//! So such a reading is only an upper bound, until nothing speaks for less.

use conedim_core::Verdict;

use super::fill::Fill;
use super::whole_number::is_fine;
use super::{Basis, Judge, Reading};
use crate::evidence::Gap;

/// Neighbourhoods of a greater reach cannot tell a solid from its own surface.
const WIDE_REACH: f64 = 0.28;
/// The prominence that faint gaps at one dimension need between them, over the small scales.
const PERSISTENT: f64 = 1.0;
/// An uneven density makes growth read at most this many times too low.
const MOST_CROWDING: f64 = 1.7;
/// Radii that vary more than this, where a Gaussian's give 2, come from a cone or from heavy tails.
const HEAVY_TAILS: f64 = 3.0;
/// Beyond this, a cone is the likelier of the two.
const CONICAL: f64 = 4.5;

impl Judge<'_> {
    /// The number of directions that the cloud spans, if it fills them.
    pub(super) fn span(&self) -> Option<Reading> {
        let span = self
            .span_above_noise()
            .filter(|&span| self.fills(span, self.step, None))?;
        let mut reading = Reading {
            dimension: span as f64,
            interval: self.around(span, true),
            verdict: Verdict::Reliable,
            basis: Basis::Span,
        };
        // A small sample cannot show that slow growth is due to its density.
        let least = if self.growth.population < 200.0 {
            Fill::Full
        } else {
            Fill::Uneven
        };
        // Axes that are too short for growth to see may as well be bends under noise.
        if self.least_fill(span) < least || span as f64 > 2.2 * self.level {
            reading.interval[0] = reading.interval[0].min(self.by_growth().interval[0]);
            reading.verdict = Verdict::ScaleDependent;
        }
        Some(reading)
    }

    /// Weighs what speaks for less than `reading`, if that owes nothing to curvature.
    pub(super) fn doubt_solid(&self, mut reading: Reading) -> Reading {
        let (dimension, count) = (reading.dimension, reading.dimension as usize);
        let is_solid = match reading.basis {
            Basis::Gap(gap) | Basis::Noise(gap) => {
                self.is_flat(&gap) || self.span_above_noise() == Some(count)
            }
            Basis::Span => true,
            _ => false,
        };
        if !is_solid {
            return reading;
        }
        let lags = self.least_fill(count) < Fill::Full;
        if lags && let Some((gap, least)) = self.persistent_gap(count) {
            let interval = [least as f64, dimension];
            return Reading {
                dimension: gap.dimension as f64,
                interval,
                basis: Basis::Gap(gap),
                ..reading
            };
        }
        // A cloud that is bent as a whole, and lags, may be a sheet that noise has thickened.
        let is_bent = lags
            && count >= 4
            && matches!(reading.basis, Basis::Span)
            && self.whole.bend(count) > 0.2;
        if is_bent || self.catches_up(count) {
            return self.disputed(count, self.by_growth());
        }
        // Heavy tails make growth lag, but so does a cone, which only small neighbourhoods would show.
        let reach = self.growth.reach(self.step, dimension);
        if reach > 2.0 * WIDE_REACH
            && self.shares(count).next().is_some_and(|first| first < 0.97)
            && self.whole.radial_variance(count) > CONICAL
        {
            reading.interval[0] = dimension / 2.0;
            reading.verdict = Verdict::ScaleDependent;
            reading.basis = Basis::Span;
        }
        // Axes that sink gradually into the noise leave no telling where the data ends.
        if self.span_above_noise() == Some(count) && self.whole.step_after(count) < 4.0 {
            reading.interval = [0.75 * dimension, 1.25 * dimension];
            reading.verdict = Verdict::ScaleDependent;
        }
        let [low, high] = &mut reading.interval;
        // A solid's interval reaches down to its own surface. In the plane, growth can rule that out.
        let is_blurred = matches!(reading.basis, Basis::Noise(_)) || lags || reach > WIDE_REACH;
        if *high < dimension + 1.0 && (count > 2 || (count == 2 && is_blurred)) {
            (*low, *high) = (low.min(dimension - 1.0), dimension);
        }
        reading
    }

    /// Sets the span, or a clear gap short of it, against a `reading` of growth that falls with scale.
    /// A density that crowds into edges and corners makes growth read low at every scale in reach.
    pub(super) fn uneven_solid(&self, reading: Reading) -> Reading {
        let is_near = |&span: &usize| {
            span >= 4
                && (1.0..MOST_CROWDING).contains(&(span as f64 / reading.dimension))
                && self.persistent_gap(span).is_none()
                && self
                    .growth
                    .steps
                    .last()
                    .is_some_and(|last| last.raw < self.growth.steps[self.step].raw)
        };
        let [low, high] = reading.interval;
        let clear = self
            .gaps
            .iter()
            .filter(|gap| gap.is_local && gap.is_clear());
        let above = clear
            .map(|gap| gap.dimension)
            .filter(|&count| count as f64 >= reading.dimension);
        match above.chain(self.span_above_noise()).min() {
            Some(span) if is_near(&span) => self.disputed(span, reading),
            // What may be the solid may be a blurred sheet too.
            Some(span @ 3..) if high >= span as f64 => Reading {
                interval: [low.min(span as f64 - 1.0), high],
                ..reading
            },
            _ => reading,
        }
    }

    /// The reading where `growth` is well below the `span`, and no gap sides with it. The span leads
    /// if the cloud is as straight, and its radii as varied, as independent coordinates make them.
    fn disputed(&self, span: usize, growth: Reading) -> Reading {
        let is_independent = (0.4..HEAVY_TAILS).contains(&self.whole.radial_variance(span))
            && self.whole.bend(span) < 0.2;
        let (dimension, basis) =
            if is_independent && span as f64 <= MOST_CROWDING * growth.dimension {
                (span as f64, Basis::Span)
            } else {
                (growth.dimension, growth.basis)
            };
        let interval = [
            growth.interval[0].min(dimension),
            dimension.max(span as f64),
        ];
        Reading {
            dimension,
            interval,
            verdict: Verdict::ScaleDependent,
            basis,
        }
    }

    /// The best of some faint gaps below `count` that agree with each other and with growth, and the
    /// least dimension that has half of that support.
    fn persistent_gap(&self, count: usize) -> Option<(Gap, usize)> {
        let is_faint = |gap: &&Gap| is_fine(gap) && gap.dimension < count && !self.is_flat(gap);
        let faint = self.gaps.iter().filter(is_faint);
        let support = |gap: &Gap| -> f64 {
            let alike = faint
                .clone()
                .filter(|other| other.dimension == gap.dimension);
            alike.map(|other| other.prominence().max(0.0)).sum()
        };
        let agrees = |gap: &&Gap| {
            let mut narrow = self
                .narrow_steps()
                .map(|step| self.growth.steps[step].corrected);
            narrow.any(|growth| (growth / gap.dimension as f64).ln().abs() < 0.1)
        };
        let best = faint
            .clone()
            .filter(agrees)
            .max_by(|a, b| support(a).total_cmp(&support(b)))?;
        let rivals = faint
            .clone()
            .filter(agrees)
            .filter(|gap| 2.0 * support(gap) >= PERSISTENT);
        let least = rivals.map(|gap| gap.dimension).min()?;
        (support(best) >= PERSISTENT).then_some((*best, least))
    }
}
