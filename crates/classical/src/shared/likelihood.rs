//! The likelihood of the ratio of two neighbours' distances, which GRIDE, MiND and DANCo maximise.

use conedim_core::{Neighborhoods, Result};

use rayon::prelude::*;

use super::measured::{Evidence, Measured};

/// `ln(r_far / r_near)` at each centre where it is finite. Ranks count from 1.
pub fn log_ratios(neighborhoods: &Neighborhoods<'_>, near: usize, far: usize) -> Result<Vec<f64>> {
    let mut ratios = neighborhoods.map(|around| match around.distances.get(far - 1) {
        Some(distance) => (distance / around.distances[near - 1]).ln(),
        None => f64::NAN,
    })?;
    ratios.retain(|ratio| ratio.is_finite());
    Ok(ratios)
}

/// The dimension under which the ratios `m = r_far / r_near` are most likely.
///
/// Their density is proportional to `d (m^d - 1)^(far - near - 1) / m^((far - 1) d + 1)`. With
/// `y = d ln m`, the likelihood peaks where the sum of
/// `1 + (far - near - 1) y / (e^y - 1) - near y` is 0. That sum is convex and falls with d, so
/// Newton's steps from 0 rise steadily to its root.
pub fn most_likely(neighborhoods: &Neighborhoods<'_>, near: usize, far: usize) -> Result<Measured> {
    let ratios = log_ratios(neighborhoods, near, far)?;
    let between = (far - near - 1) as f64;
    let pull = near as f64 * ratios.iter().sum::<f64>();
    let (mut dimension, mut slope) = (0.0, f64::NAN);
    for _ in 0..100 {
        let mut sum = ratios.len() as f64 - pull * dimension;
        slope = -pull;
        if between > 0.0 {
            let part = |ratios: &[f64]| {
                let terms = ratios
                    .iter()
                    .map(|ratio| (bernoulli(dimension * ratio), ratio));
                terms.fold(
                    (0.0, 0.0),
                    |(values, derivatives), ((value, derivative), ratio)| {
                        (values + value, derivatives + derivative * ratio)
                    },
                )
            };
            for (values, derivatives) in ratios.par_chunks(2048).map(part).collect::<Vec<_>>() {
                sum += between * values;
                slope += between * derivatives;
            }
        }
        let step = -sum / slope;
        dimension += step;
        if !step.is_finite() || step <= 1e-9 * dimension {
            break;
        }
    }
    Ok(Measured {
        dimension,
        // At the root, the observed information is -slope / d.
        standard_error: (-dimension / slope).sqrt(),
        defined_share: ratios.len() as f64 / neighborhoods.len() as f64,
        evidence: Evidence::Distances,
    })
}

/// `y / (e^y - 1)` and its derivative.
fn bernoulli(y: f64) -> (f64, f64) {
    if y < 1e-5 {
        return (1.0 - y / 2.0, -0.5);
    }
    let inverse = y.exp_m1().recip();
    let value = y * inverse;
    (value, inverse * (1.0 - y - value))
}
