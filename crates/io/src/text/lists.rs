//! Lists in brackets, which would pass for a table and give the wrong points.

use super::dialect::Sample;
use super::records::Row;
use crate::error::{Result, bail, quote};
use crate::{Delimiter, ReadOptions};

pub(super) fn refuse(sample: &Sample, options: &ReadOptions) -> Result<()> {
    if let Some(row) = row_with_list(sample, !options.columns.is_empty()) {
        bail!(
            Unsupported,
            "line {} ({}) holds a list in brackets; \
             save one number in each cell, or save the lists as .npy, Parquet or JSON Lines",
            row.line,
            quote(row.text)
        );
    }
    Ok(())
}

/// A row that shows lists in brackets, whose first and last numbers would pass for text.
fn row_with_list<'s>(sample: &'s Sample, columns_are_chosen: bool) -> Option<&'s Row<'s>> {
    let row = sample.rows.get(sample.rows.len() / 2)?;
    let closes = |byte: &u8| b"]})".contains(byte);
    // The delimiter cuts through a list that makes up the whole line.
    let is_cut = matches!(row.fields[0][..], [b'[' | b'{' | b'(', ..])
        && !row.fields[0].last().is_some_and(closes)
        && row.text.iter().rev().take(2).any(closes);
    // A list within one cell does no harm if other columns were chosen.
    let is_passed_over = columns_are_chosen && sample.delimiter != Delimiter::Spaces;
    let mut after_brackets = row.text.split(|&byte| byte == b'[').skip(1);
    (is_cut || (!is_passed_over && after_brackets.any(starts_with_numbers))).then_some(row)
}

/// Whether `text` starts with three numbers or more.
fn starts_with_numbers(text: &[u8]) -> bool {
    let len = text
        .iter()
        .take_while(|byte| b"0123456789+-.eE, ".contains(byte))
        .count();
    let items = text[..len].split(|byte| b", ".contains(byte));
    items.filter(|item| !item.is_empty()).count() > 2
}
