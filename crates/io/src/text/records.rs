//! Text as rows of fields. The CSV library splits those with quotes. It is handed the lines one at a
//! time, so that they can be counted and rid of what it does not know: comments, and spaces that align.

use std::io::{self, Read};
use std::ops::Range;

use csv::{ByteRecord, ReaderBuilder, Terminator};

use super::cell::{starts_with_spreadsheet_error, swapped_mark};
use crate::Delimiter;

/// The longest line that is read, in bytes.
pub(crate) const MAX_LINE: usize = 1 << 26;

/// The text of a comment line, or of a Markdown fence, after its marker.
pub(crate) fn comment(line: &[u8]) -> Option<&[u8]> {
    match line.trim_ascii_start() {
        [b'#', ..] if starts_with_spreadsheet_error(line.trim_ascii_start()) => None,
        [b'#' | b'%', rest @ ..] | [b'/', b'/', rest @ ..] | [b'`', b'`', b'`', rest @ ..] => {
            Some(rest)
        }
        _ => None,
    }
}

#[derive(Clone, Default)]
pub(crate) struct Row {
    /// Where it starts, from 1.
    pub line: usize,
    /// The bytes before it.
    pub offset: usize,
    pub text: Vec<u8>,
    /// The fields without their quotes, and where each is among them.
    bytes: Vec<u8>,
    spans: Vec<Range<usize>>,
}

impl Row {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Trimmed and unquoted.
    pub fn fields(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|column| self.field(column))
    }

    /// Empty if the row is shorter.
    #[inline]
    pub fn field(&self, column: usize) -> &[u8] {
        let span = self.spans.get(column).cloned().unwrap_or_default();
        self.bytes[span].trim_ascii()
    }

    /// Swaps points and commas in every field.
    pub fn swap_marks(&mut self) {
        self.bytes.iter_mut().for_each(|it| *it = swapped_mark(*it));
    }

    pub fn names(&self) -> Vec<String> {
        let name = |field| String::from_utf8_lossy(field).into_owned();
        self.fields().map(name).collect()
    }

    /// Whether it has this many fields, give or take delimiters at its end.
    pub fn fits(&self, width: usize) -> bool {
        self.len() >= width && (width..self.len()).all(|extra| self.field(extra).is_empty())
    }
}

/// The rows of `text`, comments included, as far as they end in a line break.
pub(crate) fn rows(text: &[u8], delimiter: Delimiter) -> impl Iterator<Item = Row> {
    let (mut records, mut row) = (Records::new(text, delimiter), Row::default());
    std::iter::from_fn(move || records.read(&mut row).map(|()| row.clone()))
}

pub(super) struct Records<'t>(csv::Reader<Lines<'t>>, ByteRecord);

impl<'t> Records<'t> {
    pub fn new(text: &'t [u8], delimiter: Delimiter) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true);
        builder.terminator(Terminator::Any(b'\n'));
        let lines = Lines {
            text,
            delimiter: delimiter.byte(),
            ..Lines::default()
        };
        builder.delimiter(lines.delimiter);
        Self(builder.from_reader(lines), ByteRecord::new())
    }

    /// Reads the next row that holds more than delimiters. If none ends in the text, the line and
    /// the offset of `row` say where the rest starts.
    pub fn read(&mut self, row: &mut Row) -> Option<()> {
        let (Self(reader, record), spans) = (self, &mut row.spans);
        let (lines, mut line) = (reader.get_mut(), &b""[..]);
        // DOS programs end a file with Ctrl-Z.
        let filler @ [delimiter, ..] = [lines.delimiter, b' ', b'\t', 0x1A];
        while line.iter().all(|byte| filler.contains(byte)) {
            (row.line, row.offset) = (lines.count + 1, lines.next);
            line = lines.advance()?;
        }
        spans.clear();
        if memchr::memchr(b'"', line).is_some() {
            lines.offer(line, false);
            reader.read_byte_record(record).ok()?;
            spans.extend((0..record.len()).filter_map(|field| record.range(field)));
            line = record.as_slice();
        } else {
            // There is nothing to parse, and through the library the whole read is slower than pandas'.
            let (is_spaced, mut start) = (delimiter == b' ', 0);
            let other = if is_spaced { b'\t' } else { delimiter };
            let mut close = |end: usize| {
                if end > start || !is_spaced {
                    spans.push(start..end);
                }
                start = end + 1;
            };
            memchr::memchr2_iter(delimiter, other, line).for_each(&mut close);
            close(line.len());
        }
        line.clone_into(&mut row.bytes);
        let Lines { text, end, .. } = reader.get_ref();
        text[row.offset..*end].clone_into(&mut row.text);
        Some(())
    }
}

#[derive(Default)]
struct Lines<'t> {
    text: &'t [u8],
    delimiter: u8,
    count: usize,
    /// Where the current line ends, and where the next starts.
    end: usize,
    next: usize,
    /// The current line, as the library gets it.
    ready: io::Cursor<Vec<u8>>,
}

impl<'t> Lines<'t> {
    /// Moves to the next line, which ends in LF, CRLF or CR.
    fn advance(&mut self) -> Option<&'t [u8]> {
        let rest = &self.text[self.next..];
        let (line, after) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest)?);
        self.end = self.next + line.len();
        self.next = self.end + 1 + usize::from(after.starts_with(b"\r\n"));
        self.count += 1;
        Some(line)
    }

    fn offer(&mut self, line: &[u8], is_quoted: bool) {
        self.ready.set_position(0);
        line.clone_into(self.ready.get_mut());
        tidy(self.ready.get_mut(), self.delimiter, is_quoted);
        self.ready.get_mut().push(b'\n');
    }
}

impl Read for Lines<'_> {
    /// The library only asks for another line while it is within quotes.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            let line = self.advance().ok_or(io::ErrorKind::UnexpectedEof)?;
            self.offer(line, true);
        }
        self.ready.read(buffer)
    }
}

/// Removes the spaces after delimiters, which would hide a quote or make empty fields.
fn tidy(line: &mut Vec<u8>, delimiter: u8, mut is_quoted: bool) {
    let is_spaced = delimiter == b' ';
    // A comment may hold a stray quote, and in a file of word vectors `"` is a word.
    let is_stray = !is_quoted && memchr::memchr_iter(b'"', line).count() % 2 == 1;
    if is_stray && comment(line).is_some() {
        line.retain(|&byte| byte != b'"');
    } else if is_stray && is_spaced && line.starts_with(b"\" ") {
        line.splice(..0, [b'"'; 3]);
    }
    let mut last = delimiter;
    line.retain_mut(|byte| {
        if *byte == b'\t' && is_spaced {
            *byte = b' ';
        }
        // Within a word, as in 5", a quote opens nothing.
        is_quoted ^= *byte == b'"' && (is_quoted || last == delimiter || last == b'"');
        let is_kept = is_quoted || *byte != b' ' || last != delimiter;
        last = if is_kept { *byte } else { last };
        is_kept
    });
    line.pop_if(|last| *last == b' ');
}
