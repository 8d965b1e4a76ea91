//! From paths to a data set: read each, join them, then apply the table rules once.

use std::path::Path;

use crate::error::{Error, Result, bail, display, listing};
use crate::inputs::{Input, expand};
use crate::join::{check_same_columns, join};
use crate::{Dataset, Groups, ReadOptions, Reason, formats, incomplete, labels, table};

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
    let mut own = options.clone();
    own.group_by.take_if(|_| options.labels.is_some());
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
            Some(model) => {
                check_same_columns(model, first, &part).map_err(|error| error.at(&input.path))?
            }
            None => first = &input.path,
        }
        parts.push(part);
    }
    let mut dataset = join(parts)?;
    if !empty.is_empty() {
        let names = listing(empty.iter());
        notes.push(format!("Passed over files without rows: {names}."));
    }
    dataset.notes.append(&mut notes);
    if let Some(path) = &options.labels {
        dataset.groups =
            Some(labels::read(path, &dataset, options).map_err(|error| error.at(path))?);
    }
    table::check_orientation(&mut dataset, options).map_err(|error| error.at(first))?;
    Ok(dataset.with_table_rules(options))
}

/// One input, with its incomplete rows and before the table rules.
pub(crate) fn read_part(input: &Input, options: &ReadOptions) -> Result<Dataset> {
    let mut options = options.clone();
    let is_partition = |name: &String| input.partitions.iter().any(|(key, _)| key == name);
    if let Some(name) = options.columns.iter().find(|name| is_partition(name)) {
        bail!(
            BadOption,
            "{name:?} names the partition folders, so it can only be used with `group_by`"
        );
    }
    let grouping = options.group_by.take_if(|name| is_partition(name));
    let mut dataset = formats::read(input, &options)?;
    if dataset.matrix.rows() == 0 {
        return Err(Error::no_rows());
    }
    for (key, value) in &input.partitions {
        if grouping.as_ref() == Some(key) {
            dataset.groups = Some(Groups::of(vec![value; dataset.matrix.rows()]));
        } else {
            dataset.left_out.push(Reason::Label.of(key));
        }
    }
    Ok(dataset)
}
