//! What reading an input whole gives.

use conedim::{Grouping, Options, Points, Source};

/// A data set in memory.
pub struct Loaded {
    pub points: Points<'static>,
    pub source: Source,
    pub grouping: Option<Grouping>,
    /// The options that remain to be applied.
    pub options: Options,
}
