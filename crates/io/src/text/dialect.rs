//! Works out the delimiter and the decimal mark from the start of a file.

use std::collections::BTreeMap;

use super::cell::{is_number, number};
use super::comments::could_be_labelled;
use super::records::{Row, comment, rows};
use crate::error::{Result, bail};
use crate::{Decimal, Delimiter, ReadOptions};

/// Enough rows to outvote any title block.
const SAMPLE_ROWS: usize = 1000;

/// On a tie the earlier wins.
const DELIMITERS: [Delimiter; 4] = [
    Delimiter::Byte(b'\t'),
    Delimiter::Byte(b';'),
    Delimiter::Byte(b','),
    Delimiter::Byte(b'|'),
];

/// The first rows of a file, split by one delimiter.
pub(super) struct Sample<'a> {
    pub delimiter: Delimiter,
    /// Without comments and blank lines.
    pub rows: Vec<Row<'a>>,
    /// The comments.
    pub remarks: Vec<Row<'a>>,
    /// The number of fields that most rows with numbers have.
    pub width: usize,
    /// How many bytes of those rows are numbers.
    score: usize,
}

impl<'a> Sample<'a> {
    /// Splits `text` by the delimiter that makes most of it numbers.
    pub fn new(text: &'a [u8], options: &ReadOptions) -> Self {
        if let Some(delimiter) = options.delimiter {
            return Self::split(text, delimiter, options.decimal);
        }
        let split = |delimiter| Self::split(text, delimiter, options.decimal);
        let tables = DELIMITERS
            .into_iter()
            .rev()
            .map(split)
            .filter(|sample| sample.width > 1);
        let spaced = Some(split(Delimiter::Spaces)).filter(|sample| sample.width > 1);
        let best = match (tables.max_by_key(|sample| sample.score), spaced) {
            (Some(marked), Some(spaced)) if marked.yields_to(&spaced) => Some(spaced),
            (marked, spaced) => marked.or(spaced),
        };
        best.filter(|best| !best.is_one_column(options.decimal))
            .unwrap_or_else(|| split(Delimiter::Byte(b'\t')))
    }

    /// Spaces also find numbers within text, as in `21 Aug 2000,1.5`, so a higher score is not enough.
    fn yields_to(&self, spaced: &Self) -> bool {
        if spaced.score <= self.score || self.score == 0 {
            return spaced.score > self.score;
        }
        if self.has_fitting_header() != spaced.has_fitting_header() {
            return spaced.has_fitting_header();
        }
        let is_run_of_numbers = |field: &Vec<u8>| {
            let mut words = field
                .split(u8::is_ascii_whitespace)
                .filter(|word| !word.is_empty());
            !is_number(field) && field.contains(&b' ') && words.all(is_number)
        };
        let misfits = self
            .rows
            .iter()
            .filter(|row| !self.fits(row) || row.fields.iter().any(is_run_of_numbers));
        misfits.count() > spaced.rows.iter().filter(|row| !spaced.fits(row)).count()
    }

    fn has_fitting_header(&self) -> bool {
        let has_number = |row: &Row| row.fields.iter().any(|field| is_number(field));
        self.rows
            .iter()
            .take_while(|row| !(self.fits(row) && has_number(row)))
            .last()
            .is_some_and(|row| self.fits(row))
    }

    fn split(text: &'a [u8], delimiter: Delimiter, decimal: Option<Decimal>) -> Self {
        let mut unmarked = 0;
        let mut rows: Vec<Row> = rows(text, delimiter)
            .take_while(|row| {
                unmarked += usize::from(comment(row.text).is_none());
                unmarked <= SAMPLE_ROWS
            })
            .collect();
        // Where rows start with a number, one that starts with a marker has been commented out.
        let has_number = |row: &&Row| row.fields.iter().any(|field| is_number(field));
        let plain = rows
            .iter()
            .filter(|row| comment(row.text).is_none())
            .filter(has_number);
        let has_labels = 2 * plain
            .clone()
            .filter(|row| is_number(&row.fields[0]))
            .count()
            <= plain.count();
        let is_remark = |row: &mut Row| {
            comment(row.text).is_some_and(|remark| {
                !(has_labels && could_be_labelled(remark, &row.fields, delimiter))
            })
        };
        let mut remarks: Vec<Row> = rows.extract_if(.., is_remark).collect();
        let counts = |field: &&Vec<u8>| match decimal {
            Some(decimal) => number(field, decimal).is_some(),
            None => is_number(field),
        };
        let mut by_width: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
        for row in &rows {
            let bytes: usize = row
                .fields
                .iter()
                .filter(counts)
                .map(|field| field.len() + 1)
                .sum();
            let (votes, score) = by_width.entry(row.fields.len()).or_default();
            // Rows without numbers only break ties.
            *votes += if bytes > 0 { SAMPLE_ROWS } else { 1 };
            *score += bytes;
        }
        let (width, (_, score)) = by_width
            .into_iter()
            .max_by_key(|&(_, (votes, _))| votes)
            .unwrap_or_default();
        remarks.extend(rows.extract_if(.., |row| {
            comment(row.text).is_some() && row.fields.len() != width
        }));
        Self {
            delimiter,
            rows,
            remarks,
            width,
            score,
        }
    }

