//! Finds where the numbers start, what the columns are called and what each holds.

use super::cell::Cell;
use super::dialect::Sample;
use super::grid::Grid;
use super::records::{comment, rows};
use crate::Decimal;
use crate::error::{Error, Result, bail, quote};
use crate::table::Content;

pub(super) struct Heading {
    pub names: Option<Vec<String>>,
    /// The header's line, which comes again where files were joined. Empty if data could equal it.
    pub line: Vec<u8>,
    /// The first row of the sample that is data.
    pub first: usize,
    pub contents: Vec<Content>,
    /// Whether the first column holds more words than numbers.
    pub starts_with_label: bool,
    pub notes: Vec<String>,
}

impl Heading {
    pub fn find(sample: &Sample, decimal: Decimal, header: Option<bool>) -> Result<Self> {
        let grid = Grid::new(sample, decimal);
        let mut notes = Vec::new();
        let (header_row, first) = match header {
            Some(true) => (Some(0), 1),
            Some(false) => (None, 0),
            None => grid.locate(&mut notes)?,
        };
        if first >= sample.rows.len() {
            return Err(Error::no_rows());
        }
        let skipped: Vec<_> = (0..first).filter(|&row| Some(row) != header_row).collect();
        if let Some(&row) = skipped.first() {
            let more = if skipped.len() > 1 {
                format!(" and {} more", skipped.len() - 1)
            } else {
                String::new()
            };
            notes.push(format!(
                "Passed over line {} ({}){more} above the numbers.",
                grid.line(row),
                quote(sample.rows[row].text)
            ));
        }
        let names = match header_row {
            Some(row) => Some(grid.names(row, first)?),
            None => grid.commented_header(first, decimal),
        };
        Ok(Self {
            names,
            line: header_row
                .filter(|&row| grid.words(row) > 0)
                .map_or(Vec::new(), |row| sample.rows[row].text.to_vec()),
            first,
            contents: (0..sample.width)
                .map(|column| grid.content(column, first))
                .collect(),
            starts_with_label: !grid.numeric.contains(&0),
            notes,
        })
    }
}

