//! What the reader of a result should know, with a code that programs can match.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that the reader of a result should know.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    /// What kind of note it is.
    pub code: NoteCode,
    /// One or two whole sentences for people.
    pub message: String,
}

impl Note {
    /// A note with this code and message.
    pub fn new(code: NoteCode, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
        }
    }

    /// The note on a result whose graph had this measured `recall`.
    pub fn on_recall(recall: f64) -> Self {
        let message = format!(
            "The neighbours were found approximately. In a sample checked against an exact search, \
             {:.1}% of the true ones were found. All distances are exact.",
            100.0 * recall
        );
        Self::new(NoteCode::Approximate, message)
    }
}

/// The kind of a [`Note`]. It is stored, printed and compared with text as its kebab-case name.
/// Stored results hold these names, so none is ever removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum NoteCode {
    // Reading and preparing the data.
    /// Columns that are not coordinates were not used.
    LeftOut,
    /// Incomplete rows were removed.
    DroppedRows,
    /// The reader made a choice that is worth checking.
    Reading,
    /// Rows that coincide were merged.
    Duplicates,
    /// Rows that nearly coincide were merged.
    NearDuplicates,
    /// The columns were put on one scale.
    Standardized,
    /// The answer depends on whether the columns share a unit.
    Units,
    /// Only the sampled rows of streamed data were read.
    SampleOnly,
    /// A sample was asked of a task that labels every row.
    NoSample,
    /// The data sets of a comparison were cut to one size.
    CommonSize,
    /// The neighbours were found approximately, as the recall allowed.
    Approximate,
    /// The method or the group could not be run.
    Failed,

    // The diagnostics that all estimators share.
    /// There are too few points for any number.
    TooFewPoints,
    /// There are too few points to check the number.
    FewPoints,
    /// Distances are tied, as on a grid.
    Ties,
    /// The points come in small tight groups.
    Clumps,
    /// A few central points were set aside.
    Hubs,
    /// Scatter was taken for noise.
    Noise,
    /// The data has parts of different dimension.
    MixedDimension,
    /// The formula has no value at some points.
    UndefinedPoints,
    /// The dimension changes with the size of the neighbourhood.
    Scale,
    /// The value is above what the data allows.
    Overshoot,
    /// The value is below what the data shows.
    DownwardBias,

    // Limits of single methods.
    /// The value is the highest that the method was set to try.
    Ceiling,
    /// Every pair of points is separable.
    Separable,
    /// The method cannot resolve so many dimensions.
    Saturated,
    /// No column takes more than two values.
    TwoValued,
    /// The distances are not whole numbers, as those on a lattice are.
    NotIntegers,
    /// The distances count differing categories, which have no geometry to check a value by.
    Categorical,
    /// Many points have no neighbour.
    IsolatedPoints,
    /// Many points have a copy among their neighbours.
    CoincidentNeighbors,
    /// Too few pairs lie within the radii.
    FewPairs,
    /// Pairs were counted around a sample of the points.
    SampledPairs,
    /// The model could not be fitted to the correlation sums.
    NoFit,
    /// The correlation sums follow a power law nowhere.
    NoScalingRegion,
    /// The fit disagrees with the slope over the scaling region.
    OffScalingRegion,
    /// The slope keeps changing as the radius shrinks.
    NoPlateau,
    /// Another range of radii has a different slope.
    ScaleDependent,
    /// Crowded places hold the slope down.
    UnevenDensity,
    /// The polynomial chose its highest power.
    HighestPower,

    // Time series.
    /// A single column looks like a time series.
    Series,
    /// The series was delay-embedded.
    Embedded,
    /// The estimate levels off as the embedding dimension grows.
    EmbeddingSaturates,
    /// The estimate does not level off as the embedding dimension grows.
    NoSaturation,
    /// The series changes too slowly for its length.
    Drifting,
    /// The rows follow a trajectory, and were thinned.
    Oversampled,
    /// Neighbours are neighbours in time, and few of the rows are independent.
    TimeCorrelated,
    /// The slow directions of a motion were given one spread.
    Whitened,
    /// The series has gaps.
    Gaps,
    /// The embedding dimension was chosen from the data.
    EmbeddingChosen,
    /// The estimate falls as the embedding dimension grows.
    FallingEstimate,
    /// Noise with the series' spectrum and values does not explain it.
    Nonlinear,
    /// Noise with the series' spectrum and values explains it.
    NoAttractor,
    /// The series repeats itself.
    Periodic,
    /// The values are rounded, so repeats were counted and the smallest radii were not used.
    Rounded,

    // Structure.
    /// The shape was read from a sample of the points.
    Thinned,
    /// The sample is too sparse to show its shape.
    TooSparse,
    /// It is unclear whether some sheets cross.
    UnclearSeam,
    /// The shape was read along the principal axes above the noise.
    Denoised,
    /// Half of the data gives another answer.
    Unstable,
    /// Some stretches of a surface's boundary do not close into a loop.
    OpenRim,
}

impl NoteCode {
    /// Whether it says what was done to the data, and so holds whatever becomes of the answer.
    pub fn is_on_the_data(self) -> bool {
        use NoteCode::*;
        matches!(
            self,
            Duplicates | NearDuplicates | Standardized | Embedded | EmbeddingChosen | Gaps
        )
    }
}

impl fmt::Display for NoteCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl PartialEq<&str> for NoteCode {
    fn eq(&self, name: &&str) -> bool {
        self.to_string().as_str() == *name
    }
}
