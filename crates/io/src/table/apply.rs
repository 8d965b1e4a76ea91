//! The options and the table rules, applied to data that is in memory.

use super::plan::Plan;
use super::rules::left_out_columns;
use crate::error::{Result, bail};
use crate::groups::GroupsBuilder;
use crate::matrix::{each_type, make_row_major};
use crate::{Dataset, Groups, Matrix, PointsIn, ReadOptions, Reason, columns, incomplete};

impl Dataset {
    /// Treats a table that is already in memory, such as a data frame, as [`read`](crate::read)
    /// treats a file: checks that its values are finite, then applies the table rules.
    pub fn from_matrix(
        mut matrix: Matrix,
        names: Option<Vec<String>>,
        groups: Option<Groups>,
        options: &ReadOptions,
    ) -> Result<Self> {
        if names
            .as_ref()
            .is_some_and(|names| names.len() != matrix.columns())
            || groups
                .as_ref()
                .is_some_and(|groups| groups.of_row.len() != matrix.rows())
        {
            bail!(
                Mismatch,
                "the names or groups do not fit {} x {} values",
                matrix.rows(),
                matrix.columns()
            );
        }
        each_type!(&mut matrix, array => make_row_major(array), _ => ());
        let mut dataset = Self {
            names,
            groups,
            ..Self::new(matrix)
        };
        incomplete::settle(&mut dataset, options)?;
        Ok(dataset.with_table_rules(options))
    }

    pub(crate) fn with_table_rules(mut self, options: &ReadOptions) -> Self {
        if self.image_shape.is_none() {
            self.leave_out(&judge(&self.matrix, self.names.as_deref(), options));
        }
        self.names
            .take_if(|names| *names == columns::positions(names.len()));
        self
    }
}

/// [`left_out_columns`] for a matrix of any type. A sparse one keeps all its columns.
pub(crate) fn judge(
    matrix: &Matrix,
    names: Option<&[String]>,
    options: &ReadOptions,
) -> Vec<(usize, Reason)> {
    each_type!(matrix, array => left_out_columns(array.view(), names, options), _ => Vec::new())
}

/// Applies `columns` and `group_by` to an array that was read whole.
pub(crate) fn select(mut dataset: Dataset, options: &ReadOptions) -> Result<Dataset> {
    if options.columns.is_empty() && options.group_by.is_none() {
        return Ok(dataset);
    }
    let plan = Plan::for_array(dataset.names.as_deref(), dataset.matrix.columns(), options)?;
    if let (Some(column), None) = (plan.group, &dataset.groups) {
        let label = |row| dataset.matrix.get(row, column).to_string();
        dataset.groups = Some(GroupsBuilder::of((0..dataset.matrix.rows()).map(label)));
    }
    dataset.retain_columns(&plan.data);
    Ok(dataset)
}

/// A table whose points are in columns is read whole and turned; then the options apply.
pub(crate) fn oriented(
    options: &ReadOptions,
    read: impl FnOnce(&ReadOptions) -> Result<Dataset>,
) -> Result<Dataset> {
    if options.points_in != Some(PointsIn::Columns) {
        return read(options);
    }
    let whole = ReadOptions {
        columns: Vec::new(),
        group_by: None,
        keep_constant: true,
        keep_bookkeeping: false,
        is_series: false,
        ..options.clone()
    };
    let mut table = read(&whole)?;
    table.leave_out(&judge(&table.matrix, table.names.as_deref(), &whole));
    if table.matrix.rows() > 0 {
        let shape = [table.matrix.rows(), table.matrix.columns()];
        table.matrix = table.matrix.permute(&shape, &[1, 0])?;
    }
    table.names = None;
    select(table, options)
}
