//! Parses the data rows, a batch of chunks at a time, so that the text is never whole in memory.

use std::io::Read;

use rayon::prelude::*;

use super::cell::{Cell, names_summary};
use super::comments::{could_be_labelled, refuse_octave};
use super::records::{Records, comment};
use super::rows::Rows;
use super::start::{MAX_LINE, fill};
use crate::error::{Result, bail, quote};
use crate::groups::GroupsBuilder;
use crate::{Decimal, Delimiter};

/// Small enough that a chunk and its numbers stay in a core's cache.
const CHUNK: usize = 1 << 18;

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

/// What a chunk of text held.
struct Parsed {
    rows: Rows,
    labels: Vec<Vec<u8>>,
    /// The length of a record that goes on past the chunk.
    unfinished: usize,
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
        let batch = 8 * CHUNK * rayon::current_num_threads().min(16);
        let mut rows = Rows::new(self.loaded.len(), lines);
        loop {
            let is_last = fill(&mut text, reader, batch)?;
            // A carriage return at the very end may be half of a line break.
            let whole = text.strip_suffix(b"\r").unwrap_or(&text);
            let chunks = chunks(whole);
            let parsed: Vec<_> = chunks
                .par_iter()
                .map(|chunk| self.parse_chunk(chunk))
                .collect();
            let mut done = 0;
            for (chunk, parsed) in chunks.iter().zip(parsed) {
                let (mut parsed, mut len) = (parsed?, chunk.len());
                // The chunk was cut within quotes, so the later ones did not start at a record.
                if parsed.unfinished > 0 && done + len < whole.len() {
                    (parsed, len) = (self.parse_chunk(&whole[done..])?, whole.len() - done);
                }
                done += len - parsed.unfinished;
                parsed.labels.iter().for_each(|label| groups.push(label));
                rows.append(parsed.rows)?;
                if len != chunk.len() {
                    break;
                }
            }
            text.drain(..done);
            let line = rows.lines + 1;
            match text.len() {
                0 if is_last => return Ok(rows),
                MAX_LINE.. => bail!(
                    TooLarge,
                    "line {line} is longer than {MAX_LINE} bytes, or opens a quote that is never closed"
                ),
                _ if is_last => bail!(
                    Malformed,
                    "line {line} ({}) opens a quote that is never closed",
                    quote(&text)
                ),
                _ => {}
            }
        }
    }

    fn parse_chunk(&self, text: &[u8]) -> Result<Parsed> {
        let width = self.loaded.len();
        let stride = self.loaded.iter().filter(|&&loaded| loaded).count();
        let (mut rows, mut labels) = (Rows::new(width, 0), Vec::new());
        rows.values.reserve(text.len() / 8);
        let mut records = Records::new(text, self.delimiter);
        while let Some((line, record)) = records.advance() {
            let found = records.fields().len();
            if let Some(remark) = comment(record) {
                refuse_octave(remark, true)?;
                let fields: Vec<_> = records.fields().collect();
                if !(self.starts_with_label
                    && found == width
                    && could_be_labelled(remark, &fields, self.delimiter))
                {
                    let has_number = fields[1..]
                        .iter()
                        .any(|field| Cell::read(field, self.decimal).is_numeric());
                    rows.commented_out += usize::from(found == width && has_number);
                    continue;
                }
            }
            if record == self.header {
                continue;
            }
            let field = |column: usize| records.fields().nth(column).unwrap_or_default();
            labels.extend(self.group.map(|column| field(column).to_vec()));
            if record[0] > b'9' || record[0] == b'"' || record[0] == b' ' {
                rows.summaries
                    .extend(names_summary(field(0)).then_some((rows.count, line)));
            }
            rows.count += 1;
            // Empty cells at the end count for nothing.
            if found < width
                || (found > width && records.fields().skip(width).any(|field| !field.is_empty()))
            {
                rows.values.extend(std::iter::repeat_n(f64::NAN, stride));
                rows.ragged.get_or_insert((line, found));
                rows.ragged_count += 1;
                continue;
            }
            for ((field, &loaded), gaps) in records.fields().zip(&self.loaded).zip(&mut rows.gaps) {
                if loaded {
                    rows.values.push(match Cell::read(field, self.decimal) {
                        Cell::Number(value) => value,
                        flaw => gaps.record(flaw, line, field),
                    });
                }
            }
        }
        rows.lines = records.lines;
        Ok(Parsed {
            rows,
            labels,
            unfinished: records.rest.len(),
        })
    }
}

/// `text` in runs of whole lines. The last takes what is left.
fn chunks(mut text: &[u8]) -> Vec<&[u8]> {
    let mut chunks = Vec::new();
    while let Some(end) = text
        .get(CHUNK..)
        .and_then(|rest| memchr::memchr2(b'\n', b'\r', rest))
    {
        let len = CHUNK + end + 1 + usize::from(text[CHUNK + end..].starts_with(b"\r\n"));
        chunks.extend(text.split_off(..len));
    }
    chunks.push(text);
    chunks
}
