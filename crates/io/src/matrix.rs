//! Points in rows, in the narrowest type that holds them exactly.

use bytemuck::Pod;
use ndarray::{Array2, ArrayViewD, ArrayViewMutD, Axis, Slice, s};
use rayon::prelude::*;

use crate::error::Result;
use crate::memory;
use crate::sparse::{Csr, CsrView, Sparse, each_width};

/// One point per row, in row-major order.
#[derive(Debug, Clone, PartialEq)]
pub enum Matrix {
    /// Bytes, booleans and 8-bit pixels.
    U8(Array2<u8>),
    /// Floats of up to 32 bits, and other integers of up to 16.
    F32(Array2<f32>),
    /// Everything else, text included.
    F64(Array2<f64>),
    /// What the file stores as a sparse matrix, if it has more than 64 columns.
    Sparse(Sparse),
}

/// Evaluates `$body` on the array inside a [`Matrix`], whatever its type. Where the matrix may be
/// sparse, a second arm says what to do then.
macro_rules! each_type {
    ($matrix:expr, $array:ident => $body:expr, $sparse:pat => $other:expr) => {
        match $matrix {
            $crate::Matrix::U8($array) => $body,
            $crate::Matrix::F32($array) => $body,
            $crate::Matrix::F64($array) => $body,
            $crate::Matrix::Sparse($sparse) => $other,
        }
    };
    ($matrix:expr, $array:ident => $body:expr) => {
        $crate::matrix::each_type!($matrix, $array => $body, _ => unreachable!("this matrix was made dense"))
    };
}
pub(crate) use each_type;

/// The variants of [`Matrix`]. Each holds every value of those before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precision {
    #[default]
    U8,
    F32,
    F64,
}

/// A type that a [`Matrix`] can hold.
pub(crate) trait Element: Pod + Into<f64> + Send + Sync {
    /// Exact, as callers choose a precision that holds their values.
    fn from_f64(value: f64) -> Self;
}

macro_rules! element {
    ($type:ty, $variant:ident) => {
        impl Element for $type {
            fn from_f64(value: f64) -> Self {
                value as $type
            }
        }

        impl From<Array2<$type>> for Matrix {
            fn from(array: Array2<$type>) -> Self {
                Self::$variant(array)
            }
        }
    };
}
element!(u8, U8);
element!(f32, F32);
element!(f64, F64);

impl Matrix {
    /// The number of points.
    pub fn rows(&self) -> usize {
        each_type!(self, array => array.nrows(), sparse => sparse.shape().0)
    }

    /// The number of values in each point.
    pub fn columns(&self) -> usize {
        each_type!(self, array => array.ncols(), sparse => sparse.shape().1)
    }

    /// The values as a dense array of `f64`, which loses nothing.
    pub fn into_f64(self) -> Array2<f64> {
        match self {
            Self::U8(array) => array.mapv(f64::from),
            Self::F32(array) => array.mapv(f64::from),
            Self::F64(array) => array,
            Self::Sparse(sparse) => sparse.to_dense(),
        }
    }

    /// Moves the array into a type that can be made from every kind, such as `conedim::Points`.
    pub fn convert<T>(self) -> T
    where
        T: From<Array2<u8>>
            + From<Array2<f32>>
            + From<Array2<f64>>
            + From<Csr<f32>>
            + From<Csr<f64>>,
    {
        each_type!(self, array => array.into(), sparse => each_width!(sparse, rows => rows.into()))
    }

