//! The data rows, with a record of everything in them that was not a number.

use super::cell::{Cell, date_or_text, is_number, names_summary, plain};
use super::dialect::could_be_labelled;
use super::foreign::refuse_octave;
use super::records::{Records, Row, comment};
use crate::error::{Result, bail, quote};
use crate::groups::GroupsBuilder;
use crate::matrix::shaped;
use crate::table::{self, Plan};
use crate::{Dataset, Decimal, Delimiter, ReadOptions, Reason, incomplete, memory};

/// The cells of one column that are not numbers.
#[derive(Clone, Default)]
struct Gaps {
    words: usize,
    missing: usize,
    /// The line and text of the first that is missing, and of the first that is something else.
    first: [Option<(usize, Vec<u8>)>; 2],
}

/// What the start of a file says about its rows.
pub(super) struct Form {
    pub delimiter: Delimiter,
    pub decimal: Decimal,
    pub names: Vec<String>,
    pub plan: Plan,
    /// The header's line, which comes again where files were joined.
    pub header: Vec<u8>,
    /// Whether rows start with text or a date, so that `#12` may be a label and no comment.
    pub starts_with_label: bool,
}

/// The rows of a file, or of one chunk of it.
pub(super) struct Body<'a> {
    pub form: &'a Form,
    /// The line breaks so far.
    pub lines: usize,
    /// How many comments have the shape of a row.
    pub commented_out: usize,
    /// Cells that are not numbers are NaN.
    values: Vec<f64>,
    groups: GroupsBuilder,
    /// One entry for each planned column.
    gaps: Vec<Gaps>,
    /// The line and cell count of each row of the wrong width.
    ragged: Vec<(usize, usize)>,
    /// Rows that are labelled as totals or means, held back in case they close the table.
    summaries: Vec<Row>,
    /// Whether such a label stood on a row of data.
    has_inner_summary: bool,
}

impl<'a> Body<'a> {
    pub fn new(form: &'a Form) -> Self {
        Self {
            form,
            lines: 0,
            commented_out: 0,
            values: Vec::new(),
            groups: GroupsBuilder::default(),
            gaps: vec![Gaps::default(); form.plan.data.len()],
            ragged: Vec::new(),
            summaries: Vec::new(),
            has_inner_summary: false,
        }
    }

    /// The rows that end within `text`, as a body of their own, and the bytes that they take.
    pub fn parse(form: &'a Form, text: &[u8]) -> Result<(Self, usize)> {
        let mut part = Self::new(form);
        let (mut records, mut row) = (Records::new(text, form.delimiter), Row::default());
        part.values.reserve(text.len() / 8);
        while records.read(&mut row).is_some() {
            if let Some(remark) = comment(&row.text) {
                refuse_octave(remark, true)?;
                let is_shaped = row.len() == form.names.len();
                if !(form.starts_with_label && is_shaped && could_be_labelled(&row, form.delimiter))
                {
                    let has_number = row.fields().skip(1).any(is_number);
                    part.commented_out += usize::from(is_shaped && has_number);
                    continue;
                }
            }
            match row.field(0) {
                _ if row.text == form.header => {}
                label if names_summary(label) => part.summaries.push(row.clone()),
                _ => part.load_summaries().and_then(|()| part.load(&mut row))?,
            }
        }
        part.lines = row.line - 1;
        Ok((part, row.offset))
    }

    pub fn append(&mut self, mut part: Self) -> Result<()> {
        if !part.values.is_empty() {
            self.load_summaries()?;
        }
        memory::reserve(&mut self.values, part.values.len())?;
        self.values.append(&mut part.values);
        self.groups.merge(part.groups);
        for (gaps, more) in self.gaps.iter_mut().zip(part.gaps) {
            (gaps.words, gaps.missing) = (gaps.words + more.words, gaps.missing + more.missing);
            for (first, later) in gaps.first.iter_mut().zip(more.first) {
                let later = later.map(|(line, field)| (self.lines + line, field));
                *first = first.take().or(later);
            }
        }
        let moved = |&(line, found): &(usize, usize)| (self.lines + line, found);
        self.ragged.extend(part.ragged.iter().map(moved));
        (part.summaries.iter_mut()).for_each(|row| row.line += self.lines);
        self.summaries.append(&mut part.summaries);
        self.has_inner_summary |= part.has_inner_summary;
        self.commented_out += part.commented_out;
        self.lines += part.lines;
        Ok(())
    }

    /// Takes the rows that were held back as data.
    fn load_summaries(&mut self) -> Result<()> {
        self.has_inner_summary |= !self.summaries.is_empty();
        let mut held = std::mem::take(&mut self.summaries);
        held.iter_mut().try_for_each(|row| self.load(row))
    }

    fn rows(&self) -> usize {
        self.values.len() / self.gaps.len()
    }

