//! Time series: delay embedding, the sweep over embedding dimensions, and oversampled trajectories.
//!
//! ```
//! use conedim_core::Settings;
//! use conedim_core::series::TimeSeries;
//!
//! let wave = ndarray::Array2::from_shape_fn((2000, 1), |(time, _)| (time as f64 / 10.0).sin());
//! let series = TimeSeries::new(wave.view())?;
//! assert_eq!(series.embedding(3).delay, 9);
//!
//! // Any method runs on this, with neighbours in time left out.
//! let analysis = series.embed(3, &Settings::default())?;
//! assert_eq!(analysis.len(), 2000 - 2 * 9);
//! # Ok::<(), conedim_core::Error>(())
//! ```

mod dependence;
mod lags;
mod oversampling;
mod sweep;
#[cfg(test)]
mod tests;

use ndarray::Array2;
pub use oversampling::Oversampling;
use serde::{Deserialize, Serialize};

use self::lags::Lags;
use crate::{Analysis, Error, Metric, Note, NoteCode, Points, Result, Settings, Space};

/// The most values in one embedding: 8 GiB.
const MAX_VALUES: usize = 1 << 30;

/// Rows in time order, with one column per measured variable.
#[derive(Debug, Clone)]
pub struct TimeSeries<'a> {
    values: Points<'a>,
    lags: Lags,
    theiler: Option<usize>,
}

/// How a series is turned into points. All lengths are in rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Embedding {
    /// The number of delayed copies of each column.
    pub dimension: usize,
    /// The time from one copy to the next.
    pub delay: usize,
    /// Points at most this far apart in time are neither neighbours nor a counted pair.
    pub theiler: usize,
}

impl<'a> TimeSeries<'a> {
    /// Checks the values and chooses a delay and a Theiler window from their autocorrelation.
    pub fn new(values: impl Into<Points<'a>>) -> Result<Self> {
        let values = values.into();
        let lags = Lags::of(&Space::new(values.view(), Metric::Euclidean)?);
        Ok(Self {
            values,
            lags,
            theiler: None,
        })
    }

    /// Sets the delay. `None` keeps the one chosen from the data.
    pub fn delay(mut self, delay: impl Into<Option<usize>>) -> Self {
        self.lags.delay = delay.into().unwrap_or(self.lags.delay);
        self
    }

    /// Sets the Theiler window. `None` chooses it from the data, and 0 turns it off.
    pub fn theiler(self, theiler: impl Into<Option<usize>>) -> Self {
        Self {
            theiler: theiler.into(),
            ..self
        }
    }

    /// Whether each value of the first column says something about the next, linearly or not. If so,
    /// the rows are a series to embed and not independent points.
    pub fn is_serially_dependent(&self) -> bool {
        let rows = self.values.rows().min(dependence::ROWS);
        dependence::is_serial(
            &(0..rows)
                .map(|row| self.values.get(row, 0))
                .collect::<Vec<_>>(),
        )
    }

    /// The delay and window that go with this embedding dimension.
    pub fn embedding(&self, dimension: usize) -> Embedding {
        let delay = self.lags.delay;
        // Points that share a measurement, or hold correlated ones, are close for no reason but time.
        let related = span(dimension, delay).saturating_add(self.lags.memory);
        Embedding {
            dimension,
            delay,
            theiler: self.theiler.unwrap_or(related.min(self.values.rows() / 10)),
        }
    }

    /// The points `(x[t], x[t + delay], ..., x[t + (dimension - 1) delay])`, ready for any method.
    ///
    /// The point for time `t` belongs to row `t`, and the last rows have none. The embedding's
    /// Theiler window replaces the one in `settings`.
    pub fn embed(&self, dimension: usize, settings: &Settings) -> Result<Analysis<'static>> {
        let Embedding { delay, theiler, .. } = self.embedding(dimension);
        if dimension == 0 || delay == 0 {
            return Err(Error::Usage(
                "the embedding dimension and the delay must be at least 1".into(),
            ));
        }
        let (rows, columns) = (self.values.rows(), self.values.columns());
        let needed = span(dimension, delay)
            .saturating_add(theiler)
            .saturating_add(2);
        if rows < needed {
            return Err(Error::Data(format!(
                "the series is too short: embedding dimension {dimension} with delay {delay} and Theiler \
                 window {theiler} needs at least {needed} values, and it has {rows}; lower one of the three"
            )));
        }
        let shape = (rows - span(dimension, delay), dimension * columns);
        if shape.0.saturating_mul(shape.1) > MAX_VALUES {
            return Err(Error::Data(format!(
                "the embedding would hold {} x {} values, past the limit of {MAX_VALUES}; use a lower \
                 embedding dimension or part of the series",
                shape.0, shape.1
            )));
        }
        let points = Array2::from_shape_fn(shape, |(time, at)| {
            self.values.get(time + at / columns * delay, at % columns)
        });
        let message = format!(
            "The series was embedded in {dimension} dimensions with delay {delay} and Theiler window {theiler}."
        );
        let analysis = Analysis::with_settings(
            points,
            Settings {
                theiler,
                ..settings.clone()
            },
        )?;
        Ok(analysis
            .padded(rows)
            .with_note(Note::new(NoteCode::Embedded, message)))
    }
}

/// The time from a point's first coordinate to its last.
fn span(dimension: usize, delay: usize) -> usize {
    dimension.saturating_sub(1).saturating_mul(delay)
}
