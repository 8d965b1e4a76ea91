//! Results that label every input row: boundaries, intersections and pieces.

use serde::{Deserialize, Serialize};

use crate::{Note, Parameters, Verdict};

/// What a [`Detection`] flags.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Feature {
    /// Where the data ends.
    Boundary,
    /// Where the data crosses itself.
    Intersection,
}

impl Feature {
    /// Its name, as in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Boundary => "boundary",
            Self::Intersection => "intersection",
        }
    }
}

/// How sheets or branches meet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum JunctionKind {
    /// Each carries on beyond the other.
    Crossing,
    /// Three or more leave one place, as in a Y or a T.
    Fork,
    /// Two end in a sharp edge. It is no intersection.
    Crease,
}

impl JunctionKind {
    /// Every kind, each at the position that `as usize` gives it.
    pub const ALL: [Self; 3] = [Self::Crossing, Self::Fork, Self::Crease];

    /// Its name, such as `fork`.
    pub fn as_str(self) -> &'static str {
        ["crossing", "fork", "crease"][self as usize]
    }
}

/// A flag and a score for each input row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Detection {
    /// What was looked for.
    pub feature: Feature,
    /// The method's name.
    pub method: String,
    /// Its settings.
    pub parameters: Parameters,
    /// The dimension that the method took the data to have.
    pub dimension: Option<f64>,
    /// How far the flags can be trusted.
    pub verdict: Verdict,
    /// The reasons for the verdict, and what was done to the data.
    pub notes: Vec<Note>,
    /// Whether each row has the feature.
    pub flags: Vec<bool>,
    /// The evidence at each row: finite, and higher for stronger.
    pub scores: Vec<f64>,
    /// The junction that each row is at, if the method tells their kinds apart.
    pub kinds: Option<Vec<Option<JunctionKind>>>,
    /// The flagged rows of each connected stretch of boundary, largest first, if the method finds
    /// those. On a surface the rows are in their order along the rim.
    pub rims: Option<Vec<Vec<usize>>>,
}

impl Detection {
    /// The number of rows flagged.
    pub fn flagged(&self) -> usize {
        self.flags.iter().filter(|&&flag| flag).count()
    }
}

/// The smooth pieces that the data consists of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Separation {
    /// The method's settings.
    pub parameters: Parameters,
    /// How far the pieces can be trusted.
    pub verdict: Verdict,
    /// The reasons for the verdict, and what was done to the data.
    pub notes: Vec<Note>,
    /// The pieces, largest first.
    pub pieces: Vec<Piece>,
    /// Each input row's position in `pieces`.
    pub labels: Vec<u32>,
    /// Which pieces meet, how and where.
    #[serde(default)]
    pub junctions: Vec<Junction>,
}

/// A meeting of pieces.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Junction {
    /// How they meet.
    pub kind: JunctionKind,
    /// Their positions in the list of pieces, ascending. A piece that meets itself is there once.
    pub pieces: Vec<u32>,
    /// An input row at the place.
    pub row: usize,
}

/// One smooth piece of the data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// Its dimension.
    pub dimension: usize,
    /// The number of input rows on it.
    pub size: usize,
}
