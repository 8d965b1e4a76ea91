//! What the caller can choose or override.

use std::path::PathBuf;
use std::str::FromStr;

/// How to read a file. The default works everything out, and stops with an error where it cannot.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// Use exactly these columns, with no table rules. Each entry is a name, a position from 0, or
    /// an inclusive range `first..last` of either. Empty means every numeric column.
    pub columns: Vec<String>,
    /// The column, by name or position, whose labels split the rows into [`Groups`](crate::Groups).
    pub group_by: Option<String>,
    /// A file with a label for each row, which splits the rows into groups. If it has several
    /// columns, `group_by` names one of them.
    pub labels: Option<PathBuf>,
    /// The array or sheet to read from a file that holds several.
    pub array: Option<String>,
    /// Whether the file's rows or its columns are the points.
    pub points_in: Option<PointsIn>,
    /// Drop rows with a cell that is not a finite number, in place of stopping at the first.
    pub drop_incomplete: bool,
    /// Leave NaN in missing cells, for the caller to fill. Rows that lack most of their values are dropped.
    pub keep_gaps: bool,
    /// Images: the width and height to bring them all to.
    pub resize: Option<[u32; 2]>,
    /// Keep constant columns. They change angles about the origin, so the cosine metric needs them.
    pub keep_constant: bool,
    /// Keep every column of numbers, counters, IDs and constants included, and take rows as points.
    /// A few rows say too little for the rules that judge by values.
    pub keep_bookkeeping: bool,
    /// The rows are a time series, so a column that rises in every row is its clock, whatever its name.
    pub is_series: bool,
    /// Text: whether the first row holds the column names.
    pub header: Option<bool>,
    /// Text: what separates the cells.
    pub delimiter: Option<Delimiter>,
    /// Text: the decimal mark.
    pub decimal: Option<Decimal>,
    /// Text: lines to pass over at the top of the file.
    pub skip_lines: usize,
}

/// The axis of a file that runs over the points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PointsIn {
    /// Each row is a point; with more than two axes, each entry of the first.
    Rows,
    /// Each column is a point; with more than two axes, each entry of the last.
    Columns,
}

/// What separates the cells of a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delimiter {
    /// Each occurrence of this ASCII character.
    Byte(u8),
    /// Each run of spaces and tabs.
    Spaces,
}

impl Delimiter {
    pub(crate) fn byte(self) -> u8 {
        match self {
            Self::Byte(byte) => byte,
            Self::Spaces => b' ',
        }
    }
}

/// The mark between the whole and the fractional part of a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl FromStr for PointsIn {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "rows" => Ok(Self::Rows),
            "columns" => Ok(Self::Columns),
            _ => Err("expected `rows` or `columns`"),
        }
    }
}

impl FromStr for Delimiter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.as_bytes() {
            b"comma" => Ok(Self::Byte(b',')),
            b"semicolon" => Ok(Self::Byte(b';')),
            b"tab" | b"\\t" | b"\t" => Ok(Self::Byte(b'\t')),
            b"space" | b"spaces" | b" " => Ok(Self::Spaces),
            &[byte] if byte.is_ascii_punctuation() && !b"\".+-".contains(&byte) => {
                Ok(Self::Byte(byte))
            }
            _ => Err(
                "expected `comma`, `semicolon`, `tab`, `space` or a punctuation mark that no number holds",
            ),
        }
    }
}

impl FromStr for Decimal {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err("expected `point` or `comma`"),
        }
    }
}