impl Grid<'_> {
    /// The header's row, if there is one, and the first row of data.
    fn locate(&self, notes: &mut Vec<String>) -> Result<(Option<usize>, usize)> {
        let rows = self.cells.len();
        let is_full = |row: usize| {
            let numbers = self.count(row, Cell::is_numeric);
            self.fits(row) && numbers > self.words(row) && 2 * numbers >= self.numeric.len()
        };
        let has_number = |row: &usize| self.fits(*row) && self.count(*row, Cell::is_numeric) > 0;
        let Some(full) = (0..rows)
            .find(|&row| is_full(row))
            .or_else(|| (0..rows).find(has_number))
        else {
            return Ok((Some(0), 1));
        };
        // Ragged and incomplete rows are data, to be reported like any other.
        let is_data = |row: usize| {
            let has_words = self.cells[row].contains(&Cell::Text);
            let is_empty = self.sample.rows[row].fields[1..]
                .iter()
                .all(|field| field.is_empty());
            let is_plain = if self.fits(row) {
                self.words(row) == 0 && !(has_words && is_empty)
            } else {
                !has_words
            };
            (is_plain && !self.is_dashes(row)) || self.is_stray_in_series(row)
        };
        let first = (0..full)
            .rev()
            .take_while(|&row| is_data(row))
            .last()
            .unwrap_or(full);

        if let Some(above) = first.checked_sub(1).filter(|&row| self.can_be_header(row)) {
            let has_units = above > 0 && self.can_be_header(above - 1) && self.holds_units(above);
            let header = above - usize::from(has_units);
            self.check_not_data(header)?;
            let name = self.sample.rows[header].text;
            if self.sample.width == 1 && self.has_digit(header) {
                notes.push(format!(
                    "Read {} in line {} as the column's name.",
                    quote(name),
                    self.line(header)
                ));
            }
            return Ok((Some(header), first));
        }
        if first + 1 < rows && self.fits(first) && self.is_numbered_header(first) {
            notes.push(format!(
                "Read the numbers in line {} as column names; --header no reads them as data.",
                self.line(first)
            ));
            return Ok((Some(first), first + 1));
        }
        if first == 0 && self.words(0) > 0 {
            self.check_not_data(0)?;
            return Ok((Some(0), 1));
        }
        Ok((None, first))
    }

    /// A line under the header, or a row of units that has none to give.
    fn is_dashes(&self, row: usize) -> bool {
        let fields = &self.sample.rows[row].fields;
        let is_dash = |byte: &u8| b"-=:".contains(byte);
        row > 0
            && fields.iter().any(|field| !field.is_empty())
            && fields.iter().all(|field| field.iter().all(is_dash))
    }

    fn has_digit(&self, row: usize) -> bool {
        String::from_utf8_lossy(self.sample.rows[row].text).contains(char::is_numeric)
    }

    /// In a single column, nothing else tells a spoilt first value from a name under a title.
    fn is_stray_in_series(&self, row: usize) -> bool {
        self.sample.width == 1
            && row == 1
            && self.line(0) + 1 == self.line(1)
            && self.has_digit(1)
            && !self.has_digit(0)
    }

    /// Tells names from a title, which fills one cell. R writes no name over its row labels.
    fn can_be_header(&self, row: usize) -> bool {
        let fields = &self.sample.rows[row].fields;
        let filled = fields.iter().filter(|field| !field.is_empty()).count();
        let needed = self
            .numeric
            .len()
            .min(2)
            .min(self.sample.width.saturating_sub(1));
        (self.fits(row) && (filled >= needed || fields[0].is_empty()))
            || (fields.len() + 1 == self.sample.width && filled >= needed)
    }

    /// Units repeat, leave gaps or come in brackets, or are shorter than the names above them.
    fn holds_units(&self, row: usize) -> bool {
        let (fields, above) = (
            &self.sample.rows[row].fields,
            &self.sample.rows[row - 1].fields,
        );
        let is_bracketed = fields
            .iter()
            .any(|field| matches!(field.first(), Some(b'[' | b'(')));
        let is_short = fields.iter().all(|field| field.len() <= 5);
        let above_is_names = self.words(row - 1) + 1 >= self.numeric.len()
            && above.iter().skip(1).all(|field| !field.is_empty());
        above_is_names
            && (is_bracketed
                || self.is_dashes(row)
                || fields[1..].iter().any(|field| field.is_empty())
                || (is_short && self.sample.width > 2))
    }

    /// A first row of fractions with a word among them is more likely data with a stray word.
    fn check_not_data(&self, row: usize) -> Result<()> {
        let is_rising = self.numbers(row).len() > 2 && self.numbers(row).is_sorted_by(|a, b| a < b);
        let fractions_below =
            (row + 1..self.cells.len()).any(|row| self.count(row, Cell::is_fraction) > 0);
        let is_like_data = if fractions_below {
            self.count(row, Cell::is_fraction) > 0
        } else {
            self.numbers(row).len() > self.words(row)
        };
        if self.fits(row) && is_like_data && !is_rising && !self.repeats_first_column(row) {
            bail!(
                Ambiguous,
                "line {} ({}) mixes words and numbers, so it may be the column names or data; say which with --header yes or --header no",
                self.line(row),
                quote(self.sample.rows[row].text)
            );
        }
        Ok(())
    }

    /// Whether a row of numbers names the columns, as `0,1,2` from pandas or wavelengths do.
    fn is_numbered_header(&self, row: usize) -> bool {
        let (numbers, below) = (self.numbers(row), self.numbers(row + 1));
        let counts = numbers
            .iter()
            .enumerate()
            .all(|(position, &value)| value == position as f64);
        let has_corner = self.sample.rows[row].fields[0].is_empty()
            && self.column(0, row + 1).all(|cell| cell != Cell::Missing);
        let is_rising = numbers.is_sorted_by(|a, b| a < b);
        let is_bare_integers = self.numeric.iter().all(|&column| {
            !self.sample.rows[row].fields[column]
                .iter()
                .any(|byte| b".,eE".contains(byte))
        });
        if has_corner {
            let is_pattern = counts || (numbers.len() > 2 && is_rising);
            return !numbers.is_empty()
                && ((is_bare_integers && is_pattern) || self.repeats_first_column(row));
        }
        let starts_distances = numbers.len() > 1 && below.get(..2) == Some(&[numbers[1], 0.0]);
        let fractions_below = self.numeric.iter().filter(|&&column| {
            self.column(column, row + 1)
                .filter(|cell| cell.is_fraction())
                .count()
                * 2
                > self.cells.len()
        });
        let is_unlike_data = fractions_below.count() * 2 > numbers.len();
        let is_telling = match numbers.len() {
            0 | 1 => false,
            2 | 3 => counts && is_unlike_data,
            _ => counts || (is_rising && is_unlike_data),
        };
        is_bare_integers && is_telling && !starts_distances
    }

    /// NumPy's `savetxt` writes its header as a comment.
    fn commented_header(&self, first: usize, decimal: Decimal) -> Option<Vec<String>> {
        let above = self
            .sample
            .remarks
            .iter()
            .filter(|row| row.line < self.line(first));
        let line = [comment(above.max_by_key(|row| row.line)?.text)?, b"\n"].concat();
        let names = rows(&line, self.sample.delimiter).next()?.fields;
        let is_name = |name: &Vec<u8>| !Cell::read(name, decimal).is_numeric();
        (names.len() == self.sample.width && names.iter().all(is_name)).then(|| as_text(&names))
    }

    fn names(&self, row: usize, first: usize) -> Result<Vec<String>> {
        let (width, mut names) = (self.sample.width, as_text(&self.sample.rows[row].fields));
        while names.len() > width && names.last().is_some_and(String::is_empty) {
            names.pop();
        }
        if names.len() + 1 == width {
            if self
                .column(width - 1, first)
                .all(|cell| cell == Cell::Missing)
            {
                names.push(String::new());
            } else if self.labels_rows(first) {
                names.insert(0, String::new());
            }
        }
        if names.len() != width {
            bail!(
                Malformed,
                "the header ({}) has {} names but the rows have {width} cells; correct it, or pass over it with --skip-lines {}",
                quote(self.sample.rows[row].text),
                names.len(),
                self.line(first) - 1
            );
        }
        Ok(names)
    }
}

fn as_text(fields: &[Vec<u8>]) -> Vec<String> {
    fields
        .iter()
        .map(|field| String::from_utf8_lossy(field).into_owned())
        .collect()
}
