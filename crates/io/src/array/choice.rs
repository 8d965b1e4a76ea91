//! Picks one array from a file that may hold several.

use super::layout::{count, describe};
use crate::error::{Result, bail, listing};

/// An array in a file of named arrays.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub name: String,
    pub shape: Vec<usize>,
    /// Text and single numbers are never what the user means.
    pub may_be_points: bool,
}

impl Entry {
    pub fn new(name: String, shape: Vec<usize>, is_text: bool) -> Self {
        let may_be_points = !is_text && !shape.contains(&0) && shape.iter().any(|&len| len > 1);
        Self {
            name,
            shape,
            may_be_points,
        }
    }

    pub fn is_matrix(&self) -> bool {
        self.may_be_points && self.shape.iter().filter(|&&len| len > 1).count() > 1
    }
}

/// The index of the entry named `wanted`, or of the only one that can be points.
pub(crate) fn choose(entries: &[Entry], wanted: Option<&str>) -> Result<usize> {
    let shown = |entry: &Entry| format!("{} ({})", entry.name, describe(&entry.shape));
    let all = listing(entries.iter().map(shown));
    let is_wanted = |entry: &Entry| wanted.map_or(entry.may_be_points, |name| name == entry.name);
    let found = Vec::from_iter((0..entries.len()).filter(|&at| is_wanted(&entries[at])));
    let largest = found.iter().max_by_key(|&&at| count(&entries[at].shape));
    match (largest, wanted) {
        _ if entries.is_empty() => bail!(Unsupported, "the file holds no arrays"),
        (None, Some(name)) => bail!(
            BadOption,
            "there is no array {name:?}; the file holds {all}"
        ),
        (None, _) => bail!(
            Unsupported,
            "the file holds no array of numbers, only {all}"
        ),
        (Some(&largest), None) if found.len() > 1 => bail!(
            Ambiguous,
            "the file holds several arrays: {all}; pick one, as in `array = {}`",
            entries[largest].name
        ),
        _ => Ok(found[0]),
    }
}
