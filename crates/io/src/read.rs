//! From paths to a data set: read each, join them, then apply the table rules once.

use std::path::Path;

use crate::array::Entry;
use crate::error::{Error, Result, bail, display, listing};
use crate::groups::GroupsBuilder;
use crate::inputs::{Input, expand};
use crate::join::{Columns, check_same_columns, join};
use crate::{Dataset, Groups, LeftOut, ReadOptions, Reason, formats, incomplete, labels, table};

/// Reads a file, a folder, the files that match a pattern, or standard input if `path` is `-`.
///
/// The format is told from the content, and gzip is undone on the way.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Dataset> {
    read_all(&[path], options)
}

/// Reads several paths, which must have the same columns, as one data set.
pub fn read_all(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Dataset> {
    let mut notes = Vec::new();
    let inputs = expand(paths, &mut notes)?;
    let own = ReadOptions {
        group_by: options
            .group_by
            .clone()
            .filter(|_| options.labels.is_none()),
        ..options.clone()
    };
    let (mut parts, mut empty): (Vec<Dataset>, Vec<String>) = Default::default();
    let mut first = inputs[0].path.as_path();
    for input in &inputs {
        let settled = |mut part| incomplete::settle(&mut part, &own).map(|()| part);
        let part = match read_part(input, &own).and_then(settled) {
            Err(error) if error.has_no_rows && empty.len() + 1 < inputs.len() => {
                empty.push(display(input.path.file_name().unwrap_or_default().as_ref()));
                continue;
            }
            part => part.map_err(|error| error.at(&input.path))?,
        };
        match parts.first() {
            Some(model) => check_same_columns(Columns::of(model), first, Columns::of(&part))
                .map_err(|error| error.at(&input.path))?,
            None => first = &input.path,
        }
        parts.push(part);
    }
    let mut dataset = join(parts)?;
    if !empty.is_empty() {
        notes.push(format!(
            "Passed over files without rows: {}.",
            listing(empty.iter())
        ));
    }
    dataset.notes.append(&mut notes);
    if let Some(path) = &options.labels {
        dataset.groups =
            Some(labels::read(path, &dataset, options).map_err(|error| error.at(path))?);
    }
    table::check_orientation(&mut dataset, options).map_err(|error| error.at(first))?;
    Ok(dataset.with_table_rules(options))
}

/// One column of a table as text, whatever it holds and whether or not the rules leave it out.
///
/// There is a cell for each row of the input, incomplete ones included. Without the
/// [`dropped_rows`](Dataset::dropped_rows) of [`read_all`] with the same options, they match its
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

fn read_part(input: &Input, options: &ReadOptions) -> Result<Dataset> {
    let mut options = options.clone();
    let is_partition = |name: &String| input.partitions.iter().any(|(key, _)| key == name);
    if let Some(name) = options.columns.iter().find(|name| is_partition(name)) {
        bail!(
            BadOption,
            "{name:?} names the partition folders, so it can only be used with --group-by"
        );
    }
    let grouping = options.group_by.take_if(|name| is_partition(name));
    let mut dataset = formats::read(input, &options)?;
    if dataset.matrix.rows() == 0 {
        return Err(Error::no_rows());
    }
    for (key, value) in &input.partitions {
        if grouping.as_ref() == Some(key) {
            dataset.groups = Some(GroupsBuilder::of(std::iter::repeat_n(
                value,
                dataset.matrix.rows(),
            )));
        } else {
            dataset.left_out.push(LeftOut {
                column: key.clone(),
                reason: Reason::Label,
            });
        }
    }
    Ok(dataset)
}
