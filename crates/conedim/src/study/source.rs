//! What a reader says about where the data came from.

use std::fmt;

use serde::Serialize;

use crate::{Note, NoteCode};

/// What the reader knows about the data. It changes no result, except that a series is not embedded
/// across its gaps.
#[derive(Debug, Clone, Default)]
pub struct Source {
    /// The array or sheet that was picked from a file of several.
    pub array: Option<String>,
    /// The names of the columns that were used.
    pub names: Option<Vec<String>>,
    /// The columns that were not.
    pub left_out: Vec<LeftOut>,
    /// The rows of the input that were dropped, in ascending order. Values per row skip over them.
    pub dropped_rows: Vec<usize>,
    /// The reading of the input's time column at each row of the data, if it has one.
    pub clock: Option<Vec<f64>>,
    /// Anything else that the user should know about how the input was read.
    pub notes: Vec<String>,
}

impl Source {
    /// What reading did to the data.
    pub fn to_notes(&self) -> Vec<Note> {
        const NAMED: usize = 12;
        let mut notes = Vec::new();
        if !self.left_out.is_empty() {
            let named = self.left_out.iter().take(NAMED).map(LeftOut::to_string);
            let more = (self.left_out.len() > NAMED)
                .then(|| format!("and {} more", self.left_out.len() - NAMED));
            let list = named.chain(more).collect::<Vec<_>>().join(", ");
            notes.push(Note::new(
                NoteCode::LeftOut,
                format!("Columns left out: {list}."),
            ));
        }
        if !self.dropped_rows.is_empty() {
            notes.push(Note::new(
                NoteCode::DroppedRows,
                format!("Incomplete rows dropped: {}.", self.dropped_rows.len()),
            ));
        }
        notes.extend(
            self.notes
                .iter()
                .map(|note| Note::new(NoteCode::Reading, note)),
        );
        notes
    }

    /// The input row that became row `row` of the data.
    pub(super) fn input_row(&self, row: usize) -> usize {
        // The i-th dropped row has `dropped - i` kept rows before it, a number that never falls.
        let (mut low, mut high) = (0, self.dropped_rows.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.dropped_rows[middle] - middle <= row {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        row + low
    }
}

/// A column that is not part of the points.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// Its name.
    pub column: String,
    /// Why, in a few words.
    pub reason: String,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.column, self.reason)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_skip_over_dropped_ones() {
        let source = Source {
            dropped_rows: vec![0, 3, 4, 7],
            ..Source::default()
        };
        assert_eq!(
            [0, 1, 2, 3, 4].map(|row| source.input_row(row)),
            [1, 2, 5, 6, 8]
        );
    }
}
