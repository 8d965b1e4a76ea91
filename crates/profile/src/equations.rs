//! Quadratic equations that the whole cloud obeys.
//!
//! A product of circles sampled sparsely is flat at no scale, but each circle still has its
//! equation. They are found as in Taubin's fit: the polynomials whose mean square on the points is
//! least against that of their gradient, which makes it a squared distance from their surface. In
//! whitened coordinates the gradients of suitably scaled monomials are orthonormal, so this is a
//! principal component analysis of the monomials, and short axes do not pass for equations.

use conedim_geometry::{SymmetricEigen, product, quadratic_terms, square_of};
use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};

/// The greatest mean squared distance from an equation's surface. A Gaussian gives 0.5.
const LOOSEST: f64 = 0.025;
/// How many times worse the best of the other polynomials must fit.
const SEPARATION: f64 = 4.0;
/// The number of points at which the gradients are examined.
const PROBES: usize = 32;

/// The quadratics that come closest to vanishing on a cloud.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Equations {
    /// The mean squared distances from their surfaces, least first, as multiples of the least that
    /// a Gaussian of as many points would give.
    pub residuals: Vec<f64>,
    /// How many directions those that do vanish take away at a typical point.
    pub codimension: usize,
}

impl Equations {
    /// Fits the whitened `points`. `None` if they are too few.
    pub(crate) fn fit(points: ArrayView2<'_, f64>) -> Option<Self> {
        let (axes, terms) = (points.ncols(), quadratic_terms(points.ncols()) - 1);
        // The fourth powers of a wild outlier would drown the rest.
        let is_near = |&row: &usize| points.row(row).dot(&points.row(row)) < 25.0 * axes as f64;
        let near = (0..points.nrows())
            .filter(is_near)
            .take((2 * terms).max(1000));
        let points = points.select(Axis(0), &near.collect::<Vec<_>>());
        let count = Some(points.nrows()).filter(|&count| 4 * count >= 5 * terms + 80)?;

        let mut entries = Vec::with_capacity(count * terms);
        for point in points.rows() {
            entries.extend(point);
            entries.extend(products(axes).map(|(i, j, factor)| factor * point[i] * point[j]));
        }
        let mut monomials = Array2::from_shape_vec((count, terms), entries).expect("a row each");
        monomials -= &monomials.mean_axis(Axis(0))?;
        // Each fitted term uses up a point.
        let moments = square_of(monomials.view()) / (count - terms) as f64;
        // Differences between residuals below this are rounding.
        let residuals: Vec<f64> = SymmetricEigen::values_of(moments.view())
            .iter()
            .map(|it| it.max(1e-6))
            .collect();
        let first = (1..terms)
            .find(|&at| residuals[at] < LOOSEST && residuals[at - 1] > SEPARATION * residuals[at]);
        let codimension = first.map_or(0, |first| {
            let vectors = SymmetricEigen::new(moments.view()).vectors;
            curved_normals(points.view(), vectors.slice(s![first.., ..]))
        });
        let share = terms as f64 / count as f64;
        let by_chance = 0.5 * (1.0 - share.sqrt()).powi(2) / (1.0 - share);
        let residuals = residuals
            .iter()
            .rev()
            .take(axes + 1)
            .map(|residual| residual / by_chance);
        Some(Self {
            residuals: residuals.collect(),
            codimension,
        })
    }
}

/// The number of equal spheres whose product has the fourth moments of these centred `points`.
///
/// In r directions, the mean over pairs of the fourth Gegenbauer polynomial of the cosine, times r⁴,
/// is `12 k r / (r + 2k) - 12 r / (r + 2)` for k spheres. It takes far fewer points than equations do.
pub fn spheres(points: ArrayView2<'_, f64>) -> f64 {
    let lengths = points.map_axis(Axis(1), |point| {
        point.dot(&point).sqrt().max(f64::MIN_POSITIVE)
    });
    let cosines = square_of((&points / &lengths.insert_axis(Axis(1))).t());
    let (count, r) = (points.nrows(), points.ncols() as f64);
    let gegenbauer =
        |square: f64| square * (square - 6.0 / (r + 4.0)) + 3.0 / ((r + 2.0) * (r + 4.0));
    let row = |row: usize| {
        cosines
            .slice(s![row, ..row])
            .fold(0.0, |sum, cosine| sum + gegenbauer(cosine * cosine))
    };
    let excess = r.powi(4) * (0..count).map(row).sum::<f64>() / (count * (count - 1) / 2) as f64;
    // Circles give the most, 3 r.
    let moments = (excess.max(0.0) + 12.0 * r / (r + 2.0)).min(3.0 * r);
    moments * r / (12.0 * r - 2.0 * moments)
}

/// Each product of two coordinates, with the factor that gives its gradient a mean square of 1.
fn products(axes: usize) -> impl Iterator<Item = (usize, usize, f64)> {
    let factor = |i, j| if i == j { 0.5 } else { 0.5_f64.sqrt() };
    (0..axes).flat_map(move |i| (0..=i).map(move |j| (i, j, factor(i, j))))
}

/// The rank of the gradients of `equations` at the median point. Directions that are normal
/// everywhere do not count: they run between the values of a two-valued column, or between clusters.
fn curved_normals(points: ArrayView2<'_, f64>, equations: ArrayView2<'_, f64>) -> usize {
    let axes = points.ncols();
    let mut projectors = Array2::zeros((axes, axes));
    let mut ranks: Vec<usize> = (0..PROBES)
        .map(|probe| {
            let normals = normals(points.row(probe * points.nrows() / PROBES), equations);
            projectors += &product(normals.t(), normals.view());
            normals.nrows()
        })
        .collect();
    ranks.sort_unstable();
    let shares = SymmetricEigen::values_of((projectors / PROBES as f64).view());
    let fixed = shares.iter().filter(|&&share| share > 0.95).count();
    ranks[PROBES / 2].saturating_sub(fixed)
}

/// An orthonormal basis, in rows, of the gradients of `equations` at `point`.
fn normals(point: ArrayView1<'_, f64>, equations: ArrayView2<'_, f64>) -> Array2<f64> {
    let axes = point.len();
    let mut gradients = equations.slice(s![.., ..axes]).to_owned();
    for (mut gradient, equation) in gradients.rows_mut().into_iter().zip(equations.rows()) {
        for ((i, j, factor), coefficient) in products(axes).zip(equation.slice(s![axes..])) {
            gradient[i] += coefficient * factor * point[j];
            gradient[j] += coefficient * factor * point[i];
        }
    }
    let SymmetricEigen { values, vectors } =
        SymmetricEigen::new(product(gradients.t(), gradients.view()).view());
    let rank = values.partition_point(|&value| value > 0.05 * values[0]);
    vectors.slice(s![..rank, ..]).to_owned()
}
