//! What becomes of cells that are not numbers, once the whole file is read.

use super::cell::{Cell, date_or_text};
use super::quote;
use super::rows::{Gaps, Rows};
use crate::error::{Result, bail};
use crate::{Dataset, Decimal, ReadOptions, Reason, incomplete, table};

/// Leaves out the columns that proved not to be numeric, then names the first flaw in the rest,
/// unless such rows are to be dropped. `loaded` has each column's position in the file.
pub(super) fn settle(
    dataset: &mut Dataset,
    loaded: &[usize],
    rows: &Rows,
    decimal: Decimal,
    options: &ReadOptions,
) -> Result<()> {
    let (mut not_numeric, mut flaws) = (Vec::new(), Vec::new());
    for (index, gaps) in loaded.iter().map(|&column| &rows.gaps[column]).enumerate() {
        let Some((line, field)) = &gaps.first else {
            continue;
        };
        match verdict(gaps, rows).filter(|_| options.columns.is_empty()) {
            Some(reason) => not_numeric.push((index, reason)),
            None => flaws.push((line, index, dataset.label(index), field)),
        }
    }
    dataset.leave_out(&not_numeric);
    if dataset.matrix.columns() == 0 {
        return Err(table::no_numbers(&dataset.left_out));
    }
    if options.drop_incomplete {
        return Ok(());
    }
    if let Some((line, found)) = rows.ragged {
        let width = rows.gaps.len();
        let cells = if found == 1 { "cell" } else { "cells" };
        let other_remedy = match (line, width, found) {
            (_, 2, 1) => "; for one column with decimal commas, use --decimal comma",
            (1, ..) => "; if it is a title, pass over it with --skip-lines 1",
            _ => "",
        };
        bail!(
            Malformed,
            "line {line} has {found} {cells} where other rows have {width}; correct it, or drop such rows with --drop-incomplete{other_remedy}"
        );
    }
    let Some((line, _, column, field)) = flaws.into_iter().min() else {
        return Ok(());
    };
    let cell = format!(
        "line {line}, column {column:?} {}",
        describe(field, decimal)
    );
    let count = dataset.matrix.incomplete_rows().len();
    Err(incomplete::refusal(&cell, count, rows.count))
}

/// Why a loaded column is not numeric after all. Where numbers are as common as words, the words
/// are strays, to be reported.
fn verdict(gaps: &Gaps, rows: &Rows) -> Option<Reason> {
    // The flaws of closing totals are counted though their rows are gone.
    let numbers = rows
        .count
        .saturating_sub(rows.ragged_count + gaps.words + gaps.missing);
    let (_, first) = gaps.first.as_ref()?;
    if gaps.words > numbers {
        Some(date_or_text(first))
    } else {
        (numbers == 0).then_some(Reason::Empty)
    }
}

fn describe(field: &[u8], decimal: Decimal) -> String {
    match Cell::read(field, decimal) {
        _ if field.is_empty() => "is empty".to_owned(),
        Cell::Misspelt => format!(
            "holds {}, whose decimal mark differs from the rest of the file (see --decimal)",
            quote(field)
        ),
        _ => format!("holds {}, which is not a finite number", quote(field)),
    }
}
