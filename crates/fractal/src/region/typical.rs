//! The slope around a typical point, which uneven density does not lower.
//!
//! C(r) weighs each place by the square of its density, so a few crowded spots can decide its
//! slope. Here every point has the same weight, however many pairs it has.

use std::f64::consts::SQRT_2;

use conedim_core::local::{Mean, mean_log_ratio};
use conedim_core::{CentreCounts, Neighborhoods};

/// So many centres already fix the slope to about 1%.
const MOST_CENTRES: usize = 4096;
/// Standard errors in a 95% interval, given that each pair is seen from both of its ends.
const STANDARD_ERRORS: f64 = 1.96 * SQRT_2;

/// The slope around a typical point and its 95% interval, or NaN where nothing is known.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TypicalSlope {
    pub value: f64,
    pub interval: [f64; 2],
}

impl TypicalSlope {
    /// From the counts at those of `around`'s radii that are `radii`, which rise in equal ratios.
    ///
    /// In d dimensions, a share `ratio^-d` of a centre's neighbours lie within the next radius down.
    pub fn of_counts(around: &CentreCounts, radii: &[f64]) -> Self {
        let first = around.radii.partition_point(|&radius| radius < radii[0]);
        let counts = &around.counts;
        let shares = spread(counts.nrows()).flat_map(|centre| {
            let count = move |at: usize| f64::from(counts[[centre, first + at]]);
            (1..radii.len()).map(move |at| count(at - 1) / count(at))
        });
        let step = (radii[1] / radii[0]).ln();
        Self::of_mean(shares, |share| -share.ln() / step)
    }

    /// From the distances within each neighbourhood.
    pub fn of_neighborhoods(neighborhoods: &Neighborhoods<'_>) -> Self {
        let ratio = |position| mean_log_ratio(neighborhoods.get(position).distances);
        Self::of_mean(spread(neighborhoods.len()).map(ratio), f64::recip)
    }

    /// The same without the `excess` that noise adds.
    pub fn lowered(self, excess: f64) -> Self {
        Self {
            value: self.value - excess,
            interval: self.interval.map(|end| end - excess),
        }
    }

    /// `slope` is a falling function of the mean of the finite `values`.
    fn of_mean(values: impl Iterator<Item = f64>, slope: impl Fn(f64) -> f64) -> Self {
        let mean = Mean::of(&values.collect::<Vec<_>>());
        let margin = STANDARD_ERRORS * mean.standard_error;
        Self {
            value: slope(mean.value),
            interval: [mean.value + margin, (mean.value - margin).max(0.0)].map(slope),
        }
    }
}

fn spread(centres: usize) -> impl Iterator<Item = usize> {
    (0..centres).step_by(centres.div_ceil(MOST_CENTRES).max(1))
}
