//! The variances of one neighbourhood, with its curvature taken out.
//!
//! Directions are picked one at a time. Each is the principal axis with the most variance left
//! after regressing on a quadratic in those picked before. On a d-dimensional manifold the first d
//! are tangent, and all that is left of the rest is noise and bending of third order.

use conedim_geometry::{PrincipalComponents, quadratic_terms};
use serde::{Deserialize, Serialize};

use crate::regression::Regression;

/// Variances below this share of the largest are rounding error, even of `f32` distances.
pub(crate) const ROUNDING: f64 = 1e-7;
/// A quadratic in more directions costs much and, with the points at hand, finds little.
const MOST_CURVED: usize = 16;

/// The logarithm of the variance that each direction adds, in the data's units.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Spectrum(pub Vec<f32>);

impl Spectrum {
    /// The first `wanted` directions of `components`, which are in units of `length`.
    pub(crate) fn of(components: &PrincipalComponents, wanted: usize, length: f64) -> Self {
        let points = components.scores.nrows();
        let floor = (components.variances[0] * ROUNDING).max(f64::MIN_POSITIVE);
        let rank = components.variances.partition_point(|&v| v > floor);
        let count = rank.min(components.scores.ncols());
        let mut axes = vec![0.0; count * points];
        for (point, row) in components.scores.rows().into_iter().enumerate() {
            for axis in 0..count {
                axes[axis * points + point] = row[axis];
            }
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
            if picked + 1 == count.min(wanted) {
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
        let log = |variance: f64| (variance.max(floor).ln() + 2.0 * length.ln()) as f32;
        Self(added.into_iter().map(log).collect())
    }

    /// The log of the drop in variance after `dimension` directions, or 0 past the last.
    pub fn drop_after(&self, dimension: usize) -> f32 {
        self.0
            .get(dimension)
            .map_or(0.0, |next| self.0[dimension - 1] - next)
    }
}

/// The most directions whose full quadratic leaves a third of the degrees of freedom.
fn most_curved(points: usize) -> usize {
    (1..=MOST_CURVED)
        .take_while(|&d| 3 * quadratic_terms(d) <= 2 * points)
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
        let spectrum = Spectrum::of(&components, 3, 1.0);
        assert!((spectrum.0[1].exp() - 0.37).abs() < 0.02, "{spectrum:?}");
        assert!(spectrum.drop_after(2) > 10.0);
    }
}
