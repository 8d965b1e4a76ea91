//! Rows that hold a NaN or an infinity: dropped on request, and otherwise named in an error.

use crate::error::{Error, Result, bail, error};
use crate::{Dataset, Matrix, ReadOptions, Reason, columns};

/// Drops the incomplete rows, or names the first cell at fault. A named column with no value at
/// all is left out instead.
pub(crate) fn settle(dataset: &mut Dataset, options: &ReadOptions) -> Result<()> {
    let mut rows = dataset.matrix.incomplete_rows();
    let all_rows = dataset.matrix.rows();
    if rows.len() == all_rows && dataset.names.is_some() && options.columns.is_empty() {
        leave_out_empty_columns(dataset);
        rows = dataset.matrix.incomplete_rows();
    }
    if options.keep_gaps && !rows.is_empty() {
        rows = beyond_filling(dataset, rows, options)?;
    }
    let Some(&first) = rows.first() else {
        return Ok(());
    };
    if !(options.drop_incomplete || options.keep_gaps) || rows.len() == all_rows {
        let cell = describe(&dataset.matrix, dataset.names.as_deref(), first, 0);
        return Err(refusal(&cell, rows.len(), all_rows));
    }
    dataset.remove_rows(&rows);
    dataset.dropped_rows.extend(rows);
    Ok(())
}

/// Those of the incomplete `rows` that lack most of their values. An infinity is no gap.
fn beyond_filling(
    dataset: &Dataset,
    mut rows: Vec<usize>,
    options: &ReadOptions,
) -> Result<Vec<usize>> {
    let (matrix, width) = (&dataset.matrix, dataset.matrix.columns());
    let count = |row: usize, test: fn(f64) -> bool| {
        (0..width)
            .filter(|&column| test(matrix.get(row, column)))
            .count()
    };
    if let (false, Some(row)) = (
        options.drop_incomplete,
        rows.iter().find(|&&row| count(row, f64::is_infinite) > 0),
    ) {
        bail!(
            BadCell,
            "row {row} (counting from 0) holds an infinity, which is not a gap; correct it, or drop such rows with --drop-incomplete"
        );
    }
    rows.retain(|&row| 2 * count(row, f64::is_nan) > width || count(row, f64::is_infinite) > 0);
    Ok(rows)
}

fn leave_out_empty_columns(dataset: &mut Dataset) {
    let matrix = &dataset.matrix;
    let empty: Vec<_> = (0..matrix.columns())
        .filter(|&column| (0..matrix.rows()).all(|row| matrix.get(row, column).is_nan()))
        .map(|column| (column, Reason::Empty))
        .collect();
    if empty.len() < matrix.columns() {
        dataset.leave_out(&empty);
    }
}

/// Names the first cell of `row` that is not finite. `matrix` starts at row `offset` of its file.
pub(crate) fn describe(
    matrix: &Matrix,
    names: Option<&[String]>,
    row: usize,
    offset: usize,
) -> String {
    let column = (0..matrix.columns())
        .find(|&column| !matrix.get(row, column).is_finite())
        .unwrap_or_default();
    let what = if matrix.get(row, column).is_nan() {
        "NaN or missing"
    } else {
        "infinite"
    };
    format!(
        "row {}, column {} (counting from 0) is {what}",
        offset + row,
        columns::label(names, column)
    )
}

/// The error for `count` incomplete rows among `all_rows`. `cell` describes the first.
pub(crate) fn refusal(cell: &str, count: usize, all_rows: usize) -> Error {
    let rows = match count {
        _ if count == all_rows => {
            return error!(
                BadCell,
                "{cell}, and no row is complete; choose the columns to use with --columns"
            );
        }
        1 => "that row".to_owned(),
        _ => format!("the {count} such rows"),
    };
    error!(
        BadCell,
        "{cell}; correct it, drop {rows} with --drop-incomplete, fill empty cells with --fill-gaps, or choose other columns with --columns"
    )
}
