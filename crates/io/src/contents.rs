//! What a file holds beside its points: other arrays, and columns that are no coordinates.

use std::path::Path;

use crate::array::Entry;
use crate::error::Result;
use crate::inputs::expand;
use crate::read::read_part;
use crate::{Groups, ReadOptions, formats};

/// One column of a table as text, whatever it holds and whether or not the rules leave it out.
///
/// There is a cell for each row of the input, incomplete ones included. Without the
/// [`dropped_rows`](crate::Dataset::dropped_rows) of [`read_all`](crate::read_all) with the same options, they match its
/// matrix row for row. `column` is anything that `group_by` can name.
pub fn read_column(
    paths: &[impl AsRef<Path>],
    column: &str,
    options: &ReadOptions,
) -> Result<Vec<String>> {
    let as_labels = ReadOptions {
        group_by: Some(column.to_owned()),
        drop_incomplete: true,
        ..options.clone()
    };
    let mut cells = Vec::new();
    for input in expand(paths, &mut Vec::new())? {
        let part = match read_part(&input, &as_labels) {
            Err(error) if error.has_no_rows => continue,
            part => part.map_err(|error| error.at(&input.path))?,
        };
        let Groups { labels, of_row } = part.groups.unwrap_or_default();
        let mut kept = of_row.iter().map(|&label| labels[label].clone());
        // The reader of PCD has dropped rows already.
        cells.extend((0..of_row.len() + part.dropped_rows.len()).map(|row| {
            let is_kept = part.dropped_rows.binary_search(&row).is_err();
            is_kept.then(|| kept.next()).flatten().unwrap_or_default()
        }));
    }
    Ok(cells)
}

/// The names of the matrices in a file that can hold several, in natural order (`layer2` before
/// `layer10`), each a value for [`ReadOptions::array`]. A format of one table gives none.
///
/// Text, single numbers and single rows or columns are no matrices. A folder or a pattern stands
/// for its first file, and the option `array` narrows the list to that name.
pub fn arrays(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Vec<String>> {
    let input = expand(&[path], &mut Vec::new())?.swap_remove(0);
    let entries = formats::entries(&input).map_err(|error| error.at(&input.path))?;
    let mut names: Vec<String> = entries
        .into_iter()
        .filter(Entry::is_matrix)
        .map(|entry| entry.name)
        .filter(|name| options.array.as_ref().is_none_or(|only| only == name))
        .collect();
    names.sort_by(|a, b| natord::compare(a, b));
    Ok(names)
}
