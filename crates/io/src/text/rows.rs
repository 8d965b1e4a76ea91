//! Parsed rows, with a record of everything in them that was not a number.

use super::cell::{Cell, date_or_text};
use crate::error::{Result, bail, quote};
use crate::{Dataset, Decimal, ReadOptions, Reason, incomplete, memory, table};

/// The cells of one column that are not numbers.
#[derive(Clone, Default)]
pub(super) struct Gaps {
    words: usize,
    missing: usize,
    /// The line and text of the first that is missing, and of the first that is something else.
    first: [Option<(usize, Vec<u8>)>; 2],
}

impl Gaps {
    /// Counts a cell, and gives the value that stands for it.
    #[cold]
    pub fn record(&mut self, cell: Cell, line: usize, field: &[u8]) -> f64 {
        self.words += usize::from(cell == Cell::Text);
        self.missing += usize::from(cell == Cell::Missing);
        self.first[usize::from(cell != Cell::Missing)]
            .get_or_insert_with(|| (line, field.to_vec()));
        f64::NAN
    }
}

/// The rows of a file, or of one chunk of it. Cells that are not numbers are NaN.
#[derive(Default)]
pub(super) struct Rows {
    pub values: Vec<f64>,
    pub count: usize,
    /// One entry for each column of the file.
    pub gaps: Vec<Gaps>,
    /// The line and cell count of the first row of the wrong width.
    pub ragged: Option<(usize, usize)>,
    pub ragged_count: usize,
    /// The row and line of each row that is labelled as a total or a mean.
    pub summaries: Vec<(usize, usize)>,
    /// How many comments have the shape of a row.
    pub commented_out: usize,
    /// The line breaks so far.
    pub lines: usize,
}

impl Rows {
    pub fn new(width: usize, lines: usize) -> Self {
        Self {
            gaps: vec![Gaps::default(); width],
            lines,
            ..Self::default()
        }
    }

    pub fn append(&mut self, chunk: Self) -> Result<()> {
        memory::reserve(&mut self.values, chunk.values.len())?;
        self.values.extend(chunk.values);
        for (gaps, more) in self.gaps.iter_mut().zip(chunk.gaps) {
            gaps.words += more.words;
            gaps.missing += more.missing;
            for (first, later) in gaps.first.iter_mut().zip(more.first) {
                *first = first
                    .take()
                    .or(later.map(|(line, field)| (self.lines + line, field)));
            }
        }
        let ragged = chunk.ragged.map(|(line, found)| (self.lines + line, found));
        self.ragged = self.ragged.or(ragged);
        self.ragged_count += chunk.ragged_count;
        let moved = |&(row, line): &(usize, usize)| (self.count + row, self.lines + line);
        self.summaries.extend(chunk.summaries.iter().map(moved));
        self.commented_out += chunk.commented_out;
        self.count += chunk.count;
        self.lines += chunk.lines;
        Ok(())
    }

    /// Removes the totals and means that close the table, with their flaws. Says if there were any.
    pub fn remove_closing_summaries(&mut self) -> bool {
        let count = self.summaries.len();
        let Some(&(row, line)) = self.summaries.first() else {
            return false;
        };
        if row <= count || row + count < self.count {
            return false;
        }
        self.values.truncate(self.values.len() / self.count * row);
        self.count = row;
        self.ragged.take_if(|(first, _)| *first >= line);
        for first in self.gaps.iter_mut().flat_map(|gaps| &mut gaps.first) {
            first.take_if(|(first, _)| *first >= line);
        }
        true
    }

    /// Leaves out the columns that proved not to be numeric, then names the first flaw in the rest,
    /// unless the options allow for it. `loaded` has each column's position in the file.
    pub fn settle(
        &self,
        dataset: &mut Dataset,
        loaded: &[usize],
        decimal: Decimal,
        options: &ReadOptions,
    ) -> Result<()> {
        let (mut not_numeric, mut flaws) = (Vec::new(), Vec::new());
        for (index, gaps) in loaded.iter().map(|&column| &self.gaps[column]).enumerate() {
            match self.verdict(gaps).filter(|_| options.columns.is_empty()) {
                Some(reason) => not_numeric.push((index, reason)),
                None => {
                    let firsts = gaps.first[usize::from(options.keep_gaps)..]
                        .iter()
                        .flatten();
                    flaws.extend(
                        firsts.map(|(line, field)| (line, index, dataset.label(index), field)),
                    );
                }
            }
        }
        dataset.leave_out(&not_numeric);
        if dataset.matrix.columns() == 0 {
            return Err(table::no_numbers(&dataset.left_out));
        }
        if options.drop_incomplete {
            return Ok(());
        }
        if let Some((line, found)) = self.ragged {
            let width = self.gaps.len();
            let cells = if found == 1 { "cell" } else { "cells" };
            let other_remedy = match (line, width, found) {
                (_, 2, 1) => "; for one column with decimal commas, use --decimal comma",
                (1, ..) => "; if it is a title, pass over it with --skip-lines 1",
                _ => "",
            };
            bail!(
                Malformed,
                "line {line} has {found} {cells} where other rows have {width}; correct it, or drop such rows with --drop-incomplete{other_remedy}"
            );
        }
        let Some((line, _, column, field)) = flaws.into_iter().min() else {
            return Ok(());
        };
        let cell = format!(
            "line {line}, column {column:?} {}",
            describe(field, decimal)
        );
        Err(incomplete::refusal(
            &cell,
            dataset.matrix.incomplete_rows().len(),
            self.count,
        ))
    }

    /// Why a loaded column is not numeric after all. Where numbers are as common as words, the words
    /// are strays, to be reported.
    fn verdict(&self, gaps: &Gaps) -> Option<Reason> {
        // The flaws of closing totals are counted though their rows are gone.
        let numbers = self
            .count
            .saturating_sub(self.ragged_count + gaps.words + gaps.missing);
        match &gaps.first {
            [_, Some((_, word))] if gaps.words > numbers => Some(date_or_text(word)),
            [None, None] => None,
            _ => (numbers == 0).then_some(Reason::Empty),
        }
    }
}

fn describe(field: &[u8], decimal: Decimal) -> String {
    match Cell::read(field, decimal) {
        _ if field.is_empty() => "is empty".to_owned(),
        Cell::Misspelt => format!(
            "holds {}, whose decimal mark differs from the rest of the file (see --decimal)",
            quote(field)
        ),
        _ => format!("holds {}, which is not a finite number", quote(field)),
    }
}
