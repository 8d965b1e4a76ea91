//! Results as rows of text, ready for the terminal or the page.

use conedim::{
    Cell, Compared, Comparison, Estimate, Finding, Group, NoteCode, Outcome, Piece, Table,
};

use crate::wording::{answer, number, percent, qualifier, span, thousands, value};

/// A heading row and rows of cells, all of one length.
pub(crate) struct Grid {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Whether each column holds numbers, and so is set to the right.
    pub numeric: Vec<bool>,
}

impl Grid {
    fn new<const N: usize>(
        columns: [(&str, bool); N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Self {
        Self {
            headings: columns.iter().map(|column| column.0.to_owned()).collect(),
            numeric: columns.iter().map(|column| column.1).collect(),
            rows: rows.map(Vec::from).collect(),
        }
    }

    /// The parts of an outcome: its methods, pieces or groups.
    pub fn of_outcome(outcome: &Outcome) -> Option<Self> {
        match &outcome.finding {
            Finding::Dimensions(found) => Some(Self::of_estimates(&found.estimates)),
            Finding::Pieces { pieces, .. } => Some(Self::of_pieces(pieces, outcome.input.rows)),
            Finding::Groups {
                group_by, groups, ..
            } => Some(Self::of_groups(group_by, groups)),
            Finding::Comparison { results, .. } => Some(Self::of_compared(results)),
            _ => None,
        }
    }

    /// Adds a column of text, if it has a cell for each row.
    pub fn with_column(mut self, heading: &str, cells: Vec<String>) -> Self {
        if cells.len() == self.rows.len() {
            self.headings.push(heading.to_owned());
            self.numeric.push(false);
            self.rows
                .iter_mut()
                .zip(cells)
                .for_each(|(row, cell)| row.push(cell));
        }
        self
    }

    /// A method's own table.
    pub fn of_table(table: &Table) -> Self {
        let shown = |cell: &Cell| match cell {
            Cell::Number(value) => number(*value),
            Cell::Text(text) => text.clone(),
            Cell::Empty => String::new(),
        };
        let is_numeric = |column| {
            table
                .rows
                .iter()
                .any(|row| matches!(row.get(column), Some(Cell::Number(_))))
        };
        Self {
            headings: table.columns.clone(),
            rows: table
                .rows
                .iter()
                .map(|row| row.iter().map(shown).collect())
                .collect(),
            numeric: (0..table.columns.len()).map(is_numeric).collect(),
        }
    }

    fn of_estimates(estimates: &[Estimate]) -> Self {
        let rows = estimates.iter().map(|estimate| {
            [
                estimate.method.clone(),
                value(estimate).unwrap_or("-".to_owned()),
                estimate.interval.map_or("-".to_owned(), span),
                estimate.verdict.to_string(),
            ]
        });
        Self::new(
            [
                ("method", false),
                ("dimension", true),
                ("interval", true),
                ("verdict", false),
            ],
            rows,
        )
    }

    /// Each data set's value at the common scale, and the change to it.
    pub fn of_profile(comparison: &Comparison) -> Self {
        let shown = |value: Option<f64>| value.map_or("-".to_owned(), |it| format!("{it:.2}"));
        let changes = [None]
            .into_iter()
            .chain(comparison.differences.iter().map(Some));
        let rows = comparison
            .profile
            .iter()
            .zip(changes)
            .map(|(entry, change)| {
                let difference = change.and_then(|it| it.difference);
                let interval = change.and_then(|it| it.interval);
                let is_significant = change.is_some_and(|it| it.is_significant());
                [
                    entry.name.clone(),
                    shown(entry.dimension),
                    shown(entry.standard_error),
                    difference.map_or(String::new(), |it| format!("{it:+.2}")),
                    interval.map_or(String::new(), |[low, high]| {
                        format!("{low:+.2} to {high:+.2}")
                    }),
                    if is_significant { "*" } else { "" }.to_owned(),
                ]
            });
        let columns = [
            ("name", false),
            ("dimension", true),
            ("error", true),
            ("change", true),
            ("interval", true),
            ("", false),
        ];
        Self::new(columns, rows)
    }

    /// What each data set's own dimension may be, by every method.
    fn of_compared(results: &[Compared]) -> Self {
        let rows = results.iter().flat_map(|result| {
            let of_methods = Self::of_estimates(result.outcome.estimates()).rows;
            let names = [result.name.clone()]
                .into_iter()
                .chain(std::iter::repeat(String::new()));
            names
                .zip(of_methods)
                .map(|(name, cells)| [vec![name], cells].concat())
        });
        let Self {
            headings, numeric, ..
        } = Self::of_estimates(&[]);
        Self {
            headings: [vec!["name".to_owned()], headings].concat(),
            numeric: [vec![false], numeric].concat(),
            rows: rows.collect(),
        }
    }

    fn of_pieces(pieces: &[Piece], all_rows: usize) -> Self {
        let rows = pieces.iter().enumerate().map(|(label, piece)| {
            [
                label.to_string(),
                piece.dimension.to_string(),
                thousands(piece.size),
                percent(piece.size, all_rows),
            ]
        });
        Self::new(
            ["piece", "dimension", "rows", "share"].map(|heading| (heading, true)),
            rows,
        )
    }

    fn of_groups(group_by: &str, groups: &[Group]) -> Self {
        let rows = groups.iter().map(|Group { group, outcome, .. }| {
            let failed = outcome
                .notes
                .iter()
                .any(|note| note.code == NoteCode::Failed);
            let result = match qualifier(outcome) {
                _ if failed => "none".to_owned(),
                Some(qualifier) => format!("{} ({qualifier})", answer(outcome)),
                None => answer(outcome),
            };
            [
                group.clone(),
                thousands(outcome.input.rows),
                outcome.verdict.to_string(),
                result,
            ]
        });
        Self::new(
            [
                (group_by, false),
                ("rows", true),
                ("verdict", false),
                ("result", false),
            ],
            rows,
        )
    }
}
