//! Several files as one data set in memory.

use std::path::Path;

use crate::error::{Result, bail, display};
use crate::formats::sparse::stack;
use crate::groups::GroupsBuilder;
use crate::{Dataset, Matrix, array};

pub(crate) fn check_same_columns(first: &Dataset, first_path: &Path, this: &Dataset) -> Result<()> {
    let named = |dataset: &Dataset| {
        let names = dataset.names.clone().unwrap_or_default();
        let is_named = names.iter().any(|name| name.parse::<usize>().is_err());
        names.into_iter().filter(move |_| is_named)
    };
    let (here, there, path) = (
        this.matrix.columns(),
        first.matrix.columns(),
        display(first_path),
    );
    if here != there {
        bail!(
            Mismatch,
            "this file has {here} numeric columns but {path} has {there}"
        );
    }
    if let (Some(here), Some(there)) = (&this.image_shape, &first.image_shape)
        && here != there
    {
        let (here, there) = (array::describe(here), array::describe(there));
        bail!(Mismatch, "each point is {here} here but {there} in {path}");
    }
    if let Some((here, there)) = named(this).zip(named(first)).find(|(a, b)| a != b) {
        bail!(
            Mismatch,
            "this file has the column {here:?} where {path} has {there:?}"
        );
    }
    Ok(())
}

/// The rows of `parts` in order. There is at least one, and their columns have been checked.
pub(crate) fn join(mut parts: Vec<Dataset>) -> Result<Dataset> {
    if parts.len() == 1 {
        return Ok(parts.remove(0));
    }
    let matrices = || parts.iter().map(|part| &part.matrix);
    let precision = matrices().map(Matrix::precision).max().unwrap_or_default();
    let rows = matrices().map(Matrix::rows).sum();
    let is_sparse = matrices().any(|matrix| matches!(matrix, Matrix::Sparse(_)));
    let mut all = Dataset::new(match is_sparse {
        true => stack(&parts)?,
        false => Matrix::zeros(precision, rows, parts[0].matrix.columns())?,
    });
    all.is_spatial = parts.iter().all(|part| part.is_spatial);
    let (mut first, mut groups) = (0, None::<GroupsBuilder>);
    // Each part is freed once it is copied, and the whole takes memory only as it is filled.
    for part in parts {
        if !is_sparse {
            all.matrix.set_rows(first, &part.matrix);
        }
        let offset = first + all.dropped_rows.len();
        let dropped = part.dropped_rows.iter().map(|row| offset + row);
        all.dropped_rows.extend(dropped);
        first += part.matrix.rows();
        all.names = all.names.or(part.names);
        all.image_shape = all.image_shape.or(part.image_shape);
        extend_distinct(&mut all.left_out, part.left_out);
        extend_distinct(&mut all.notes, part.notes);
        if let Some(more) = &part.groups {
            groups.get_or_insert_default().append(more);
        }
    }
    all.groups = groups.map(GroupsBuilder::finish);
    Ok(all)
}

fn extend_distinct<T: PartialEq>(all: &mut Vec<T>, mut more: Vec<T>) {
    more.retain(|item| !all.contains(item));
    all.append(&mut more);
}
