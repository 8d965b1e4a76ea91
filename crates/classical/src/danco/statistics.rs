//! The three numbers by which DANCo compares data sets, and the divergence between two of them.

use std::f64::consts::PI;

use conedim_core::local::Mean;
use conedim_core::{Neighborhoods, Result};

use crate::shared::likelihood::most_likely;
use crate::shared::measured::Measured;

/// The fitted laws of a data set's neighbour distances and angles.
#[derive(Debug, Clone, Copy)]
pub struct Statistics {
    /// MiND's estimate.
    pub distances: Measured,
    /// The mean direction of the angles between neighbours.
    direction: f64,
    /// Their von Mises concentration.
    concentration: f64,
}

impl Statistics {
    /// From neighbourhoods that hold one neighbour more than DANCo's k.
    pub fn of(neighborhoods: &Neighborhoods<'_>) -> Result<Self> {
        let k = neighborhoods.k() - 1;
        let resultants = neighborhoods.map_with(Vec::new, |gram, around| {
            let around = around.prefix(k);
            around.gram(gram);
            mean_resultant(gram, around.len())
        })?;
        let (directions, lengths): (Vec<_>, Vec<_>) = resultants.into_iter().unzip();
        Ok(Self {
            distances: most_likely(neighborhoods, 1, k + 1)?,
            direction: Mean::of(&directions).value,
            // The paper averages concentrations, but one is infinite at the end of any curve.
            concentration: concentration(Mean::of(&lengths).value),
        })
    }

    /// The statistics a `fraction` of the way to `other`.
    pub fn towards(mut self, other: &Self, fraction: f64) -> Self {
        self.distances.dimension +=
            fraction * (other.distances.dimension - self.distances.dimension);
        self.direction += fraction * (other.direction - self.direction);
        self.concentration += fraction * (other.concentration - self.concentration);
        self
    }

    /// The sum of the Kullback-Leibler divergences from `model` of the two laws.
    pub fn divergence(&self, model: &Self, k: usize) -> f64 {
        let (own, other) = (self.concentration, model.concentration);
        let (log_own, mean_cosine) = bessel(own);
        let turn = (model.direction - self.direction).cos();
        let angles = bessel(other).0 - log_own + mean_cosine * (own - other * turn);
        angles + ratio_divergence(model.distances.dimension / self.distances.dimension, k)
    }
}

/// The direction and length of the mean of `(cos, sin)` over the angles between `k` vectors.
fn mean_resultant(gram: &[f64], k: usize) -> (f64, f64) {
    let (mut cosines, mut sines, mut pairs) = (0.0_f64, 0.0_f64, 0.0);
    for u in 0..k {
        for v in 0..u {
            let lengths = (gram[u * (k + 1)] * gram[v * (k + 1)]).sqrt();
            let cosine = (gram[u * k + v] / lengths).clamp(-1.0, 1.0);
            cosines += cosine;
            sines += (1.0 - cosine * cosine).sqrt();
            pairs += 1.0;
        }
    }
    (sines.atan2(cosines), sines.hypot(cosines) / pairs)
}

/// Best and Fisher's approximation of the concentration that has this mean resultant length.
fn concentration(length: f64) -> f64 {
    match length {
        ..0.53 => 2.0 * length + length.powi(3) + 5.0 / 6.0 * length.powi(5),
        0.53..0.85 => -0.4 + 1.39 * length + 0.43 / (1.0 - length),
        _ => (length.powi(3) - 4.0 * length.powi(2) + 3.0 * length).recip(),
    }
}

/// `ln I0(x)` and `I1(x) / I0(x)`, by the midpoint rule, which converges fast on periodic functions.
fn bessel(x: f64) -> (f64, f64) {
    const NODES: u32 = 256;
    let (mut zeroth, mut first) = (0.0, 0.0);
    for node in 0..NODES {
        let cosine = (PI * (f64::from(node) + 0.5) / f64::from(NODES)).cos();
        let weight = (x * (cosine - 1.0)).exp() / f64::from(NODES);
        zeroth += weight;
        first += weight * cosine;
    }
    (x + zeroth.ln(), first / zeroth)
}

/// The divergence between MiND's densities at dimensions d and `q d`.
///
/// With u drawn from Beta(1, k), it is `-ln q + (1 - q) E ln u + (k - 1) E ln((1 - u) / (1 - u^q))`.
/// The last term is summed as a series of moments, since the paper's alternating sum of digamma
/// values cancels badly for large k.
fn ratio_divergence(q: f64, k: usize) -> f64 {
    let ranks = || (1..=k).map(|rank| rank as f64);
    let moment = |power: f64| ranks().map(|rank| rank / (rank + power)).product::<f64>();
    let terms = (1..=2000)
        .map(f64::from)
        .map(|m| (moment(q * m) - moment(m)) / m);
    let series: f64 = terms.take_while(|term| term.abs() > 1e-13).sum();
    -q.ln() - (1.0 - q) * ranks().map(f64::recip).sum::<f64>() + (k - 1) as f64 * series
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bessel_values_match_the_tables() {
        let (log, ratio) = bessel(2.0);
        assert!((log.exp() - 2.279_585_302).abs() < 1e-8);
        assert!((ratio * log.exp() - 1.590_636_855).abs() < 1e-8);
    }

    #[test]
    fn the_ratio_divergence_matches_its_integral() {
        let density = |p: f64, d: f64| 10.0 * d * p.powf(d - 1.0) * (1.0 - p.powf(d)).powi(9);
        for other in [2.5, 4.0, 7.0] {
            let nodes = (0..20_000).map(|node| (f64::from(node) + 0.5) / 20_000.0);
            let terms = nodes.map(|p| density(p, 4.0) * (density(p, 4.0) / density(p, other)).ln());
            let integral = terms.sum::<f64>() / 20_000.0;
            assert!((ratio_divergence(other / 4.0, 10) - integral).abs() < 1e-6);
        }
    }
}
