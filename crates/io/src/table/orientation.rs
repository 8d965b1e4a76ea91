//! Notices a table that has its variables in rows.

use ndarray::{Array2, ArrayView1, ArrayView2};

use crate::error::{Result, bail};
use crate::{Dataset, Matrix, ReadOptions};

/// Rows whose sizes differ this many times are in different units.
const MIXED_UNITS: f64 = 20.0;
/// Columns whose sizes differ less are alike.
const ALIKE: f64 = 3.0;
/// With no more rows than this, a wide table cannot be the points.
const FEW_ROWS: usize = 8;
/// At most this many rows and columns are looked at.
const MOST_JUDGED: usize = 256;

/// Asks which way a wide table lies if its rows differ in size as sensors do, and its columns do not.
pub(crate) fn check_orientation(dataset: &mut Dataset, options: &ReadOptions) -> Result<()> {
    let matrix = &dataset.matrix;
    let (rows, columns) = (matrix.rows(), matrix.columns());
    let advice = "`points_in = columns` reads each column as a point";
    if rows == 1 && columns > 1 && options.is_series {
        bail!(
            BadOption,
            "a series needs many rows, but this is one row of {columns} values; {advice}"
        );
    }
    let is_table = dataset.image_shape.is_none() && !matches!(matrix, Matrix::Sparse(_));
    if options.points_in.is_some() || options.keep_bookkeeping || !is_table || columns <= rows {
        return Ok(());
    }
    let judged = |len: usize| Vec::from_iter((0..len).step_by(len.div_ceil(MOST_JUDGED)));
    let (some_rows, some_columns) = (judged(rows), judged(columns));
    let shape = (some_rows.len(), some_columns.len());
    let some = Array2::from_shape_fn(shape, |(i, j)| matrix.get(some_rows[i], some_columns[j]));
    let is_turned = |is_centered| {
        contrast(some.view(), is_centered) > MIXED_UNITS && contrast(some.t(), is_centered) < ALIKE
    };
    if rows > FEW_ROWS && (is_turned(false) || is_turned(true)) {
        bail!(
            Ambiguous,
            "the {rows} rows differ in size as sensors in different units do, and the {columns} columns do not; \
             read {columns} points with `points_in = columns`, or {rows} with `points_in = rows`"
        );
    }
    if rows == 1 || (rows <= FEW_ROWS && columns > 10 * rows) {
        dataset.notes.push(format!(
            "Read each row of {columns} values as one point; {advice}."
        ));
    }
    Ok(())
}

/// The ratio of the upper to the lower decile of the rows' sizes, other than 0. A row's size is the
/// mean distance of its values from 0, or from their own mean.
fn contrast(values: ArrayView2<f64>, is_centered: bool) -> f64 {
    let size = |row: ArrayView1<f64>| {
        let row = ndarray::Array1::from_iter(row.iter().copied().filter(|it| it.is_finite()));
        let origin = if is_centered { row.mean()? } else { 0.0 };
        (row - origin).abs().mean().filter(|&size| size > 0.0)
    };
    let mut sizes = Vec::from_iter(values.rows().into_iter().filter_map(size));
    sizes.sort_unstable_by(f64::total_cmp);
    let decile = sizes.len() / 10;
    let ratio = |low| sizes[sizes.len() - 1 - decile] / low;
    sizes.get(decile).map_or(1.0, ratio)
}
