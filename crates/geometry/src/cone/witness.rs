//! A local search for a subspace whose cone holds a set of unit vectors.

use ndarray::{Array1, Array2, ArrayView2, s};

use super::subspace::orthonormalise;
use crate::product;

/// The subspace of the first `normal.len()` of `columns` axes that is orthogonal to `normal`.
pub(super) fn orthogonal_to(normal: &Array1<f64>, columns: usize) -> Array2<f64> {
    // A Householder reflection that swaps `normal` with the last axis maps the others onto it.
    let last = normal.len() - 1;
    let mut mirror = normal.clone();
    mirror[last] += 1f64.copysign(normal[last]);
    let scale = 2.0 / mirror.dot(&mirror);
    let mut basis = Array2::zeros((last, columns));
    for ((i, j), entry) in basis.slice_mut(s![.., ..=last]).indexed_iter_mut() {
        *entry = f64::from(i == j) - scale * mirror[i] * mirror[j];
    }
    basis
}

/// Turns the orthonormal rows of `basis` until every row of `units` has a squared cosine of at
/// least `needed` with their span, or gives up.
///
/// Each step turns the subspace straight towards the vector that is furthest outside, a little
/// further than needed. The overshoot shrinks, so that ever narrower solutions are not jumped over.
pub(super) fn settle(
    units: ArrayView2<f64>,
    mut basis: Array2<f64>,
    needed: f64,
) -> Option<Array2<f64>> {
    const FIRST_OVERSHOOT: f64 = 0.3;
    const LAST_OVERSHOOT: f64 = 1e-3;
    let steps = 60 + 20 * basis.nrows();
    let shrink = (LAST_OVERSHOOT / FIRST_OVERSHOOT).powf(1.0 / steps as f64);
    let angle = needed.sqrt().acos();
    let mut overshoot = FIRST_OVERSHOOT * angle;
    let mut along = product(units, basis.t());
    for _ in 0..steps {
        let fits = along
            .rows()
            .into_iter()
            .map(|row| row.dot(&row))
            .enumerate();
        let (worst, fit) = fits.min_by(|a, b| a.1.total_cmp(&b.1))?;
        if fit >= needed {
            orthonormalise(&mut basis);
            return Some(basis);
        }
        let cosine = fit.sqrt();
        // A vector at right angles to the whole subspace can be approached from any axis.
        let mut mix = along.row(worst).to_owned();
        if cosine < f64::EPSILON {
            mix[0] = 1.0;
        }
        mix /= mix.dot(&mix).sqrt();
        let inside = mix.dot(&basis);
        let outside = (&units.row(worst) - &(&inside * cosine)) / (1.0 - fit).sqrt();
        let turn = cosine.acos() - angle + overshoot;
        let change = inside * (turn.cos() - 1.0) + outside * turn.sin();
        for (mut row, moved) in along.rows_mut().into_iter().zip(units.dot(&change)) {
            row.scaled_add(moved, &mix);
        }
        for (mut row, share) in basis.rows_mut().into_iter().zip(&mix) {
            row.scaled_add(*share, &change);
        }
        overshoot *= shrink;
    }
    None
}
