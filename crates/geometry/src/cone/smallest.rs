//! The search for the cone of least dimension that holds a set of vectors.

use ndarray::{Array2, ArrayView2, Axis, s};

use super::lower_bounds::{Covering, cover, no_line_fits, too_spread};
use super::subspace::{ON_THE_SURFACE, SubspaceCone};
use super::witness::{orthogonal_to, settle};
use crate::{Origin, PrincipalComponents, dot, product};

/// Principal axes with less variance than this are rounding error.
const EMPTY_AXIS: f64 = 1e-13;

/// The smallest cone found around some vectors, and a proof of how small any cone can be.
///
/// The problem is not convex, so the two may differ. Where they meet, the dimension is certified.
#[derive(Clone, Debug)]
pub struct SmallestCone {
    /// Of the vectors at unit length, without the variances of empty axes.
    components: PrincipalComponents,
    subspace: Subspace,
    lower_bound: usize,
    degrees: f64,
}

/// A subspace, in the coordinates of the principal axes.
#[derive(Clone, Debug)]
enum Subspace {
    /// The span of this many leading axes. On smooth data it is nearly always the answer.
    Leading(usize),
    /// The span of these orthonormal rows.
    Turned(Array2<f64>),
}

impl SmallestCone {
    /// For the non-zero rows of `vectors`, and a cone of `degrees` (below 90)
    /// around its subspace.
    pub fn from_vectors(vectors: ArrayView2<f64>, degrees: f64) -> Self {
        let components = PrincipalComponents::from_offsets(unit_rows(vectors).view(), Origin::Apex);
        Self::search(components, degrees)
    }

    /// As [`SmallestCone::from_vectors`], from their dot products.
    pub fn from_gram(gram: ArrayView2<f64>, degrees: f64) -> Self {
        let lengths = gram.diag().mapv(f64::sqrt);
        let cosines = &gram / &lengths / lengths.view().insert_axis(Axis(1));
        let components = PrincipalComponents::from_gram(cosines.view(), Origin::Apex);
        Self::search(components, degrees)
    }

    /// The dimension of the cone that was found.
    pub fn dimension(&self) -> usize {
        match &self.subspace {
            Subspace::Leading(dimension) => *dimension,
            Subspace::Turned(basis) => basis.nrows(),
        }
    }

    /// No cone of fewer dimensions holds the vectors.
    pub fn lower_bound(&self) -> usize {
        self.lower_bound
    }

    /// The cone that was found, in the coordinates of `vectors`: the ones that were searched.
    pub fn witness(&self, vectors: ArrayView2<f64>) -> SubspaceCone {
        let PrincipalComponents { variances, scores } = &self.components;
        // A principal axis is the sum of the unit vectors, weighted by score over variance, but
        // for a factor that all axes share.
        let weights = &scores.slice(s![.., ..variances.len()]) / &ndarray::aview1(variances);
        let axes = product(weights.t(), unit_rows(vectors).view());
        match &self.subspace {
            Subspace::Leading(dimension) => {
                SubspaceCone::new(axes.slice(s![..*dimension, ..]), self.degrees)
            }
            Subspace::Turned(basis) => {
                SubspaceCone::new(product(basis.view(), axes.view()).view(), self.degrees)
            }
        }
    }

    fn search(mut components: PrincipalComponents, degrees: f64) -> Self {
        let variances = &mut components.variances;
        variances.retain(|&variance| variance > EMPTY_AXIS);
        // Half of the tolerance is kept for the rounding in turning the result into a `SubspaceCone`.
        let needed = degrees.to_radians().cos().powi(2) - ON_THE_SURFACE / 2.0;
        let (units, _) = components.scores.view().split_at(Axis(1), variances.len());
        let (subspace, lower_bound) = smallest_subspace(units, variances, needed);
        Self {
            components,
            subspace,
            lower_bound,
            degrees,
        }
    }
}

fn unit_rows(vectors: ArrayView2<f64>) -> Array2<f64> {
    let mut units = vectors.as_standard_layout().into_owned();
    let values = units.as_slice_mut().expect("standard layout is contiguous");
    for row in values.chunks_exact_mut(vectors.ncols().max(1)) {
        let scale = dot(row, row).sqrt().recip();
        row.iter_mut().for_each(|value| *value *= scale);
    }
    units
}

/// Tries each dimension in turn, the cheapest arguments first. Returns the first subspace with
/// which every row of `units` has a squared cosine of at least `needed`, and the lower bound.
fn smallest_subspace(units: ArrayView2<f64>, variances: &[f64], needed: f64) -> (Subspace, usize) {
    let rank = variances.len();
    let mut lower_bound = rank.min(1);
    let mut best_mean_fit = 0.0;
    for dimension in 1..rank {
        best_mean_fit += variances[dimension - 1];
        let fit = |row: usize| {
            (0..dimension)
                .map(|at| units[[row, at]].powi(2))
                .sum::<f64>()
        };
        if best_mean_fit < needed {
            lower_bound = dimension + 1;
        } else if (0..units.nrows()).all(|row| fit(row) >= needed) {
            return (Subspace::Leading(dimension), lower_bound);
        } else if dimension == 1 && no_line_fits(units, needed) {
            lower_bound = dimension + 1;
        } else {
            match search_dimension(units, dimension, needed) {
                Finding::Fits(basis) => return (Subspace::Turned(basis), lower_bound),
                Finding::Impossible => lower_bound = dimension + 1,
                Finding::Open => {}
            }
        }
    }
    (Subspace::Leading(rank), lower_bound)
}

/// What the costly arguments show about one dimension.
enum Finding {
    Fits(Array2<f64>),
    Impossible,
    Open,
}

fn search_dimension(units: ArrayView2<f64>, dimension: usize, needed: f64) -> Finding {
    let rank = units.ncols();
    let gap = match cover(units, dimension, needed) {
        Covering::Complete => return Finding::Impossible,
        Covering::Gap(normal) => Some(orthogonal_to(&normal, rank)),
        Covering::Unknown => None,
    };
    // The leading axes, and the same with the last one swapped for the next.
    let leading = [0, 1].map(|skip| {
        let axis = move |i: usize| if i + 1 == dimension { i + skip } else { i };
        Array2::from_shape_fn((dimension, rank), |(i, j)| f64::from(j == axis(i)))
    });
    let mut starts = gap.into_iter().chain(leading);
    match starts.find_map(|start| settle(units, start, needed)) {
        Some(basis) => Finding::Fits(basis),
        None if too_spread(units, dimension, needed) => Finding::Impossible,
        None => Finding::Open,
    }
}
