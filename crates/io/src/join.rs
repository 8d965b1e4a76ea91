//! Several files as one data set in memory.

use std::collections::HashMap;
use std::path::Path;

use crate::error::{Result, bail, display, error};
use crate::formats::sparse::stack;
use crate::{Dataset, Groups, Matrix, array};

/// What files must share to be one data set.
#[derive(Clone, Copy)]
pub(crate) struct Columns<'a> {
    pub count: usize,
    pub names: Option<&'a [String]>,
    pub image_shape: Option<&'a [usize]>,
}

impl<'a> Columns<'a> {
    pub fn of(dataset: &'a Dataset) -> Self {
        Self {
            count: dataset.matrix.columns(),
            names: dataset.names.as_deref(),
            image_shape: dataset.image_shape.as_deref(),
        }
    }
}

pub(crate) fn check_same_columns(first: Columns, first_path: &Path, this: Columns) -> Result<()> {
    let first_path = display(first_path);
    if this.count != first.count {
        bail!(
            Mismatch,
            "this file has {} numeric columns but {first_path} has {}",
            this.count,
            first.count
        );
    }
    if let (Some(this), Some(first)) = (this.image_shape, first.image_shape)
        && this != first
    {
        bail!(
            Mismatch,
            "each point is {} here but {} in {first_path}",
            array::describe(this),
            array::describe(first)
        );
    }
    let is_named = |names: &&[String]| names.iter().any(|name| name.parse::<usize>().is_err());
    if let (Some(this), Some(first)) = (this.names.filter(is_named), first.names.filter(is_named))
        && let Some((this, first)) = this.iter().zip(first).find(|(this, first)| this != first)
    {
        bail!(
            Mismatch,
            "this file has the column {this:?} where {first_path} has {first:?}"
        );
    }
    Ok(())
}

/// The rows of `parts` in order. Their columns have been checked.
pub(crate) fn join(mut parts: Vec<Dataset>) -> Result<Dataset> {
    let precision = parts
        .iter()
        .map(|part| part.matrix.precision())
        .max()
        .ok_or_else(|| error!(BadOption, "no input was given"))?;
    if parts.len() == 1 {
        return Ok(parts.remove(0));
    }
    let rows = parts.iter().map(|part| part.matrix.rows()).sum();
    let is_sparse = parts
        .iter()
        .any(|part| matches!(part.matrix, Matrix::Sparse(_)));
    let mut all = Dataset::new(if is_sparse {
        stack(&parts)?
    } else {
        Matrix::zeros(precision, rows, parts[0].matrix.columns())?
    });
    all.is_spatial = parts.iter().all(|part| part.is_spatial);
    let mut group_of = HashMap::new();
    let mut first = 0;
    // Each part is freed once it is copied, and the whole takes memory only as it is filled.
    for part in parts {
        if !is_sparse {
            all.matrix.set_rows(first, &part.matrix);
        }
        let offset = first + all.dropped_rows.len();
        all.dropped_rows
            .extend(part.dropped_rows.iter().map(|row| offset + row));
        first += part.matrix.rows();
        all.names = all.names.or(part.names);
        all.image_shape = all.image_shape.or(part.image_shape);
        extend_distinct(&mut all.left_out, part.left_out);
        extend_distinct(&mut all.notes, part.notes);
        if let Some(Groups { labels, of_row }) = part.groups {
            let groups = all.groups.get_or_insert_default();
            let mut renumber = |label: String| {
                *group_of.entry(label).or_insert_with_key(|label| {
                    groups.labels.push(label.clone());
                    groups.labels.len() - 1
                })
            };
            let indices: Vec<usize> = labels.into_iter().map(&mut renumber).collect();
            groups
                .of_row
                .extend(of_row.iter().map(|&index| indices[index]));
        }
    }
    Ok(all)
}

fn extend_distinct<T: PartialEq>(all: &mut Vec<T>, mut more: Vec<T>) {
    more.retain(|item| !all.contains(item));
    all.append(&mut more);
}
