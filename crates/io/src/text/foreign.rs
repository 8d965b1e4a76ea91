//! Text in other formats that would pass for a table, and give the wrong points.

use super::dialect::{Row, Sample};
use super::{line_at, quote};
use crate::error::{Result, bail};
use crate::{Delimiter, ReadOptions};

pub(super) fn refuse(sample: &Sample, options: &ReadOptions) -> Result<()> {
    if sample
        .rows
        .first()
        .is_some_and(|row| row.text.trim_ascii() == b"ply")
    {
        bail!(
            Unsupported,
            "this is a PLY file, whose faces would pass for points; \
             export its vertices as .xyz or .csv"
        );
    }
    if is_mesh(sample) && options.header.is_none() {
        bail!(
            Unsupported,
            "this is an OBJ mesh, whose faces and normals are not points; \
             keep only its vertices, as with grep '^v ' mesh.obj | cut -c3-"
        );
    }
    if let Some(row) = row_with_list(sample, !options.columns.is_empty()) {
        bail!(
            Unsupported,
            "line {} ({}) holds a list in brackets, as in JSON; \
             save one number in each cell, or save the lists as .npy or Parquet",
            line_at(sample.text, row.offset),
            quote(row.text)
        );
    }
    Ok(())
}

/// Whether there are vertices, and nearly every line starts with one of OBJ's keywords.
fn is_mesh(sample: &Sample) -> bool {
    let starting_with = |keywords: &[&str]| {
        let starts = |row: &&Row| {
            keywords
                .iter()
                .any(|key| row.text.starts_with(key.as_bytes()))
        };
        sample.rows.iter().filter(starts).count()
    };
    starting_with(&["v "]) > 0
        && 10 * starting_with(&["v ", "vn ", "vt ", "f "]) >= 9 * sample.rows.len()
}

/// A row that shows lists in brackets, whose first and last numbers would pass for text.
fn row_with_list<'s>(sample: &'s Sample, columns_are_chosen: bool) -> Option<&'s Row<'s>> {
    let first = sample.rows.first()?;
    if matches!(first.text.trim_ascii(), b"[" | b"{") {
        return Some(first);
    }
    let row = &sample.rows[sample.rows.len() / 2];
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
