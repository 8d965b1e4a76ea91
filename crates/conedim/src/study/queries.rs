//! The summary of the queries that were scored.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Column, ColumnKind};

/// What the queries of an outcome come to. Their own values are in
/// [`Outcome::per_row`](super::Outcome::per_row).
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Queries {
    /// How many were scored.
    pub rows: usize,
    /// How many of them lie off the data.
    pub outside: usize,
    /// The mean of each method's column.
    pub mean: BTreeMap<String, f64>,
    /// How many values each mean is over.
    #[serde(skip)]
    counts: BTreeMap<String, usize>,
}

impl Queries {
    /// Takes in the [scores](super::Scorer::score) of one more batch.
    pub fn add(&mut self, scores: &[Column]) {
        for Column { name, kind, values } in scores {
            let present = values.iter().filter(|value| !value.is_nan());
            if *kind == ColumnKind::Outside {
                self.rows += present.clone().count();
                self.outside += present.filter(|&&flag| flag == 1.0).count();
            } else if *kind == ColumnKind::Dimension && present.clone().next().is_some() {
                let count = self.counts.entry(name.clone()).or_default();
                let mean = self.mean.entry(name.clone()).or_default();
                // Value by value, so that the bits do not depend on where the batches end.
                for value in present {
                    *count += 1;
                    *mean += (value - *mean) / *count as f64;
                }
            }
        }
    }
}
