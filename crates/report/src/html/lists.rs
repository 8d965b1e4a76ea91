//! The limits on lists, which keep the page small.

use maud::{Markup, html};

use crate::wording::thousands;

pub(super) const MOST_NAMES: usize = 48;
/// Of a table, or of the list of notes.
pub(super) const MOST_ROWS: usize = 1000;

/// What stands for the items of a list that are not shown.
pub(super) fn remainder(count: usize, shown: usize) -> Markup {
    html! { @if count > shown { "and " (thousands(count - shown)) " more " } }
}
