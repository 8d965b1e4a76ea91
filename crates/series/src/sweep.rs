//! One estimator at growing embedding dimensions. On an attractor the estimate levels off; on noise
//! it keeps rising.

use conedim_core::{
    Axis, Curve, Error, Estimate, Estimator, Note, NoteCode, Result, Series, SeriesStyle, Settings,
    Verdict,
};

use crate::TimeSeries;

/// An estimate has levelled off when it changes by less than this per embedding dimension. Noise
/// gains 0.4 to 1.
const LEVEL: f64 = 0.2;

/// The most embedding dimensions tried up to the one asked for.
const STEPS: usize = 8;

/// Each embedding dimension that gave an estimate, ascending, with that estimate.
pub(crate) struct Sweep(Vec<(usize, f64)>);

impl Sweep {
    /// Runs `estimator` at embedding dimensions up to and a little past `chosen`, where it gave
    /// `value`. Unless the sweep is `whole`, only the one past it is tried.
    pub fn run(
        series: &TimeSeries<'_>,
        estimator: &(impl Estimator + ?Sized),
        (chosen, value): (usize, Option<f64>),
        whole: bool,
        settings: &Settings,
    ) -> Result<Self> {
        let first = if whole { 1 } else { STEPS };
        let mut dimensions: Vec<usize> = (first..=STEPS)
            .map(|step| (chosen * step).div_ceil(STEPS))
            .collect();
        dimensions.dedup();
        dimensions.push(chosen + (chosen / 4).max(2));

        let run = |dimension| series.embed(dimension, settings)?.run(estimator);
        let mut sweep = Vec::new();
        for dimension in dimensions {
            let value = match dimension == chosen {
                true => value,
                false => if_possible(run(dimension))?.and_then(|estimate| estimate.dimension),
            };
            sweep.extend(value.map(|value| (dimension, value)));
        }
        Ok(Self(sweep))
    }

    /// The sweep as a chart, with any `others` beside the method's own line.
    pub fn curve(&self, method: &str, others: impl IntoIterator<Item = Series>) -> Curve {
        let values = self
            .0
            .iter()
            .map(|&(dimension, value)| (dimension as f64, value));
        let own = Series::new(method, SeriesStyle::Line, values);
        Curve {
            name: "embedding-sweep".to_owned(),
            title: "Estimate against embedding dimension".to_owned(),
            x: Axis::linear("embedding dimension"),
            y: Axis::linear("dimension"),
            series: std::iter::once(own).chain(others).collect(),
            region: None,
        }
    }

    /// Lowers the verdict of an estimate that has not levelled off.
    pub fn judge(&self, estimate: &mut Estimate) {
        let Some(&[(low, before), (high, after)]) = self.0.last_chunk() else {
            let message = "No other embedding dimension gave an estimate, so saturation could not be checked.";
            return estimate.doubt(
                Verdict::LowerBound,
                Note::new(NoteCode::NoSaturation, message),
            );
        };
        let change = format!("{before:.2} at embedding dimension {low} and {after:.2} at {high}");
        let gain = (after - before) / (high - low) as f64;
        if gain >= LEVEL {
            let message = format!(
                "The estimate does not saturate: it is {change}. The series is noise, or needs a higher \
                 embedding dimension."
            );
            estimate.doubt(
                Verdict::LowerBound,
                Note::new(NoteCode::NoSaturation, message),
            );
        } else if gain <= -LEVEL {
            let message = format!(
                "The estimate falls: it is {change}. More coordinates cannot take a dimension away, so at least one \
                 of the two is wrong."
            );
            estimate.doubt(
                Verdict::Unreliable,
                Note::new(NoteCode::FallingEstimate, message),
            );
        } else {
            let message = format!("The estimate saturates: it is {change}.");
            estimate
                .notes
                .push(Note::new(NoteCode::EmbeddingSaturates, message));
            // Either embedding is as good as the other.
            estimate.interval = estimate.interval.map(|ends| including(ends, after));
        }
    }
}

/// `None` where the series or the method cannot do what was tried, which the user did not ask for.
pub(crate) fn if_possible<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Data(_) | Error::Usage(_) | Error::TooFewPoints { .. }) => Ok(None),
        result => result.map(Some),
    }
}

/// The least interval that also holds `value`.
pub(crate) fn including([low, high]: [f64; 2], value: f64) -> [f64; 2] {
    [low.min(value), high.max(value)]
}
