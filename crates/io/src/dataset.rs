//! What reading gives back.

use crate::{Groups, LeftOut, Matrix, Reason, columns};

/// The points of a file, and an account of everything in it that is not among them.
#[derive(Debug, Clone, PartialEq)]
pub struct Dataset {
    /// One point per row. Every value is finite, unless `keep_gaps` was set.
    pub matrix: Matrix,
    /// The name of each column of `matrix`. Where the file has no names and some columns were
    /// left out, these are the positions in the file, from 0.
    pub names: Option<Vec<String>>,
    /// Columns of the file that are not in `matrix`, other than those the options passed over.
    pub left_out: Vec<LeftOut>,
    /// Data rows, counted from 0, that were removed as incomplete.
    pub dropped_rows: Vec<usize>,
    /// The group of each row, if `group_by` was set.
    pub groups: Option<Groups>,
    /// If each point is an image or another array, its shape: height, width and any channels.
    pub image_shape: Option<Vec<usize>>,
    /// Whether the columns are positions in space, which share one unit and never wrap.
    pub is_spatial: bool,
    /// Choices the reader made that the user should hear of, each a sentence.
    pub notes: Vec<String>,
}

impl Dataset {
    pub(crate) fn new(matrix: Matrix) -> Self {
        Self {
            matrix,
            names: None,
            left_out: Vec::new(),
            dropped_rows: Vec::new(),
            groups: None,
            image_shape: None,
            is_spatial: false,
            notes: Vec::new(),
        }
    }

    /// The name of a column, or its position if it has none.
    pub(crate) fn label(&self, column: usize) -> String {
        columns::label(self.names.as_deref(), column)
    }

    /// Keeps the given columns, which are in increasing order.
    pub(crate) fn retain_columns(&mut self, kept: &[usize]) {
        if kept.len() < self.matrix.columns() {
            let name = |&column: &usize| {
                self.names
                    .as_ref()
                    .map_or_else(|| column.to_string(), |names| names[column].clone())
            };
            self.names = Some(kept.iter().map(name).collect());
            self.image_shape = None;
            self.matrix.retain_columns(kept);
        }
    }

    /// Removes the given columns, which are in increasing order, and lists them as left out.
    pub(crate) fn leave_out(&mut self, columns: &[(usize, Reason)]) {
        if columns.is_empty() {
            return;
        }
        for &(column, reason) in columns {
            self.left_out.push(LeftOut {
                column: self.label(column),
                reason,
            });
        }
        let is_kept = |column: &usize| {
            columns
                .binary_search_by_key(column, |&(index, _)| index)
                .is_err()
        };
        self.retain_columns(
            &(0..self.matrix.columns())
                .filter(is_kept)
                .collect::<Vec<_>>(),
        );
    }

    /// Removes the given rows, which are in increasing order.
    pub(crate) fn remove_rows(&mut self, rows: &[usize]) {
        self.matrix.remove_rows(rows);
        if let Some(groups) = &mut self.groups {
            groups.remove_rows(rows);
        }
    }
}
