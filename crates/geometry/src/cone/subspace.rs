//! The cone around a given subspace.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};

/// A vector whose squared cosine falls short by less than this still counts as inside, so that
/// rounding does not decide about vectors that lie exactly on a cone.
pub(super) const ON_THE_SURFACE: f64 = 1e-9;

/// All vectors within a given angle of a linear subspace.
#[derive(Clone, Debug)]
pub struct SubspaceCone {
    basis: Array2<f64>,
    degrees: f64,
}

impl SubspaceCone {
    /// The cone of vectors within `degrees` of the span of the independent rows `directions`.
    pub fn new(directions: ArrayView2<f64>, degrees: f64) -> Self {
        let mut basis = directions.to_owned();
        orthonormalise(&mut basis);
        Self { basis, degrees }
    }

    /// An orthonormal basis of the subspace, one vector a row.
    pub fn basis(&self) -> ArrayView2<'_, f64> {
        self.basis.view()
    }

    /// Whether `vector` lies in the cone or on its surface.
    pub fn contains(&self, vector: ArrayView1<f64>) -> bool {
        let along = self.basis.dot(&vector);
        along.dot(&along)
            >= (self.degrees.to_radians().cos().powi(2) - ON_THE_SURFACE) * vector.dot(&vector)
    }
}

/// Modified Gram-Schmidt on independent rows.
pub(super) fn orthonormalise(rows: &mut Array2<f64>) {
    for i in 0..rows.nrows() {
        let (done, mut rest) = rows.view_mut().split_at(Axis(0), i);
        let mut row = rest.row_mut(0);
        for earlier in done.rows() {
            let overlap = row.dot(&earlier);
            row.scaled_add(-overlap, &earlier);
        }
        row /= row.dot(&row).sqrt();
    }
}
