//! Principal components of a neighbourhood or of the whole data, with or without coordinates.

use conedim_core::Space;
use conedim_geometry::{Origin, PrincipalComponents, SymmetricEigen, product, square_of};
use ndarray::{Array1, Array2, ArrayView1, ArrayViewMut2, Axis};

/// Some points of a space, to be measured from `origin` in units of `length`.
pub struct Cloud<'c> {
    /// The space.
    pub space: &'c Space<'c>,
    /// The points.
    pub points: &'c [u32],
    /// The point from which they are measured.
    pub origin: usize,
    /// The unit of length, which is positive.
    pub length: f64,
}

/// The leading principal components of a cloud, about its mean.
pub(crate) struct Leading {
    pub components: PrincipalComponents,
    /// Each point's squared distance from the mean, along all axes.
    pub squares: Array1<f64>,
    /// Where the cloud's origin lies along each axis, and its squared distance from the mean.
    pub origin: (Array1<f64>, f64),
}

impl<'c> Cloud<'c> {
    /// The points, in units of their extent.
    pub fn new(space: &'c Space<'c>, points: &'c [u32]) -> Self {
        let origin = points[0] as usize;
        let distance = |&point: &u32| space.distance(origin, point as usize);
        let extent = points.iter().map(distance).fold(0.0, f64::max);
        Self {
            space,
            points,
            origin,
            length: if extent > 0.0 { extent } else { 1.0 },
        }
    }

    /// The scatter matrix or the centred Gram matrix, whichever is smaller. Its eigenvalues are
    /// proportional to the variances along the principal axes.
    pub fn moment(&self, scratch: &mut Vec<f64>) -> Array2<f64> {
        let (matrix, is_gram, _) = self.centred(scratch);
        if is_gram {
            return matrix.to_owned();
        }
        square_of(matrix.view())
    }

    /// The variances, and the points along the axes, which pass `through` the mean or the origin.
    pub fn components(&self, through: Origin, scratch: &mut Vec<f64>) -> PrincipalComponents {
        match self.offsets_or_gram(scratch) {
            (gram, true) => PrincipalComponents::from_gram(gram.view(), through),
            (offsets, false) => PrincipalComponents::from_offsets(offsets.view(), through),
        }
    }

    /// The first `count` axes. With `all_variances`, the variances along the others follow theirs.
    pub(crate) fn leading(&self, count: usize, all_variances: bool) -> Leading {
        let mut scratch = Vec::new();
        let (matrix, is_gram, mean) = self.centred(&mut scratch);
        let scatter = (!is_gram).then(|| square_of(matrix.view()));
        let moment = scatter
            .as_ref()
            .map_or(matrix.view(), |scatter| scatter.view());
        let SymmetricEigen {
            mut values,
            vectors,
        } = SymmetricEigen::leading(moment, count);
        values.iter_mut().for_each(|value| *value = value.max(0.0));
        let lengths = Array1::from(values[..vectors.nrows()].to_vec()).sqrt();
        let (scores, squares, origin) = if is_gram {
            // Gower's formula for adding a point, whose dot products are all 0.
            let along = -vectors.dot(&mean) / lengths.mapv(|length| length.max(1e-9));
            let origin = (along, mean.mean().unwrap_or(0.0));
            (&vectors.t() * &lengths, matrix.diag().to_owned(), origin)
        } else {
            let squares = matrix.map_axis(Axis(1), |row| row.dot(&row));
            let origin = (-vectors.dot(&mean), mean.dot(&mean));
            (product(matrix.view(), vectors.t()), squares, origin)
        };
        if all_variances && values.len() < moment.nrows() {
            values = SymmetricEigen::values_of(moment);
        }
        let variance = |sum: f64| sum.max(0.0) / self.points.len() as f64;
        let variances = values.into_iter().map(variance).collect();
        Leading {
            components: PrincipalComponents { variances, scores },
            squares,
            origin,
        }
    }

    /// As [`Self::offsets_or_gram`] about the mean, and the column means that it had before.
    fn centred<'s>(
        &self,
        scratch: &'s mut Vec<f64>,
    ) -> (ArrayViewMut2<'s, f64>, bool, Array1<f64>) {
        let (mut matrix, is_gram) = self.offsets_or_gram(scratch);
        let mean = if is_gram {
            centre_gram(
                matrix.as_slice_mut().expect("it is a slice"),
                self.points.len(),
            )
            .into()
        } else {
            let mean = matrix.mean_axis(Axis(0)).expect("there are points");
            matrix -= &mean;
            mean
        };
        (matrix, is_gram, mean)
    }

    /// The smaller of the offsets and their dot products, and whether it is the latter.
    fn offsets_or_gram<'s>(&self, scratch: &'s mut Vec<f64>) -> (ArrayViewMut2<'s, f64>, bool) {
        let rows = self.points.len();
        let columns = self
            .space
            .columns()
            .map_or(rows, |columns| columns.min(rows));
        let fill = if columns == rows {
            Space::gram
        } else {
            Space::offsets
        };
        fill(self.space, self.origin, self.points, self.length, scratch);
        let matrix = ArrayViewMut2::from_shape((rows, columns), scratch);
        (matrix.expect("one row per point"), columns == rows)
    }
}

/// Turns the dot products of `k` vectors into those of the vectors from their mean. Returns the dot
/// product of each with that mean.
pub fn centre_gram(gram: &mut [f64], k: usize) -> Vec<f64> {
    let mean = |values: &[f64]| ArrayView1::from(values).sum() / k as f64;
    let means: Vec<f64> = gram.chunks_exact(k).map(mean).collect();
    let overall = mean(&means);
    for (row, own) in gram.chunks_exact_mut(k).zip(&means) {
        for (dot, other) in row.iter_mut().zip(&means) {
            *dot += overall - own - other;
        }
    }
    means
}

#[cfg(test)]
mod tests {
    use conedim_core::Metric;
    use ndarray::s;

    use super::*;

    #[test]
    fn the_origin_is_placed_alike_from_offsets_and_from_dot_products() {
        let wave =
            |(row, column): (usize, usize)| ((row * row + 3) as f64 * (column + 1) as f64).sin();
        let narrow = Array2::from_shape_fn((9, 3), wave);
        let mut wide = Array2::zeros((9, 12));
        wide.slice_mut(s![.., ..3]).assign(&narrow);
        let members: Vec<u32> = (1..9).collect();
        let [a, b] = [narrow, wide].map(|points| {
            let space = Space::new(points, Metric::Euclidean).unwrap();
            let cloud = Cloud {
                space: &space,
                points: &members,
                origin: 0,
                length: 1.0,
            };
            cloud.leading(3, false).origin
        });
        assert!((a.1 - b.1).abs() < 1e-9 && (a.0.dot(&a.0) - a.1).abs() < 1e-9);
        assert!((a.0.abs() - b.0.abs()).abs().sum() < 1e-9);
    }
}