    /// Whether `row` has the table's width, give or take delimiters at its end.
    pub fn fits(&self, row: &Row) -> bool {
        row.fields
            .get(self.width..)
            .is_some_and(|extra| extra.iter().all(|field| field.is_empty()))
    }

    /// Whether the split cuts through numbers. `3,05` could be two integers, but nobody writes
    /// integers as `05` or `-0`, and a header shows how many columns there are.
    fn is_one_column(&self, decimal: Option<Decimal>) -> bool {
        if self.delimiter != Delimiter::Byte(b',')
            || self.width != 2
            || decimal == Some(Decimal::Point)
        {
            return false;
        }
        let is_number = |row: &Row| number(row.text.trim_ascii(), Decimal::Comma).is_some();
        let Some(first) = self.rows.iter().position(is_number) else {
            return false;
        };
        let mut pairs = self.rows[first..]
            .iter()
            .filter(|row| row.fields.len() == 2);
        let is_telling =
            |row: &Row| *row.fields[0] == *b"-0" || matches!(*row.fields[1], [b'0', _, ..]);
        let names = first
            .checked_sub(1)
            .map(|header| self.rows[header].fields.len());
        pairs.clone().all(is_number)
            && (decimal.is_some()
                || names.map_or_else(|| pairs.any(is_telling), |names| names == 1))
    }

    /// The mark that more cells need. Cells such as `1,234` can be read with either.
    pub fn decimal(&self) -> Result<Decimal> {
        let (mut points, mut commas) = (0, 0);
        let mut doubtful: Vec<Option<(usize, &[u8])>> = vec![None; self.width];
        let mut has_integers = vec![false; self.width];
        for row in self.rows.iter().filter(|row| self.fits(row)) {
            for (column, field) in row.fields[..self.width].iter().enumerate() {
                match (number(field, Decimal::Point), number(field, Decimal::Comma)) {
                    (Some(_), None) => points += 1,
                    (None, Some(_)) => commas += 1,
                    (Some(point), Some(comma)) if point == comma => has_integers[column] = true,
                    (Some(point), Some(_)) if point.is_finite() => {
                        _ = doubtful[column].get_or_insert((row.line, field))
                    }
                    _ => {}
                }
            }
        }
        if points + commas > 0 {
            return Ok(if commas > points {
                Decimal::Comma
            } else {
                Decimal::Point
            });
        }
        // A column with three digits after the mark in every cell was printed with three decimals.
        // Among plain integers the mark may as well separate thousands.
        let mut decimal = Decimal::Point;
        for (column, &(line, field)) in doubtful
            .iter()
            .enumerate()
            .filter_map(|(column, cell)| Some((column, cell.as_ref()?)))
        {
            let has_comma = field.contains(&b',');
            let is_unclear = match self.delimiter {
                Delimiter::Byte(b',') => has_comma,
                Delimiter::Byte(b';') => has_integers[column],
                _ => has_comma && has_integers[column],
            };
            if is_unclear {
                let field = String::from_utf8_lossy(field);
                bail!(
                    Ambiguous,
                    "line {line}: the mark in {field:?} may separate decimals or thousands; \
                     name the decimal mark with --decimal point or --decimal comma"
                );
            }
            if has_comma {
                decimal = Decimal::Comma;
            }
        }
        Ok(decimal)
    }
}
