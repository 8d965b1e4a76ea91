//! One estimator at growing embedding dimensions. On an attractor the estimate levels off; on noise
//! it keeps rising.

use super::TimeSeries;
use crate::{
    Axis, Curve, Error, Estimate, Estimator, Note, NoteCode, Result, Series, SeriesStyle, Settings,
    Verdict,
};

/// An estimate has levelled off when it gains less than this per embedding dimension. Noise gains
/// 0.4 to 1.
const LEVEL: f64 = 0.2;

/// The most embedding dimensions tried up to the one asked for.
const STEPS: usize = 8;

impl TimeSeries<'_> {
    /// Runs `estimator` at this embedding dimension, and then [checks](Self::check_saturation) it.
    pub fn estimate(
        &self,
        estimator: &(impl Estimator + ?Sized),
        dimension: usize,
        settings: &Settings,
    ) -> Result<Estimate> {
        let mut estimate = self.embed(dimension, settings)?.run(estimator)?;
        self.check_saturation(estimator, dimension, settings, &mut estimate)?;
        Ok(estimate)
    }

    /// Runs `estimator` at embedding dimensions up to and a little past `chosen`, where it gave
    /// `estimate`, and adds the curve to that. One that does not level off is at best a lower bound,
    /// and so is that of a series that drifts.
    pub fn check_saturation(
        &self,
        estimator: &(impl Estimator + ?Sized),
        chosen: usize,
        settings: &Settings,
        estimate: &mut Estimate,
    ) -> Result<()> {
        let settings = Settings {
            pointwise: false,
            ..settings.clone()
        };
        let mut dimensions: Vec<usize> = (1..=STEPS)
            .map(|step| (chosen * step).div_ceil(STEPS))
            .collect();
        dimensions.dedup();
        dimensions.push(chosen + (chosen / 4).max(2));

        let run = |dimension| match self
            .embed(dimension, &settings)
            .and_then(|points| points.run(estimator))
        {
            Ok(estimate) => Ok(estimate.dimension),
            // What the series or the method cannot do at another dimension is only a gap in the sweep.
            Err(Error::Data(_) | Error::Usage(_) | Error::TooFewPoints { .. }) => Ok(None),
            Err(error) => Err(error),
        };
        let mut sweep = Vec::new();
        for dimension in dimensions {
            let value = if dimension == chosen {
                estimate.dimension
            } else {
                run(dimension)?
            };
            sweep.extend(value.map(|value| (dimension, value)));
        }
        annotate(estimate, &sweep);
        if self.lags.drifts {
            let message = "The series drifts: it stays close to where it was a fiftieth of its length before, so \
                 its delayed copies lie near a line whatever made it. Take differences, or record it for longer.";
            estimate.doubt(Verdict::LowerBound, Note::new(NoteCode::Drifting, message));
        }
        Ok(())
    }
}

/// `sweep` holds each embedding dimension that gave an estimate, ascending, with that estimate.
fn annotate(estimate: &mut Estimate, sweep: &[(usize, f64)]) {
    let values = sweep
        .iter()
        .map(|&(dimension, value)| (dimension as f64, value));
    estimate.curves.push(Curve {
        name: "embedding-sweep".to_owned(),
        title: "Estimate against embedding dimension".to_owned(),
        x: Axis::linear("embedding dimension"),
        y: Axis::linear("dimension"),
        series: vec![Series::new(&estimate.method, SeriesStyle::Line, values)],
        region: None,
    });
    let Some([(low, before), (high, after)]) = sweep.last_chunk() else {
        let message =
            "No other embedding dimension gave an estimate, so saturation could not be checked.";
        return estimate.doubt(
            Verdict::LowerBound,
            Note::new(NoteCode::NoSaturation, message),
        );
    };
    let change = format!("{before:.2} at embedding dimension {low} and {after:.2} at {high}");
    if after - before < LEVEL * (high - low) as f64 {
        let message = format!("The estimate saturates: it is {change}.");
        estimate
            .notes
            .push(Note::new(NoteCode::EmbeddingSaturates, message));
    } else {
        let message = format!(
            "The estimate does not saturate: it is {change}. The series is noise, or needs a higher \
             embedding dimension."
        );
        estimate.doubt(
            Verdict::LowerBound,
            Note::new(NoteCode::NoSaturation, message),
        );
    }
}
