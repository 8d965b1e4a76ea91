//! Rows split by their labels.

use indexmap::IndexSet;

/// A split of the rows by the labels in one column.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Groups {
    /// The distinct labels, in order of first appearance. One whose rows were all dropped stays.
    pub labels: Vec<String>,
    /// For each row of the matrix, its index in `labels`.
    pub of_row: Vec<usize>,
}

impl Groups {
    /// The groups of these labels, one for each row.
    pub(crate) fn of(labels: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut builder = GroupsBuilder::default();
        builder.extend(labels);
        builder.finish()
    }

    /// Removes the given rows, which are in increasing order.
    pub(crate) fn remove_rows(&mut self, removed: &[usize]) {
        let mut is_kept = (0..).map(|row| removed.binary_search(&row).is_err());
        self.of_row.retain(|_| is_kept.next() == Some(true));
    }
}

/// Gathers [`Groups`] row by row.
#[derive(Default)]
pub(crate) struct GroupsBuilder {
    /// As bytes, so that labels in a legacy encoding stay apart.
    labels: IndexSet<Vec<u8>>,
    of_row: Vec<usize>,
}

impl GroupsBuilder {
    pub fn extend(&mut self, labels: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        let mut index = |label: &[u8]| self.labels.insert_full(label.to_vec()).0;
        self.of_row
            .extend(labels.into_iter().map(|it| index(it.as_ref())));
    }

    pub fn merge(&mut self, Self { labels, of_row }: Self) {
        self.extend(of_row.iter().map(|&label| &labels[label]));
    }

    /// Adds the rows of another file, and the labels of those that it dropped.
    pub fn append(&mut self, Groups { labels, of_row }: &Groups) {
        self.labels
            .extend(labels.iter().map(|it| it.clone().into()));
        self.extend(of_row.iter().map(|&label| &labels[label]));
    }

    pub fn finish(self) -> Groups {
        let text = |label: &Vec<u8>| String::from_utf8_lossy(label).into_owned();
        Groups {
            labels: self.labels.iter().map(text).collect(),
            of_row: self.of_row,
        }
    }
}
