//! Eigen-decomposition of symmetric matrices.

use faer::Side;
use ndarray::{Array2, ArrayView2, s};

use super::{product, with_faer};

/// Eigenvalues and eigenvectors of a symmetric matrix.
#[derive(Clone, Debug)]
pub struct SymmetricEigen {
    /// The eigenvalues, largest first.
    pub values: Vec<f64>,
    /// Row `i` is the unit eigenvector of `values[i]`.
    pub vectors: Array2<f64>,
}

impl SymmetricEigen {
    /// Decomposes `matrix`, of which only the lower triangle is read.
    ///
    /// # Panics
    /// If the matrix is not square, or not finite.
    pub fn new(matrix: ArrayView2<f64>) -> Self {
        match order(matrix) {
            2 => Self::small::<2>(matrix),
            3 => Self::small::<3>(matrix),
            4 => Self::small::<4>(matrix),
            n => {
                let (unit, scale) = normalised(matrix);
                let eigen = with_faer(unit.view(), |m| m.self_adjoint_eigen(Side::Lower));
                let eigen = eigen.expect("a finite symmetric matrix has eigenvalues");
                Self {
                    values: (0..n).rev().map(|i| eigen.S()[i] * scale).collect(),
                    vectors: Array2::from_shape_fn((n, n), |(i, j)| eigen.U()[(j, n - 1 - i)]),
                }
            }
        }
    }

    /// The eigenvalues alone, largest first. Several times faster than [`SymmetricEigen::new`].
    pub fn values_of(matrix: ArrayView2<f64>) -> Vec<f64> {
        if (2..=4).contains(&order(matrix)) {
            return Self::new(matrix).values;
        }
        let (unit, scale) = normalised(matrix);
        let values = with_faer(unit.view(), |m| m.self_adjoint_eigenvalues(Side::Lower));
        let values = values.expect("a finite symmetric matrix has eigenvalues");
        values.iter().rev().map(|value| value * scale).collect()
    }

    /// At least the `count` largest eigenvalues of a positive semi-definite matrix, and `count`
    /// vectors. Where that is a small part of all, they come from subspace iteration, which is several
    /// times faster. It is exact to rounding before a wide gap, and approximate where values are close.
    pub fn leading(matrix: ArrayView2<f64>, count: usize) -> Self {
        const ITERATIONS: usize = 2;
        let n = order(matrix);
        if n <= (3 * count / 2).max(16) {
            let mut all = Self::new(matrix);
            all.vectors.slice_collapse(s![..count.min(n), ..]);
            return all;
        }
        // Any start will do that no data is likely to be orthogonal to.
        let scrambled = |(i, j): (usize, usize)| {
            let bits = ((i * count + j + 1) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (bits ^ bits >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) as i64 as f64 / i64::MAX as f64
        };
        let mut basis = Array2::from_shape_fn((n, count), scrambled);
        for _ in 0..ITERATIONS {
            let image = product(basis.t(), matrix);
            let unit = with_faer(image.t(), |image| image.qr().compute_thin_Q());
            basis = Array2::from_shape_fn((n, count), |at| unit[at]);
        }
        let within = Self::new(product(basis.t(), product(matrix, basis.view()).view()).view());
        Self {
            values: within.values,
            vectors: product(within.vectors.view(), basis.t()),
        }
    }

    fn small<const N: usize>(matrix: ArrayView2<f64>) -> Self {
        let entries = std::array::from_fn(|i| std::array::from_fn(|j| matrix[[i, j]]));
        let (values, vectors) = small_eigen::<N>(entries);
        Self {
            values: values.to_vec(),
            vectors: ndarray::arr2(&vectors),
        }
    }
}

fn order(matrix: ArrayView2<f64>) -> usize {
    assert!(matrix.is_square(), "eigenvalues need a square matrix");
    matrix.nrows()
}

/// The matrix divided by its largest entry, so that squaring entries cannot overflow or vanish.
fn normalised(matrix: ArrayView2<f64>) -> (Array2<f64>, f64) {
    let scale = matrix.fold(f64::MIN_POSITIVE, |largest, x| largest.max(x.abs()));
    (matrix.mapv(|x| x / scale), scale)
}

/// Eigenvalues (largest first) and eigenvectors (as rows) of a tiny symmetric matrix, by cyclic
/// Jacobi rotations and without allocating. Only the lower triangle is read.
///
/// `cargo bench -p conedim-geometry` times it against faer.
fn small_eigen<const N: usize>(matrix: [[f64; N]; N]) -> ([f64; N], [[f64; N]; N]) {
    // Jacobi converges quadratically: a handful of sweeps reach rounding error.
    const MAX_SWEEPS: usize = 30;
    let lower = |i: usize, j: usize| matrix[i.max(j)][i.min(j)];
    let entries = (0..N).flat_map(|i| (0..=i).map(move |j| lower(i, j).abs()));
    let scale = entries.fold(f64::MIN_POSITIVE, f64::max);
    let inverse = scale.recip();
    let mut a: [[f64; N]; N] = square(|i, j| lower(i, j) * inverse);
    let mut vectors: [[f64; N]; N] = square(|i, j| f64::from(i == j));
    for _ in 0..MAX_SWEEPS {
        let mut rotated = false;
        for p in 0..N {
            for q in p + 1..N {
                if a[p][q].abs() > f64::EPSILON / 8.0 {
                    rotate(&mut a, &mut vectors, p, q);
                    rotated = true;
                }
            }
        }
        if !rotated {
            break;
        }
    }
    let mut ranks: [usize; N] = std::array::from_fn(|i| i);
    ranks.sort_unstable_by(|&i, &j| a[j][j].total_cmp(&a[i][i]));
    (ranks.map(|i| a[i][i] * scale), ranks.map(|i| vectors[i]))
}

fn square<const N: usize>(entry: impl Fn(usize, usize) -> f64) -> [[f64; N]; N] {
    std::array::from_fn(|i| std::array::from_fn(|j| entry(i, j)))
}

/// Applies the plane rotation that zeroes `a[p][q]`.
#[inline(always)]
fn rotate<const N: usize>(a: &mut [[f64; N]; N], vectors: &mut [[f64; N]; N], p: usize, q: usize) {
    let off = a[p][q];
    let half_gap = 0.5 * (a[q][q] - a[p][p]);
    let tangent = off / (half_gap + (half_gap * half_gap + off * off).sqrt().copysign(half_gap));
    let cosine = (1.0 + tangent * tangent).sqrt().recip();
    let sine = tangent * cosine;
    let turn = |x: f64, y: f64| (cosine * x - sine * y, sine * x + cosine * y);
    a[p][p] -= tangent * off;
    a[q][q] += tangent * off;
    (a[p][q], a[q][p]) = (0.0, 0.0);
    for r in 0..N {
        if r != p && r != q {
            (a[r][p], a[r][q]) = turn(a[r][p], a[r][q]);
            (a[p][r], a[q][r]) = (a[r][p], a[r][q]);
        }
        (vectors[p][r], vectors[q][r]) = turn(vectors[p][r], vectors[q][r]);
    }
}
