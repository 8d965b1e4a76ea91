//! What distance ratios read on a Gaussian sample of a given size.
//!
//! In high dimension even the nearest neighbour is not near, so the density changes across every
//! neighbourhood and distance ratios read low. For a Gaussian that bias can be computed: the squared
//! distance from a point to the rest is a sum of noncentral chi-squares, whose lower tail the
//! saddlepoint formula (Barndorff-Nielsen's r*) gives for any sample size at no cost.

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::gamma::digamma;

use crate::Window;

/// A Gaussian cloud, as its principal variances, each with how many times it occurs.
#[derive(Debug, Clone)]
pub struct Gaussian(Vec<(f64, f64)>);

impl Gaussian {
    /// Equal variances in `dimension` directions, which need not be a whole number.
    pub(crate) fn isotropic(dimension: f64) -> Self {
        Self(vec![(1.0, dimension)])
    }

    /// These positive variances, largest first. Runs of them are pooled, which costs no accuracy.
    pub fn with_variances(variances: &[f64]) -> Self {
        let pooled = |run: &[f64]| {
            let count = run.len() as f64;
            (run.iter().sum::<f64>() / count / variances[0], count)
        };
        Self(
            variances
                .chunks(variances.len().div_ceil(8))
                .map(pooled)
                .collect(),
        )
    }

    /// The dimension of the isotropic Gaussian that reads as `window` does among `population` points.
    pub fn calibrate(window: &Window, population: f64) -> f64 {
        let least = window.dimension().ln();
        let among = population / window.stride;
        let excess = |log: f64| Self::isotropic(log.exp()).reads(window.rank, among).ln() - least;
        // The bias is downward, and small in low dimension.
        root(least, [least, least + 5.0], excess).exp()
    }

    /// What the [`Window`] of this `rank` is expected to read among `population` points.
    pub fn reads(&self, rank: usize, population: f64) -> f64 {
        let depth = |rank: usize| {
            let share = digamma(rank as f64).exp() / population;
            -Normal::standard().inverse_cdf(share.min(0.45))
        };
        let (inner, outer) = (depth(rank), depth(4 * rank));
        // Centres lie at different distances from the mean. Two of them stand for all.
        let squares = self.sum(|variance| variance * variance);
        let spread = (2.0 * squares).sqrt() / self.sum(|variance| variance);
        let spread = spread.min(0.7);
        let log_ratio = |offset: f64| {
            (self.squared_radius(outer, offset) / self.squared_radius(inner, offset)).ln() / 2.0
        };
        2.0 * Window::log_mass_ratio(rank) / (log_ratio(1.0 - spread) + log_ratio(1.0 + spread))
    }

    /// The squared radius that holds as much as a normal tail beyond `depth`, around a centre whose
    /// squared coordinates are `offset` times the variances.
    fn squared_radius(&self, depth: f64, offset: f64) -> f64 {
        // Tilting the distribution shrinks each variance by this factor.
        let shrink = |tilt: f64, variance: f64| 1.0 / (1.0 + tilt * variance);
        let excess = |log_tilt: f64| {
            let tilt = log_tilt.exp();
            let (mut deviance, mut information) = (0.0, 0.0);
            for &(variance, count) in &self.0 {
                let s = shrink(tilt, variance);
                deviance -= count * (s.ln() + (1.0 - s) * (1.0 - offset + offset * s));
                information += count * (1.0 - s).powi(2) * (0.5 + offset * s);
            }
            deviance.sqrt() + (information / deviance).ln() / (2.0 * deviance.sqrt()) - depth
        };
        // The deviance grows as the square of a small tilt, and as the logarithm of a large one.
        let share = depth * depth / self.sum(|variance| variance);
        let guess = (share.sqrt() + share.exp_m1()).ln();
        let tilt = root(guess, [-9.0, 120.0], excess).exp();
        self.sum(|variance| {
            let s = shrink(tilt, variance);
            variance * s * (1.0 + offset * s)
        })
    }

    fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        let terms = self.0.iter();
        terms.map(|&(variance, count)| count * term(variance)).sum()
    }
}

/// Where `rising` crosses zero between `low` and `high`, or the nearer end, to about five digits.
/// Takes secant steps from `guess`, and bisects where those stray or stall.
fn root(guess: f64, [mut low, mut high]: [f64; 2], rising: impl Fn(f64) -> f64) -> f64 {
    const SECANT_STEPS: usize = 12;
    let (mut at, mut before) = (guess.clamp(low, high), None);
    for step in 0.. {
        let value = rising(at);
        *(if value < 0.0 { &mut low } else { &mut high }) = at;
        let slope = before.map_or(1.0, |(x, y): (f64, f64)| (value - y) / (at - x));
        let next = Some(at - value / slope)
            .filter(|next| step < SECANT_STEPS && (low..=high).contains(next))
            .unwrap_or((low + high) / 2.0);
        before = Some((at, value));
        let has_settled = (next - at).abs() < 1e-4;
        at = next;
        if has_settled {
            break;
        }
    }
    at
}

#[cfg(test)]
mod tests {
    use conedim_core::{Analysis, Request};
    use ndarray::Array2;
    use rand::{RngExt, SeedableRng};
    use rand_distr::StandardNormal;

    use super::*;

    #[test]
    fn the_formula_agrees_with_simulated_gaussians() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for (dimension, decay) in [(3, 1.0), (8, 1.0), (20, 1.0), (60, 1.0), (20, 0.8_f64)] {
            let variances: Vec<f64> = (0..dimension).map(|axis| decay.powi(axis)).collect();
            let cloud = Array2::from_shape_fn((1500, variances.len()), |(_, axis)| {
                random.sample::<f64, _>(StandardNormal) * variances[axis].sqrt()
            });
            let analysis = Analysis::new(cloud).unwrap();
            let around = analysis
                .neighborhoods(&Request::new(256).centres((0..1500).collect::<Vec<_>>().into()))
                .unwrap();
            let centres: Vec<_> = (0..1500).map(|centre| around.get(centre)).collect();
            for rank in [1, 8, 64] {
                let measured = Window::measure(rank, &centres, 1500, 1.0)
                    .unwrap()
                    .dimension();
                let expected = Gaussian::with_variances(&variances).reads(rank, 1500.0);
                assert!(
                    (measured / expected - 1.0).abs() < 0.06,
                    "{dimension}: {measured}"
                );
            }
        }
    }
}
