//! Three proofs that no cone of a given dimension holds a set of unit vectors.
//!
//! Throughout, the rows of `units` are unit vectors along their principal axes, and a vector is
//! inside when its squared cosine with the subspace is at least `needed`.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use crate::{SymmetricEigen, add_scaled, dot, product};

/// Ky Fan's inequality: under any weights, the mean squared cosine with a d-dimensional subspace
/// is at most the sum of the d largest eigenvalues of the weighted scatter. Weight moves towards
/// the vectors that the leading axes fit worst, which lowers that sum.
pub(super) fn too_spread(units: ArrayView2<f64>, dimension: usize, needed: f64) -> bool {
    const ROUNDS: usize = 6;
    const RATE: f64 = 1.5;
    let mut weights = Array1::<f64>::ones(units.nrows());
    (0..ROUNDS).any(|_| {
        weights /= weights.sum();
        let weighted = &units * &weights.view().insert_axis(Axis(1));
        let eigen = SymmetricEigen::new(product(weighted.t(), units).view());
        let along = product(units, eigen.vectors.slice(s![..dimension, ..]).t());
        weights.zip_mut_with(
            &along.map_axis(Axis(1), |row| row.dot(&row)),
            |weight, fit| {
                *weight *= (-RATE * fit / needed).exp();
            },
        );
        eigen.values[..dimension].iter().sum::<f64>() < needed
    })
}

/// No line will do. Orient the line along the first vector. Each vector that is far enough from a
/// right angle to the first can then lie in one nappe only, and every convex combination of the
/// vectors so oriented is at least as long as the cosine of the cone's angle. Gilbert's algorithm
/// looks for a shorter one.
pub(super) fn no_line_fits(units: ArrayView2<f64>, needed: f64) -> bool {
    const STEPS: usize = 200;
    // Two vectors of one nappe have a cosine of at least cos(2 x angle).
    let ambiguous = 1.0 - 2.0 * needed;
    let (count, rank) = units.dim();
    let mut point: Vec<f64> = (0..rank).map(|axis| units[[0, axis]]).collect();
    let mut oriented = Vec::with_capacity(count * rank);
    for row in 0..count {
        let cosine: f64 = (0..rank).map(|axis| units[[row, axis]] * point[axis]).sum();
        if cosine.abs() > ambiguous {
            oriented.extend((0..rank).map(|axis| units[[row, axis]] * cosine.signum()));
        }
    }
    for _ in 0..STEPS {
        let square = dot(&point, &point);
        if square < needed {
            return true;
        }
        let heights = oriented
            .chunks_exact(rank)
            .map(|unit| (dot(unit, &point), unit));
        match heights.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((height, lowest)) if height < (needed * square).sqrt() => {
                let step = ((square - height) / (square - 2.0 * height + 1.0)).min(1.0);
                point.iter_mut().for_each(|value| *value *= 1.0 - step);
                add_scaled(&mut point, step, lowest);
            }
            _ => break,
        }
    }
    false
}

/// What [`cover`] found out about the directions of a subspace.
pub(super) enum Covering {
    /// Every direction is too close to some vector to be normal to a cone that holds it.
    Complete,
    /// This unit direction is far from every vector.
    Gap(Array1<f64>),
    /// The search gave up.
    Unknown,
}

/// Any d-dimensional subspace has a normal among the first d + 1 axes' combinations, and no vector
/// in its cone leans further towards that normal than the sine of the cone's angle. So if every
/// such direction has a vector leaning further, no d-dimensional cone exists.
///
/// The directions are split into spherical simplices. The directions near one vector form a convex
/// cap, so a simplex whose corners are all in one cap is covered; others are halved.
pub(super) fn cover(units: ArrayView2<f64>, dimension: usize, needed: f64) -> Covering {
    /// Beyond this, covering a sphere takes more vectors and simplices than is practical.
    const MAX_DIMENSION: usize = 5;
    const MAX_SIMPLICES: usize = 4000;
    if dimension > MAX_DIMENSION {
        return Covering::Unknown;
    }
    let axes = dimension + 1;
    let projected = units.slice(s![.., ..axes]);
    let sine = (1.0 - needed).sqrt();
    // Each row is a corner: its direction, then its dot product with every vector.
    let first = ndarray::concatenate![Axis(1), Array2::eye(axes), projected.t()];
    let is_gap =
        |corner: &ndarray::ArrayView1<f64>| corner.iter().skip(axes).all(|lean| lean.abs() <= sine);
    let orthant = |signs: usize| {
        Array2::from_shape_fn(first.dim(), |(i, j)| {
            first[[i, j]] * [1.0, -1.0][signs >> i & 1]
        })
    };
    // Opposite orthants are alike, so the last axis keeps its sign.
    let mut pending: Vec<Array2<f64>> = (0..1 << dimension).map(orthant).collect();
    for _ in 0..MAX_SIMPLICES {
        let Some(mut simplex) = pending.pop() else {
            return Covering::Complete;
        };
        if let Some(corner) = simplex.rows().into_iter().find(is_gap) {
            return Covering::Gap(corner.slice(s![..axes]).to_owned());
        }
        let (corners, leans) = simplex.view().split_at(Axis(1), axes);
        let in_one_cap = leans.columns().into_iter().any(|leans| {
            leans.iter().all(|&lean| lean > sine) || leans.iter().all(|&lean| lean < -sine)
        });
        if in_one_cap {
            continue;
        }
        let (cosine, a, b) = (0..axes)
            .flat_map(|a| (0..a).map(move |b| (corners.row(a).dot(&corners.row(b)), a, b)))
            .min_by(|x, y| x.0.total_cmp(&y.0))
            .expect("a simplex has an edge");
        let middle = (&simplex.row(a) + &simplex.row(b)) / (2.0 + 2.0 * cosine).sqrt();
        let mut half = simplex.clone();
        half.row_mut(a).assign(&middle);
        simplex.row_mut(b).assign(&middle);
        pending.extend([half, simplex]);
    }
    Covering::Unknown
}
