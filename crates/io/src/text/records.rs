//! Text as rows of fields. The CSV library splits them, and is handed the lines one at a time, so
//! that they can be counted and rid of what it does not know: comments, and spaces that align.

use std::io::{self, Read};

use csv::{ByteRecord, ReaderBuilder, Terminator};

use super::cell::starts_with_spreadsheet_error;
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
    record: ByteRecord,
}

impl Row {
    pub fn len(&self) -> usize {
        self.record.len()
    }

    /// Trimmed and unquoted.
    pub fn fields(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.record.iter().map(<[u8]>::trim_ascii)
    }

    /// Empty if the row is shorter.
    pub fn field(&self, column: usize) -> &[u8] {
        self.record.get(column).unwrap_or_default().trim_ascii()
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

pub(super) struct Records<'t>(csv::Reader<Lines<'t>>);

impl<'t> Records<'t> {
    pub fn new(text: &'t [u8], delimiter: Delimiter) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true);
        builder.terminator(Terminator::Any(b'\n'));
        Self(builder.delimiter(delimiter.byte()).from_reader(Lines {
            text,
            delimiter: delimiter.byte(),
            ..Lines::default()
        }))
    }

    /// Reads the next row that holds more than delimiters. If none ends in the text, the line and
    /// the offset of `row` say where the rest starts.
    pub fn read(&mut self, row: &mut Row) -> Option<()> {
        let lines = self.0.get_mut();
        // DOS programs end a file with Ctrl-Z.
        let filler = [lines.delimiter, b' ', b'\t', 0x1A];
        loop {
            (row.line, row.offset) = (lines.count + 1, lines.next);
            if !lines.advance(false)?.iter().all(|it| filler.contains(it)) {
                break;
            }
        }
        self.0.read_byte_record(&mut row.record).ok()?;
        let Lines { text, end, .. } = self.0.get_ref();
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
    fn advance(&mut self, is_quoted: bool) -> Option<&'t [u8]> {
        let rest = &self.text[self.next..];
        let (line, after) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest)?);
        self.end = self.next + line.len();
        self.next = self.end + 1 + usize::from(after.starts_with(b"\r\n"));
        self.count += 1;
        self.ready.set_position(0);
        line.clone_into(self.ready.get_mut());
        tidy(self.ready.get_mut(), self.delimiter, is_quoted);
        self.ready.get_mut().push(b'\n');
        Some(line)
    }
}

impl Read for Lines<'_> {
    /// The library only asks for another line while it is within quotes.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            self.advance(true).ok_or(io::ErrorKind::UnexpectedEof)?;
        }
        self.ready.read(buffer)
    }
}

/// Removes the spaces after delimiters, which would hide a quote or make empty fields.
fn tidy(line: &mut Vec<u8>, delimiter: u8, mut is_quoted: bool) {
    let is_spaced = delimiter == b' ';
    if !is_spaced && memchr::memchr(b'"', line).is_none() {
        return;
    }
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
