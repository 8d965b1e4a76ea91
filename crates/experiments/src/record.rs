//! What an experiment leaves behind.

use std::collections::BTreeMap;

use conedim::regression::Regression;
use conedim_report::chart::Figure;
use serde::{Deserialize, Serialize};

use crate::Comparison;

/// A section's records, by the names of their experiments.
pub type Records = BTreeMap<String, Record>;

/// The results of one experiment. It prints as Markdown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Its main numbers, by name.
    #[serde(flatten)]
    pub values: serde_json::Map<String, serde_json::Value>,
    /// Published results beside ours.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
    /// A table of further numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Table>,
    /// A regression to print in full.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regression: Option<Regression>,
    /// Its figure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
}

impl Record {
    pub(crate) fn value(mut self, name: &str, value: impl Into<serde_json::Value>) -> Self {
        self.values.insert(name.to_owned(), value.into());
        self
    }

    pub(crate) fn compare(mut self, comparison: Comparison) -> Self {
        self.comparisons.push(comparison);
        self
    }

    pub(crate) fn table(
        self,
        columns: impl IntoIterator<Item = (impl Into<String>, usize)>,
        rows: Vec<Vec<f64>>,
    ) -> Self {
        let (columns, decimals) = columns
            .into_iter()
            .map(|(name, decimals)| (name.into(), decimals))
            .unzip();
        Self {
            table: Some(Table {
                columns,
                decimals,
                rows,
            }),
            ..self
        }
    }

    pub(crate) fn picture(self, stem: &str, caption: &str, figure: &Figure) -> Self {
        let picture = Picture {
            file: format!("{stem}.svg"),
            caption: caption.to_owned(),
            svg: figure.to_svg(),
        };
        Self {
            picture: Some(picture),
            ..self
        }
    }
}

/// Rows of numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The heading of each column.
    pub columns: Vec<String>,
    /// The decimals that each column is printed with.
    pub decimals: Vec<usize>,
    /// The numbers.
    pub rows: Vec<Vec<f64>>,
}

/// A figure and the file that it belongs in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// The file's name.
    pub file: String,
    /// What it shows.
    pub caption: String,
    /// The file's content, which is not part of the JSON.
    #[serde(skip)]
    pub svg: String,
}
