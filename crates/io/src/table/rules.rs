//! Tells bookkeeping columns from coordinates. Every test stops at the first row that fails it,
//! so a table of real coordinates costs a few rows of each column.

use ndarray::{ArrayView1, ArrayView2, s};

use super::names::{Hint, hint};
use crate::{ReadOptions, Reason};

/// With fewer rows, a run of consecutive integers may be chance.
const MIN_ROWS: usize = 8;

/// More nameless columns than this are pixels or an embedding, and are left whole.
const MAX_NAMELESS: usize = 64;

/// The columns of a numeric table that are not coordinates, in order, each with its reason:
/// constants, row counters, identifiers, timestamps, class numbers and flags.
///
/// [`read`](crate::read) applies this to every format. At least one column always stays, and a
/// distance matrix loses only its column of row labels. Of the options, `keep_constant` and
/// `is_series` apply, and `keep_bookkeeping` or any choice of `columns` turns the rules off.
///
/// ```
/// use conedim_io::{ReadOptions, Reason, left_out_columns};
///
/// let table = ndarray::Array2::from_shape_fn((20, 3), |(row, column)| match column {
///     0 => row as f64,
///     1 => (row as f64).sin(),
///     _ => 7.0,
/// });
/// let names = ["run", "flow", "site"].map(String::from);
/// let left_out = left_out_columns(table.view(), Some(&names), &ReadOptions::default());
/// assert_eq!(left_out, [(0, Reason::Counter), (2, Reason::Constant)]);
/// ```
pub fn left_out_columns<T: Copy + Into<f64>>(
    values: ArrayView2<T>,
    names: Option<&[String]>,
    options: &ReadOptions,
) -> Vec<(usize, Reason)> {
    let (rows, columns) = values.dim();
    let is_chosen = options.keep_bookkeeping || !options.columns.is_empty();
    if is_chosen || rows < 2 || columns < 2 || has_zero_diagonal(values) {
        return Vec::new();
    }
    if has_zero_diagonal(values.slice(s![.., 1..])) {
        return vec![(0, Reason::Counter)];
    }
    let name = |column: usize| names.and_then(|names| names.get(column));
    let hint = |column: usize| name(column).map_or(Hint::Nameless, |name| hint(name, column));
    if columns > MAX_NAMELESS && (1..columns).all(|column| hint(column) == Hint::Nameless) {
        let first = Column(values.column(0)).bookkeeping(hint(0), false);
        return first.map(|reason| (0, reason)).into_iter().collect();
    }

    let all: Vec<_> = values.columns().into_iter().map(Column).collect();
    // Where every column only rises or only falls, the rows trace a curve, and an evenly spaced
    // coordinate is as real as the others.
    let is_curve = all.iter().all(|column| {
        column.steps().all(|step| step >= 0.0) || column.steps().all(|step| step <= 0.0)
    });
    // Among measurements, a named column of 0 and 1 marks rows, as a boolean column does.
    let is_measured = 2 * all.iter().filter(|column| !column.is_whole()).count() >= columns;
    let marks_rows = |column: &Column<T>| {
        is_measured && rows >= MIN_ROWS && column.is_binary() && !column.is_constant()
    };
    // Constants come last: the leading rows of a sorted file show a label as constant.
    let reason = |(index, column): (usize, &Column<T>)| {
        let reason = match column.bookkeeping(hint(index), is_curve) {
            Some(reason) => reason,
            None if hint(index) == Hint::Other && marks_rows(column) => Reason::Label,
            None if options.is_series && rows >= MIN_ROWS && column.is_rising() => Reason::Date,
            None if !options.keep_constant && column.is_constant() => Reason::Constant,
            None => return None,
        };
        Some((index, reason))
    };
    let mut left_out: Vec<_> = all.iter().enumerate().filter_map(reason).collect();
    if left_out.len() == columns {
        left_out.retain(|&(_, reason)| reason == Reason::Constant);
    }
    if left_out.len() == columns {
        left_out.clear();
    }
    left_out
}

/// Whether this is square and could hold distances: nothing on the diagonal beyond rounding.
pub(crate) fn has_zero_diagonal<T: Copy + Into<f64>>(values: ArrayView2<T>) -> bool {
    values.is_square() && values.nrows() > 2 && {
        let scale = Column(values.row(0)).values().fold(0.0, f64::max);
        let is_zero = |value: f64| value.abs() <= 1e-6 * scale;
        scale > 0.0 && Column(values.diag()).values().all(is_zero)
    }
}

struct Column<'a, T>(ArrayView1<'a, T>);

impl<T: Copy + Into<f64>> Column<'_, T> {
    fn bookkeeping(&self, hint: Hint, is_curve: bool) -> Option<Reason> {
        let is_long = self.0.len() >= MIN_ROWS;
        match hint {
            Hint::RowLabels => Some(Reason::Counter),
            Hint::Date => Some(Reason::Date),
            Hint::Identifier if self.is_whole() => Some(Reason::Counter),
            Hint::Numbering if self.is_whole() && self.is_distinct() => Some(Reason::Counter),
            Hint::Label if self.is_whole() => Some(Reason::Label),
            Hint::Flag if self.is_binary() => Some(Reason::Label),
            Hint::Time if self.is_clock() => Some(Reason::Date),
            Hint::Parameter if is_long && self.is_evenly_rising() => Some(Reason::Date),
            Hint::Coordinate => None,
            _ if is_curve || !is_long || !self.is_whole() => None,
            _ if self.steps().all(|step| step == 1.0) => Some(Reason::Counter),
            _ => self.is_unix_time().then_some(Reason::Date),
        }
    }

    /// Without the gaps.
    fn values(&self) -> impl Iterator<Item = f64> {
        let values = self.0.iter().map(|&value| value.into());
        values.filter(|value: &f64| !value.is_nan())
    }

    fn steps(&self) -> impl Iterator<Item = f64> {
        let pairs = self.values().zip(self.values().skip(1));
        pairs.map(|(this, next)| next - this)
    }

    fn is_constant(&self) -> bool {
        self.steps().all(|step| step == 0.0)
    }

    fn is_rising(&self) -> bool {
        self.steps().all(|step| step > 0.0)
    }

    fn is_whole(&self) -> bool {
        self.values().all(|value| value.fract() == 0.0)
    }

    fn is_binary(&self) -> bool {
        self.values().all(|value| value == 0.0 || value == 1.0)
    }

    fn is_distinct(&self) -> bool {
        let mut sorted: Vec<f64> = self.values().collect();
        sorted.sort_unstable_by(f64::total_cmp);
        sorted.windows(2).all(|pair| pair[0] != pair[1])
    }

    /// Runs one way, but for a restart now and then, as when several runs share a file.
    fn is_clock(&self) -> bool {
        let count = |sign: f64| self.steps().filter(|step| step * sign > 0.0).count();
        let (rises, falls) = (count(1.0), count(-1.0));
        rises.min(falls) * 10 < rises.max(falls)
    }

    /// Allows for steps that were rounded when the file was written.
    fn is_evenly_rising(&self) -> bool {
        let first = self.steps().next().unwrap_or_default();
        first > 0.0 && self.steps().all(|step| (step - first).abs() < 0.1 * first)
    }

    /// Rising seconds, milli-, micro- or nanoseconds from 1970 that fall between 2001 and 2039.
    fn is_unix_time(&self) -> bool {
        let within = |unit: f64| self.values().all(|it| (1e9..2.2e9).contains(&(it / unit)));
        self.is_rising() && [1.0, 1e3, 1e6, 1e9].into_iter().any(within)
    }
}
