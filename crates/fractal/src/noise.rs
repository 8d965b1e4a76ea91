//! What measurement noise does to the correlation integral, and how much of it there is.
//!
//! Gaussian noise of standard deviation s on each of m columns turns a law `C = c r^d` into
//! `c r^d g(r^2 / 4 s^2)`, with `g(z) = z^a M(a, b, -z) Γ(b - a) / Γ(b)`, where M is Kummer's
//! function, `a = (m - d) / 2` and `b = m / 2 + 1`. Its slope is m far below s, and d far above.
//!
//! Smith (1992), *Estimating dimension in noisy chaotic time series*, J. R. Statist. Soc. B 54.

use conedim_core::{Note, NoteCode};
use statrs::function::gamma::ln_gamma;

use crate::CorrelationIntegral;
use crate::log_curve::LogCurve;

/// How far ln C strays from any smooth law, on a fractal with ripples of its own.
const RIPPLE: f64 = 0.05;
/// Noise is seen only if it takes this much off ln C, beyond what chance might.
const LEAST_LOSS: f64 = 0.5;
/// The radii above the noise must span this ratio.
const LEAST_SPAN: f64 = 2.5;

/// Noise on a set of some dimension.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Noise {
    log_level: f64,
    dimension: f64,
    columns: f64,
}

impl Noise {
    /// The noise that best explains `curve`, unless the curve is not that of a set under noise.
    pub fn fit(curve: &LogCurve, columns: usize) -> Option<Self> {
        let count = curve.len();
        if count < 8 {
            return None;
        }
        let coarse = curve.line(2 * count / 3..count).slope;
        let start = |at: usize| Self {
            log_level: curve.x[at] - (4.0 * columns as f64).sqrt().ln(),
            dimension: coarse.min(columns as f64 - 0.25),
            columns: columns as f64,
        };
        // Noise can only steepen the small radii.
        if curve.line(0..count / 3).slope < coarse + 0.25 || coarse <= 0.0 {
            return None;
        }
        let starts = (0..count).step_by(3).map(start);
        let scored = starts.map(|noise| (noise.residual(curve), noise));
        let (mut residual, mut best) = scored.min_by(|a, b| a.0.total_cmp(&b.0))?;
        // A compass search, in steps that halve down to a few thousandths.
        let mut step = 0.25;
        for _ in 0..200 {
            let moves = [(step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)];
            let moved = moves.into_iter().map(|(level, dimension)| {
                let log_level = best.log_level + level;
                let noise = Self { log_level, ..best }.on_dimension(best.dimension + dimension);
                (noise.residual(curve), noise)
            });
            match moved.into_iter().find(|moved| moved.0 < residual) {
                Some(better) => (residual, best) = better,
                None if step < 0.004 => break,
                None => step /= 2.0,
            }
        }
        // The very closest pairs of a trajectory are a few meetings, and may be missing by chance.
        let loss = |at: usize| -best.log_share_kept(curve.x[at].exp());
        let is_seen = (0..count).any(|at| loss(at) > LEAST_LOSS + 4.0 * curve.noise(at));
        let leaves_room = (LEAST_SPAN * best.floor()).ln() < curve.x[count - 1];
        let fits = residual < 2.0 && 2.0 * residual < residual_of_line(curve);
        (is_seen && leaves_room && fits).then_some(best)
    }

    /// The same noise on a set of another dimension.
    pub fn on_dimension(self, dimension: f64) -> Self {
        Self {
            dimension: dimension.clamp(0.0, self.columns),
            ..self
        }
    }

    /// The standard deviation on each column.
    pub fn level(&self) -> f64 {
        self.log_level.exp()
    }

    /// The radius below which pairs show the noise more than the set: a little past the distance
    /// that it puts between two copies of one point.
    pub fn floor(&self) -> f64 {
        2.0 * self.columns.sqrt() * self.level()
    }

    /// How much steeper the noise makes ln C between two radii.
    pub fn added_slope(&self, [from, to]: [f64; 2]) -> f64 {
        (self.log_share_kept(to) - self.log_share_kept(from)) / (to / from).ln()
    }

