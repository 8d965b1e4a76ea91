//! Parses the data rows, a batch of chunks at a time, so that the text is never whole in memory.

use std::borrow::Cow;
use std::io::Read;

use rayon::prelude::*;

use super::cell::{Cell, looks_like_date, names_summary};
use super::rows::{Gaps, Rows};
use super::split::comment;
use super::{fill, line_breaks, quote};
use crate::dataset::GroupsBuilder;
use crate::error::{Error, Result, bail};
use crate::{Decimal, Delimiter};

/// Small enough that a chunk and its numbers stay in a core's cache.
const CHUNK: usize = 1 << 17;

/// The longest line that is read, in bytes.
pub(super) const MAX_LINE: usize = 1 << 26;

pub(super) struct Parser<'a> {
    pub delimiter: Delimiter,
    pub decimal: Decimal,
    /// For each column of the file, whether to load it.
    pub loaded: Vec<bool>,
    pub group: Option<usize>,
    pub header: &'a [u8],
    /// Whether rows start with text or a date, so that `#12` may be a label and no comment.
    pub starts_with_label: bool,
}

impl Parser<'_> {
    /// Parses `text` and then the rest of `reader`. `lines` came before `text`.
    pub fn parse(
        &self,
        mut text: Vec<u8>,
        reader: &mut dyn Read,
        lines: usize,
        groups: &mut GroupsBuilder,
    ) -> Result<Rows> {
        let batch = 16 * CHUNK * rayon::current_num_threads().min(16);
        let mut rows = Rows {
            gaps: vec![Gaps::default(); self.loaded.len()],
            lines,
            ..Rows::default()
        };
        let mut next = Vec::new();
        let mut is_last = fill(&mut text, reader, batch)?;
        let mut finished = Vec::new();
        // Buffers go round, as fresh ones would cost as many page faults as the result does.
        let mut spare: Vec<Vec<f64>> = Vec::new();
        loop {
            let (chunks, rest) = self.chunks(&text);
            let is_stuck = !rest.is_empty() && (is_last || rest.len() >= MAX_LINE);
            let is_done = is_last || is_stuck;
            next.clear();
            next.extend_from_slice(rest);
            // While the pool parses this batch, this thread stores the one before and reads the next.
            let jobs: Vec<_> = chunks
                .into_iter()
                .map(|chunk| (chunk, spare.pop().unwrap_or_default()))
                .collect();
            let mut parsed = Vec::new();
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    parsed = jobs
                        .into_par_iter()
                        .map(|(chunk, buffer)| self.parse_chunk(chunk, buffer))
                        .collect()
                });
                for chunk in finished.drain(..) {
                    spare.push(rows.append(chunk)?);
                }
                if !is_done {
                    is_last = fill(&mut next, reader, batch)?;
                }
                Ok::<(), Error>(())
            })?;
            for (chunk, labels) in parsed {
                labels.iter().for_each(|label| groups.push(label));
                finished.push(chunk);
            }
            if is_done {
                finished
                    .into_iter()
                    .try_for_each(|chunk| rows.append(chunk).map(drop))?;
                let line = rows.lines + 1;
                return match rest.len() {
                    0 => Ok(rows),
                    MAX_LINE.. => bail!(
                        TooLarge,
                        "line {line} is longer than {MAX_LINE} bytes, or opens a quote that is never closed"
                    ),
                    _ => bail!(
                        Malformed,
                        "line {line} ({}) opens a quote that is never closed",
                        quote(rest)
                    ),
                };
            }
            std::mem::swap(&mut text, &mut next);
        }
    }

    /// Runs of whole records, and what is left after them.
    fn chunks<'t>(&self, mut text: &'t [u8]) -> (Vec<&'t [u8]>, &'t [u8]) {
        let mut chunks = Vec::new();
        let mut window = CHUNK;
        loop {
            // A carriage return at the very end may be half of a line break.
            let seen = &text[..window.min(text.len())];
            match self
                .delimiter
                .whole_records(seen.strip_suffix(b"\r").unwrap_or(seen))
            {
                0 if window >= text.len() => return (chunks, text),
                0 => window *= 2,
                len => chunks.extend(text.split_off(..len)),
            }
        }
    }

    fn is_data(&self, record: &[u8]) -> bool {
        record != self.header && comment(record).is_none_or(|rest| self.is_label(record, rest))
    }

    /// Whether the comment marker before `rest` belongs to a label: `#12`, or the word `#` in a
    /// file of word vectors.
    fn is_label(&self, record: &[u8], rest: &[u8]) -> bool {
        let next = self.delimiter.fields(rest).next().unwrap_or_default();
        let may_follow = if rest.starts_with(b" ") {
            self.delimiter == Delimiter::Spaces && Cell::read(&next, self.decimal).is_numeric()
        } else {
            !looks_like_date(&next)
        };
        self.starts_with_label
            && may_follow
            && self.delimiter.fields(record).count() == self.loaded.len()
    }

    fn parse_chunk<'t>(&self, text: &'t [u8], buffer: Vec<f64>) -> (Rows, Vec<Cow<'t, [u8]>>) {
        let width = self.loaded.len();
        let stride = self.loaded.iter().filter(|&&loaded| loaded).count();
        let mut rows = Rows {
            gaps: vec![Gaps::default(); width],
            lines: line_breaks(text),
            values: buffer,
            ..Rows::default()
        };
        rows.values.reserve((rows.lines * stride).min(text.len()));
        let mut labels = Vec::new();
        let mut flawed = Vec::new();
        // Lines are counted only where one has to be named: `line` starts at the offset `counted`.
        let (mut counted, mut line) = (0, 1);
        for (offset, record) in self
            .delimiter
            .records(text)
            .filter(|(_, record)| self.is_data(record))
        {
            let start = rows.values.len();
            let found = self.parse_record(record, &mut rows.values, &mut flawed);
            if let Some(group) = self.group {
                labels.push(self.delimiter.fields(record).nth(group).unwrap_or_default());
            }
            // A total may also stand under a column of row numbers.
            let is_summary = (self.starts_with_label || matches!(flawed[..], [(0, ..), ..]))
                && self
                    .delimiter
                    .fields(record)
                    .next()
                    .is_some_and(|label| names_summary(&label));
            rows.count += 1;
            if found == width && flawed.is_empty() && !is_summary {
                continue;
            }
            line += line_breaks(&text[counted..offset]);
            counted = offset;
            if is_summary {
                rows.summaries.push((rows.count - 1, line));
            }
            if found != width {
                rows.values.truncate(start);
                rows.values.resize(start + stride, f64::NAN);
                rows.ragged.get_or_insert((line, found));
                rows.ragged_count += 1;
                flawed.clear();
            }
            for (column, cell, field) in flawed.drain(..) {
                let gaps = &mut rows.gaps[column];
                gaps.words += usize::from(cell == Cell::Text);
                gaps.missing += usize::from(cell == Cell::Missing);
                gaps.first.get_or_insert_with(|| (line, field.into_owned()));
            }
        }
        (rows, labels)
    }

    /// Returns the number of cells. Empty ones at the end count for nothing either way.
    #[inline]
    fn parse_record<'t>(
        &self,
        record: &'t [u8],
        values: &mut Vec<f64>,
        flawed: &mut Vec<(usize, Cell, Cow<'t, [u8]>)>,
    ) -> usize {
        let mut fields = self.delimiter.fields(record);
        let has_points = self.decimal == Decimal::Point;
        for (column, &loaded) in self.loaded.iter().enumerate() {
            if loaded
                && has_points
                && let Some(value) = fields.plain_number()
            {
                values.push(value);
                continue;
            }
            let Some(field) = fields.next() else {
                return column;
            };
            if loaded {
                match Cell::read(&field, self.decimal) {
                    Cell::Number(value) => values.push(value),
                    cell => {
                        values.push(f64::NAN);
                        flawed.push((column, cell, field));
                    }
                }
            }
        }
        let extra = fields
            .enumerate()
            .filter(|(_, field)| !field.is_empty())
            .last();
        self.loaded.len() + extra.map_or(0, |(index, _)| index + 1)
    }
}
