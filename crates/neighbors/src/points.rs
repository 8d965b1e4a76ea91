//! Rows of numbers in the type they came in.

use std::borrow::Cow;

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use crate::simd::{low_bits, vectorized};

/// A number type that points can be stored in: `u8`, `f32` or `f64`.
pub trait Element: Copy + Into<f64> + Send + Sync + sealed::Sealed + 'static {}

mod sealed {
    pub trait Sealed: Clone + 'static {
        fn wrap(values: super::Cow<'_, [Self]>) -> super::Values<'_>;
    }
}

#[derive(Debug, Clone)]
pub enum Values<'a> {
    U8(Cow<'a, [u8]>),
    F32(Cow<'a, [f32]>),
    F64(Cow<'a, [f64]>),
}

macro_rules! element {
    ($type:ty, $variant:ident) => {
        impl Element for $type {}
        impl sealed::Sealed for $type {
            fn wrap(values: Cow<'_, [Self]>) -> Values<'_> {
                Values::$variant(values)
            }
        }
    };
}
element!(u8, U8);
element!(f32, F32);
element!(f64, F64);

/// Evaluates `$body` with `$values` bound to the points' row-major slice, whatever its type.
macro_rules! with_values {
    ($points:expr, |$values:ident| $body:expr) => {
        match &$points.values {
            $crate::points::Values::U8(values) => {
                let $values: &[u8] = values;
                $body
            }
            $crate::points::Values::F32(values) => {
                let $values: &[f32] = values;
                $body
            }
            $crate::points::Values::F64(values) => {
                let $values: &[f64] = values;
                $body
            }
        }
    };
}
pub(crate) use with_values;

/// A matrix with one point per row, borrowed or owned.
///
/// Made with `into()` from an `ndarray` view or array. Row-major input is not copied.
#[derive(Debug, Clone)]
pub struct Points<'a> {
    pub(crate) values: Values<'a>,
    rows: usize,
    columns: usize,
}

impl<'a> Points<'a> {
    fn new<T: Element>(values: Cow<'a, [T]>, (rows, columns): (usize, usize)) -> Self {
        Self {
            values: T::wrap(values),
            rows,
            columns,
        }
    }

    /// The number of points.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of coordinates of each point.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One coordinate.
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> f64 {
        fn at<T: Element>(values: &[T], position: usize) -> f64 {
            values[position].into()
        }
        with_values!(self, |values| at(values, row * self.columns + column))
    }

    /// Writes one point into `out`, which has one place per column.
    #[inline(always)]
    pub fn read_row(&self, row: usize, out: &mut [f64]) {
        self.read_weighted(row, 0, 1.0, out);
    }

    /// Fills `out` with one point's values from `first_column` on, times `weight`.
    #[inline(always)]
    pub(crate) fn read_weighted(
        &self,
        row: usize,
        first_column: usize,
        weight: f64,
        out: &mut [f64],
    ) {
        #[inline(always)]
        fn widen<T: Element>(values: &[T], weight: f64, out: &mut [f64]) {
            for (out, &value) in out.iter_mut().zip(values) {
                *out = value.into() * weight;
            }
        }
        with_values!(self, |values| widen(
            &values[row * self.columns..][first_column..self.columns],
            weight,
            out
        ));
    }

    /// The same points, borrowed.
    pub fn view(&self) -> Points<'_> {
        with_values!(self, |values| Points::new(
            Cow::Borrowed(values),
            (self.rows, self.columns)
        ))
    }

    /// A copy of the given rows, in the given order.
    pub fn select(&self, rows: &[u32]) -> Points<'static> {
        with_values!(self, |values| {
            let mut chosen = Vec::with_capacity(rows.len() * self.columns);
            for &row in rows {
                chosen.extend_from_slice(&values[row as usize * self.columns..][..self.columns]);
            }
            Points::new(Cow::Owned(chosen), (rows.len(), self.columns))
        })
    }

    /// The rows and columns of a square matrix that belong to the given points.
    pub(crate) fn select_square(&self, points: &[u32]) -> Points<'static> {
        with_values!(self, |values| {
            let mut chosen = Vec::with_capacity(points.len() * points.len());
            for &row in points {
                let row = &values[row as usize * self.columns..];
                chosen.extend(points.iter().map(|&column| row[column as usize]));
            }
            Points::new(Cow::Owned(chosen), (points.len(), points.len()))
        })
    }

    /// A copy as `f64`.
    pub fn to_array(&self) -> Array2<f64> {
        Array2::from_shape_fn((self.rows, self.columns), |(row, column)| {
            self.get(row, column)
        })
    }

    /// The same values as `u8`, which they all fit. Pixels often come as floats.
    pub(crate) fn into_bytes(self) -> Self {
        fn narrow<T: Element>(values: &[T]) -> Vec<u8> {
            let mut bytes = vec![0; values.len()];
            bytes
                .par_chunks_mut(1 << 16)
                .zip(values.par_chunks(1 << 16))
                .for_each(|(bytes, values)| {
                    vectorized(
                        #[inline(always)]
                        || {
                            for (byte, &value) in bytes.iter_mut().zip(values) {
                                *byte = low_bits(value.into()) as u8;
                            }
                        },
                    );
                });
            bytes
        }
        if let Values::U8(_) = self.values {
            return self;
        }
        Self::new(
            Cow::Owned(with_values!(self, |values| narrow(values))),
            (self.rows, self.columns),
        )
    }

    pub(crate) fn bytes(&self) -> usize {
        with_values!(self, |values| size_of_val(values))
    }
}

impl<'a, T: Element> From<ArrayView2<'a, T>> for Points<'a> {
    fn from(view: ArrayView2<'a, T>) -> Self {
        match view.to_slice() {
            Some(values) => Self::new(Cow::Borrowed(values), view.dim()),
            None => view.as_standard_layout().into_owned().into(),
        }
    }
}

impl<'a, T: Element> From<&'a Array2<T>> for Points<'a> {
    fn from(array: &'a Array2<T>) -> Self {
        array.view().into()
    }
}

impl<T: Element> From<Array2<T>> for Points<'_> {
    fn from(array: Array2<T>) -> Self {
        let shape = array.dim();
        let array = if array.is_standard_layout() {
            array
        } else {
            array.as_standard_layout().into_owned()
        };
        // An array that was sliced in place still owns the values around it.
        let (mut values, offset) = array.into_raw_vec_and_offset();
        values.drain(..offset.unwrap_or(0));
        values.truncate(shape.0 * shape.1);
        Self::new(Cow::Owned(values), shape)
    }
}
