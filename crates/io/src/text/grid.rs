//! The first rows of a file as cells, and what its columns hold.

use std::collections::HashSet;

use super::cell::{Cell, date_or_text};
use super::dialect::Sample;
use super::records::Row;
use crate::Decimal;
use crate::table::Content;

/// The sample with every cell read.
pub(super) struct Grid<'a> {
    pub sample: &'a Sample<'a>,
    pub cells: Vec<Vec<Cell>>,
    /// The columns in which numbers outnumber words.
    pub numeric: Vec<usize>,
}

impl<'a> Grid<'a> {
    pub fn new(sample: &'a Sample<'a>, decimal: Decimal) -> Self {
        let read = |row: &Row| {
            row.fields
                .iter()
                .map(|field| Cell::read(field, decimal))
                .collect()
        };
        let mut grid = Self {
            sample,
            cells: sample.rows.iter().map(read).collect(),
            numeric: Vec::new(),
        };
        let from = (0..grid.cells.len())
            .find(|&row| grid.fits(row) && grid.cells[row].iter().any(|cell| cell.is_numeric()));
        let is_numeric = |&column: &usize| {
            let cells = || grid.column(column, from.unwrap_or_default());
            let numbers = cells().filter(|cell| cell.is_numeric()).count();
            numbers > 0 && numbers >= cells().filter(|&cell| cell == Cell::Text).count()
        };
        grid.numeric = (0..sample.width).filter(is_numeric).collect();
        grid
    }

    pub fn fits(&self, row: usize) -> bool {
        self.sample.fits(&self.sample.rows[row])
    }

    pub fn line(&self, row: usize) -> usize {
        self.sample.rows[row].line
    }

    pub fn column(&self, column: usize, from: usize) -> impl Iterator<Item = Cell> {
        (from..self.cells.len())
            .filter(|&row| self.fits(row))
            .map(move |row| self.cells[row][column])
    }

    /// The cells of `row` that stand in numeric columns.
    fn over_numbers(&self, row: usize) -> impl Iterator<Item = Cell> {
        self.numeric
            .iter()
            .filter_map(move |&column| self.cells[row].get(column).copied())
    }

    pub fn count(&self, row: usize, test: impl Fn(Cell) -> bool) -> usize {
        self.over_numbers(row).filter(|&cell| test(cell)).count()
    }

    pub fn words(&self, row: usize) -> usize {
        self.count(row, |cell| cell == Cell::Text)
    }

    pub fn numbers(&self, row: usize) -> Vec<f64> {
        self.over_numbers(row)
            .filter_map(|cell| {
                if let Cell::Number(value) = cell {
                    Some(value)
                } else {
                    None
                }
            })
            .collect()
    }

    /// A distance matrix has the same labels along its top as down its side.
    pub fn repeats_first_column(&self, row: usize) -> bool {
        let (top, side) = (self.cells[row].iter().skip(1), self.column(0, row + 1));
        let mut pairs = top.zip(side);
        self.numbers(row).len() > 2
            && row + 3 < self.cells.len()
            && pairs.all(|(&top, side)| top == side)
    }

    /// Whether the first column could be R's row names: words or whole numbers, all different.
    pub fn labels_rows(&self, first: usize) -> bool {
        let labels: HashSet<_> = self.sample.rows[first..]
            .iter()
            .map(|row| &row.fields[0])
            .collect();
        labels.len() == self.cells.len() - first
            && self.column(0, first).all(|cell| !cell.is_fraction())
    }

    /// A column with any number in it is loaded, and judged once the whole file is read.
    pub fn content(&self, column: usize, first: usize) -> Content {
        let word = (first..self.cells.len())
            .find(|&row| self.fits(row) && self.cells[row][column] == Cell::Text);
        let words = self
            .column(column, first)
            .filter(|&cell| cell == Cell::Text)
            .count();
        match word {
            Some(row)
                if 2 * words >= self.cells.len() - first
                    && !self.column(column, first).any(Cell::is_numeric) =>
            {
                Content::Other(date_or_text(&self.sample.rows[row].fields[column]))
            }
            _ => Content::Number,
        }
    }
}
