//! How fast the number of neighbours grows with distance.

use conedim_core::Neighborhood;
use conedim_core::local::{Mean, quantile};
use serde::{Deserialize, Serialize};
use statrs::function::gamma::digamma;

/// Mean log ratios below this are ties.
const TIED: f64 = 1e-3;

/// The distance ratios from the neighbour of one rank to that of four times the rank.
///
/// Where the density is even in d dimensions, `ln(r_4k / r_k)` has mean `(ψ(4k) - ψ(k)) / d`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Window {
    /// The inner rank.
    pub rank: usize,
    /// How many of the data's points each neighbour stands for.
    pub stride: f64,
    /// The mean log ratio over each half of the centres.
    pub halves: [f64; 2],
    /// The standard deviation of the log ratio, as a multiple of that of a random sample.
    pub dispersion: f64,
    /// The standard error of the dimension, as a share of it.
    pub error: f64,
}

impl Window {
    /// `None` if most of the neighbourhoods have too few neighbours, or copies of their centre.
    pub(crate) fn measure(
        rank: usize,
        centres: &[Neighborhood<'_>],
        among: usize,
        stride: f64,
    ) -> Option<Self> {
        let ratio = |around: &Neighborhood<'_>| {
            Some((around.distances.get(4 * rank - 1)? / around.distances[rank - 1]).ln())
        };
        let mut logs: Vec<f64> = centres
            .iter()
            .filter_map(ratio)
            .filter(|log| log.is_finite())
            .collect();
        if 2 * logs.len() < centres.len().max(4) {
            return None;
        }
        // A tight clump far from the rest has a huge ratio, which must not outvote the others.
        let most = 4.0 * quantile(logs.iter().copied(), 0.75);
        logs.iter_mut()
            .for_each(|log| *log = log.min(most).max(TIED));
        let (mean, (first, second)) = (Mean::of(&logs), logs.split_at(logs.len() / 2));
        let error = mean.standard_error / mean.value;
        // Neighbourhoods that overlap repeat each other's distances.
        let overlap = (logs.len() * rank) as f64 / among as f64;
        let by_chance = (0.75 / rank as f64).sqrt() / Self::log_mass_ratio(rank);
        Some(Self {
            rank,
            stride,
            halves: [first, second].map(|half| Mean::of(half).value),
            dispersion: error * (logs.len() as f64).sqrt() / by_chance,
            error: error * (1.0 + overlap).sqrt(),
        })
    }

    /// The expected log of the ratio of the probabilities inside the two ends.
    pub(crate) fn log_mass_ratio(rank: usize) -> f64 {
        digamma(4.0 * rank as f64) - digamma(rank as f64)
    }

    /// The distance-ratio estimate of the dimension.
    pub fn dimension(&self) -> f64 {
        2.0 * Self::log_mass_ratio(self.rank) / (self.halves[0] + self.halves[1])
    }

    /// Whether the two distances are the same around nearly every centre.
    pub fn is_tied(&self) -> bool {
        self.halves[0] + self.halves[1] < 2.01 * TIED
    }

    /// How many of the data's points the outer end holds.
    pub fn neighbors(&self) -> f64 {
        4.0 * self.rank as f64 * self.stride
    }
}
