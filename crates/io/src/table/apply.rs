//! The options and the table rules, applied to data that is in memory.

use super::plan::Plan;
use super::rules::left_out_columns;
use crate::error::{Result, bail};
use crate::matrix::each_type;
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
        let (rows, width) = (matrix.rows(), matrix.columns());
        if names.as_ref().is_some_and(|names| names.len() != width)
            || groups.as_ref().is_some_and(|it| it.of_row.len() != rows)
        {
            bail!(
                Mismatch,
                "the names or groups do not fit {rows} x {width} values"
            );
        }
        each_type!(&mut matrix, array => if !array.is_standard_layout() {
            *array = array.as_standard_layout().into_owned();
        }, _ => ());
        let mut dataset = Self::new(matrix);
        (dataset.names, dataset.groups) = (names, groups);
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
        let labels = dataset.matrix.column(column).map(|it| it.to_string());
        dataset.groups = Some(Groups::of(labels));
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
    (table.names, table.image_shape) = (None, None);
    select(table, options)
}
