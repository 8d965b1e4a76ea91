//! Choosing the embedding dimension.
//!
//! In too few dimensions, some neighbours are only projections of distant states, and their futures
//! part at once. This is the idea of false nearest neighbours (Kennel, Brown and Abarbanel, 1992).
//! The size of the parting is used in place of a count, since noise makes most neighbours false.

use conedim_core::local::Mean;
use conedim_core::{Axis, Curve, Note, NoteCode, Result, Series, SeriesStyle, Settings};

use crate::TimeSeries;
use crate::record::Record;

/// The most values that are searched.
const TIMES: usize = 8192;
/// The number of points examined, and of the neighbours of each.
const SEARCH: (usize, usize) = (1024, 2);
/// The most coordinates that are tried.
const MOST_COORDINATES: usize = 12;
/// An embedding is as good as the best if its forecasts are at most this many times as far off.
const AS_GOOD: f64 = 1.25;

/// An embedding dimension that was chosen from the data, with the evidence for it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Unfolding {
    /// The number of delayed copies of each column.
    pub dimension: usize,
    /// For 1, 2, ... copies, how far neighbours have parted one delay later. 1 is as far as
    /// unrelated rows.
    pub forecast_errors: Vec<f64>,
    /// The fewest copies that forecast about as well as any number does.
    sufficient: usize,
}

impl TimeSeries<'_> {
    /// Chooses the embedding dimension: one more than the fewest copies whose neighbours forecast
    /// the series about as well as any number does.
    pub fn unfolding(&self, settings: &Settings) -> Result<Unfolding> {
        let record = Record::of(self, TIMES);
        let mut forecast_errors = Vec::new();
        for copies in 1..=(MOST_COORDINATES / record.columns()).max(3) {
            let Some(found) = record.analogues(copies, record.delay, SEARCH, settings)? else {
                break;
            };
            let errors = found.iter().flat_map(|point| {
                let parted = |other: &usize| {
                    record.separation(point.time + record.delay, other + record.delay)
                };
                point
                    .times
                    .iter()
                    .map(move |other| (parted(other) / 2.0).sqrt())
            });
            forecast_errors.push(Mean::of(&errors.collect::<Vec<_>>()).value);
        }
        let best = forecast_errors
            .iter()
            .copied()
            .fold(f64::INFINITY, f64::min);
        let sufficient = 1 + forecast_errors
            .iter()
            .position(|&error| error <= AS_GOOD * best)
            .unwrap_or(0);
        Ok(Unfolding {
            // The spare one leaves room to see that the points do not fill their space.
            dimension: sufficient + 1,
            forecast_errors,
            sufficient,
        })
    }
}

impl Unfolding {
    /// The choice and its reason.
    pub fn note(&self) -> Note {
        let Self {
            dimension,
            sufficient,
            ..
        } = self;
        let reason = match self.forecast_errors.get(sufficient - 1) {
            None => "the series is too short to compare any".to_owned(),
            Some(error) => format!(
                "at {sufficient}, neighbours forecast the series with an error of {error:.1e} of its spread, no \
                 other dimension up to {} does much better, and one was added to spare",
                self.forecast_errors.len()
            ),
        };
        let message =
            format!("The embedding dimension {dimension} was chosen from the data: {reason}.");
        Note::new(NoteCode::EmbeddingChosen, message)
    }

    /// The evidence as a chart.
    pub fn curve(&self) -> Curve {
        let errors = (1..)
            .map(f64::from)
            .zip(self.forecast_errors.iter().copied());
        let all_positive = self.forecast_errors.iter().all(|&error| error > 0.0);
        Curve {
            name: "embedding-choice".to_owned(),
            title: "Forecast error against embedding dimension".to_owned(),
            x: Axis::linear("embedding dimension"),
            y: Axis {
                log: all_positive,
                ..Axis::linear("forecast error")
            },
            series: vec![Series::new(
                "neighbours' forecast",
                SeriesStyle::Line,
                errors,
            )],
            region: Some([self.sufficient as f64, self.dimension as f64]),
        }
    }
}
