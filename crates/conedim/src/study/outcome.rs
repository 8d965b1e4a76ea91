//! The result of a task. Serialised, it is the JSON document of the command and of Python.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Column, Comparison, LeftOut, Options, Queries, Source};
use crate::auto::Scaling;
use crate::series::Embedding;
use crate::{
    Estimate, Feature, Junction, JunctionKind, Linear, Metric, Note, Parameters, Piece, Verdict,
};

/// What a [`Task`](super::Task) found, how far that can be trusted, and on what data.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The answer.
    #[serde(flatten)]
    pub finding: Finding,
    /// How far it can be trusted. For groups, the worst of their verdicts.
    pub verdict: Verdict,
    /// The reasons for the verdict, and what was done to the data.
    pub notes: Vec<Note>,
    /// The data.
    pub input: Input,
    /// The values for each input row, if the task [asked for them](super::Task::per_row).
    #[serde(skip)]
    pub per_row: Vec<Column>,
}

impl Outcome {
    /// Each method's estimate, or nothing if this is not the outcome of estimating.
    pub fn estimates(&self) -> &[Estimate] {
        match &self.finding {
            Finding::Dimensions(dimensions) => &dimensions.estimates,
            _ => &[],
        }
    }

    /// The profile across data sets, groups or windows, if there is one.
    pub fn comparison(&self) -> Option<&Comparison> {
        match &self.finding {
            Finding::Comparison { comparison, .. } => Some(comparison),
            Finding::Groups { comparison, .. } => comparison.as_ref(),
            _ => None,
        }
    }

    /// Translates the rows that the finding names.
    pub(super) fn renumber_rows(&mut self, new: impl Fn(usize) -> usize + Copy) {
        match &mut self.finding {
            Finding::Pieces { junctions, .. } => {
                junctions.iter_mut().for_each(|it| it.row = new(it.row));
            }
            Finding::Groups { groups, .. } => {
                groups
                    .iter_mut()
                    .for_each(|it| it.outcome.renumber_rows(new));
            }
            _ => {}
        }
    }

    /// Adds the reader's notes, and gives the rows that it dropped their empty places back.
    pub(super) fn add_source(&mut self, source: &Source) {
        self.notes.splice(..0, source.to_notes());
        if source.dropped_rows.is_empty() {
            return;
        }
        self.renumber_rows(|row| source.input_row(row));
        for column in &mut self.per_row {
            column.restore_dropped(source);
        }
    }
}

/// The part of an [`Outcome`] that depends on the task.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Finding {
    /// The dimension.
    Dimensions(Dimensions),
    /// The boundary or the intersections.
    Flags(Flags),
    /// The smooth pieces.
    Pieces {
        /// The method's settings.
        parameters: Parameters,
        /// The pieces, largest first.
        pieces: Vec<Piece>,
        /// Which of them meet, how and where.
        junctions: Vec<Junction>,
    },
    /// One outcome for each group of rows.
    Groups {
        /// The column that holds the groups' labels.
        group_by: String,
        /// The groups, in the order of [`Grouping::labels`](super::Grouping::labels).
        groups: Vec<Group>,
        /// Their dimensions at one scale, in natural order, if at least two have enough points.
        #[serde(flatten)]
        comparison: Option<Comparison>,
    },
    /// Several data sets at one scale.
    Comparison {
        /// Each one's whole result.
        results: Vec<Compared>,
        /// The profile across them.
        #[serde(flatten)]
        comparison: Comparison,
    },
}

/// The first method's answer, and every method's.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Dimensions {
    /// The dimension, if there is one.
    pub dimension: Option<f64>,
    /// An interval of 95% or better.
    pub interval: Option<[f64; 2]>,
    /// The answer in a sentence of plain words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
    /// The count of principal components, if `auto` was among the methods.
    pub linear: Option<Linear>,
    /// One estimate per method. Their values per row are in [`Outcome::per_row`].
    pub estimates: Vec<Estimate>,
    /// How many of them were asked for. The rest are there for comparison.
    #[serde(skip)]
    pub asked: usize,
    /// The queries, if any were scored against the data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queries: Option<Queries>,
}

/// How many rows have a feature. Which ones is in [`Outcome::per_row`].
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Flags {
    /// What was looked for.
    pub feature: Feature,
    /// The method's name.
    pub method: String,
    /// Its settings.
    pub parameters: Parameters,
    /// The dimension that the method took the data to have.
    pub dimension: Option<f64>,
    /// The number of rows flagged.
    pub flagged: usize,
    /// The number of rows at each kind of junction, if the method tells them apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kinds: Option<BTreeMap<JunctionKind, usize>>,
    /// The number of rows on each rim, largest first, if the method finds rims.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rims: Option<Vec<usize>>,
}

/// The outcome for the rows that share a label. If the task could not run on them, it has no
/// dimension and its note `failed` gives the reason.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Group {
    /// The label.
    pub group: String,
    /// For a window, its first and last input row, counted from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<[usize; 2]>,
    /// What was found.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// The outcome for one data set of a comparison.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Compared {
    /// Its name.
    pub name: String,
    /// How far another sample of as many points would move its dimension.
    pub standard_error: Option<f64>,
    /// What was found.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// The data that a task ran on.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Input {
    /// The array or sheet that was picked from a file of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub array: Option<String>,
    /// The rows that were used.
    pub rows: usize,
    /// The columns that were used.
    pub columns: usize,
    /// The distinct points, once duplicates are merged. `None` if they were not counted.
    pub points: Option<usize>,
    /// The names of the columns, if they have any.
    pub column_names: Option<Vec<String>>,
    /// The columns that were not used.
    pub left_out: Vec<LeftOut>,
    /// The number of incomplete rows that were dropped.
    pub dropped_rows: usize,
    /// The metric, or `None` for a distance matrix.
    pub metric: Option<Metric>,
    /// The choice of scaling.
    pub scale: Scaling,
    /// The delay embedding, if the rows were read as a series.
    pub embedding: Option<Embedding>,
    /// Rows at most this far apart were not neighbours.
    pub theiler: usize,
    /// The number of points that the user asked to examine.
    pub sample: Option<usize>,
    /// The share of the true neighbours that were found, if the search was approximate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recall: Option<f64>,
    /// The seed.
    pub seed: u64,
    /// Whether only the sample and its neighbours were held in memory.
    pub streamed: bool,
}

impl Input {
    pub(super) fn new([rows, columns]: [usize; 2], source: &Source, options: &Options) -> Self {
        Self {
            array: source.array.clone(),
            rows,
            columns,
            points: None,
            column_names: source.names.clone(),
            left_out: source.left_out.clone(),
            dropped_rows: source.dropped_rows.len(),
            metric: (!options.distances).then_some(options.metric),
            scale: options.scale,
            embedding: None,
            theiler: options.theiler.unwrap_or(0),
            sample: options.sample,
            recall: None,
            seed: options.seed,
            streamed: false,
        }
    }
}
