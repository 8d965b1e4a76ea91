//! Quadratic equations that the whole cloud obeys.
//!
//! A product of circles sampled sparsely is flat at no scale, but each circle still has its
//! equation. They are found as in Taubin's fit: the polynomials whose mean square on the points is
//! least against that of their gradient, which makes it a squared distance from their surface. In
//! whitened coordinates the gradients of suitably scaled monomials are orthonormal, so this is a
//! principal component analysis of the monomials, and short axes do not pass for equations.

use conedim_core::Neighborhood;
use conedim_geometry::{QuadraticFit, SymmetricEigen, product};
use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};

use super::{Sample, Shell, Whole};

/// The cost grows as the sixth power of the number of axes.
const MOST_AXES: usize = 48;
/// The greatest mean squared distance from an equation's surface. A Gaussian gives 0.5.
const LOOSEST: f64 = 0.025;
/// How many times worse the best of the other polynomials must fit.
const SEPARATION: f64 = 4.0;
/// The number of points at which the gradients are examined.
const PROBES: usize = 32;

/// What equations take away from the directions that a cloud spans.
#[derive(Debug, Clone, Copy)]
pub enum Codimension {
    /// The equations were fitted, and take this many at a typical point.
    Fitted(usize),
    /// They are too many terms to fit, but the cloud is a shell, so it has some.
    Shell(Shell),
}

/// The codimension within the cloud's first `axes` directions. `None` if there is no sign of any
/// that would lower a reading of this `dimension`.
pub fn codimension(
    sample: &Sample<'_>,
    centres: &[Neighborhood<'_>],
    whole: &Whole,
    axes: usize,
    dimension: f64,
) -> Option<Codimension> {
    if whole.has_void {
        return None;
    }
    let terms = QuadraticFit::terms(axes);
    let is_enough = |points: usize| 4 * points >= 5 * terms + 80;
    if axes > MOST_AXES || !is_enough(centres.len()) {
        // A shell's moments take away half of its directions at most.
        let could_lower = 2.0 * dimension > axes as f64;
        return could_lower
            .then(|| Shell::of(sample, centres, whole, axes))?
            .map(Codimension::Shell);
    }
    let mut points = whole.whitened(axes);
    if points.nrows() < 2 * terms {
        // A fit this large is too costly to try on every Gaussian and cube.
        if (0.5..2.5).contains(&whole.radial_variance(axes)) {
            return None;
        }
        points = whole.project(sample, &centres[..centres.len().min(2 * terms)], axes);
    }
    let points = without_outliers(&points);
    if !is_enough(points.nrows()) {
        return None;
    }
    curved_normals(points.view(), vanishing(points.view())?.view()).map(Codimension::Fitted)
}

/// The fourth powers of a wild outlier among whitened `points` would drown the rest.
pub(super) fn without_outliers(points: &Array2<f64>) -> Array2<f64> {
    let is_near =
        |&row: &usize| points.row(row).dot(&points.row(row)) < 25.0 * points.ncols() as f64;
    let near: Vec<usize> = (0..points.nrows()).filter(is_near).collect();
    points.select(Axis(0), &near)
}

/// Each product of two coordinates, with the factor that gives its gradient a mean square of 1.
fn products(axes: usize) -> impl Iterator<Item = (usize, usize, f64)> {
    let factor = |i, j| if i == j { 0.5 } else { 0.5_f64.sqrt() };
    (0..axes).flat_map(move |i| (0..=i).map(move |j| (i, j, factor(i, j))))
}

/// The polynomials that nearly vanish, one a row: coefficients of the coordinates, then of their
/// [`products`].
fn vanishing(points: ArrayView2<'_, f64>) -> Option<Array2<f64>> {
    let (count, axes) = points.dim();
    let terms = QuadraticFit::terms(axes) - 1;
    let mut entries = Vec::with_capacity(count * terms);
    for point in points.rows() {
        entries.extend(point);
        entries.extend(products(axes).map(|(i, j, factor)| factor * point[i] * point[j]));
    }
    let mut monomials = Array2::from_shape_vec((count, terms), entries).expect("a row each");
    monomials -= &monomials.mean_axis(Axis(0))?;
    // Each fitted term uses up a point.
    let moments = product(monomials.t(), monomials.view()) / (count - terms) as f64;
    let misfits = SymmetricEigen::values_of(moments.view());
    // Differences between misfits below this are rounding.
    let drop = |at: usize| misfits[at - 1] / misfits[at].max(1e-6);
    let first = (1..terms).find(|&at| misfits[at] < LOOSEST && drop(at) > SEPARATION)?;
    let vectors = SymmetricEigen::new(moments.view()).vectors;
    Some(vectors.slice(s![first.., ..]).to_owned())
}

/// The rank of the gradients of `equations`, if most points agree on it. Directions that are normal
/// everywhere do not count: they run between the values of a two-valued column, or between clusters.
fn curved_normals(points: ArrayView2<'_, f64>, equations: ArrayView2<'_, f64>) -> Option<usize> {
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
    let rank = ranks[PROBES / 4];
    (rank == ranks[3 * PROBES / 4]).then(|| rank.saturating_sub(fixed))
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
