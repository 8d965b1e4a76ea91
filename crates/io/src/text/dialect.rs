//! Works out the delimiter and the decimal mark from the start of a file.

use std::collections::BTreeMap;

use super::cell::{Cell, is_number, looks_like_date, number, unclear_mark};
use super::records::{Row, comment, rows};
use crate::error::Result;
use crate::{Decimal, Delimiter, ReadOptions};

/// Enough rows to outvote any title block.
const SAMPLE_ROWS: usize = 1000;

/// On a tie the later wins.
const DELIMITERS: [u8; 4] = *b"|,;\t";

/// The first rows of a file, split by one delimiter.
pub(super) struct Sample {
    pub delimiter: Delimiter,
    /// Without comments and blank lines.
    pub rows: Vec<Row>,
    /// The comments.
    pub remarks: Vec<Row>,
    /// The number of fields that most rows with numbers have.
    pub width: usize,
    /// How many bytes of those rows are numbers.
    score: usize,
}

impl Sample {
    /// Splits `text` by the delimiter that makes most of it numbers.
    pub fn new(text: &[u8], options: &ReadOptions) -> Self {
        let split = |delimiter| Self::split(text, delimiter, options.decimal);
        if let Some(delimiter) = options.delimiter {
            return split(delimiter);
        }
        let table = |delimiter| Some(split(delimiter)).filter(|sample| sample.width > 1);
        let marked = DELIMITERS.map(Delimiter::Byte).into_iter().flat_map(table);
        let best = match (marked.max_by_key(|it| it.score), table(Delimiter::Spaces)) {
            (Some(marked), Some(spaced)) if marked.yields_to(&spaced) => Some(spaced),
            (marked, spaced) => marked.or(spaced),
        };
        best.filter(|best| !best.is_one_column(options.decimal))
            .unwrap_or_else(|| split(Delimiter::Byte(b'\t')))
    }

    fn split(text: &[u8], delimiter: Delimiter, decimal: Option<Decimal>) -> Self {
        let (is_plain, mut plain) = (|row: &Row| comment(&row.text).is_none(), 0);
        let mut rows = Vec::from_iter(rows(text, delimiter).take_while(|row| {
            plain += usize::from(is_plain(row));
            plain <= SAMPLE_ROWS
        }));
        // Where rows start with a number, one that starts with a marker has been commented out.
        let data = rows
            .iter()
            .filter(|row| is_plain(row) && row.fields().any(is_number));
        let has_labels =
            2 * data.clone().filter(|it| is_number(it.field(0))).count() <= data.count();
        let is_row = |row: &Row| is_plain(row) || (has_labels && could_be_labelled(row, delimiter));
        let counts = |field: &&[u8]| {
            decimal.map_or_else(|| is_number(field), |mark| number(field, mark).is_some())
        };
        let mut by_width: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
        for row in rows.iter().filter(|row| is_row(row)) {
            let bytes: usize = row.fields().filter(counts).map(|it| it.len() + 1).sum();
            let (votes, score) = by_width.entry(row.len()).or_default();
            // Rows without numbers only break ties.
            *votes += if bytes > 0 { SAMPLE_ROWS } else { 1 };
            *score += bytes;
        }
        let winner = by_width.into_iter().max_by_key(|&(_, (votes, _))| votes);
        let (width, (_, score)) = winner.unwrap_or_default();
        let is_remark = |row: &mut Row| !(is_plain(row) || (is_row(row) && row.len() == width));
        Self {
            delimiter,
            remarks: rows.extract_if(.., is_remark).collect(),
            rows,
            width,
            score,
        }
    }

    /// Whether `row` has the table's width and a number in it.
    pub fn is_numeric(&self, row: &Row) -> bool {
        row.fits(self.width) && row.fields().any(is_number)
    }

