//! Users' text in files that a spreadsheet may open.

use std::borrow::Cow;

/// What starts a formula. Spreadsheets in East Asian locales also take the full-width signs.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// `text` as a cell that a spreadsheet will not run: with an apostrophe in front if it could be
/// taken for a formula. A plain number, such as the label `-1`, stays as it is.
///
/// The cell must still be quoted, as a spreadsheet may split lines at semicolons or tabs too.
///
/// ```
/// use conedim_report::spreadsheet::as_text;
///
/// assert_eq!(["=1+1", " @A1", "-1+1"].map(as_text), ["'=1+1", "' @A1", "'-1+1"]);
/// assert_eq!(["-1", "a=b", ""].map(as_text), ["-1", "a=b", ""]);
/// ```
pub fn as_text(text: &str) -> Cow<'_, str> {
    let could_run = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(FORMULA_SIGNS);
    if could_run && !text.parse().is_ok_and(f64::is_finite) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}
