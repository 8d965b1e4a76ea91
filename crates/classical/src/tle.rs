//! The tight local estimator.

use conedim_core::{LocalFormula, MethodInfo, Result};

use crate::shared::{K, Pointwise, method_with_k, pointwise_estimator, require};

static INFO: MethodInfo = MethodInfo {
    name: "tle",
    summary: "Maximum likelihood from all the distances inside a small neighbourhood",
    citation: "Amsaleg et al. (2019), Intrinsic dimensionality estimation within tight localities",
    parameters: &[K],
    pointwise: true,
};

/// A squared distance below this, in units of the radius, is rounding error on two equal points.
const COINCIDENT: f64 = 1e-13;

/// The tight local estimator of Amsaleg et al. (2019), with reflections and central measurements.
///
/// Take the neighbourhood as the unit ball around 0. From a point q in it, the distance to a
/// neighbour v is the radius t of the smallest ball `B((1 - t) q, t)` that holds v; such balls
/// never leave the neighbourhood. Over q at the centre, at each neighbour and at their mirror images,
///
/// ```text
/// d = -1 / mean of ln t
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tle {
    k: usize,
}

method_with_k!(Tle, INFO, default: 20);

pointwise_estimator!(Tle, Pointwise::DISTANCES);

impl Tle {
    fn formula(&self) -> Result<LocalFormula> {
        require(self.k >= 2, "tle needs k of at least 2")?;
        Ok(LocalFormula::new(self.k, |around, gram| {
            around.gram(gram);
            tight_estimate(gram, around.len())
        }))
    }
}

fn tight_estimate(gram: &[f64], k: usize) -> f64 {
    let square = |point: usize| gram[point * (k + 1)];
    let radius_squared = (0..k).map(square).fold(0.0, f64::max);
    let (mut count, mut logs, mut product) = (0_u32, 0.0, 1.0);
    for (q, dots) in gram.chunks_exact(k).enumerate() {
        let (own, room) = (square(q), radius_squared - square(q));
        if own > COINCIDENT {
            // The centre is its own mirror image, so its measurement counts twice.
            product *= own / radius_squared;
            count += 2;
        }
        for (v, &dot) in dots.iter().enumerate().filter(|&(v, _)| v != q) {
            for dot in [dot, -dot] {
                let (apart, lean) = (own + square(v) - 2.0 * dot, own - dot);
                // The root of room t^2 + 2 lean t = apart, in the form that allows room = 0.
                let divisor = lean + (lean * lean + room * apart).sqrt();
                if apart > COINCIDENT && divisor > 0.0 {
                    product *= apart / divisor;
                    count += 1;
                }
            }
            // One logarithm serves many factors.
            if product < 1e-200 {
                logs += std::mem::replace(&mut product, 1.0_f64).ln();
            }
        }
    }
    -f64::from(count) / (logs + product.ln())
}
