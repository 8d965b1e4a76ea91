//! Text that would pass for a table and give the wrong points.

use super::dialect::Sample;
use crate::error::{Result, bail, quote};
use crate::{Delimiter, ReadOptions};

/// The first and last numbers of a list in brackets would pass for text.
pub(super) fn refuse_lists(sample: &Sample, options: &ReadOptions) -> Result<()> {
    let Some(row) = sample.rows.get(sample.rows.len() / 2) else {
        return Ok(());
    };
    let closes = |byte: &u8| b"]})".contains(byte);
    // The delimiter cuts through a list that makes up the whole line.
    let is_cut = matches!(row.field(0), [b'[' | b'{' | b'(', ..])
        && !row.field(0).last().is_some_and(closes)
        && row.text.iter().rev().take(2).any(closes);
    // A list within one cell does no harm if other columns were chosen.
    let is_passed_over = !options.columns.is_empty() && sample.delimiter != Delimiter::Spaces;
    let mut after_brackets = row.text.split(|&byte| byte == b'[').skip(1);
    if is_cut || (!is_passed_over && after_brackets.any(starts_with_three_numbers)) {
        let (line, text) = (row.line, quote(&row.text));
        bail!(
            Unsupported,
            "line {line} ({text}) holds a list in brackets; \
             save one number in each cell, or save the lists as .npy, Parquet or JSON Lines"
        );
    }
    Ok(())
}

fn starts_with_three_numbers(text: &[u8]) -> bool {
    let mut runs = text.split(|byte| !b"0123456789+-.eE, ".contains(byte));
    let items = runs
        .next()
        .unwrap_or_default()
        .split(|byte| b", ".contains(byte));
    items.filter(|item| !item.is_empty()).count() > 2
}

/// Octave's text files announce each variable in comments. Only a lone matrix is a table.
pub(super) fn refuse_octave(remark: &[u8], is_below_data: bool) -> Result<()> {
    const KINDS: [&str; 7] = [
        "matrix", "scalar", "string", "cell", "struct", "range", "bool",
    ];
    let kind = remark.strip_prefix(b" type: ").map(String::from_utf8_lossy);
    let is_foreign = kind.is_some_and(|kind| {
        let is_octave = KINDS.contains(&kind.rsplit([' ', '_']).next().unwrap_or_default());
        is_octave && (is_below_data || !["matrix", "float matrix"].contains(&&*kind))
    });
    if is_foreign || remark.starts_with(b" ndims: ") {
        bail!(
            Unsupported,
            "this is Octave's own text format, and holds more than one plain matrix; save it with save -v7"
        );
    }
    Ok(())
}
