//! Checking rows that were read apart from the rest.

use crate::{Points, Result, Settings, Space};

/// Validates some rows of the data set. An error names the row by its place in the whole.
pub(super) fn space_of<'a>(
    points: Points<'a>,
    settings: &Settings,
    source_row: impl Fn(usize) -> usize,
) -> Result<Space<'a>> {
    use conedim_neighbors::Error::{NotFinite, ZeroVector};
    Space::new(points, settings.metric).map_err(|mut error| {
        if let NotFinite { row, .. } | ZeroVector { row } = &mut error {
            *row = source_row(*row);
        }
        error.into()
    })
}
