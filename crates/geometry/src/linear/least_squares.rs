//! Normal equations of small least-squares problems.

use super::{add_scaled, dot};

/// A column is dependent when the earlier ones leave less than this share of its square.
/// Normal equations square the condition number, so anything smaller is rounding error.
const DEPENDENT_SHARE: f64 = 1e-11;

/// The Cholesky factor of a positive semi-definite matrix, such as the `XᵀX` of a regression.
///
/// Columns that depend on earlier ones are dropped, and get coefficient 0. One value can be
/// refactored many times without allocating.
#[derive(Clone, Debug, Default)]
pub struct Cholesky {
    order: usize,
    /// Row-major lower triangle, whose diagonal holds reciprocals (0 for a dropped column).
    lower: Vec<f64>,
}

impl Cholesky {
    /// Factors the `order` x `order` row-major `matrix`, of which only the lower triangle is read.
    pub fn factor(&mut self, matrix: &[f64], order: usize) {
        self.order = order;
        self.lower.clear();
        self.lower.extend_from_slice(&matrix[..order * order]);
        for i in 0..order {
            let (above, rest) = self.lower.split_at_mut(i * order);
            let row = &mut rest[..=i];
            for (j, earlier) in above.chunks_exact(order).enumerate() {
                row[j] = (row[j] - dot(&row[..j], &earlier[..j])) * earlier[j];
            }
            let left = row[i] - dot(&row[..i], &row[..i]);
            row[i] = if left > DEPENDENT_SHARE * row[i] {
                left.sqrt().recip()
            } else {
                0.0
            };
        }
    }

    /// The number of independent columns.
    pub fn rank(&self) -> usize {
        (0..self.order)
            .filter(|i| self.lower[i * (self.order + 1)] > 0.0)
            .count()
    }

    /// Replaces `vector` by `L⁻¹ vector`. For a row of `X`, the squared length of the result is
    /// that row's leverage.
    pub fn whiten(&self, vector: &mut [f64]) {
        for i in 0..self.order {
            let row = &self.lower[i * self.order..][..=i];
            vector[i] = (vector[i] - dot(&vector[..i], &row[..i])) * row[i];
        }
    }

    /// Replaces the right-hand side `vector` by the solution.
    pub fn solve(&self, vector: &mut [f64]) {
        self.whiten(vector);
        for i in (0..self.order).rev() {
            let row = &self.lower[i * self.order..][..=i];
            let solved = vector[i] * row[i];
            vector[i] = solved;
            add_scaled(&mut vector[..i], -solved, row);
        }
    }
}
