//! The variances of one neighbourhood, with its curvature taken out.
//!
//! Directions are picked one at a time. Each is the principal axis with the most variance left
//! after regressing on a quadratic in those picked before. On a d-dimensional manifold the first d
//! are tangent, and all that is left of the rest is noise and bending of third order.

use conedim_geometry::{PrincipalComponents, QuadraticFit};
use ndarray::s;

use super::regression::Regression;

/// Variances below this share of the largest are rounding error, even of `f32` distances.
const ROUNDING: f64 = 1e-7;
/// A quadratic in more directions costs much and, with the points at hand, finds little.
const MOST_CURVED: usize = 20;

/// What one neighbourhood shows, in the squared units of its components.
#[derive(Debug, Clone)]
pub struct Spectrum {
    /// The number of principal variances above rounding error.
    pub rank: usize,
    /// The variance that each direction adds, for half as many directions as there are points.
    pub added: Vec<f64>,
}

impl Spectrum {
    pub fn of(components: &PrincipalComponents) -> Self {
        let points = components.scores.nrows();
        let floor = (components.variances[0] * ROUNDING).max(f64::MIN_POSITIVE);
        let rank = components.variances.partition_point(|&v| v > floor);
        let wanted = points / 2 + 1;
        let count = rank.min(wanted);
        let mut axes = Vec::with_capacity(count * points);
        for axis in 0..count {
            axes.extend(components.scores.column(axis));
        }
        let axis = |index: usize| &axes[index * points..][..points];

        let curved = most_curved(points);
        let mut regression = Regression::new(axes.clone(), points);
        let mut order: Vec<usize> = (0..count).collect();
        let mut added = Vec::with_capacity(wanted);
        for picked in 0..count {
            // Principal axes are uncorrelated already, so only the products cost degrees of freedom.
            let freedom = (points + picked - regression.terms()) as f64;
            let left = (picked..count).map(|row| (regression.unexplained(row) / freedom, row));
            if picked > curved {
                added.extend(left.map(|(variance, _)| variance));
                added[picked..].sort_unstable_by(|a: &f64, b| b.total_cmp(a));
                break;
            }
            let (variance, next) = left
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .expect("an axis is left");
            added.push(variance);
            if picked + 1 == count {
                break;
            }
            order.swap(picked, next);
            regression.retire(next);
            let last = axis(order[picked]);
            regression.push(last.iter().copied());
            if picked < curved {
                for &other in &order[..=picked] {
                    regression.push(axis(other).iter().zip(last).map(|(a, b)| a * b));
                }
            } else if points >= 32 {
                // Where the products are too many, the squared radius still fits a sphere.
                regression.push(
                    components
                        .scores
                        .rows()
                        .into_iter()
                        .map(|row| row.dot(&row)),
                );
            }
            regression.fit();
        }
        added.resize(wanted, 0.0);
        added
            .iter_mut()
            .for_each(|variance| *variance = variance.max(floor));
        Self { rank, added }
    }

    /// The log of the drop in variance after `dimension` directions.
    pub fn gap(&self, dimension: usize) -> f64 {
        (self.added[dimension - 1] / self.added[dimension]).ln()
    }

    /// Changes to a unit of length that is `ratio` times shorter.
    pub fn rescale(&mut self, ratio: f64) {
        self.added
            .iter_mut()
            .for_each(|variance| *variance *= ratio * ratio);
    }
}

/// The share of the variance of the lesser half of the first `dimension` axes that a quadratic in
/// the greater half explains. It is near 0 for a cloud that fills those axes.
pub fn bend(components: &PrincipalComponents, dimension: usize) -> f64 {
    let (points, half) = (components.scores.nrows(), dimension / 2);
    let leading = half.min(most_curved(points * 2 / 3));
    let lesser = components.scores.slice(s![.., half..dimension]);
    let fit = QuadraticFit::new(components.scores.slice(s![.., ..leading]), lesser);
    let freedom = (fit.degrees_of_freedom + leading) as f64;
    let columns = fit.residuals.columns().into_iter();
    let unexplained = columns
        .zip(&components.variances[half..])
        .map(|(left, variance)| left.dot(&left) / freedom / variance);
    1.0 - unexplained.sum::<f64>() / (dimension - half) as f64
}

/// Whether descending `variances` of `points` points are as equal as sampling allows: within the
/// edges of the Marchenko-Pastur law.
pub fn is_even(variances: &[f64], points: usize) -> bool {
    let reach = (variances.len() as f64 / points as f64).sqrt().min(0.5);
    variances[0] / variances[variances.len() - 1] <= 1.05 * ((1.0 + reach) / (1.0 - reach)).powi(2)
}

/// The most directions whose full quadratic leaves a third of the degrees of freedom.
fn most_curved(points: usize) -> usize {
    (1..=MOST_CURVED)
        .take_while(|&d| 3 * QuadraticFit::terms(d) <= 2 * points)
        .count()
}

#[cfg(test)]
mod tests {
    use conedim_geometry::Origin;
    use ndarray::Array2;

    use super::*;

    #[test]
    fn a_steep_bowl_adds_variance_in_two_directions_only() {
        let bowl = Array2::from_shape_fn((49, 3), |(point, axis)| {
            let (x, y) = ((point / 7) as f64 - 3.0, (point % 7) as f64 - 3.0);
            [2.0 * x, 0.3 * y, 0.3 * x * x][axis]
        });
        let components = PrincipalComponents::from_offsets(bowl.view(), Origin::Mean);
        // The bend has more variance than the second tangent direction.
        assert!(components.variances[1] > 1.0);
        let spectrum = Spectrum::of(&components);
        assert!((spectrum.added[1] - 0.37).abs() < 0.02, "{spectrum:?}");
        assert!(spectrum.gap(2) > 10.0);
    }
}
