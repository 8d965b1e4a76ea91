//! Columns by name, and the reasons to leave one out.

use std::fmt;

/// A column that is not a coordinate.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its name, or its position from 0 if it has none.
    pub column: String,
    /// Why it was left out.
    pub reason: Reason,
}

/// Why a column is not a coordinate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It holds dates or times.
    Date,
    /// It holds words, or other values that are not numbers.
    Text,
    /// It holds class numbers, or true and false.
    Label,
    /// It numbers or identifies the rows.
    Counter,
    /// Every row has the same value.
    Constant,
    /// No row has a value.
    Empty,
    /// Another column holds a whole vector in each row, and those are the points.
    BesideVectors,
    /// It is a map, a list of records, or part of a record beside plain columns of measurements.
    Nested,
    /// It is a colour, a normal or the like in a point cloud, whose positions are the points.
    BesidePositions,
}

impl Reason {
    pub(crate) fn of(self, column: impl Into<String>) -> LeftOut {
        LeftOut {
            column: column.into(),
            reason: self,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Date => "date or time",
            Self::Text => "text",
            Self::Label => "label",
            Self::Counter => "row counter or ID",
            Self::Constant => "constant",
            Self::Empty => "empty",
            Self::BesideVectors => "beside a column of vectors",
            Self::Nested => "nested",
            Self::BesidePositions => "beside the positions",
        })
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.column, self.reason)
    }
}

/// The name of a column, or its position if it has none.
pub(crate) fn label(names: Option<&[String]>, column: usize) -> String {
    match names.map(|names| &names[column]) {
        Some(name) if !name.is_empty() => name.clone(),
        _ => column.to_string(),
    }
}

/// Names for columns that have none.
pub(crate) fn positions(count: usize) -> Vec<String> {
    (0..count).map(|position| position.to_string()).collect()
}

/// One name for each value of fields that have the given lengths. A lone vector needs none.
pub(crate) fn spread_names<'a>(
    fields: impl ExactSizeIterator<Item = (&'a str, usize)>,
) -> Option<Vec<String>> {
    let is_alone = fields.len() == 1;
    let mut names = Vec::new();
    for (name, len) in fields {
        match len {
            1 => names.push(name.to_owned()),
            _ if is_alone => return None,
            _ => names.extend((0..len).map(|index| format!("{name}[{index}]"))),
        }
    }
    Some(names)
}