    fn load(&mut self, row: &mut Row) -> Result<()> {
        let (plan, names, decimal) = (&self.form.plan, &self.form.names, self.form.decimal);
        memory::reserve(&mut self.values, self.gaps.len())?;
        self.groups.extend(plan.group.map(|at| row.field(at)));
        if !row.fits(names.len()) {
            self.values.extend(self.gaps.iter().map(|_| f64::NAN));
            self.ragged.push((row.line, row.len()));
            return Ok(());
        }
        // Most rows hold plain numbers alone, once their decimal mark is a point.
        let swap = |row: &mut Row| (decimal == Decimal::Comma).then(|| row.swap_marks());
        let start = self.values.len();
        swap(row);
        let value = |&column: &usize| plain(row.field(column)).unwrap_or(f64::NAN);
        self.values.extend(plan.data.iter().map(value));
        swap(row);
        let cells = self.values[start..].iter_mut().enumerate();
        for (at, value) in cells.filter(|(_, value)| !value.is_finite()) {
            let field = row.field(plan.data[at]);
            *value = match Cell::read(field, decimal) {
                Cell::Number(value) => value,
                flaw => self.gaps[at].record(flaw, row.line, field),
            };
        }
        Ok(())
    }

    /// Leaves out the columns that proved not to be numeric, then names the first flaw in the rest,
    /// unless the options allow for it.
    pub fn finish(mut self, options: &ReadOptions) -> Result<Dataset> {
        let (plan, names, decimal) = (&self.form.plan, &self.form.names, self.form.decimal);
        if self.has_inner_summary || self.summaries.len() >= self.rows() {
            self.load_summaries()?;
        }
        let (rows, width) = (self.rows(), names.len());
        let values = shaped(self.values, rows, self.gaps.len());
        let mut dataset = plan.dataset(values.into(), names, self.groups);
        if !self.summaries.is_empty() {
            dataset.note("Passed over the totals or means under the table.");
        }
        if let count @ 1.. = self.commented_out {
            dataset.note(format!(
                "Rows passed over because they start with a comment marker: {count}."
            ));
        }
        let (mut not_numeric, mut flaws) = (Vec::new(), Vec::new());
        for (index, gaps) in self.gaps.iter().enumerate() {
            let firsts = &gaps.first[usize::from(options.keep_gaps)..];
            let placed = |(line, field): (usize, _)| (line, index, dataset.label(index), field);
            match gaps.verdict(rows - self.ragged.len()) {
                Some(reason) if options.columns.is_empty() => not_numeric.push((index, reason)),
                _ => flaws.extend(firsts.iter().flatten().cloned().map(placed)),
            }
        }
        dataset.leave_out(&not_numeric);
        if dataset.matrix.columns() == 0 {
            return Err(table::no_numbers(&dataset.left_out));
        }
        if options.drop_incomplete {
            return Ok(dataset);
        }
        if let Some(&(line, found)) = self.ragged.first() {
            let cells = if found == 1 { "cell" } else { "cells" };
            let other_remedy = match (line, width, found) {
                (_, 2, 1) => "; for one column with decimal commas, use `decimal = comma`",
                (1, ..) => "; if it is a title, pass over it with `skip_lines = 1`",
                _ => "",
            };
            bail!(
                Malformed,
                "line {line} has {found} {cells} where other rows have {width}; correct it, or drop such rows with `drop_incomplete`{other_remedy}"
            );
        }
        let Some((line, _, column, field)) = flaws.into_iter().min() else {
            return Ok(dataset);
        };
        let text = quote(&field);
        let flaw = match Cell::read(&field, decimal) {
            _ if field.is_empty() => "is empty".to_owned(),
            Cell::Misspelt => format!(
                "holds {text}, whose decimal mark differs from the rest of the file (see `decimal`)"
            ),
            _ => format!("holds {text}, which is not a finite number"),
        };
        let cell = format!("line {line}, column {column:?} {flaw}");
        Err(incomplete::refusal(&cell, &dataset.matrix))
    }
}

impl Gaps {
    /// Counts a cell, and gives the value that stands for it.
    #[cold]
    fn record(&mut self, cell: Cell, line: usize, field: &[u8]) -> f64 {
        self.words += usize::from(cell == Cell::Text);
        self.missing += usize::from(cell == Cell::Missing);
        self.first[usize::from(cell != Cell::Missing)]
            .get_or_insert_with(|| (line, field.to_vec()));
        f64::NAN
    }

    /// Why a column of so many cells is not numeric after all. Where numbers are as common as words,
    /// the words are strays, to be reported.
    fn verdict(&self, cells: usize) -> Option<Reason> {
        let numbers = cells - self.words - self.missing;
        match &self.first {
            [_, Some((_, word))] if self.words > numbers => Some(date_or_text(word)),
            [None, None] => None,
            _ => (numbers == 0).then_some(Reason::Empty),
        }
    }
}
