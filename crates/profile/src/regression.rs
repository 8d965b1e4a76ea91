//! Least squares of several responses, to which regressors are added in batches.

use conedim_geometry::{add_scaled, dot, product};
use ndarray::ArrayView2;

/// Below this many multiplications, plain loops beat setting up two matrix products.
const BLOCKED_WORK: usize = 4096;

/// Each buffer holds rows of one value per point.
pub struct Regression {
    points: usize,
    /// `terms` orthonormal regressors, then those that are still to be fitted.
    basis: Vec<f64>,
    terms: usize,
    /// What the regressors leave of each response. The first `retired` are no longer kept up.
    residuals: Vec<f64>,
    retired: usize,
}

impl Regression {
    /// Starts from the constant alone. The `responses` have mean 0.
    pub fn new(responses: Vec<f64>, points: usize) -> Self {
        let mut basis = Vec::with_capacity(8 * points);
        basis.resize(points, (points as f64).sqrt().recip());
        Self {
            points,
            basis,
            terms: 1,
            residuals: responses,
            retired: 0,
        }
    }

    /// The number of independent regressors that have been fitted.
    pub fn terms(&self) -> usize {
        self.terms
    }

    /// The sum of squares that is left of a response.
    pub fn unexplained(&self, response: usize) -> f64 {
        let row = &self.residuals[response * self.points..][..self.points];
        dot(row, row)
    }

    /// Stops fitting `response`. The first one that was still fitted takes its place.
    pub fn retire(&mut self, response: usize) {
        let first = self.retired * self.points;
        self.residuals
            .copy_within(first..first + self.points, response * self.points);
        self.retired += 1;
    }

    /// Queues a regressor for [`Regression::fit`].
    pub fn push(&mut self, regressor: impl Iterator<Item = f64>) {
        let start = self.basis.len();
        self.basis.extend(regressor);
        normalize(&mut self.basis[start..], 0.0);
    }

    /// Fits the queued regressors, dropping those that the others already span.
    pub fn fit(&mut self) {
        let (points, first) = (self.points, self.terms * self.points);
        let (fitted, queued) = self.basis.split_at_mut(first);
        project_out(queued, fitted, points);
        let mut kept = 0;
        for start in (0..queued.len()).step_by(points) {
            queued.copy_within(start..start + points, kept);
            let (earlier, rest) = queued.split_at_mut(kept);
            project_out(&mut rest[..points], earlier, points);
            if normalize(&mut rest[..points], 1e-12) {
                kept += points;
            }
        }
        project_out(
            &mut self.residuals[self.retired * points..],
            &queued[..kept],
            points,
        );
        self.basis.truncate(first + kept);
        self.terms += kept / points;
    }
}

/// Scales `row` to length 1, if its square is above `least`.
fn normalize(row: &mut [f64], least: f64) -> bool {
    let square = dot(row, row);
    if square > least {
        let factor = square.sqrt().recip();
        row.iter_mut().for_each(|value| *value *= factor);
    }
    square > least
}

/// Takes from each of `rows` its part along the orthonormal rows of `basis`.
fn project_out(rows: &mut [f64], basis: &[f64], points: usize) {
    let shape = |values: &[f64]| (values.len() / points, points);
    if rows.len() == points || rows.len() * shape(basis).0 < BLOCKED_WORK {
        for row in rows.chunks_exact_mut(points) {
            for unit in basis.chunks_exact(points) {
                add_scaled(row, -dot(row, unit), unit);
            }
        }
    } else {
        let basis = ArrayView2::from_shape(shape(basis), basis).expect("whole rows");
        let along = product(
            ArrayView2::from_shape(shape(rows), rows).expect("whole rows"),
            basis.t(),
        );
        add_scaled(
            rows,
            -1.0,
            product(along.view(), basis).as_slice().expect("row-major"),
        );
    }
}
