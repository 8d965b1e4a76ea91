//! The choices that hold for every method run on one analysis.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Engine, Error, Metric, Monitor};

/// What to do with rows that coincide.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Duplicates {
    /// Treat copies and near-copies as one point. Each row still gets that point's results.
    #[default]
    Merge,
    /// Treat every row as its own point.
    Keep,
}

impl FromStr for Duplicates {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "merge" => Ok(Self::Merge),
            "keep" => Ok(Self::Keep),
            _ => Err(Error::Usage(format!(
                "duplicates must be `merge` or `keep`, not `{name}`"
            ))),
        }
    }
}

/// How an [`Analysis`](crate::Analysis) treats its data.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The metric for coordinates. A distance matrix has none.
    pub metric: Metric,
    /// What to do with rows that coincide.
    pub duplicates: Duplicates,
    /// The neighbour engine. It changes the speed and nothing else.
    pub engine: Engine,
    /// Allows a graph of all points that holds only this share of the true neighbours, where that is
    /// quicker. [`Monitor::take_recall`] then has the share that was measured.
    pub recall: Option<f64>,
    /// How many points to examine, against all the data. `None` leaves it to each method.
    pub sample: Option<usize>,
    /// The seed of the sample and of any other random choice.
    pub seed: u64,
    /// Rows at most this far apart are neither neighbours nor a counted pair. 0 is off.
    pub theiler: usize,
    /// Whether estimates include a value per row. Off by default, as it takes a search around each.
    pub pointwise: bool,
    /// Where progress goes and cancellation comes from.
    #[serde(skip)]
    pub monitor: Monitor,
}
