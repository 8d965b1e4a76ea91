//! Finds where the numbers start, and what the columns are called.

use std::collections::HashSet;

use super::cell::{Cell, is_number};
use super::grid::Grid;
use super::records::{Row, comment, rows};
use crate::error::{Error, Result, bail, quote};

pub(super) struct Heading {
    pub names: Option<Vec<String>>,
    /// The header's line, which comes again where files were joined. Empty if data could equal it.
    pub line: Vec<u8>,
    /// The first row of the sample that is data.
    pub first: usize,
    pub notes: Vec<String>,
}

impl Heading {
    pub fn find(grid: &Grid, header: Option<bool>) -> Result<Self> {
        let mut notes = Vec::new();
        let (header, first) = match header {
            Some(true) => (Some(0), 1),
            Some(false) => (None, 0),
            None => grid.locate(&mut notes)?,
        };
        if first >= grid.rows.len() {
            return Err(Error::no_rows());
        }
        let mut skipped = (0..first).filter(|&row| Some(row) != header);
        if let Some(Row { line, text, .. }) = skipped.next().map(|row| &grid.rows[row]) {
            let more = match skipped.count() {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            let text = quote(text);
            notes.push(format!(
                "Passed over line {line} ({text}){more} above the numbers."
            ));
        }
        let names = header.map(|row| grid.names(row, first)).transpose()?;
        let worded = header.filter(|&row| grid.words(row) > 0);
        Ok(Self {
            names: names.or_else(|| grid.commented_header(first)),
            line: worded.map_or(Vec::new(), |row| grid.rows[row].text.clone()),
            first,
            notes,
        })
    }
}

impl Grid<'_> {
    /// The header's row, if there is one, and the first row of data.
    fn locate(&self, notes: &mut Vec<String>) -> Result<(Option<usize>, usize)> {
        let numbers = |row: usize| self.count(row, Cell::is_numeric);
        let is_full =
            |&row: &usize| numbers(row) > self.words(row) && 2 * numbers(row) >= self.numeric.len();
        let mut with_numbers =
            (0..self.rows.len()).filter(|&row| self.fits(row) && numbers(row) > 0);
        let Some(mut first) = with_numbers.clone().find(is_full).or(with_numbers.next()) else {
            return Ok((Some(0), 1));
        };
        while first > 0 && self.is_flawed_data(first - 1) {
            first -= 1;
        }
        if let Some(above) = first.checked_sub(1).filter(|&row| self.can_be_header(row)) {
            let has_units = above > 0 && self.can_be_header(above - 1) && self.holds_units(above);
            let header = above - usize::from(has_units);
            self.check_not_data(header)?;
            if self.sample.width == 1 && self.has_digit(header) {
                let (name, line) = (quote(&self.rows[header].text), self.rows[header].line);
                notes.push(format!("Read {name} in line {line} as the column's name."));
            }
            return Ok((Some(header), first));
        }
        if first + 1 < self.rows.len() && self.fits(first) && self.is_numbered_header(first) {
            let line = self.rows[first].line;
            notes.push(format!(
                "Read the numbers in line {line} as column names; `header = no` reads them as data."
            ));
            return Ok((Some(first), first + 1));
        }
        if first == 0 && self.words(0) > 0 {
            self.check_not_data(0)?;
            return Ok((Some(0), 1));
        }
        Ok((None, first))
    }

    /// Ragged and incomplete rows above the first full one are data, to be reported like any other.
    fn is_flawed_data(&self, row: usize) -> bool {
        let is_lone = self.rows[row].fields().skip(1).all(<[u8]>::is_empty);
        let is_plain = !self.cells[row].contains(&Cell::Text)
            || (self.fits(row) && self.words(row) == 0 && !is_lone);
        // In a single column, nothing else tells a spoilt first value from a name under a title.
        let is_stray = (self.sample.width, row) == (1, 1)
            && self.rows[0].line + 1 == self.rows[1].line
            && self.has_digit(1)
            && !self.has_digit(0);
        (is_plain && !self.is_dashes(row)) || is_stray
    }

    /// A line under the header, or a row of units that has none to give.
    fn is_dashes(&self, row: usize) -> bool {
        let mut bytes = self.rows[row].fields().flatten().peekable();
        row > 0 && bytes.peek().is_some() && bytes.all(|byte| b"-=:".contains(byte))
    }

    fn has_digit(&self, row: usize) -> bool {
        String::from_utf8_lossy(&self.rows[row].text).contains(char::is_numeric)
    }

    /// Tells names from a title, which fills one cell. R writes no name over its row labels.
    fn can_be_header(&self, row: usize) -> bool {
        let (row, width) = (&self.rows[row], self.sample.width);
        let needed = self.numeric.len().min(2).min(width.saturating_sub(1));
        let is_filled = row.fields().filter(|field| !field.is_empty()).count() >= needed;
        (row.fits(width) && (is_filled || row.field(0).is_empty()))
            || (row.len() + 1 == width && is_filled)
    }

