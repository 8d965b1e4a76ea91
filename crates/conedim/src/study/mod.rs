//! The layer between the methods and a front end: options and method names in, one document out.
//! The command and the Python package both go through it, so they cannot disagree.

mod columns;
mod compare;
mod comparison;
mod estimate;
mod groups;
mod layout;
mod options;
mod outcome;
mod parts;
mod per_row;
mod queries;
mod raw;
mod run;
mod scorer;
mod series;
mod source;
mod structure;
mod task;
mod windows;

pub use compare::{DataSet, compare};
pub use comparison::{Comparison, Difference, ProfileEntry};
pub use groups::{Grouping, run_groups};
pub use options::Options;
pub use outcome::{Compared, Dimensions, Finding, Flags, Group, Input, Outcome};
pub use per_row::{Column, ColumnKind};
pub use queries::Queries;
pub use raw::{Pairs, neighbor_graph, pairs, query_graph};
pub use scorer::Scorer;
pub use source::{LeftOut, Source};
pub use task::Task;
pub use windows::run_windows;

use std::sync::Arc;

use self::layout::Layout;
use self::series::Embedded;
use crate::stream::{self, Blocks};
use crate::{Analysis, Error, Note, Points, Result, Verdict};

/// Data that is ready for any number of [`Task`]s, which share its searches.
#[derive(Debug)]
pub struct Study<'a> {
    analysis: Analysis<'a>,
    series: Option<Arc<Embedded<'a>>>,
    source: Source,
    input: Input,
    layout: Layout,
}

impl<'a> Study<'a> {
    /// Checks, scales and embeds `points`, one per row, as `options` say.
    pub fn new(
        points: impl Into<Points<'a>>,
        mut source: Source,
        options: &Options,
    ) -> Result<Self> {
        if options.window.is_some() {
            let message = "`window` gives a result for each stretch of rows, so it cannot go with a single analysis";
            return Err(Error::Usage(message.into()));
        }
        let (points, options) = options.settle_columns(points.into(), &mut source)?;
        let options = &options;
        let (points, layout) = Layout::scaling(points, &source, options)?;
        let mut input = Input::new([points.rows(), points.columns()], &source, options);
        let (analysis, series) = match options.embed {
            Some(embed) => {
                let embedded = Embedded::new(points, embed, options, &source)?;
                input.embedding = Some(embedded.series.embedding(embedded.dimension));
                (
                    embedded.analysis(&options.settings())?,
                    Some(Arc::new(embedded)),
                )
            }
            None if options.distances => {
                (Analysis::from_distances(points, options.settings())?, None)
            }
            None => (Analysis::with_settings(points, options.settings())?, None),
        };
        input.points = Some(analysis.len());
        input.theiler = analysis.settings().theiler;
        Ok(Self {
            analysis,
            series,
            source,
            input,
            layout,
        })
    }

    /// A study of data that is too large for memory, from a sample of its rows and their exact
    /// neighbours. It holds what `task` needs, and may not serve another.
    pub fn stream<B: Blocks>(
        blocks: &mut B,
        source: Source,
        options: &Options,
        task: &Task,
    ) -> std::result::Result<Self, B::Error> {
        options.check()?;
        if !options.can_stream() {
            let message = "streamed data cannot go with `distances`, `embed`, `theiler`, `window`, `period`, `fill_gaps` or the scale `standard`";
            return Err(Error::Usage(message.into()).into());
        }
        let analysis = stream::analyze(blocks, &task.needs(), options.settings())?;
        let shape = [
            analysis.rows(),
            analysis.space().columns().unwrap_or_default(),
        ];
        let input = Input {
            sample: analysis.settings().sample,
            streamed: analysis.is_streamed(),
            ..Input::new(shape, &source, options)
        };
        Ok(Self {
            analysis,
            series: None,
            layout: Layout::default(),
            source,
            input,
        })
    }

    /// The analysis that the methods run on.
    pub fn analysis(&self) -> &Analysis<'a> {
        &self.analysis
    }

    /// The same points as they were for `outcome`: standardised, if its first method chose that.
    pub fn analysis_behind(&self, outcome: &Outcome) -> Result<Analysis<'a>> {
        match outcome.estimates().first() {
            Some(first) => self.seen_by(first),
            None => Ok(self.analysis.with_sample(self.input.sample, false)),
        }
    }

    /// Where one of the analysis's points stands in the columns of [`Outcome::per_row`].
    pub fn input_row(&self, point: usize) -> usize {
        self.source.input_row(self.analysis.row_of(point))
    }

    /// The same study with another sample size. It shares the searches.
    fn sampled(&self, sample: Option<usize>) -> Self {
        Self {
            analysis: self.analysis.with_sample(sample, false),
            series: self.series.clone(),
            source: self.source.clone(),
            input: Input {
                sample,
                ..self.input.clone()
            },
            layout: self.layout.clone(),
        }
    }

    fn outcome(
        &self,
        finding: Finding,
        verdict: Verdict,
        mut notes: Vec<Note>,
        per_row: Vec<Column>,
    ) -> Outcome {
        let recall = self.analysis.settings().monitor.take_recall();
        notes.extend(recall.map(Note::on_recall));
        Outcome {
            finding,
            verdict,
            notes,
            input: Input {
                recall,
                ..self.input.clone()
            },
            per_row,
        }
    }
}