    /// ln g: the share of the pairs within `radius` that the noise leaves there.
    pub fn log_share_kept(&self, radius: f64) -> f64 {
        let z = (radius / (2.0 * self.level())).powi(2);
        let (a, b) = (
            (self.columns - self.dimension) / 2.0,
            self.columns / 2.0 + 1.0,
        );
        if z > (30.0 + 8.0 * b).min(600.0) {
            // The first term of the expansion in 1 / z.
            return -a * (b - a - 1.0) / z;
        }
        // Kummer's transformation, M(a, b, -z) = exp(-z) M(b - a, b, z), makes every term positive.
        let (mut sum, mut term, mut n) = (1.0, 1.0, 0.0);
        while term > 1e-10 * sum {
            term *= (b - a + n) / (b + n) * z / (n + 1.0);
            (sum, n) = (sum + term, n + 1.0);
        }
        a * z.ln() - z + f64::ln(sum) + ln_gamma(b - a) - ln_gamma(b)
    }

    /// The integral that the points would have without this noise.
    pub fn removed_from(&self, integral: CorrelationIntegral) -> CorrelationIntegral {
        integral.scaled(|radius| (-self.log_share_kept(radius)).exp())
    }

    /// Says what was done about the noise.
    pub fn note(&self) -> Note {
        let message = format!(
            "The correlation sums show noise of about {:.2e} on each value. They were corrected for it, and \
             radii below {:.2e} were not used.",
            self.level(),
            self.floor()
        );
        Note::new(NoteCode::Noise, message)
    }

    /// The root mean square of what the model leaves of ln C, in units of the error to expect.
    fn residual(&self, curve: &LogCurve) -> f64 {
        let left = |at: usize| {
            curve.y[at] - self.dimension * curve.x[at] - self.log_share_kept(curve.x[at].exp())
        };
        scatter(curve, &(0..curve.len()).map(left).collect::<Vec<_>>())
    }
}

fn residual_of_line(curve: &LogCurve) -> f64 {
    let line = curve.line(0..curve.len());
    let left = curve.x.iter().zip(&curve.y).map(|(&x, y)| y - line.at(x));
    scatter(curve, &left.collect::<Vec<_>>())
}

/// Of `values` about their weighted mean, each in units of the error of `curve` there.
fn scatter(curve: &LogCurve, values: &[f64]) -> f64 {
    // The largest radii see the outline of the data, which no power law describes.
    let error = |at: usize| RIPPLE + curve.noise(at) + curve.y[at].exp();
    let weighted = || {
        (0..)
            .zip(values)
            .map(|(at, value)| (error(at).powi(-2), value))
    };
    let total: f64 = weighted().map(|(weight, _)| weight).sum();
    let mean = weighted()
        .map(|(weight, value)| weight * value)
        .sum::<f64>()
        / total;
    let squares = weighted().map(|(weight, value)| weight * (value - mean).powi(2));
    (squares.sum::<f64>() / values.len() as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use statrs::function::erf::erf;

    use super::*;

    /// On a line in the plane, a pair's offset across it is Gaussian, and the pairs within r are
    /// the mean of the chord that this leaves.
    #[test]
    fn the_share_kept_matches_direct_integrals() {
        let noise = |dimension, columns| Noise {
            log_level: 0.0,
            dimension,
            columns,
        };
        for radius in [0.1, 1.0, 4.0, 12.0, 40.0] {
            let across = (0..20_000).map(|step| (f64::from(step) + 0.5) / 20_000.0);
            let density =
                |t: f64| (-(t * radius).powi(2) / 4.0).exp() / std::f64::consts::PI.sqrt();
            let chords: f64 = across.map(|t| density(t) * (1.0 - t * t).sqrt()).sum();
            let kept = noise(1.0, 2.0).log_share_kept(radius).exp();
            assert!((kept / (chords * radius / 20_000.0) - 1.0).abs() < 1e-3);
            let of_point = noise(0.0, 1.0).log_share_kept(radius).exp();
            assert!((of_point - erf(radius / 2.0)).abs() < 1e-6);
        }
    }
}
