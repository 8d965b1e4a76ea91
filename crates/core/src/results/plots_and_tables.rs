//! Curves and tables, described so that they can be drawn without knowing the method.

use serde::{Deserialize, Serialize};

/// One chart. All its numbers are finite.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// A stable kebab-case name for programs, such as `dimension-by-scale`.
    pub name: String,
    /// Its heading.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// What is drawn.
    pub series: Vec<Series>,
    /// The range of x that the answer rests on.
    pub region: Option<[f64; 2]>,
}

/// An axis of a [`Curve`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Axis {
    /// What it measures.
    pub label: String,
    /// Whether it is best drawn on a logarithmic scale.
    pub log: bool,
    /// The names of the positions 0, 1, 2, …, or nothing if the axis measures a number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
}

impl Axis {
    /// An axis with a linear scale.
    pub fn linear(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            log: false,
            categories: Vec::new(),
        }
    }

    /// An axis with a logarithmic scale.
    pub fn log(label: impl Into<String>) -> Self {
        Self {
            log: true,
            ..Self::linear(label)
        }
    }

    /// An axis whose positions 0, 1, 2, … have these names, such as the layers of a network.
    pub fn categories<S: Into<String>>(
        label: impl Into<String>,
        names: impl IntoIterator<Item = S>,
    ) -> Self {
        Self {
            categories: names.into_iter().map(Into::into).collect(),
            ..Self::linear(label)
        }
    }
}

/// How a [`Series`] is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SeriesStyle {
    /// Separate marks, for measurements.
    Points,
    /// A joined line, for a fit or a trend.
    Line,
}

/// One set of values in a [`Curve`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// Its entry in the legend.
    pub label: String,
    /// How it is drawn.
    pub style: SeriesStyle,
    /// The horizontal positions.
    pub x: Vec<f64>,
    /// The value at each.
    pub y: Vec<f64>,
    /// An interval around each value: a band round a line, and error bars on points or categories.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub band: Option<Vec<[f64; 2]>>,
}

impl Series {
    /// A series of the (x, y) pairs in which both numbers are finite.
    pub fn new(
        label: impl Into<String>,
        style: SeriesStyle,
        values: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let (x, y) = values
            .into_iter()
            .filter(|(x, y)| x.is_finite() && y.is_finite())
            .unzip();
        Self {
            label: label.into(),
            style,
            x,
            y,
            band: None,
        }
    }
}

/// A small table, such as the coefficients of a regression.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// A stable kebab-case name for programs, such as `regression`.
    pub name: String,
    /// Its heading.
    pub title: String,
    /// The heading of each column.
    pub columns: Vec<String>,
    /// The cells, row by row.
    pub rows: Vec<Vec<Cell>>,
    /// A line that goes under it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub footer: Option<String>,
}

/// One cell of a [`Table`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    /// A finite number.
    Number(f64),
    /// Text.
    Text(String),
    /// No value.
    Empty,
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        if number.is_finite() {
            Self::Number(number)
        } else {
            Self::Empty
        }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}
