//! Notices a table that has its variables in rows.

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
    let advice = "--points-in columns reads each column as a point";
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
    let judged = |len: usize| (0..len).step_by(len.div_ceil(MOST_JUDGED));
    let of_rows: Vec<_> = judged(rows)
        .map(|row| sizes(judged(columns).map(|column| matrix.get(row, column))))
        .collect();
    let of_columns: Vec<_> = judged(columns)
        .map(|column| sizes(judged(rows).map(|row| matrix.get(row, column))))
        .collect();
    let is_turned = |kind: usize| {
        let contrast =
            |sizes: &[[f64; 2]]| contrast(sizes.iter().map(|sizes| sizes[kind]).collect());
        contrast(&of_rows) > MIXED_UNITS && contrast(&of_columns) < ALIKE
    };
    if rows > FEW_ROWS && (is_turned(0) || is_turned(1)) {
        bail!(
            Ambiguous,
            "the {rows} rows differ in size as sensors in different units do, and the {columns} columns do not; \
             read {columns} points with --points-in columns, or {rows} with --points-in rows"
        );
    }
    if rows == 1 || (rows <= FEW_ROWS && columns > 10 * rows) {
        dataset.notes.push(format!(
            "Read each row of {columns} values as one point; {advice}."
        ));
    }
    Ok(())
}

/// The mean distance of some values from 0, and from their own mean.
fn sizes(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    [0.0, mean].map(|origin| {
        values
            .iter()
            .map(|value| (value - origin).abs())
            .sum::<f64>()
            / count
    })
}

/// The ratio of the upper to the lower decile of the sizes that are not 0.
fn contrast(mut sizes: Vec<f64>) -> f64 {
    sizes.retain(|&size| size > 0.0);
    sizes.sort_unstable_by(f64::total_cmp);
    let decile = sizes.len() / 10;
    sizes
        .get(decile)
        .map_or(1.0, |low| sizes[sizes.len() - 1 - decile] / low)
}
