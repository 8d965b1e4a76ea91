//! Rows split by their labels.

use std::collections::HashMap;

/// A split of the rows by the labels in one column.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Groups {
    /// The distinct labels, in order of first appearance. One whose rows were all dropped stays.
    pub labels: Vec<String>,
    /// For each row of the matrix, its index in `labels`.
    pub of_row: Vec<usize>,
}

impl Groups {
    /// Removes the given rows, which are in increasing order.
    pub(crate) fn remove_rows(&mut self, removed: &[usize]) {
        let mut rows = 0..;
        self.of_row.retain(|_| {
            rows.next()
                .is_some_and(|row| removed.binary_search(&row).is_err())
        });
    }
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

    /// The groups of these labels, one for each row.
    pub fn of(labels: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Groups {
        let mut builder = Self::default();
        labels
            .into_iter()
            .for_each(|label| builder.push(label.as_ref()));
        builder.groups
    }

    /// Keeps the first `rows` rows, and the labels that appear in them.
    pub fn truncate(&mut self, rows: usize) {
        let Groups { labels, of_row } = &mut self.groups;
        of_row.truncate(rows);
        labels.truncate(of_row.iter().max().map_or(0, |last| last + 1));
    }
}