    /// Spaces also find numbers within text, as in `21 Aug 2000,1.5`, so a higher score is not enough.
    fn yields_to(&self, spaced: &Self) -> bool {
        if spaced.score <= self.score || self.score == 0 {
            return spaced.score > self.score;
        }
        if self.has_fitting_header() != spaced.has_fitting_header() {
            return spaced.has_fitting_header();
        }
        let is_run_of_numbers = |field: &[u8]| {
            let mut words = field.split(u8::is_ascii_whitespace);
            !is_number(field)
                && field.contains(&b' ')
                && words.all(|word| word.is_empty() || is_number(word))
        };
        let is_misfit = |row: &&Row| !row.fits(self.width) || row.fields().any(is_run_of_numbers);
        let spaced_misfits = spaced.rows.iter().filter(|row| !row.fits(spaced.width));
        self.rows.iter().filter(is_misfit).count() > spaced_misfits.count()
    }

    fn has_fitting_header(&self) -> bool {
        let above = self.rows.iter().take_while(|row| !self.is_numeric(row));
        above.last().is_some_and(|row| row.fits(self.width))
    }

    /// Whether the split cuts through numbers. `3,05` could be two integers, but nobody writes
    /// integers as `05` or `-0`, and a header shows how many columns there are.
    fn is_one_column(&self, decimal: Option<Decimal>) -> bool {
        let is_number = |row: &Row| number(row.text.trim_ascii(), Decimal::Comma).is_some();
        let may_be = (self.delimiter, self.width) == (Delimiter::Byte(b','), 2)
            && decimal != Some(Decimal::Point);
        let Some(first) = self.rows.iter().position(is_number).filter(|_| may_be) else {
            return false;
        };
        let mut pairs = self.rows[first..].iter().filter(|row| row.len() == 2);
        let is_telling = |row: &Row| row.field(0) == b"-0" || matches!(row.field(1), [b'0', _, ..]);
        let has_one_name = self.rows[..first].last().map(|header| header.len() == 1);
        pairs.clone().all(is_number)
            && (decimal.is_some() || has_one_name.unwrap_or_else(|| pairs.any(is_telling)))
    }

    /// The mark that more cells need. Cells such as `1,234` can be read with either.
    pub fn decimal(&self) -> Result<Decimal> {
        let mark = |is_comma| {
            if is_comma {
                Decimal::Comma
            } else {
                Decimal::Point
            }
        };
        let (mut points, mut commas) = (0, 0);
        let (mut doubtful, mut has_integers) = (BTreeMap::new(), vec![false; self.width]);
        for row in self.rows.iter().filter(|row| row.fits(self.width)) {
            for (column, field) in row.fields().enumerate() {
                match (number(field, Decimal::Point), number(field, Decimal::Comma)) {
                    (Some(_), None) => points += 1,
                    (None, Some(_)) => commas += 1,
                    (Some(point), Some(comma)) if point == comma => has_integers[column] = true,
                    (Some(point), Some(_)) if point.is_finite() => {
                        doubtful.entry(column).or_insert((row.line, field));
                    }
                    _ => {}
                }
            }
        }
        if points + commas > 0 {
            return Ok(mark(commas > points));
        }
        // A column with three digits after the mark in every cell was printed with three decimals.
        // Among plain integers the mark may as well separate thousands.
        for (&column, &(line, field)) in &doubtful {
            let is_unclear = match self.delimiter.byte() {
                b',' => field.contains(&b','),
                b';' => has_integers[column],
                _ => field.contains(&b',') && has_integers[column],
            };
            if is_unclear {
                return Err(unclear_mark(line, field));
            }
        }
        Ok(mark(doubtful.values().any(|(_, it)| it.contains(&b','))))
    }
}

/// Whether the comment marker that starts `row` may belong to a label: a hashtag, a hex colour, or
/// the word `#` in a file of word vectors. Such a row has values after its label.
pub(super) fn could_be_labelled(row: &Row, delimiter: Delimiter) -> bool {
    if comment(&row.text).is_some_and(|remark| remark.starts_with(b" ")) {
        return delimiter == Delimiter::Spaces && is_number(row.field(1));
    }
    let label = row.field(0).get(1..).unwrap_or_default();
    let is_date = label.iter().any(|byte| b"-/.: ".contains(byte)) && looks_like_date(label);
    let is_value = |field| Cell::read(field, Decimal::Point) != Cell::Text;
    !is_date && row.fields().skip(1).any(is_value)
}