    /// Units repeat, leave gaps or come in brackets, or are shorter than the names above them.
    fn holds_units(&self, row: usize) -> bool {
        let fields = || self.rows[row].fields();
        let has_gap = |row: usize| self.rows[row].fields().skip(1).any(<[u8]>::is_empty);
        let is_bracketed = fields().any(|field| matches!(field, [b'[' | b'(', ..]));
        let is_short = self.sample.width > 2 && fields().all(|field| field.len() <= 5);
        let above_is_names = self.words(row - 1) + 1 >= self.numeric.len() && !has_gap(row - 1);
        above_is_names && (is_bracketed || self.is_dashes(row) || has_gap(row) || is_short)
    }

    /// A first row of fractions with a word among them is more likely data with a stray word.
    fn check_not_data(&self, row: usize) -> Result<()> {
        let numbers = self.numbers(row);
        let is_rising = numbers.len() > 2 && numbers.is_sorted_by(|a, b| a < b);
        let has_fraction = |row: usize| self.count(row, Cell::is_fraction) > 0;
        let is_like_data = match (row + 1..self.rows.len()).any(has_fraction) {
            true => has_fraction(row),
            false => numbers.len() > self.words(row),
        };
        if self.fits(row) && is_like_data && !is_rising && !self.repeats_first_column(row) {
            let (line, text) = (self.rows[row].line, quote(&self.rows[row].text));
            bail!(
                Ambiguous,
                "line {line} ({text}) mixes words and numbers, so it may be the column names or data; say which with `header = yes` or `header = no`"
            );
        }
        Ok(())
    }

    /// A distance matrix has the same labels along its top as down its side.
    fn repeats_first_column(&self, row: usize) -> bool {
        let mut pairs = self.cells[row].iter().skip(1).zip(self.column(0, row + 1));
        self.numbers(row).len() > 2
            && row + 3 < self.rows.len()
            && pairs.all(|(&top, side)| top == side)
    }

    /// Whether a row of numbers names the columns, as `0,1,2` from pandas or wavelengths do.
    fn is_numbered_header(&self, row: usize) -> bool {
        let (numbers, below) = (self.numbers(row), self.numbers(row + 1));
        let counts = numbers.iter().zip(0_u32..).all(|(&a, b)| a == f64::from(b));
        let is_rising = numbers.is_sorted_by(|a, b| a < b);
        let mut bytes = self.numeric.iter().flat_map(|&at| self.rows[row].field(at));
        let is_bare_integers = !bytes.any(|byte| b".,eE".contains(byte));
        let has_corner = self.rows[row].field(0).is_empty()
            && self.column(0, row + 1).all(|cell| cell != Cell::Missing);
        if has_corner {
            let is_pattern = counts || (numbers.len() > 2 && is_rising);
            return !numbers.is_empty()
                && ((is_bare_integers && is_pattern) || self.repeats_first_column(row));
        }
        let starts_distances = numbers.len() > 1 && below.get(..2) == Some(&[numbers[1], 0.0]);
        let fractions = |column| self.column(column, row + 1).filter(|it| it.is_fraction());
        let is_measured = |&&column: &&usize| 2 * fractions(column).count() > self.rows.len();
        let is_unlike_data = 2 * self.numeric.iter().filter(is_measured).count() > numbers.len();
        let is_telling = match numbers.len() {
            0 | 1 => false,
            2 | 3 => counts && is_unlike_data,
            _ => counts || (is_rising && is_unlike_data),
        };
        is_bare_integers && is_telling && !starts_distances
    }

    /// NumPy's `savetxt` writes its header as a comment.
    fn commented_header(&self, first: usize) -> Option<Vec<String>> {
        let remarks = self.sample.remarks.iter();
        let above = remarks.filter(|row| row.line < self.rows[first].line);
        let text = comment(&above.max_by_key(|row| row.line)?.text)?;
        let row = rows(&[text, b"\n"].concat(), self.sample.delimiter).next()?;
        (row.len() == self.sample.width && !row.fields().any(is_number)).then(|| row.names())
    }

    fn names(&self, row: usize, first: usize) -> Result<Vec<String>> {
        let (width, mut names) = (self.sample.width, self.rows[row].names());
        if self.fits(row) {
            names.truncate(width);
        } else if names.len() + 1 == width {
            // R's row names are words or whole numbers, all different.
            let labels: HashSet<_> = self.rows[first..].iter().map(|row| row.field(0)).collect();
            if self.column(width - 1, first).all(|it| it == Cell::Missing) {
                names.push(String::new());
            } else if labels.len() == self.rows.len() - first
                && !self.column(0, first).any(Cell::is_fraction)
            {
                names.insert(0, String::new());
            }
        }
        if names.len() != width {
            let (text, count) = (quote(&self.rows[row].text), names.len());
            bail!(
                Malformed,
                "the header ({text}) has {count} names but the rows have {width} cells; correct it, or pass over it with `skip_lines = {}`",
                self.rows[first].line - 1
            );
        }
        Ok(names)
    }
}
