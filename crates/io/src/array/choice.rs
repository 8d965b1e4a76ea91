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
    let all = || {
        listing(
            entries
                .iter()
                .map(|entry| format!("{} ({})", entry.name, describe(&entry.shape))),
        )
    };
    if entries.is_empty() {
        bail!(Unsupported, "the file holds no arrays");
    }
    if let Some(wanted) = wanted {
        let Some(index) = entries.iter().position(|entry| entry.name == wanted) else {
            bail!(
                BadOption,
                "there is no array {wanted:?}; the file holds {}",
                all()
            );
        };
        return Ok(index);
    }
    let candidates: Vec<_> = entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| entry.may_be_points)
        .collect();
    match candidates
        .iter()
        .max_by_key(|(_, entry)| count(&entry.shape))
    {
        None => bail!(
            Unsupported,
            "the file holds no array of numbers, only {}",
            all()
        ),
        Some(&(index, _)) if candidates.len() == 1 => Ok(index),
        Some((_, largest)) => bail!(
            Ambiguous,
            "the file holds several arrays: {}; pick one, as in --array {}",
            all(),
            largest.name
        ),
    }
}
