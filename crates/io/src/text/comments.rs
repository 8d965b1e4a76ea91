//! Lines that start with a comment marker and are more than comments.

use super::cell::{Cell, looks_like_date};
use crate::error::{Result, bail};
use crate::{Decimal, Delimiter};

/// Whether the marker before `remark` may belong to a label: a hashtag, a hex colour, or the word
/// `#` in a file of word vectors. Such a row has values after its label.
pub(super) fn could_be_labelled(
    remark: &[u8],
    fields: &[impl AsRef<[u8]>],
    delimiter: Delimiter,
) -> bool {
    let mut values = fields[1..]
        .iter()
        .map(|field| Cell::read(field.as_ref(), Decimal::Point));
    if remark.starts_with(b" ") {
        return delimiter == Delimiter::Spaces && values.next().is_some_and(Cell::is_numeric);
    }
    let label = fields[0].as_ref().get(1..).unwrap_or_default();
    let is_date = label.iter().any(|byte| b"-/.: ".contains(byte)) && looks_like_date(label);
    !is_date && values.any(|cell| cell != Cell::Text)
}

/// Octave's text files announce each variable in comments. Only a lone matrix is a table.
pub(super) fn refuse_octave(remark: &[u8], is_below_data: bool) -> Result<()> {
    const KINDS: [&str; 9] = [
        "matrix",
        "scalar",
        "string",
        "sq_string",
        "cell",
        "struct",
        "range",
        "bool",
        "scalar struct",
    ];
    let kind = remark.strip_prefix(b" type: ").map(String::from_utf8_lossy);
    let is_foreign = kind.is_some_and(|kind| {
        let is_octave =
            KINDS.contains(&&*kind) || kind.ends_with(" matrix") || kind.ends_with("_range");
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
