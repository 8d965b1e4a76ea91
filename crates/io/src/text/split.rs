//! Cuts text into records, and records into fields, with quoting as in RFC 4180.
//!
//! Chunks of one file are split on different threads, runs of spaces are a delimiter, and numbers
//! are parsed where they lie, which is why this is not a general CSV reader.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memchr3, memrchr2};

use super::cell::starts_with_spreadsheet_error;
use super::short_decimal::short_decimal;
use crate::Delimiter;

/// The text of a comment line, or of a Markdown fence, after its marker.
pub(super) fn comment(record: &[u8]) -> Option<&[u8]> {
    match record.trim_ascii_start() {
        line if starts_with_spreadsheet_error(line) => None,
        [b'#' | b'%', rest @ ..] | [b'/', b'/', rest @ ..] | [b'`', b'`', b'`', rest @ ..] => {
            Some(rest)
        }
        _ => None,
    }
}

/// Where the quoted text that starts at `from` ends, just before its closing quote.
fn closing_quote(text: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let quote = from + memchr(b'"', &text[from..])?;
        if text.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

impl Delimiter {
    fn matches(self, byte: u8) -> bool {
        match self {
            Self::Byte(delimiter) => byte == delimiter,
            Self::Spaces => byte == b' ' || byte == b'\t',
        }
    }

    /// Where the first record of `text` ends: at a line break outside quotes.
    fn record_end(self, text: &[u8]) -> Option<usize> {
        let mut from = 0;
        loop {
            let found = from + memchr3(b'\n', b'\r', b'"', &text[from..])?;
            if text[found] != b'"' {
                return Some(found);
            }
            // A quote within a field, as in 5" nails, is an ordinary character.
            let before = text[..found]
                .iter()
                .rfind(|&&byte| byte != b' ' || self == Self::Spaces);
            let opens = before.is_none_or(|&byte| self.matches(byte))
                && comment(&text[..found]).is_none()
                && !self.is_lone_quote(&text[found + 1..]);
            from = 1 + if opens {
                closing_quote(text, found + 1)?
            } else {
                found
            };
        }
    }

    /// Whether the quote before `after` is a word of its own, as in a file of word vectors.
    fn is_lone_quote(self, after: &[u8]) -> bool {
        self == Self::Spaces
            && after.starts_with(b" ")
            && memchr3(b'\n', b'\r', b'"', after).is_some_and(|next| after[next] != b'"')
    }

    /// The length of the whole records at the start of `text`.
    pub(super) fn whole_records(self, text: &[u8]) -> usize {
        if memchr(b'"', text).is_none() {
            return memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1);
        }
        let mut len = 0;
        while let Some(end) = self.record_end(&text[len..]) {
            len += end + 1;
        }
        len
    }

    /// The whole records of `text` that hold more than delimiters, each with its offset.
    pub(super) fn records(self, text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
        let mut next = 0;
        let all = std::iter::from_fn(move || {
            let start = next;
            next += self.record_end(&text[start..])? + 1;
            Some((start, &text[start..next - 1]))
        });
        // DOS programs end a file with Ctrl-Z.
        all.filter(move |(_, record)| {
            !record
                .iter()
                .all(|&byte| self.matches(byte) || b" \t\x1A".contains(&byte))
        })
    }

    pub(super) fn fields(self, record: &[u8]) -> Fields<'_> {
        Fields {
            rest: Some(if self == Self::Spaces {
                record.trim_ascii()
            } else {
                record
            }),
            delimiter: self,
        }
    }
}

/// The fields of a record, trimmed and unquoted.
pub(super) struct Fields<'a> {
    rest: Option<&'a [u8]>,
    delimiter: Delimiter,
}

impl<'a> Fields<'a> {
    /// Takes the next field if it is a bare finite number with a decimal point, as nearly all are.
    #[inline]
    pub fn plain_number(&mut self) -> Option<f64> {
        let mut rest = self.rest?;
        if let Some(value) = self.short_field(rest) {
            return Some(value);
        }
        while let [b' ', after @ ..] = rest {
            rest = after;
        }
        // Signs are random in real data, so a branch on them would be mispredicted half the time.
        let sign = usize::from(*rest.first()? == b'-');
        let digits =
            Some(&rest[sign..]).filter(|digits| digits.first().is_some_and(u8::is_ascii_digit))?;
        let (magnitude, len) = fast_float2::parse_partial::<f64, _>(digits).ok()?;
        let (value, len) = (
            f64::from_bits(magnitude.to_bits() | (sign as u64) << 63),
            sign + len,
        );
        let is_whole_field = rest
            .get(len)
            .is_none_or(|&next| self.delimiter.matches(next));
        (is_whole_field && value.is_finite()).then(|| {
            self.advance(rest, len);
            value
        })
    }

    /// Finding the end of a field before reading it lets the processor start on the next meanwhile.
    #[inline]
    fn short_field(&mut self, rest: &'a [u8]) -> Option<f64> {
        let Delimiter::Byte(delimiter) = self.delimiter else {
            return None;
        };
        let (value, len) = short_decimal(rest.first_chunk()?, delimiter)?;
        self.rest = Some(&rest[len + 1..]);
        Some(value)
    }

    #[inline]
    fn advance(&mut self, rest: &'a [u8], len: usize) {
        self.rest = rest.get(len + 1..);
        if self.delimiter == Delimiter::Spaces {
            self.rest = self.rest.map(<[u8]>::trim_ascii_start);
        }
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Cow<'a, [u8]>;

    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.rest?;
        let padding = rest.iter().take_while(|&&byte| byte == b' ').count();
        let is_quoted = rest.get(padding) == Some(&b'"');
        let from = is_quoted
            .then(|| closing_quote(rest, padding + 1))
            .flatten()
            .unwrap_or(0);
        let found = match self.delimiter {
            Delimiter::Byte(delimiter) => memchr(delimiter, &rest[from..]),
            Delimiter::Spaces => memchr2(b' ', b'\t', &rest[from..]),
        };
        let len = found.map_or(rest.len(), |found| from + found);
        self.advance(rest, len);
        Some(match rest[..len].trim_ascii() {
            [b'"', inner @ .., b'"'] if inner.contains(&b'"') => String::from_utf8_lossy(inner)
                .replace("\"\"", "\"")
                .into_bytes()
                .into(),
            [b'"', inner @ .., b'"'] => inner.trim_ascii().into(),
            bare => bare.into(),
        })
    }
}
