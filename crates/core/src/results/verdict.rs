//! How far a result can be trusted.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How far a result can be trusted. Later variants are greater, so `max` gives the worse of two.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The data supports the value.
    Reliable,
    /// The method or the sample has hit a ceiling: the truth may be higher.
    LowerBound,
    /// The value belongs to the best-supported scale, and the interval spans the scales.
    ScaleDependent,
    /// The data does not support the value.
    Unreliable,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Reliable => "reliable",
            Self::LowerBound => "lower-bound",
            Self::ScaleDependent => "scale-dependent",
            Self::Unreliable => "unreliable",
        })
    }
}
