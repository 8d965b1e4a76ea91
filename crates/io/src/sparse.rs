//! Matrices that hold only the values that are not zero.

use ndarray::Array2;
use sprs::{CsMatI, CsMatViewI};

/// Compressed sparse rows.
pub type Csr<T> = CsMatI<T, u32, usize>;
/// Borrowed [`Csr`].
pub type CsrView<'a, T> = CsMatViewI<'a, T, u32, usize>;

/// A sparse matrix with no more columns than this is made dense, and treated as a table.
pub const MAX_TABLE_COLUMNS: usize = 64;

/// One point per row, in the narrower type if that holds every value exactly.
#[derive(Debug, Clone, PartialEq)]
pub enum Sparse {
    /// Counts, and floats of up to 32 bits.
    F32(Csr<f32>),
    /// Everything else.
    F64(Csr<f64>),
}

/// Evaluates `$body` on the matrix inside a [`Sparse`], whatever its type.
macro_rules! each_width {
    ($sparse:expr, $rows:ident => $body:expr) => {
        match $sparse {
            $crate::Sparse::F32($rows) => $body,
            $crate::Sparse::F64($rows) => $body,
        }
    };
}
pub(crate) use each_width;

impl Sparse {
    /// The numbers of rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        each_width!(self, rows => rows.shape())
    }

    pub(crate) fn get(&self, row: usize, column: usize) -> f64 {
        each_width!(self, rows => rows.get(row, column).map_or(0.0, |&value| widen(value)))
    }

    /// Calls `each` with the column and value of every entry of `row`.
    pub(crate) fn for_each_in(&self, row: usize, mut each: impl FnMut(usize, f64)) {
        each_width!(self, rows => {
            let entries = rows.indptr().outer_inds_sz(row);
            for (&column, &value) in rows.indices()[entries.clone()].iter().zip(&rows.data()[entries]) {
                each(column as usize, widen(value));
            }
        });
    }

    pub(crate) fn to_dense(&self) -> Array2<f64> {
        let mut dense = Array2::zeros(self.shape());
        for row in 0..dense.nrows() {
            self.for_each_in(row, |column, value| dense[[row, column]] = value);
        }
        dense
    }

    pub(crate) fn incomplete_rows(&self) -> Vec<usize> {
        let is_incomplete = |&row: &usize| {
            let mut is_finite = true;
            self.for_each_in(row, |_, value| is_finite &= value.is_finite());
            !is_finite
        };
        (0..self.shape().0).filter(is_incomplete).collect()
    }

    /// Keeps the rows that pass a test, and the given columns, which are in increasing order.
    pub(crate) fn retain(&mut self, keeps_row: impl Fn(usize) -> bool, columns: &[usize]) {
        let mut places = vec![None; self.shape().1];
        columns
            .iter()
            .zip(0..)
            .for_each(|(&column, place)| places[column] = Some(place));
        each_width!(self, rows => {
            let (old_starts, mut indices, mut values) = std::mem::replace(rows, Csr::zero((0, 0))).into_raw_storage();
            let (mut starts, mut len) = (vec![0], 0);
            for (_, ends) in old_starts.windows(2).enumerate().filter(|&(row, _)| keeps_row(row)) {
                for at in ends[0]..ends[1] {
                    if let Some(place) = places[indices[at] as usize] {
                        (indices[len], values[len]) = (place, values[at]);
                        len += 1;
                    }
                }
                starts.push(len);
            }
            indices.truncate(len);
            values.truncate(len);
            *rows = Csr::new((starts.len() - 1, columns.len()), starts, indices, values);
        });
    }
}

fn widen(value: impl Into<f64>) -> f64 {
    value.into()
}
