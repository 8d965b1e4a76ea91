//! The numbers behind a plot, as CSV.

use conedim::Cell;
use csv::{QuoteStyle, WriterBuilder};

use crate::spreadsheet::as_text;

/// A heading row and rows of cells, all of one length.
pub(crate) struct Numbers(Vec<Vec<Cell>>);

impl Numbers {
    pub fn new<'a>(
        headings: impl IntoIterator<Item = &'a str>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let headings = headings.into_iter().map(Cell::from).collect();
        Self([headings].into_iter().chain(rows).collect())
    }

    /// Numbers have the fewest digits that read back exactly.
    pub fn csv(&self) -> String {
        let field = |cell: &Cell| match cell {
            Cell::Number(value) if *value == 0.0 || (1e-5..1e16).contains(&value.abs()) => {
                value.to_string()
            }
            Cell::Number(value) => format!("{value:e}"),
            Cell::Text(text) => as_text(text).into_owned(),
            // An empty field would be quoted, and some readers then take its column for text.
            Cell::Empty => "NaN".to_owned(),
        };
        let mut writer = WriterBuilder::new()
            .quote_style(QuoteStyle::NonNumeric)
            .from_writer(Vec::new());
        for row in &self.0 {
            let written = writer.write_record(row.iter().map(field));
            written.expect("the rows have one length");
        }
        let bytes = writer.into_inner().expect("memory takes every write");
        String::from_utf8(bytes).expect("every field is text")
    }
}

/// The two ends of an interval, or two missing numbers.
pub(super) fn ends(interval: Option<[f64; 2]>) -> [Cell; 2] {
    interval.unwrap_or([f64::NAN; 2]).map(Cell::from)
}
