//! Rows of numbers in the type they came in.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;
#[cfg(feature = "sprs")]
use sprs::{CsMatI, CsMatViewI};

use crate::simd::{low_bits, vectorized};
use crate::{Error, Result};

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
/// For sparse points it holds the stored entries.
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
/// Made with `into()` from an `ndarray` view or array, or with the feature `sprs` from a sparse
/// matrix. Row-major input is not copied.
#[derive(Debug, Clone)]
pub struct Points<'a> {
    pub(crate) values: Values<'a>,
    rows: usize,
    columns: usize,
    pattern: Option<Pattern<'a>>,
    periods: Option<Arc<[Option<f64>]>>,
}

/// Where the values of sparse points stand.
#[derive(Debug, Clone)]
struct Pattern<'a> {
    /// Where each row starts, and where the last one ends.
    starts: Cow<'a, [usize]>,
    /// The column of each value, rising within a row.
    columns: Cow<'a, [u32]>,
}

impl Pattern<'_> {
    #[inline(always)]
    fn row(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }
}

impl<'a> Points<'a> {
    fn new<T: Element>(values: Cow<'a, [T]>, (rows, columns): (usize, usize)) -> Self {
        Self {
            values: T::wrap(values),
            rows,
            columns,
            pattern: None,
            periods: None,
        }
    }

    /// The same points, with a period for each column that wraps. Distances and offsets then go the
    /// shorter way round.
    pub fn wrapped(self, periods: Vec<Option<f64>>) -> Result<Self> {
        let is_usable = |period: &f64| period.is_normal() && *period > 0.0;
        if self.is_sparse()
            || periods.len() != self.columns
            || !periods.iter().flatten().all(is_usable)
        {
            return Err(Error::Mismatch(format!(
                "wrapping needs dense points, and a positive period or none for each of the {} columns",
                self.columns
            )));
        }
        Ok(Self {
            periods: periods.iter().any(Option::is_some).then(|| periods.into()),
            ..self
        })
    }

    /// The period of each column, if any wraps.
    #[inline]
    pub fn periods(&self) -> Option<&[Option<f64>]> {
        self.periods.as_deref()
    }

    /// Whether only the values that are not zero are stored.
    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.pattern.is_some()
    }

    /// Whether the rows are dense and no column wraps, as the tree and the tiles assume.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.pattern.is_none() && self.periods.is_none()
    }

    /// Where the stored values of a row are.
    #[inline(always)]
    pub(crate) fn span(&self, row: usize) -> Range<usize> {
        let dense = row * self.columns..(row + 1) * self.columns;
        self.pattern
            .as_ref()
            .map_or(dense, |pattern| pattern.row(row))
    }

    /// The columns in which a sparse row has entries.
    #[inline(always)]
    pub(crate) fn stored_columns(&self, row: usize) -> &[u32] {
        self.pattern
            .as_ref()
            .map_or(&[], |pattern| &pattern.columns[pattern.row(row)])
    }

    /// Calls `each` with the column and value of some of a sparse row's entries, counted from its first.
    #[inline(always)]
    pub(crate) fn for_each_entry(
        &self,
        row: usize,
        entries: Range<usize>,
        mut each: impl FnMut(usize, f64),
    ) {
        #[inline(always)]
        fn visit<T: Element>(columns: &[u32], values: &[T], each: &mut impl FnMut(usize, f64)) {
            for (&column, &value) in columns.iter().zip(values) {
                each(column as usize, value.into());
            }
        }
        let columns = self.stored_columns(row);
        let columns = &columns[entries.start..entries.end.min(columns.len())];
        with_values!(self, |values| visit(
            columns,
            &values[self.span(row).start + entries.start..],
            &mut each
        ));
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
        let within = match self.pattern {
            Some(_) => self
                .stored_columns(row)
                .binary_search(&(column as u32))
                .ok(),
            None => Some(column),
        };
        within.map_or(0.0, |within| {
            with_values!(self, |values| at(values, self.span(row).start + within))
        })
    }

    /// Writes one point into `out`, which has one place per column.
    #[inline(always)]
    pub fn read_row(&self, row: usize, out: &mut [f64]) {
        if !self.is_sparse() {
            return self.read_weighted(row, 0, 1.0, out);
        }
        out.fill(0.0);
        self.for_each_entry(row, 0..usize::MAX, |column, value| out[column] = value);
    }

    /// Fills `out` with one dense point's values from `first_column` on, times `weight`.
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
        let shape = (self.rows, self.columns);
        Points {
            pattern: self.pattern.as_ref().map(|pattern| Pattern {
                starts: Cow::Borrowed(&pattern.starts),
                columns: Cow::Borrowed(&pattern.columns),
            }),
            periods: self.periods.clone(),
            ..with_values!(self, |values| Points::new(Cow::Borrowed(values), shape))
        }
    }

    /// A copy of the given rows, in the given order.
    pub fn select(&self, rows: &[u32]) -> Points<'static> {
        let spans = || rows.iter().map(|&row| self.span(row as usize));
        fn gather<T: Copy>(
            all: &[T],
            spans: impl Iterator<Item = Range<usize>> + Clone,
        ) -> Cow<'static, [T]> {
            let mut chosen = Vec::with_capacity(spans.clone().map(|span| span.len()).sum());
            spans.for_each(|span| chosen.extend_from_slice(&all[span]));
            Cow::Owned(chosen)
        }
        let ends = spans().scan(0, |end, span| {
            *end += span.len();
            Some(*end)
        });
        Points {
            pattern: self.pattern.as_ref().map(|pattern| Pattern {
                starts: [0].into_iter().chain(ends).collect(),
                columns: gather(&pattern.columns, spans()),
            }),
            periods: self.periods.clone(),
            ..with_values!(self, |values| Points::new(
                gather(values, spans()),
                (rows.len(), self.columns)
            ))
        }
    }

    /// Other dense rows with the same columns.
    pub(crate) fn with_values(&self, values: Vec<f64>) -> Points<'static> {
        let shape = (values.len() / self.columns, self.columns);
        Points {
            periods: self.periods.clone(),
            ..Points::new(Cow::Owned(values), shape)
        }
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

    /// A dense copy as `f64`.
    pub fn to_array(&self) -> Array2<f64> {
        let mut values = vec![0.0; self.rows * self.columns];
        for (row, out) in values.chunks_mut(self.columns.max(1)).enumerate() {
            self.read_row(row, out);
        }
        Array2::from_shape_vec((self.rows, self.columns), values).expect("sized above")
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

#[cfg(feature = "sprs")]
impl<'a, T: Element + Default> From<CsMatViewI<'a, T, u32, usize>> for Points<'a> {
    fn from(view: CsMatViewI<'a, T, u32, usize>) -> Self {
        if view.is_csc() {
            return view.to_csr().into();
        }
        let (shape, starts) = (view.shape(), view.proper_indptr().into_owned().into());
        let (_, columns, values) = view.into_raw_storage();
        Self {
            pattern: Some(Pattern {
                starts,
                columns: columns.into(),
            }),
            ..Self::new(values.into(), shape)
        }
    }
}

#[cfg(feature = "sprs")]
impl<T: Element + Default> From<CsMatI<T, u32, usize>> for Points<'_> {
    fn from(matrix: CsMatI<T, u32, usize>) -> Self {
        let matrix = matrix.into_csr();
        let (shape, starts) = (matrix.shape(), matrix.proper_indptr().into_owned().into());
        let (_, columns, values) = matrix.into_raw_storage();
        Self {
            pattern: Some(Pattern {
                starts,
                columns: columns.into(),
            }),
            ..Self::new(values.into(), shape)
        }
    }
}
