//! What one cell of text holds.

use crate::error::{Error, error, quote};
use crate::{Decimal, Reason};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Cell {
    Number(f64),
    /// Empty, a marker such as `NA`, or not finite.
    Missing,
    /// A number, but only with the other decimal mark.
    Misspelt,
    Text,
}

const MISSING: [&str; 12] = [
    "", "na", "n/a", "<na>", "null", "none", "missing", "-", "--", "?", ".", "\\N",
];

const SPREADSHEET_ERRORS: [&str; 7] = [
    "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!",
];

impl Cell {
    #[inline]
    pub fn read(field: &[u8], decimal: Decimal) -> Self {
        let is_marker = |word: &&str| field.eq_ignore_ascii_case(word.as_bytes());
        let is_number = |&mark: &Decimal| mark != decimal && number(field, mark).is_some();
        match number(field, decimal) {
            Some(value) if value.is_finite() => Self::Number(value),
            Some(_) => Self::Missing,
            _ if MISSING.iter().any(is_marker) => Self::Missing,
            _ if starts_with_spreadsheet_error(field) => Self::Missing,
            _ if [Decimal::Point, Decimal::Comma].iter().any(is_number) => Self::Misspelt,
            _ => Self::Text,
        }
    }

    pub fn value(self) -> Option<f64> {
        match self {
            Self::Number(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Number(_) | Self::Misspelt)
    }

    pub fn is_fraction(self) -> bool {
        matches!(self, Self::Number(value) if value.fract() != 0.0)
    }
}

/// With either decimal mark.
pub(crate) fn is_number(field: &[u8]) -> bool {
    Cell::read(field, Decimal::Point).is_numeric()
}

pub(super) fn starts_with_spreadsheet_error(text: &[u8]) -> bool {
    SPREADSHEET_ERRORS
        .iter()
        .any(|error| text.starts_with(error.as_bytes()))
}

/// The value of `field` if it is a number with this decimal mark.
#[inline]
pub(crate) fn number(field: &[u8], decimal: Decimal) -> Option<f64> {
    let pointed = |field: &[u8]| plain(field).or_else(|| formatted(field));
    if decimal == Decimal::Point {
        return pointed(field);
    }
    let mut buffer = [0; 64];
    // A comma at the end separates the items of a list.
    let swapped = (buffer.get_mut(..field.len())).filter(|_| !field.ends_with(b","))?;
    (swapped.iter_mut().zip(field)).for_each(|(to, &from)| *to = swapped_mark(from));
    pointed(swapped)
}

#[inline]
pub(super) fn swapped_mark(byte: u8) -> u8 {
    byte ^ (u8::from(byte == b',' || byte == b'.') * (b',' ^ b'.'))
}

/// Signs are random in real data, so a branch on them would be mispredicted half the time.
#[inline]
pub(super) fn plain(field: &[u8]) -> Option<f64> {
    let is_negative = (*field.first()? == b'-') & field.get(1).is_some_and(u8::is_ascii_digit);
    let magnitude: f64 = fast_float2::parse(&field[usize::from(is_negative)..]).ok()?;
    Some(f64::from_bits(
        magnitude.to_bits() | u64::from(is_negative) << 63,
    ))
}

pub(crate) fn unclear_mark(line: usize, field: &[u8]) -> Error {
    error!(
        Ambiguous,
        "line {line}: the mark in {} may separate decimals or thousands; \
         name the decimal mark with `decimal = point` or `decimal = comma`",
        quote(field)
    )
}

/// Numbers as spreadsheets show them and Fortran prints them: `−1 234,5`, `$1,200`, `(3.5)`, `12%`, `1.5D+03`.
#[cold]
fn formatted(field: &[u8]) -> Option<f64> {
    let is_padding = |symbol: char| symbol.is_whitespace() || "$€£¥".contains(symbol);
    let text = str::from_utf8(field).ok()?.trim_matches(is_padding);
    let negated = text
        .strip_prefix(['-', '−', '–'])
        .or_else(|| text.strip_suffix('-'))
        .or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    let percent = negated.unwrap_or(text).strip_suffix('%');
    let digits = percent.or(negated).unwrap_or(text).trim_matches(is_padding);
    if !digits.starts_with(|first: char| first.is_ascii_digit()) || digits.ends_with(',') {
        return None;
    }

    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let groups = Vec::from_iter(whole.split([',', ' ', '\u{A0}', '\u{202F}', '\'', '’']));
    let is_grouped = groups[0].len() <= 3
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if groups.len() > 1 && !is_grouped {
        return None;
    }
    let plain = groups.concat() + &fraction.replace(['D', 'd'], "e");
    let divisor = percent.map_or(1.0, |_| 100.0) * negated.map_or(1.0, |_| -1.0);
    Some(fast_float2::parse::<f64, _>(plain).ok()? / divisor)
}

/// Whether this is the label that a spreadsheet's closing row has.
pub(super) fn names_summary(field: &[u8]) -> bool {
    const WORDS: [&str; 7] = ["total", "totals", "sum", "mean", "average", "median", "std"];
    let field = field.strip_suffix(b":").unwrap_or(field);
    let is = |word: &str| field.eq_ignore_ascii_case(word.as_bytes());
    WORDS.into_iter().any(is) || is("grand total")
}

/// Why a column of cells like `field` is left out.
pub(crate) fn date_or_text(field: &[u8]) -> Reason {
    if looks_like_date(field) {
        Reason::Date
    } else {
        Reason::Text
    }
}

pub(super) fn looks_like_date(field: &[u8]) -> bool {
    const MONTHS: [&str; 12] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    let text = String::from_utf8_lossy(field).to_lowercase();
    let mut words = text.split(|symbol: char| !symbol.is_alphabetic());
    let names_month = words.any(|word| MONTHS.iter().any(|month| word.starts_with(month)));
    let joins_digits =
        |it: &[u8]| it[0].is_ascii_digit() && b"-/.:".contains(&it[1]) && it[2].is_ascii_digit();
    (matches!(field, [b'0'..=b'9', ..]) && field.windows(3).any(joins_digits))
        || (names_month && field.iter().any(u8::is_ascii_digit))
}
