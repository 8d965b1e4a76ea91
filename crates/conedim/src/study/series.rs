//! The part of a study that knows that its rows are in time order.

use std::sync::OnceLock;

use super::{Options, Source};
use crate::series::{Embed, Review, TimeSeries, Timeline, Unfolding, is_serial};
use crate::{Analysis, Estimate, Estimator, Points, Result, Settings};

/// A series at the embedding dimension that was asked for or chosen.
#[derive(Debug)]
pub(super) struct Embedded<'a> {
    pub series: TimeSeries<'a>,
    pub dimension: usize,
    unfolding: Option<Unfolding>,
    review: OnceLock<Review>,
}

impl<'a> Embedded<'a> {
    pub fn new(
        points: Points<'a>,
        embed: Embed,
        options: &Options,
        source: &Source,
    ) -> Result<Self> {
        let timeline = options
            .timeline
            .clone()
            .or_else(|| source.timeline(0..points.rows()));
        let series = TimeSeries::new(points)?
            .timeline(timeline)?
            .delay(options.delay)
            .theiler(options.theiler);
        let (dimension, unfolding) = match embed {
            Embed::Dimension(dimension) => (dimension, None),
            Embed::Auto => {
                let unfolding = series.unfolding(&options.settings())?;
                (unfolding.dimension, Some(unfolding))
            }
        };
        Ok(Self {
            series,
            dimension,
            unfolding,
            review: OnceLock::new(),
        })
    }

    /// The delay vectors.
    pub fn analysis(&self, settings: &Settings) -> Result<Analysis<'static>> {
        let analysis = self.series.embed(self.dimension, settings)?;
        Ok(self
            .unfolding
            .iter()
            .map(Unfolding::note)
            .fold(analysis, Analysis::with_note))
    }

    /// Judges what `method` made of the delay vectors. Only one that was `asked` for gets the curves.
    pub fn judge(
        &self,
        method: &dyn Estimator,
        asked: bool,
        settings: &Settings,
        estimate: &mut Estimate,
    ) -> Result<()> {
        let review = match self.review.get() {
            Some(review) => review,
            None => {
                let review = self.series.review(self.dimension, settings)?;
                self.review.get_or_init(|| review)
            }
        };
        if !asked {
            return review.judge_briefly(&self.series, method, settings, estimate);
        }
        review.judge(&self.series, method, settings, estimate)?;
        estimate
            .curves
            .extend(self.unfolding.as_ref().map(Unfolding::curve));
        Ok(())
    }
}

impl Options {
    /// These options with the [`timeline`](Self::timeline) of the `rows` that `source` describes,
    /// for the calls that take no source.
    pub fn timed(&self, source: &Source, rows: usize) -> Self {
        Self {
            timeline: self.embed.and_then(|_| source.timeline(0..rows)),
            ..self.clone()
        }
    }
}

impl Source {
    /// When each of `rows` was recorded, or `None` if the reader knows of no gaps. They are rows of
    /// the data, ascending.
    pub(super) fn timeline(&self, rows: impl Iterator<Item = usize> + Clone) -> Option<Timeline> {
        let readings = self.clock.as_ref().and_then(|clock| {
            rows.clone()
                .map(|row| clock.get(row).copied())
                .collect::<Option<Vec<_>>>()
        });
        let by_clock = readings.and_then(|readings| Timeline::of_clock(&readings));
        if by_clock.is_some() || self.dropped_rows.is_empty() {
            return by_clock;
        }
        let step = |(earlier, later): (usize, usize)| {
            let dropped = self.input_row(later) - self.input_row(earlier) - (later - earlier);
            // Among the rows of other groups, nothing tells whose the dropped ones were.
            (dropped == 0 || later == earlier + 1).then_some(1 + dropped as u64)
        };
        Some(Timeline::of_steps(rows.clone().zip(rows.skip(1)).map(step)))
    }
}

/// Whether the data is a single column whose order carries information. Sorted values do not count.
pub(super) fn is_lone_series(analysis: &Analysis<'_>) -> bool {
    if analysis.space().columns() != Some(1) || analysis.is_streamed() {
        return false;
    }
    let repeated = analysis.with_repeats();
    let rows = repeated.as_ref().unwrap_or(analysis).space().points();
    rows.is_some_and(|rows| {
        let values = |sign: f64| (0..rows.rows()).map(move |row| sign * rows.get(row, 0));
        !values(1.0).is_sorted() && !values(-1.0).is_sorted() && is_serial(rows)
    })
}
