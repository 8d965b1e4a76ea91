//! Products of vectors and matrices.

use faer::{Accum, MatMut, Par};
use ndarray::{Array2, ArrayView2};

use super::with_faer;

/// Below this many multiplications, plain loops beat the set-up cost of a blocked product.
const BLOCKED_PRODUCT_WORK: usize = 512;

/// From this order on, computing one triangle of a symmetric product pays for mirroring it.
const TRIANGULAR_ORDER: usize = 96;

/// The dot product of two slices of equal length.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    debug_assert_eq!(a.len(), b.len());
    // Four running sums let the compiler use vector instructions.
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    (sums[0] + sums[2]) + (sums[1] + sums[3]) + rest
}

/// `target += factor * source`.
#[inline]
pub fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target += factor * source;
    }
}

/// The matrix product `left · right` in row-major order, from factors of any memory layout.
///
/// # Panics
/// If the inner sizes differ.
pub fn product(left: ArrayView2<f64>, right: ArrayView2<f64>) -> Array2<f64> {
    let (rows, inner, columns) = (left.nrows(), left.ncols(), right.ncols());
    assert_eq!(inner, right.nrows(), "inner sizes of a product differ");
    let mut out = vec![0.0; rows * columns];
    if rows * inner * columns <= BLOCKED_PRODUCT_WORK {
        let mut first = 0;
        while first < columns {
            first += match columns - first {
                1 => product_columns::<1>(left, right, first, &mut out),
                2 => product_columns::<2>(left, right, first, &mut out),
                3 => product_columns::<3>(left, right, first, &mut out),
                _ => product_columns::<4>(left, right, first, &mut out),
            };
        }
    } else {
        with_faer(left, |left| {
            with_faer(right, |right| {
                let out = MatMut::from_row_major_slice_mut(&mut out, rows, columns);
                faer::linalg::matmul::matmul(out, Accum::Replace, left, right, 1.0, Par::Seq);
            })
        });
    }
    Array2::from_shape_vec((rows, columns), out).expect("the buffer has this shape")
}

/// `matrixᵀ · matrix`, of which large ones compute only one triangle.
pub fn square_of(matrix: ArrayView2<f64>) -> Array2<f64> {
    use faer::linalg::matmul::triangular::{self, BlockStructure};
    let order = matrix.ncols();
    if order < TRIANGULAR_ORDER {
        return product(matrix.t(), matrix);
    }
    let mut out = vec![0.0; order * order];
    with_faer(matrix, |matrix| {
        triangular::matmul(
            MatMut::from_row_major_slice_mut(&mut out, order, order),
            BlockStructure::TriangularLower,
            Accum::Replace,
            matrix.transpose(),
            BlockStructure::Rectangular,
            matrix,
            BlockStructure::Rectangular,
            1.0,
            Par::Seq,
        );
    });
    Array2::from_shape_fn((order, order), |(i, j)| out[i.max(j) * order + i.min(j)])
}

/// Writes `N` columns of a product from `first` on, with their sums in registers. Returns `N`.
fn product_columns<const N: usize>(
    left: ArrayView2<f64>,
    right: ArrayView2<f64>,
    first: usize,
    out: &mut [f64],
) -> usize {
    let (inner, columns) = right.dim();
    // Stated once, so that the compiler drops the bounds checks in the loops.
    assert!(left.ncols() == inner && first < columns && N <= columns - first);
    for i in 0..left.nrows() {
        let mut sums = [0.0; N];
        for t in 0..inner {
            for (j, sum) in sums.iter_mut().enumerate() {
                *sum += left[[i, t]] * right[[t, first + j]];
            }
        }
        out[i * columns + first..][..N].copy_from_slice(&sums);
    }
    N
}
