//! The values that a task gives for each input row.

use super::Source;

/// One value for each input row.
#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    /// A method's name, or `boundary`, `intersection`, `score`, `kind`, `rim`, `order`, `piece`,
    /// `persistence`, `distance` or `outside`.
    pub name: String,
    /// What the values mean.
    pub kind: ColumnKind,
    /// The values, with NaN for a row that has none.
    pub values: Vec<f64>,
}

impl Column {
    pub(super) fn new(name: &str, kind: ColumnKind, values: Vec<f64>) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            values,
        }
    }

    /// Gives the rows that the reader dropped their empty places back.
    pub(super) fn restore_dropped(&mut self, source: &Source) {
        if source.dropped_rows.is_empty() {
            return;
        }
        let mut spread = vec![f64::NAN; self.values.len() + source.dropped_rows.len()];
        for (row, &value) in self.values.iter().enumerate() {
            spread[source.input_row(row)] = value;
        }
        self.values = spread;
    }
}

/// What the values of a [`Column`] mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnKind {
    /// The local dimension.
    Dimension,
    /// 1 where the row has the feature, else 0.
    Flag,
    /// The evidence for the feature: higher is stronger.
    Score,
    /// A position in the list of pieces.
    Piece,
    /// How many rows a series stays near the row's state.
    Persistence,
    /// A position in [`JunctionKind::ALL`](crate::JunctionKind::ALL).
    Junction,
    /// A position in the list of rims.
    Rim,
    /// A position along a rim.
    Order,
    /// A query's mean distance to its five nearest rows of the data.
    Distance,
    /// 1 where a query lies off the data, else 0.
    Outside,
}
