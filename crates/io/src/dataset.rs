//! What reading gives back.

use crate::{Groups, LeftOut, Matrix, Reason, columns};

/// The points of a file, and an account of everything in it that is not among them.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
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

    pub(crate) fn note(&mut self, sentence: impl Into<String>) {
        self.notes.push(sentence.into());
    }

    /// The name of a column, or its position if it has none.
    pub(crate) fn label(&self, column: usize) -> String {
        columns::label(self.names.as_deref(), column)
    }

    /// Keeps the given columns, which are in increasing order.
    pub(crate) fn retain_columns(&mut self, kept: &[usize]) {
        if kept.len() < self.matrix.columns() {
            let all = self.names.take();
            let all = all.unwrap_or_else(|| columns::positions(self.matrix.columns()));
            self.names = Some(kept.iter().map(|&column| all[column].clone()).collect());
            self.image_shape = None;
            self.matrix.retain_columns(kept);
        }
    }

    /// Lists the given columns, which are in increasing order, as left out, and gives those it keeps.
    pub(crate) fn leave_out(&mut self, columns: &[(usize, Reason)]) -> Vec<usize> {
        for &(column, reason) in columns {
            self.left_out.push(reason.of(self.label(column)));
        }
        let is_kept = |column: &usize| columns.binary_search_by_key(column, |it| it.0).is_err();
        let kept = Vec::from_iter((0..self.matrix.columns()).filter(is_kept));
        self.retain_columns(&kept);
        kept
    }

    /// Removes the given rows, which are in increasing order.
    pub(crate) fn remove_rows(&mut self, rows: &[usize]) {
        self.matrix.remove_rows(rows);
        if let Some(groups) = &mut self.groups {
            groups.remove_rows(rows);
        }
    }
}
