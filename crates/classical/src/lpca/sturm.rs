//! Counting large eigenvalues without finding them, at under half the cost.
//!
//! `cargo xtask bench lpca` measures the gain: `rule=share` does the same work, but has faer find
//! every eigenvalue.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::tridiag::{tridiag_in_place, tridiag_in_place_scratch};
use faer::{Mat, Par};
use ndarray::ArrayView2;

/// How many eigenvalues of a positive semi-definite matrix exceed `alpha` times the largest.
pub fn count_above(matrix: ArrayView2<'_, f64>, alpha: f64) -> usize {
    let (order, trace) = (matrix.nrows(), matrix.diag().sum());
    if trace <= 0.0 {
        return 0;
    }
    let mut reduced = Mat::from_fn(order, order, |row, column| matrix[[column, row]] / trace);
    let scratch = tridiag_in_place_scratch::<f64>(order, Par::Seq, Default::default());
    tridiag_in_place(
        reduced.as_mut(),
        Mat::zeros(1, order - 1).as_mut(),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    );

    // By Sylvester's law of inertia, T - x I has as many positive pivots as T has eigenvalues above x.
    let above = |x: f64| {
        let mut pivot = 1.0_f64;
        let is_positive = |&at: &usize| {
            let coupling = if at > 0 { reduced[(at, at - 1)] } else { 0.0 };
            pivot = reduced[(at, at)] - x - coupling * coupling / pivot;
            if pivot == 0.0 {
                pivot = -f64::MIN_POSITIVE;
            }
            pivot > 0.0
        };
        (0..order).filter(is_positive).count()
    };
    // Close in on the largest eigenvalue only until the count no longer depends on it.
    let (mut low, mut high) = (0.0_f64, 1.0 + 1e-9);
    let (mut most, mut fewest) = (order, above(alpha * high));
    while most != fewest && high - low > 1e-14 {
        let middle = low.midpoint(high);
        if above(middle) > 0 {
            (low, most) = (middle, above(alpha * middle));
        } else {
            (high, fewest) = (middle, above(alpha * middle));
        }
    }
    fewest
}

#[cfg(test)]
mod tests {
    use conedim_geometry::SymmetricEigen;
    use conedim_synth::Recipe;

    #[test]
    fn the_count_equals_that_from_all_eigenvalues() {
        for seed in 0..60 {
            let recipe = Recipe::new(&format!("gaussian:dimension={}", 1 + seed % 20));
            let vectors = recipe.unwrap().points(1 + seed as usize).seed(seed);
            let vectors = vectors.generate().unwrap().points;
            let matrix = vectors.dot(&vectors.t());
            let values = SymmetricEigen::values_of(matrix.view());
            for alpha in [1e-6, 0.05, 0.5, 0.99] {
                let expected = values.partition_point(|&value| value > alpha * values[0]);
                assert_eq!(super::count_above(matrix.view(), alpha), expected);
            }
        }
    }
}
