//! Text as records and their fields. The CSV library undoes quoting; this adds line numbers,
//! comments, and runs of spaces as a delimiter.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use memchr::{memchr, memchr_iter, memchr2, memchr2_iter};

use super::cell::starts_with_spreadsheet_error;
use crate::Delimiter;

/// The text of a comment line, or of a Markdown fence, after its marker.
pub(crate) fn comment(record: &[u8]) -> Option<&[u8]> {
    match record.trim_ascii_start() {
        [b'#', ..] if starts_with_spreadsheet_error(record.trim_ascii_start()) => None,
        [b'#' | b'%', rest @ ..] | [b'/', b'/', rest @ ..] | [b'`', b'`', b'`', rest @ ..] => {
            Some(rest)
        }
        _ => None,
    }
}

/// Goes through the whole records of a text, passing over those that hold only delimiters.
pub(crate) struct Records<'t> {
    /// What has not been read. At the end, a record that is unfinished.
    pub rest: &'t [u8],
    /// The number of lines before `rest`.
    pub lines: usize,
    delimiter: Delimiter,
    splitter: Reader,
    /// The current record, unless it had quotes and is in `unquoted`.
    plain: Option<&'t [u8]>,
    unquoted: Vec<u8>,
    /// Where its fields are.
    spans: Vec<Range<usize>>,
}

impl<'t> Records<'t> {
    pub fn new(text: &'t [u8], delimiter: Delimiter) -> Self {
        Self {
            rest: text,
            lines: 0,
            delimiter,
            splitter: ReaderBuilder::new().delimiter(delimiter.byte()).build(),
            plain: None,
            unquoted: Vec::new(),
            spans: Vec::new(),
        }
    }

    /// The fields of the current record, trimmed and unquoted.
    #[inline]
    pub fn fields(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        let record = self.plain.unwrap_or(&self.unquoted);
        self.spans
            .iter()
            .map(|span| record[span.clone()].trim_ascii())
    }

    /// Moves to the next record, and gives its line, from 1, and its text.
    pub fn advance(&mut self) -> Option<(usize, &'t [u8])> {
        loop {
            let (text, line) = (self.rest, self.lines + 1);
            let mut end = memchr2(b'\n', b'\r', text)?;
            // DOS programs end a file with Ctrl-Z.
            let is_filler = |byte: &u8| *byte == self.delimiter.byte() || b" \t\x1A".contains(byte);
            let is_blank = text[..end].iter().all(is_filler);
            if !is_blank {
                end = self.split(end)?;
            }
            self.rest = &text[end + 1 + usize::from(text[end..].starts_with(b"\r\n"))..];
            self.lines += 1;
            if !is_blank {
                return Some((line, &text[..end]));
            }
        }
    }

    /// Splits the record whose first line ends at `end`, and gives the end of its last.
    fn split(&mut self, end: usize) -> Option<usize> {
        let (line, is_spaced) = (&self.rest[..end], self.delimiter == Delimiter::Spaces);
        // A comment may hold a stray quote, and in a file of word vectors `"` is a word.
        let has_quoting = memchr(b'"', line).is_some()
            && (memchr_iter(b'"', line).count().is_multiple_of(2)
                || !(comment(line).is_some() || (is_spaced && line.starts_with(b"\" "))));
        self.spans.clear();
        self.plain = Some(line).filter(|_| !has_quoting);
        if has_quoting {
            return self.split_quoted();
        }
        // Without quotes there is nothing to parse, and searching is twice as fast.
        let (delimiter, mut start) = (self.delimiter.byte(), 0);
        let other = if is_spaced { b'\t' } else { delimiter };
        let mut close = |at: usize| {
            if at > start || !is_spaced {
                self.spans.push(start..at);
            }
            start = at + 1;
        };
        memchr2_iter(delimiter, other, line).for_each(&mut close);
        close(end);
        Some(end)
    }

    /// Goes field by field, as the library sees a quote only directly after a delimiter.
    fn split_quoted(&mut self) -> Option<usize> {
        self.unquoted
            .resize(self.unquoted.len().max(self.rest.len()), 0);
        let (mut at, mut len) = (0, 0);
        loop {
            at += self.rest[at..]
                .iter()
                .take_while(|&&byte| byte == b' ')
                .count();
            let input = Some(&self.rest[at..]).filter(|input| !input.is_empty())?;
            let (outcome, read, written) =
                self.splitter.read_field(input, &mut self.unquoted[len..]);
            let ReadFieldResult::Field { record_end } = outcome else {
                return None;
            };
            if read > 1 || self.delimiter != Delimiter::Spaces {
                self.spans.push(len..len + written);
            }
            (at, len) = (at + read, len + written);
            if record_end {
                self.lines += memchr_iter(b'\n', &self.rest[..at - 1]).count();
                return Some(at - 1);
            }
        }
    }
}

/// A record that is kept.
pub(crate) struct Row<'t> {
    /// Where it starts in the text.
    pub offset: usize,
    pub line: usize,
    pub text: &'t [u8],
    pub fields: Vec<Vec<u8>>,
}

/// The whole records of `text`, comments included.
pub(crate) fn rows(text: &[u8], delimiter: Delimiter) -> impl Iterator<Item = Row<'_>> {
    let mut records = Records::new(text, delimiter);
    std::iter::from_fn(move || {
        let (line, record) = records.advance()?;
        Some(Row {
            offset: record.as_ptr().addr() - text.as_ptr().addr(),
            line,
            text: record,
            fields: records.fields().map(<[u8]>::to_vec).collect(),
        })
    })
}