    /// As [`convert`](Self::convert), for a type that borrows the array.
    pub fn convert_ref<'a, T>(&'a self) -> T
    where
        T: From<&'a Array2<u8>> + From<&'a Array2<f32>> + From<&'a Array2<f64>>,
        T: From<CsrView<'a, f32>> + From<CsrView<'a, f64>>,
    {
        each_type!(self, array => array.into(), sparse => each_width!(sparse, rows => rows.view().into()))
    }

    pub(crate) fn zeros(precision: Precision, rows: usize, columns: usize) -> Result<Self> {
        let len = memory::value_count(rows, columns)?;
        Ok(match precision {
            Precision::U8 => Self::U8(shaped(memory::zeros(len)?, rows, columns)),
            Precision::F32 => Self::F32(shaped(memory::zeros(len)?, rows, columns)),
            Precision::F64 => Self::F64(shaped(memory::zeros(len)?, rows, columns)),
        })
    }

    pub(crate) fn precision(&self) -> Precision {
        match self {
            Self::U8(_) => Precision::U8,
            Self::F32(_) => Precision::F32,
            Self::F64(_) | Self::Sparse(_) => Precision::F64,
        }
    }

    pub(crate) fn get(&self, row: usize, column: usize) -> f64 {
        each_type!(self, array => widen(array[[row, column]]), sparse => sparse.get(row, column))
    }

    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        (0..self.columns()).map(move |column| self.get(row, column))
    }

    pub(crate) fn column(&self, column: usize) -> impl Iterator<Item = f64> {
        (0..self.rows()).map(move |row| self.get(row, column))
    }

    /// Overwrites the rows from `first` on with `source`, whose precision is no higher.
    pub(crate) fn set_rows(&mut self, first: usize, source: &Self) {
        each_type!(self, to => each_type!(source, from => {
            to.slice_mut(s![first..first + from.nrows(), ..])
                .zip_mut_with(from, |to, &from| *to = Element::from_f64(widen(from)));
        }));
    }

    /// Keeps the given columns, which are in increasing order, in place.
    pub(crate) fn retain_columns(&mut self, kept: &[usize]) {
        let (rows, width) = (self.rows(), self.columns());
        if kept.len() == width {
            return;
        }
        each_type!(self, array => {
            let values = flat_mut(array);
            for row in 0..rows {
                for (to, from) in kept.iter().enumerate() {
                    values[row * kept.len() + to] = values[row * width + from];
                }
            }
        }, sparse => return sparse.retain(|_| true, kept));
        self.reshape(rows, kept.len());
    }

    /// Removes the given rows, which are in increasing order, in place.
    pub(crate) fn remove_rows(&mut self, removed: &[usize]) {
        let (rows, width) = (self.rows(), self.columns());
        if let Self::Sparse(sparse) = self {
            let is_kept = |row| removed.binary_search(&row).is_err();
            return sparse.retain(is_kept, &Vec::from_iter(0..width));
        }
        for (gone, &row) in removed.iter().enumerate() {
            let next = removed.get(gone + 1).copied().unwrap_or(rows);
            each_type!(self, array => flat_mut(array).copy_within((row + 1) * width..next * width, (row - gone) * width));
        }
        self.reshape(rows - removed.len(), width);
    }

    /// Takes another shape, in the same buffer if that is large enough. The values mean nothing then.
    pub(crate) fn resize(&mut self, rows: usize, columns: usize) -> Result<()> {
        let room = each_type!(&*self, array => array.len());
        match memory::value_count(rows, columns)? > 2 * room {
            true => *self = Self::zeros(self.precision(), rows, columns)?,
            false => self.reshape(rows, columns),
        }
        Ok(())
    }

    /// Gives the same buffer another shape, cutting it or padding it with zeros.
    fn reshape(&mut self, rows: usize, columns: usize) {
        each_type!(self, array => {
            let (mut values, offset) = std::mem::take(array).into_raw_vec_and_offset();
            values.drain(..offset.unwrap_or(0));
            values.resize(rows * columns, Default::default());
            *array = shaped(values, rows, columns);
        });
    }

    /// The rows that hold a NaN or an infinity.
    pub(crate) fn incomplete_rows(&self) -> Vec<usize> {
        each_type!(self, array => {
            if flat(array).par_chunks(1 << 18).all(all_finite) {
                return Vec::new();
            }
            let rows = flat(array).chunks(array.ncols()).enumerate();
            rows.filter(|(_, row)| !all_finite(row)).map(|(index, _)| index).collect()
        }, sparse => sparse.incomplete_rows())
    }

    /// Takes the buffer as a row-major array of shape `stored`, and reorders its axes.
    pub(crate) fn permute(mut self, stored: &[usize], axes: &[usize]) -> Result<Self> {
        /// Rows copied together, so that the reads, which are far apart, reuse their cache lines.
        const TILE: usize = 64;
        const FITS: &str = "the shape matches the buffer";
        each_type!(&mut self, array => {
            let from = ArrayViewD::from_shape(stored, flat(array)).expect(FITS).permuted_axes(axes);
            let (rows, len) = (from.len_of(Axis(0)), from.len());
            if !from.is_standard_layout() {
                let mut values = memory::zeros(len)?;
                let mut to = ArrayViewMutD::from_shape(from.shape(), &mut values).expect(FITS);
                for first in (0..rows).step_by(TILE) {
                    let tile = Slice::from(first..rows.min(first + TILE));
                    to.slice_axis_mut(Axis(0), tile).assign(&from.slice_axis(Axis(0), tile));
                }
                *array = shaped(values, rows, len / rows);
            }
            self.reshape(rows, len / rows);
        });
        Ok(self)
    }
}

fn widen(value: impl Element) -> f64 {
    value.into()
}

/// Has no early exit, so that it vectorises.
fn all_finite<T: Element>(values: &[T]) -> bool {
    let is_finite = |&value: &T| widen(value).is_finite();
    size_of::<T>() == 1 || values.iter().fold(true, |all, it| all & is_finite(it))
}

pub(crate) fn shaped<T>(values: Vec<T>, rows: usize, columns: usize) -> Array2<T> {
    Array2::from_shape_vec((rows, columns), values).expect("the buffer has rows x columns values")
}

pub(crate) fn flat<T>(array: &Array2<T>) -> &[T] {
    array.as_slice().expect("a matrix is row-major")
}

pub(crate) fn flat_mut<T>(array: &mut Array2<T>) -> &mut [T] {
    array.as_slice_mut().expect("a matrix is row-major")
}
