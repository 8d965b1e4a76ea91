//! The last step of every SVG and HTML document.

use maud::Markup;

/// `markup` as text, without the control characters that XML cannot hold even as references.
pub(crate) fn document(markup: Markup) -> String {
    let is_forbidden =
        |c: char| matches!(c, '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}') && !matches!(c, '\n' | '\t');
    markup.into_string().replace(is_forbidden, "\u{fffd}")
}
