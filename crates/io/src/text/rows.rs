//! Parsed rows, with a record of everything in them that was not a number.

use crate::error::Result;
use crate::memory;

/// The cells of one column that are not numbers.
#[derive(Clone, Default)]
pub(super) struct Gaps {
    pub words: usize,
    pub missing: usize,
    /// The line and text of the first.
    pub first: Option<(usize, Vec<u8>)>,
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
    /// The line breaks so far.
    pub lines: usize,
}

impl Rows {
    /// Returns the buffer of `chunk`, emptied.
    pub fn append(&mut self, mut chunk: Self) -> Result<Vec<f64>> {
        memory::reserve(&mut self.values, chunk.values.len())?;
        self.values.append(&mut chunk.values);
        for (gaps, more) in self.gaps.iter_mut().zip(chunk.gaps) {
            gaps.words += more.words;
            gaps.missing += more.missing;
            gaps.first = gaps
                .first
                .take()
                .or(more.first.map(|(line, field)| (self.lines + line, field)));
        }
        self.ragged = self
            .ragged
            .or(chunk.ragged.map(|(line, found)| (self.lines + line, found)));
        self.ragged_count += chunk.ragged_count;
        self.summaries.extend(
            chunk
                .summaries
                .iter()
                .map(|(row, line)| (self.count + row, self.lines + line)),
        );
        self.count += chunk.count;
        self.lines += chunk.lines;
        Ok(chunk.values)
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
        for gaps in &mut self.gaps {
            gaps.first.take_if(|(first, _)| *first >= line);
        }
        true
    }
}
