//! How a front end asks for the data to be treated.

use serde::{Deserialize, Serialize};

use crate::auto::Scaling;
use crate::periods::Periods;
use crate::series::{Embed, Timeline};
use crate::{ColumnScales, Duplicates, Engine, Error, Metric, Monitor, Points, Result, Settings};

/// How a [`Study`](crate::Study) treats its data. Each field is the command's option of that name.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Whether the data is a matrix of distances.
    pub distances: bool,
    /// The metric for coordinates.
    pub metric: Metric,
    /// Whether columns are standardised. `Auto` leaves that to the method `auto`, and every other
    /// method then takes the data as given.
    pub scale: Scaling,
    /// Which columns wrap.
    pub period: Periods,
    /// Whether a NaN is a gap to be filled from the rows around it, and not an error.
    pub fill_gaps: bool,
    /// What to do with rows that coincide.
    pub duplicates: Duplicates,
    /// The neighbour engine. It changes the speed and nothing else.
    pub engine: Engine,
    /// Allows a graph of all rows that holds only this share of the true neighbours.
    pub recall: Option<f64>,
    /// Reads the rows as a time series, and makes points of this many delayed values.
    pub embed: Option<Embed>,
    /// The steps between those values. `None` chooses it from the data.
    pub delay: Option<usize>,
    /// Rows at most this far apart are not neighbours. `None` chooses it for an embedded series.
    pub theiler: Option<usize>,
    /// Gives a result for each stretch of this many rows, through [`run_windows`](crate::run_windows).
    pub window: Option<usize>,
    /// The rows from the start of one stretch to that of the next. `None` is the whole window.
    pub step: Option<usize>,
    /// How many points to examine, against all the data. `None` leaves it to each method.
    pub sample: Option<usize>,
    /// The seed of every random choice.
    pub seed: u64,
    /// When each row of a series was recorded. A study otherwise takes that from its source.
    #[serde(skip)]
    pub timeline: Option<Timeline>,
    /// Where progress goes and cancellation comes from.
    #[serde(skip)]
    pub monitor: Monitor,
}

impl Options {
    /// Fails on values and combinations that no data could make valid.
    pub fn check(&self) -> Result<()> {
        let on_coordinates = self.metric != Metric::default()
            || self.scale == Scaling::Standard
            || self.embed.is_some();
        let problems = [
            (
                self.distances && on_coordinates,
                "a distance matrix has no coordinates, so `distances` cannot go with `metric`, `scale` or `embed`",
            ),
            (
                self.delay.is_some() && self.embed.is_none(),
                "`delay` needs `embed`, the number of delayed values in each point",
            ),
            (
                self.period.is_given()
                    && (self.distances
                        || self.embed.is_some()
                        || matches!(self.metric, Metric::Cosine | Metric::Hamming)),
                "`period` cannot go with `distances`, `embed` or the cosine or Hamming metric",
            ),
            (
                self.fill_gaps && (self.distances || self.embed.is_some()),
                "`fill_gaps` is for tables of points, and cannot go with `distances` or `embed`",
            ),
            (
                self.embed == Some(Embed::Dimension(0)),
                "`embed` must be at least 1",
            ),
            (self.delay == Some(0), "`delay` must be at least 1"),
            (self.window == Some(0), "`window` must be at least 1"),
            (self.step == Some(0), "`step` must be at least 1"),
            (
                self.step.is_some() && self.window.is_none(),
                "`step` needs `window`, the number of rows in each stretch",
            ),
            (
                self.recall
                    .is_some_and(|share| !(share > 0.0 && share <= 1.0)),
                "`recall` is a share of the true neighbours, above 0 and at most 1, as in 0.95",
            ),
            (self.sample == Some(0), "`sample` must be at least 1"),
        ];
        let problem = problems.into_iter().find(|(applies, _)| *applies);
        problem.map_or(Ok(()), |(_, message)| Err(Error::Usage(message.into())))
    }

    /// As [`check`](Self::check), for data that queries are to be judged against.
    pub fn check_for_queries(&self) -> Result<()> {
        let is_series = self.embed.is_some() || self.theiler.is_some_and(|width| width > 0);
        if self.distances || is_series || self.window.is_some() {
            return Err(Self::unfit_for_queries());
        }
        self.check()
    }

    pub(super) fn unfit_for_queries() -> Error {
        let message = "queries are single rows with coordinates, so they cannot go with `distances`, `embed`, `theiler` or `window`";
        Error::Usage(message.into())
    }

    /// Whether these options can be honoured without all the data in memory.
    pub fn can_stream(&self) -> bool {
        !self.distances
            && self.embed.is_none()
            && self.window.is_none()
            && self.theiler.unwrap_or(0) == 0
            && self.scale != Scaling::Standard
            && !self.period.is_given()
            && !self.fill_gaps
    }

    /// The part that an [`Analysis`](crate::Analysis) takes.
    pub fn settings(&self) -> Settings {
        Settings {
            metric: self.metric,
            duplicates: self.duplicates,
            engine: self.engine,
            recall: self.recall,
            sample: self.sample,
            seed: self.seed,
            theiler: self.theiler.unwrap_or(0),
            pointwise: false,
            monitor: self.monitor.clone(),
        }
    }

    /// `points`, standardised if that was asked for, with the scales that did it.
    pub(super) fn scaled<'a>(
        &self,
        points: Points<'a>,
    ) -> Result<(Points<'a>, Option<ColumnScales>)> {
        if points.is_sparse() && (self.scale == Scaling::Standard || self.embed.is_some()) {
            let message = "sparse data cannot go with `embed` or the scale `standard`, which would make it dense";
            return Err(Error::Usage(message.into()));
        }
        if self.scale != Scaling::Standard {
            return Ok((points, None));
        }
        // Scaling would spread one bad value over its column, and the error would name the wrong row.
        crate::Space::new(points.view(), Metric::Euclidean)?;
        let scales = ColumnScales::of(&points);
        Ok((scales.apply_to_points(&points)?, Some(scales)))
    }
}
