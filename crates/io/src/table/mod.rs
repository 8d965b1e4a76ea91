//! Which columns are coordinates: first by their type and the options, then by their values.

mod names;
mod plan;
mod rules;

pub(crate) use plan::no_numbers;
pub use plan::{Content, Plan};
pub(crate) use rules::has_zero_diagonal;
pub use rules::left_out_columns;

use crate::dataset::GroupsBuilder;
use crate::error::Result;
use crate::matrix::each_type;
use crate::{Dataset, Matrix, ReadOptions, Reason};

/// The name of a column, or its position if it has none.
pub(crate) fn label(names: Option<&[String]>, column: usize) -> String {
    match names.map(|names| &names[column]) {
        Some(name) if !name.is_empty() => name.clone(),
        _ => column.to_string(),
    }
}

/// Names for columns that have none.
pub(crate) fn positions(count: usize) -> Vec<String> {
    (0..count).map(|position| position.to_string()).collect()
}

/// One name for each value of fields that have the given lengths. A lone vector needs none.
pub(crate) fn spread_names<'a>(
    fields: impl ExactSizeIterator<Item = (&'a str, usize)>,
) -> Option<Vec<String>> {
    let is_alone = fields.len() == 1;
    let mut names = Vec::new();
    for (name, len) in fields {
        match len {
            1 => names.push(name.to_owned()),
            _ if is_alone => return None,
            _ => names.extend((0..len).map(|index| format!("{name}[{index}]"))),
        }
    }
    Some(names)
}

/// Applies `columns` and `group_by` to an array, whose columns have only positions.
pub(crate) fn select(mut dataset: Dataset, options: &ReadOptions) -> Result<Dataset> {
    if options.columns.is_empty() && options.group_by.is_none() {
        return Ok(dataset);
    }
    let plan = Plan::for_array(dataset.matrix.columns(), options)?;
    dataset.groups = plan.group.map(|column| {
        let mut builder = GroupsBuilder::default();
        for row in 0..dataset.matrix.rows() {
            builder.push(dataset.matrix.get(row, column).to_string().as_bytes());
        }
        builder.groups
    });
    dataset.retain_columns(&plan.data);
    Ok(dataset)
}

/// [`left_out_columns`] for a matrix of any type.
pub(crate) fn judge(
    matrix: &Matrix,
    names: Option<&[String]>,
    options: &ReadOptions,
) -> Vec<(usize, Reason)> {
    each_type!(matrix, array => left_out_columns(array.view(), names, options))
}
