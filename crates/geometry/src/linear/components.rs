//! Principal components of one neighbourhood.

use ndarray::{Array2, ArrayView2, Axis, CowArray, Ix2};

use super::{SymmetricEigen, product};

/// The point that principal axes pass through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The mean of the vectors: ordinary principal components.
    Mean,
    /// The point the vectors start from.
    Apex,
}

/// A neighbourhood of k vectors, expressed along its principal axes.
///
/// The scores keep every length and angle, so they serve as coordinates where there are none
/// (a distance matrix) or too many (images).
#[derive(Clone, Debug)]
pub struct PrincipalComponents {
    /// The mean square along each axis (divisor k), largest first and never negative.
    pub variances: Vec<f64>,
    /// Row `i` is vector `i` along the axes, measured from the chosen [`Origin`]. There are
    /// min(k, D) columns from offsets, and k from a Gram matrix.
    pub scores: Array2<f64>,
}

impl PrincipalComponents {
    /// From k vectors of D coordinates, one a row. Decomposes the smaller of the D x D covariance
    /// and the k x k Gram matrix.
    pub fn from_offsets(offsets: ArrayView2<f64>, origin: Origin) -> Self {
        let vectors = centred(offsets, origin);
        let eigen = SymmetricEigen::new(smaller_moment(vectors.view()).view());
        if is_wide(offsets) {
            return Self::from_gram_eigen(eigen);
        }
        Self {
            scores: product(vectors.view(), eigen.vectors.t()),
            variances: mean_squares(eigen.values, offsets.nrows()),
        }
    }

    /// From the k x k dot products of the vectors. Negative eigenvalues, which rounding or a
    /// non-Euclidean metric gives, count as zero.
    pub fn from_gram(gram: ArrayView2<f64>, origin: Origin) -> Self {
        Self::from_gram_eigen(SymmetricEigen::new(centred_gram(gram, origin).view()))
    }

    /// The `variances` of [`PrincipalComponents::from_offsets`] alone, which is faster.
    pub fn variances_of_offsets(offsets: ArrayView2<f64>, origin: Origin) -> Vec<f64> {
        let moment = smaller_moment(centred(offsets, origin).view());
        mean_squares(SymmetricEigen::values_of(moment.view()), offsets.nrows())
    }

    fn from_gram_eigen(SymmetricEigen { values, vectors }: SymmetricEigen) -> Self {
        let count = values.len();
        let lengths: Vec<f64> = values.iter().map(|value| value.max(0.0).sqrt()).collect();
        Self {
            scores: Array2::from_shape_fn((count, count), |(i, j)| vectors[[j, i]] * lengths[j]),
            variances: mean_squares(values, count),
        }
    }
}

fn is_wide(vectors: ArrayView2<f64>) -> bool {
    vectors.ncols() > vectors.nrows()
}

/// The Gram matrix of wide vectors and the scatter matrix of others: their eigenvalues agree.
fn smaller_moment(vectors: ArrayView2<f64>) -> Array2<f64> {
    let rows = if is_wide(vectors) {
        vectors
    } else {
        vectors.t()
    };
    product(rows, rows.t())
}

fn mean_squares(mut sums: Vec<f64>, count: usize) -> Vec<f64> {
    sums.iter_mut()
        .for_each(|sum| *sum = sum.max(0.0) / count as f64);
    sums
}

fn centred(vectors: ArrayView2<'_, f64>, origin: Origin) -> CowArray<'_, f64, Ix2> {
    match (origin == Origin::Mean)
        .then(|| vectors.mean_axis(Axis(0)))
        .flatten()
    {
        Some(mean) => (&vectors - &mean).into(),
        None => vectors.into(),
    }
}

/// Moving the origin to the mean centres a Gram matrix's columns and then its rows.
fn centred_gram(gram: ArrayView2<f64>, origin: Origin) -> Array2<f64> {
    centred(centred(gram, origin).t(), origin).into_owned()
}
