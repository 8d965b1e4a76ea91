//! AnnData's .h5ad: the matrix `X` with a cell in each row, `obs` about the rows and `var` about the columns.

use hdf5_reader::group::Group;

use super::arrays::{Array, text};
use super::values::{FORMAT, fault, texts};
use crate::array::{Entry, choose};
use crate::error::{Error, Result, bail, listing};
use crate::{Dataset, Groups, ReadOptions, table};

pub(super) fn is_anndata(root: &Group) -> bool {
    root.group("obs").is_ok() && root.group("var").is_ok()
}

pub(super) fn read(
    root: &Group,
    entries: &[Entry],
    arrays: &[Array],
    options: &ReadOptions,
) -> Result<Dataset> {
    let index = choose(
        entries,
        options
            .array
            .as_deref()
            .or(entries.iter().any(|entry| entry.name == "X").then_some("X")),
    )?;
    let name = &entries[index].name;
    let by_name = ReadOptions {
        columns: Vec::new(),
        group_by: None,
        ..options.clone()
    };
    let mut dataset = arrays[index].read(&entries[index], false, &by_name)?;
    if !options.columns.is_empty() && (name == "X" || name.starts_with("layers/")) {
        let genes = root.group("var").map_err(fault)?;
        let index = text(genes.attribute("_index").ok()).unwrap_or_else(|| "_index".into());
        dataset.names =
            Some(column(&genes, &index)?).filter(|names| names.len() == dataset.matrix.columns());
    }
    if let Some(wanted) = &options.group_by {
        let labels = column(&root.group("obs").map_err(fault)?, wanted)?;
        if labels.len() != dataset.matrix.rows() {
            bail!(
                Mismatch,
                "{name} has {} rows, but obs has {}",
                dataset.matrix.rows(),
                labels.len()
            );
        }
        dataset.groups = Some(Groups::of(labels));
    }
    let others: Vec<_> = entries
        .iter()
        .map(|entry| &entry.name)
        .filter(|name| name.starts_with("obsm/") || name.starts_with("layers/"))
        .collect();
    if options.array.is_none() && !others.is_empty() {
        dataset.notes.push(format!(
            "Read {name}; `array` reads one of {}.",
            listing(others.iter())
        ));
    }
    table::select(
        dataset,
        &ReadOptions {
            group_by: None,
            ..options.clone()
        },
    )
}

/// A column of a stored data frame as text. A missing value is empty.
fn column(frame: &Group, name: &str) -> Result<Vec<String>> {
    let (groups, datasets) = frame.member_names().map_err(fault)?;
    if datasets.iter().any(|member| member == name) {
        return texts(&frame.dataset(name).map_err(fault)?);
    }
    let Ok(parts) = frame.group(name) else {
        bail!(
            BadOption,
            "there is no column {name:?} in {}; the columns are {}",
            frame.name(),
            listing([groups, datasets].concat().iter())
        );
    };
    if let Ok(codes) = parts.dataset("codes") {
        let categories = column(&parts, "categories")?;
        let label = |code: String| {
            code.parse()
                .ok()
                .and_then(|code: usize| categories.get(code).cloned())
                .unwrap_or_default()
        };
        return Ok(texts(&codes)?.into_iter().map(label).collect());
    }
    let (Ok(values), Ok(mask)) = (parts.dataset("values"), parts.dataset("mask")) else {
        return Err(Error::damaged(
            FORMAT,
            format_args!("the column {name:?} has no values"),
        ));
    };
    let masked = texts(&values)?.into_iter().zip(texts(&mask)?);
    Ok(masked
        .map(|(value, is_missing)| {
            if is_missing == "0" {
                value
            } else {
                String::new()
            }
        })
        .collect())
}
