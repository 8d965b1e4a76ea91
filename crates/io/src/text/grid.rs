//! The first rows of a file as cells, and what its columns hold.

use super::cell::{Cell, date_or_text};
use super::dialect::Sample;
use super::records::Row;
use crate::Decimal;
use crate::table::Content;

/// The sample with every cell read.
pub(super) struct Grid<'a> {
    pub sample: &'a Sample,
    pub rows: &'a [Row],
    pub cells: Vec<Vec<Cell>>,
    /// The columns in which numbers outnumber words.
    pub numeric: Vec<usize>,
}

impl<'a> Grid<'a> {
    pub fn new(sample: &'a Sample, decimal: Decimal) -> Self {
        let read = |row: &Row| row.fields().map(|it| Cell::read(it, decimal)).collect();
        let mut grid = Self {
            sample,
            rows: &sample.rows,
            cells: sample.rows.iter().map(read).collect(),
            numeric: Vec::new(),
        };
        let from = grid.rows.iter().position(|row| sample.is_numeric(row));
        let is_numeric = |&column: &usize| {
            let cells = || grid.column(column, from.unwrap_or_default());
            let numbers = cells().filter(|cell| cell.is_numeric()).count();
            numbers > 0 && numbers >= cells().filter(|&cell| cell == Cell::Text).count()
        };
        grid.numeric = (0..sample.width).filter(is_numeric).collect();
        grid
    }

    pub fn fits(&self, row: usize) -> bool {
        self.rows[row].fits(self.sample.width)
    }

    pub fn column(&self, column: usize, from: usize) -> impl Iterator<Item = Cell> {
        (from..self.rows.len())
            .filter(|&row| self.fits(row))
            .map(move |row| self.cells[row][column])
    }

    /// The cells of `row` that stand in numeric columns.
    fn over_numbers(&self, row: usize) -> impl Iterator<Item = Cell> {
        let cell = move |&column: &usize| self.cells[row].get(column).copied();
        self.numeric.iter().filter_map(cell)
    }

    pub fn count(&self, row: usize, test: impl Fn(Cell) -> bool) -> usize {
        self.over_numbers(row).filter(|&cell| test(cell)).count()
    }

    pub fn words(&self, row: usize) -> usize {
        self.count(row, |cell| cell == Cell::Text)
    }

    pub fn numbers(&self, row: usize) -> Vec<f64> {
        self.over_numbers(row).filter_map(Cell::value).collect()
    }

    /// A column with any number in it is loaded, and judged once the whole file is read.
    pub fn content(&self, column: usize, first: usize) -> Content {
        let is_word = |&row: &usize| self.fits(row) && self.cells[row][column] == Cell::Text;
        let words: Vec<usize> = (first..self.rows.len()).filter(is_word).collect();
        if 2 * words.len() < self.rows.len() - first
            || self.column(column, first).any(Cell::is_numeric)
        {
            return Content::Number;
        }
        Content::Other(date_or_text(self.rows[words[0]].field(column)))
    }
}
