//! Delay embedding: from rows in time order to points.

use std::str::FromStr;

use conedim_core::series::Lags;
use conedim_core::{Analysis, Error, Metric, Note, NoteCode, Points, Result, Settings, Space};
use ndarray::Array2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Timeline, dependence};

/// The most values in one embedding: 8 GiB.
const MAX_VALUES: usize = 1 << 30;

/// Rows in time order, with one column per measured variable.
#[derive(Debug, Clone)]
pub struct TimeSeries<'a> {
    pub(crate) values: Points<'a>,
    pub(crate) lags: Lags,
    theiler: Option<usize>,
    /// `None` if the series has no gaps.
    pub(crate) timeline: Option<Timeline>,
}

/// An embedding dimension as a user asks for it. As text and in JSON it is `auto` or the number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Embed {
    /// The one that [`TimeSeries::unfolding`] chooses.
    Auto,
    /// This many delayed copies of each column.
    Dimension(usize),
}

const EMBED_CHOICES: &str = "`embed` must be `auto` or a whole number";

impl From<usize> for Embed {
    fn from(dimension: usize) -> Self {
        Self::Dimension(dimension)
    }
}

impl FromStr for Embed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match (text, text.parse()) {
            ("auto", _) => Ok(Self::Auto),
            (_, Ok(dimension)) => Ok(Self::Dimension(dimension)),
            _ => Err(Error::Usage(EMBED_CHOICES.into())),
        }
    }
}

impl Serialize for Embed {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        match self {
            Self::Auto => out.serialize_str("auto"),
            Self::Dimension(dimension) => dimension.serialize(out),
        }
    }
}

impl<'de> Deserialize<'de> for Embed {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        let value = conedim_core::Value::deserialize(input)?;
        let text = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        text.parse().map_err(de::Error::custom)
    }
}

/// How a series is turned into points. All lengths are in rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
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
            timeline: None,
        })
    }

    /// Says when each row was recorded, so that no point is made of rows from the wrong times.
    pub fn timeline(self, timeline: impl Into<Option<Timeline>>) -> Result<Self> {
        let (timeline, rows) = (timeline.into(), self.values.rows());
        if timeline.as_ref().is_some_and(|times| times.rows() != rows) {
            return Err(Error::Usage(format!(
                "each of the {rows} rows needs one time"
            )));
        }
        Ok(Self {
            timeline: timeline.filter(|times| times.gaps() > 0),
            ..self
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
        dependence::is_serial(&self.values)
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
        let (starts, gaps) = self.starts(dimension, delay)?;
        let mut points = Array2::zeros((starts.len(), shape.1));
        for (mut point, &start) in points.rows_mut().into_iter().zip(&starts) {
            let point = point.as_slice_mut().expect("rows are contiguous");
            for (copy, values) in point.chunks_mut(columns).enumerate() {
                let row = self.after(start as usize, copy * delay);
                self.values
                    .read_row(row.expect("a start has all its rows"), values);
            }
        }
        let message = format!(
            "The series was embedded in {dimension} dimensions with delay {delay} and Theiler window {theiler}."
        );
        let settings = Settings {
            theiler,
            ..settings.clone()
        };
        let analysis = Analysis::with_settings(points, settings)?.at_rows(&starts, rows);
        let notes = [Note::new(NoteCode::Embedded, message)]
            .into_iter()
            .chain(gaps);
        Ok(notes.fold(analysis, Analysis::with_note))
    }

    /// The row that was recorded `lag` intervals after `row`, which is not among the last `lag`.
    fn after(&self, row: usize, lag: usize) -> Option<usize> {
        match &self.timeline {
            None => Some(row + lag),
            Some(timeline) => timeline.after(row, lag),
        }
    }

    /// The rows at which a point starts, and what the gaps did to them.
    fn starts(&self, dimension: usize, delay: usize) -> Result<(Vec<u32>, Option<Note>)> {
        let span = span(dimension, delay);
        let all = 0..(self.values.rows() - span) as u32;
        let Some(timeline) = &self.timeline else {
            return Ok((all.collect(), None));
        };
        let has_its_rows = |&row: &u32| {
            (1..dimension).all(|copy| self.after(row as usize, copy * delay).is_some())
        };
        let mut starts: Vec<u32> = all.filter(has_its_rows).collect();
        let is_unbroken = |&row: &u32| timeline.is_unbroken(row as usize, span);
        let (gaps, unbroken) = (
            timeline.gaps(),
            starts.iter().filter(|row| is_unbroken(row)).count(),
        );
        let message = if starts.len() < 2 {
            return Err(Error::Data(format!(
                "the series has {gaps} gaps, and they leave no points of {dimension} values with delay {delay}; \
                 lower one of the two, resample the series at even times, or remove its time column"
            )));
        } else if 2 * unbroken >= starts.len() {
            starts.retain(is_unbroken);
            format!(
                "Gaps in the series: {gaps}. Only the {unbroken} points that span none were used."
            )
        } else {
            format!(
                "Gaps in the series: {gaps}, so many that only {unbroken} points lie between them. The missing rows \
                 kept their place in time, and the {} points that need none of them were used.",
                starts.len()
            )
        };
        Ok((starts, Some(Note::new(NoteCode::Gaps, message))))
    }
}

/// The time from a point's first coordinate to its last.
fn span(dimension: usize, delay: usize) -> usize {
    dimension.saturating_sub(1).saturating_mul(delay)
}
