//! What one cell of text holds.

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
        match plain(field, decimal) {
            Some(value) if value.is_finite() => Self::Number(value),
            _ => Self::read_unusual(field, decimal),
        }
    }

    #[cold]
    fn read_unusual(field: &[u8], decimal: Decimal) -> Self {
        let other = if decimal == Decimal::Point {
            Decimal::Comma
        } else {
            Decimal::Point
        };
        match number(field, decimal) {
            Some(value) if value.is_finite() => Self::Number(value),
            Some(_) => Self::Missing,
            None if MISSING
                .iter()
                .any(|word| field.eq_ignore_ascii_case(word.as_bytes())) =>
            {
                Self::Missing
            }
            None if starts_with_spreadsheet_error(field) => Self::Missing,
            None if number(field, other).is_some() => Self::Misspelt,
            None => Self::Text,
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
pub(crate) fn number(field: &[u8], decimal: Decimal) -> Option<f64> {
    plain(field, decimal).or_else(|| formatted(str::from_utf8(field).ok()?, decimal))
}

#[inline]
fn plain(field: &[u8], decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::Point {
        // Signs are random in real data, so a branch on them would be mispredicted half the time.
        let sign =
            usize::from((*field.first()? == b'-') & field.get(1).is_some_and(u8::is_ascii_digit));
        let magnitude: f64 = fast_float2::parse(&field[sign..]).ok()?;
        return Some(f64::from_bits(magnitude.to_bits() | (sign as u64) << 63));
    }
    // A comma at the end separates the items of a list.
    if field.ends_with(b",") || field.contains(&b'.') {
        return None;
    }
    let mut buffer = [0; 64];
    let pointed = buffer.get_mut(..field.len())?;
    for (to, &from) in pointed.iter_mut().zip(field) {
        *to = if from == b',' { b'.' } else { from };
    }
    fast_float2::parse(pointed).ok()
}

/// Numbers as spreadsheets show them and Fortran prints them: `−1 234,5`, `$1,200`, `(3.5)`, `12%`, `1.5D+03`.
fn formatted(text: &str, decimal: Decimal) -> Option<f64> {
    let is_padding = |symbol: char| symbol.is_whitespace() || "$€£¥".contains(symbol);
    let text = text.trim_matches(is_padding);
    let negated = text
        .strip_prefix(['-', '−', '–'])
        .or_else(|| text.strip_suffix('-'))
        .or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    let percent = negated.unwrap_or(text).strip_suffix('%');
    let digits = percent.or(negated).unwrap_or(text).trim_matches(is_padding);
    if !digits.starts_with(|first: char| first.is_ascii_digit()) || digits.ends_with(',') {
        return None;
    }

    let (mark, grouping) = if decimal == Decimal::Point {
        ('.', ',')
    } else {
        (',', '.')
    };
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole
        .split([grouping, ' ', '\u{A0}', '\u{202F}', '\'', '’'])
        .collect();
    let is_grouped = groups[0].len() <= 3
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if groups.len() > 1 && !is_grouped {
        return None;
    }
    let point = if fraction.is_empty() { "" } else { "." };
    let value: f64 =
        fast_float2::parse(groups.concat() + point + &fraction.replace(['D', 'd'], "e")).ok()?;
    let value = if percent.is_some() {
        value / 100.0
    } else {
        value
    };
    Some(if negated.is_some() { -value } else { value })
}

/// Whether this is the label that a spreadsheet's closing row has.
pub(super) fn names_summary(field: &[u8]) -> bool {
    const WORDS: [&str; 8] = [
        "total",
        "totals",
        "grand total",
        "sum",
        "mean",
        "average",
        "median",
        "std",
    ];
    let field = field.strip_suffix(b":").unwrap_or(field);
    WORDS
        .iter()
        .any(|word| field.eq_ignore_ascii_case(word.as_bytes()))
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
    let between_digits = field
        .windows(3)
        .filter(|w| w[0].is_ascii_digit() && b"-/.:".contains(&w[1]) && w[2].is_ascii_digit());
    let text = String::from_utf8_lossy(field).to_lowercase();
    let names_month = text
        .split(|symbol: char| !symbol.is_alphabetic())
        .any(|word| MONTHS.iter().any(|month| word.starts_with(month)));
    let starts_with_digit = field.first().is_some_and(u8::is_ascii_digit);
    (starts_with_digit && between_digits.count() > 0)
        || (names_month && field.iter().any(u8::is_ascii_digit))
}
