//! Whole numbers from gaps: a clear one, or a faint one that growth seconds.

use conedim_core::Verdict;

use super::by_growth::CRUMPLED;
use super::fill::Fill;
use super::{Basis, Judge, Reading};
use crate::evidence::{Gap, WIDEST};

impl Judge<'_> {
    /// The first clear gap that the data fills, and beyond which nothing need be counted.
    pub(super) fn clear_gap(&self) -> Option<Reading> {
        // Growth that names the same number makes up for a gap that is a little short.
        let is_seconded = |gap: &Gap| {
            gap.is_local
                && gap.drop >= 1.6
                && gap.prominence() >= 0.6
                && self.mismatch(gap.dimension) < 0.1
        };
        let is_clear = |gap: &Gap| (gap.is_clear() || is_seconded(gap)) && !self.is_anisotropy(gap);
        let mut clear: Vec<Gap> = self.gaps.iter().copied().filter(is_clear).collect();
        let order = |gap: &Gap| (gap.dimension, !gap.is_local);
        clear.sort_by(|a, b| {
            order(a)
                .cmp(&order(b))
                .then(b.strength().total_cmp(&a.strength()))
        });

        let fills = |gap: &Gap| self.fills(gap.dimension, self.step, Some(gap));
        // A density's slope flattens neighbourhoods along it, which can put a lesser gap one early.
        let is_early = |gap: &Gap| {
            let mut next = clear
                .iter()
                .filter(|next| next.dimension == gap.dimension + 1);
            next.any(|next| {
                gap.strength() < next.strength().min(1.4)
                    && self.fill(next.dimension, self.step) == Fill::Full
            })
        };
        let &gap = clear
            .iter()
            .find(|gap| self.can_stop_at(gap, &clear) && !is_early(gap) && fills(gap))?;
        if self.is_fractal_above(gap.dimension) {
            return Some(self.by_growth());
        }

        let (dimension, is_noisy) = (gap.dimension as f64, self.is_noisy(gap.dimension));
        if is_noisy && self.is_uneven_beyond(&gap) {
            let interval = [dimension - 0.5, 1.1 * self.growth.steps[0].corrected];
            return Some(Reading {
                dimension,
                interval,
                verdict: Verdict::ScaleDependent,
                basis: Basis::Noise(gap),
            });
        }
        // One thin direction may as well be a dimension as noise.
        let is_open = is_noisy && self.whole.span() == Some(gap.dimension + 1) && gap.dimension < 8;
        Some(Reading {
            dimension,
            interval: if is_open {
                [dimension, dimension + 1.0]
            } else {
                self.around(gap.dimension, gap.strength() >= 2.0)
            },
            verdict: Verdict::Reliable,
            basis: if is_noisy {
                Basis::Noise(gap)
            } else {
                Basis::Gap(gap)
            },
        })
    }

    /// A gap too small to stand alone, which rounds the growth to a whole number.
    pub(super) fn faint_gap(&self) -> Option<Reading> {
        // Growth that is not local is itself uncertain, so a small mismatch costs nothing.
        let slack = 0.2 * self.growth.reach(self.step, self.level);
        let score =
            |gap: &Gap| gap.prominence() - 4.0 * (self.mismatch(gap.dimension) - slack).max(0.0);
        let is_faint = |gap: &&Gap| {
            is_fine(gap) && gap.prominence() >= 0.3 && score(gap) > 0.0 && !self.is_anisotropy(gap)
        };
        let faint = self
            .gaps
            .iter()
            .filter(is_faint)
            .filter(|gap| self.fill(gap.dimension, self.step) > Fill::Short);
        let &gap = faint.max_by(|a, b| score(a).total_cmp(&score(b)))?;

        let (dimension, alone) = (gap.dimension as f64, self.by_growth());
        let [low, high] = alone.interval;
        if alone.verdict == Verdict::Reliable && !(low..=high).contains(&dimension) {
            None
        } else if score(&gap) >= 0.25 && self.growth.change_after(self.step) < 0.13 {
            Some(Reading {
                dimension,
                interval: self.around(gap.dimension, false),
                verdict: Verdict::Reliable,
                basis: Basis::Gap(gap),
            })
        } else {
            Some(Reading {
                dimension,
                interval: [low.min(dimension), high.max(dimension)],
                ..alone
            })
        }
    }

    /// Moves a `reading` of growth that is likely too low up to a step in the spectra, if there is one.
    ///
    /// Where no neighbourhood is small, a smooth map still has a linear part, with more variance than
    /// its bends. The step after it is slight, but so are all others this far down a spectrum.
    pub(super) fn slight_step(&self, reading: Reading) -> Reading {
        let is_step = |gap: &&Gap| {
            gap.dimension >= 10
                && (0.95..1.5).contains(&(gap.dimension as f64 / reading.dimension))
                && gap.drop >= 3.0 * gap.background
                && gap.prominence() >= 0.15
        };
        let steps = self.gaps.iter().filter(is_step);
        let best = steps.max_by(|a, b| a.prominence().total_cmp(&b.prominence()));
        let is_open = reading.verdict != Verdict::Reliable
            && self.whole.breadth() < CRUMPLED * reading.dimension;
        best.filter(|_| is_open).map_or(reading, |&gap| {
            let ([low, high], dimension) = (reading.interval, gap.dimension as f64);
            Reading {
                dimension,
                interval: [low.min(dimension), high.max(1.15 * dimension)],
                basis: Basis::Gap(gap),
                ..reading
            }
        })
    }

    /// An interval for a whole number. A gap says nothing of a fractional part, so it is narrower than
    /// a half either way only where growth rules that out. It takes in the next number where the
    /// evidence leans that way, and those on both sides in high dimension.
    pub(super) fn around(&self, count: usize, is_sharp: bool) -> [f64; 2] {
        let dimension = count as f64;
        let lean = self.level - dimension;
        let leans_down = lean < if is_sharp { -0.6 } else { -0.3 };
        // The evenly spaced passes of an orbit are strands up close, and a sheet from farther off.
        let steps = &self.growth.steps;
        let is_stranded = self.is_sharp_up_close(count)
            && steps.iter().take(2).any(|step| step.raw > dimension + 0.5)
            && steps[self.step + 1..]
                .iter()
                .any(|step| step.raw > dimension + 0.8);
        let leans_up = is_stranded || (!is_sharp && count >= 4 && (0.3..1.3).contains(&lean));
        let is_hinted = |gap: &Gap| {
            let least = if is_fine(gap) { 0.5 } else { 1.0 };
            gap.dimension + 1 == count && gap.is_local && gap.prominence() >= least
        };
        let half = if count >= 10 || (count >= 8 && !is_sharp) {
            (dimension * if is_sharp { 0.08 } else { 0.125 }).max(1.0)
        } else if leans_down || (self.gaps.iter().any(is_hinted) && !self.is_sharp_up_close(count))
        {
            return [dimension - 1.0, dimension];
        } else if leans_up {
            return [dimension, dimension + 1.0];
        } else {
            let error = self.growth.steps[self.step].error * dimension;
            (lean.abs() + 2.5 * error).min(0.5)
        };
        [dimension - half, dimension + half]
    }
}

/// Whether `gap` is from neighbourhoods small enough not to echo the shape of the whole cloud.
pub(super) fn is_fine(gap: &Gap) -> bool {
    gap.is_local && gap.neighbors <= WIDEST
}
