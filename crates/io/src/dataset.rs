//! What reading gives back.

use std::collections::HashMap;
use std::fmt;

use crate::error::{Result, bail};
use crate::matrix::each_type;
use crate::{Matrix, ReadOptions, incomplete, table};

/// The points of a file, and an account of everything in it that is not among them.
#[derive(Debug, Clone, PartialEq)]
pub struct Dataset {
    /// One point per row. Every value is finite.
    pub matrix: Matrix,
    /// The name of each column of `matrix`. Where the file has no names and some columns were
    /// left out, these are the positions in the file, from 0.
    pub names: Option<Vec<String>>,
    /// Columns of the file that are not in `matrix`, other than those the options passed over.
    pub left_out: Vec<LeftOut>,
    /// Data rows, counted from 0, that `drop_incomplete` removed.
    pub dropped_rows: Vec<usize>,
    /// The group of each row, if `group_by` was set.
    pub groups: Option<Groups>,
    /// If each point is an image or another array, its shape: height, width and any channels.
    pub image_shape: Option<Vec<usize>>,
    /// Choices the reader made that the user should hear of, each a sentence.
    pub notes: Vec<String>,
}

/// A column that is not a coordinate.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LeftOut {
    /// Its name, or its position from 0 if it has none.
    pub column: String,
    /// Why it was left out.
    pub reason: Reason,
}

/// Why a column is not a coordinate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// It holds dates or times.
    Date,
    /// It holds words, or other values that are not numbers.
    Text,
    /// It holds class numbers, or true and false.
    Label,
    /// It numbers or identifies the rows.
    Counter,
    /// Every row has the same value.
    Constant,
    /// No row has a value.
    Empty,
    /// Another column holds a whole vector in each row, and those are the points.
    BesideVectors,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Date => "date or time",
            Self::Text => "text",
            Self::Label => "label",
            Self::Counter => "row counter or ID",
            Self::Constant => "constant",
            Self::Empty => "empty",
            Self::BesideVectors => "beside a column of vectors",
        })
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.column, self.reason)
    }
}

/// A split of the rows by the labels in one column.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Groups {
    /// The distinct labels, in order of first appearance. One whose rows were all dropped stays.
    pub labels: Vec<String>,
    /// For each row of the matrix, its index in `labels`.
    pub of_row: Vec<usize>,
}

/// Gathers [`Groups`] row by row.
#[derive(Default)]
pub(crate) struct GroupsBuilder {
    /// Keyed by bytes, so that labels in a legacy encoding stay apart.
    known: HashMap<Vec<u8>, usize>,
    pub groups: Groups,
}

impl GroupsBuilder {
    pub fn push(&mut self, label: &[u8]) {
        let index = self.known.get(label).copied().unwrap_or_else(|| {
            self.known.insert(label.to_vec(), self.groups.labels.len());
            self.groups
                .labels
                .push(String::from_utf8_lossy(label).into_owned());
            self.groups.labels.len() - 1
        });
        self.groups.of_row.push(index);
    }

    /// Keeps the first `rows` rows, and the labels that appear in them.
    pub fn truncate(&mut self, rows: usize) {
        let Groups { labels, of_row } = &mut self.groups;
        of_row.truncate(rows);
        labels.truncate(of_row.iter().max().map_or(0, |last| last + 1));
    }
}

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
        each_type!(&mut matrix, array => crate::matrix::make_row_major(array));
        let mut dataset = Self {
            names,
            groups,
            ..Self::new(matrix)
        };
        incomplete::settle(&mut dataset, options)?;
        Ok(dataset.with_table_rules(options))
    }

    pub(crate) fn new(matrix: Matrix) -> Self {
        Self {
            matrix,
            names: None,
            left_out: Vec::new(),
            dropped_rows: Vec::new(),
            groups: None,
            image_shape: None,
            notes: Vec::new(),
        }
    }

    pub(crate) fn with_table_rules(mut self, options: &ReadOptions) -> Self {
        if self.image_shape.is_none() {
            self.leave_out(&table::judge(&self.matrix, self.names.as_deref(), options));
        }
        self.names
            .take_if(|names| *names == table::positions(names.len()));
        self
    }

    /// The name of a column, or its position if it has none.
    pub(crate) fn label(&self, column: usize) -> String {
        table::label(self.names.as_deref(), column)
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
            let mut row = 0;
            groups.of_row.retain(|_| {
                row += 1;
                rows.binary_search(&(row - 1)).is_err()
            });
        }
    }
}
