//! Rows that hold a NaN or an infinity: dropped on request, and otherwise named in an error.

use crate::error::{Error, Result, bail, error};
use crate::{Dataset, Matrix, ReadOptions, Reason, columns};

/// Drops the incomplete rows, or names the first cell at fault. A named column with no value at
/// all is left out instead.
pub(crate) fn settle(dataset: &mut Dataset, options: &ReadOptions) -> Result<()> {
    let (mut rows, all_rows) = (dataset.matrix.incomplete_rows(), dataset.matrix.rows());
    if rows.len() == all_rows && dataset.names.is_some() && options.columns.is_empty() {
        let matrix = &dataset.matrix;
        let is_empty = |&column: &usize| matrix.column(column).all(f64::is_nan);
        let empty = (0..matrix.columns()).filter(is_empty);
        let empty = Vec::from_iter(empty.map(|column| (column, Reason::Empty)));
        if empty.len() < matrix.columns() {
            dataset.leave_out(&empty);
            rows = dataset.matrix.incomplete_rows();
        }
    }
    let matrix = &dataset.matrix;
    if options.keep_gaps {
        let is_infinite = |row: &usize| matrix.row(*row).any(f64::is_infinite);
        if let (false, Some(row)) = (
            options.drop_incomplete,
            rows.iter().copied().find(is_infinite),
        ) {
            bail!(
                BadCell,
                "row {row} (counting from 0) holds an infinity, which is not a gap; correct it, or drop such rows with `drop_incomplete`"
            );
        }
        // Rows that lack most of their values are beyond filling.
        let gaps = |row: usize| matrix.row(row).filter(|value| value.is_nan()).count();
        rows.retain(|row| 2 * gaps(*row) > matrix.columns() || is_infinite(row));
    }
    let Some(&first) = rows.first() else {
        return Ok(());
    };
    if !(options.drop_incomplete || options.keep_gaps) || rows.len() == all_rows {
        return Err(refusal(
            &describe(matrix, dataset.names.as_deref(), first, 0),
            matrix,
        ));
    }
    dataset.remove_rows(&rows);
    dataset.dropped_rows.extend(rows);
    Ok(())
}

/// Names the first cell of `row` that is not finite. `matrix` starts at row `offset` of its file.
pub(crate) fn describe(
    matrix: &Matrix,
    names: Option<&[String]>,
    row: usize,
    offset: usize,
) -> String {
    let mut cells = matrix.row(row).enumerate();
    let (column, value) = cells.find(|(_, it)| !it.is_finite()).unwrap_or_default();
    let (row, column) = (offset + row, columns::label(names, column));
    match value.is_nan() {
        true => format!("row {row}, column {column} (counting from 0) is NaN or missing"),
        false => format!("row {row}, column {column} (counting from 0) is infinite"),
    }
}

/// The error for the incomplete rows of `matrix`. `cell` describes the first.
pub(crate) fn refusal(cell: &str, matrix: &Matrix) -> Error {
    let rows = match matrix.incomplete_rows().len() {
        count if count == matrix.rows() => {
            return error!(
                BadCell,
                "{cell}, and no row is complete; choose the columns to use with `columns`"
            );
        }
        1 => "that row".to_owned(),
        count => format!("the {count} such rows"),
    };
    error!(
        BadCell,
        "{cell}; correct it, drop {rows} with `drop_incomplete`, fill empty cells with `keep_gaps`, or choose other columns with `columns`"
    )
}
