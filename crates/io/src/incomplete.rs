//! Rows that hold a NaN or an infinity: dropped on request, and otherwise named in an error.

use crate::error::{Error, Result, error};
use crate::{Dataset, Matrix, ReadOptions, Reason, table};

/// Drops the incomplete rows, or names the first cell at fault. A named column with no value at
/// all is left out instead.
pub(crate) fn settle(dataset: &mut Dataset, options: &ReadOptions) -> Result<()> {
    let mut rows = dataset.matrix.incomplete_rows();
    let all_rows = dataset.matrix.rows();
    if rows.len() == all_rows && dataset.names.is_some() && options.columns.is_empty() {
        leave_out_empty_columns(dataset);
        rows = dataset.matrix.incomplete_rows();
    }
    let Some(&first) = rows.first() else {
        return Ok(());
    };
    if !options.drop_incomplete || rows.len() == all_rows {
        let cell = describe(&dataset.matrix, dataset.names.as_deref(), first, 0);
        return Err(refusal(&cell, rows.len(), all_rows));
    }
    dataset.remove_rows(&rows);
    dataset.dropped_rows = rows;
    Ok(())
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
        table::label(names, column)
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
        "{cell}; correct it, drop {rows} with --drop-incomplete, or choose other columns with --columns"
    )
}
