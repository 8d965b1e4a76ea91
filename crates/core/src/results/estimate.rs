//! An estimate of the dimension.

use serde::{Deserialize, Serialize};

use crate::{Curve, Method, Note, NoteCode, Parameters, Table, Verdict};

/// One method's answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The method's name.
    pub method: String,
    /// Its settings. A method overwrites any that it chose from the data with the value chosen.
    pub parameters: Parameters,
    /// The dimension, if there is one.
    pub dimension: Option<f64>,
    /// An interval of 95% or better.
    pub interval: Option<[f64; 2]>,
    /// How far the dimension can be trusted.
    pub verdict: Verdict,
    /// The reasons for the verdict, and what was done to the data.
    pub notes: Vec<Note>,
    /// The answer in a sentence of plain words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
    /// The count of principal components, if the method measured it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub linear: Option<Linear>,
    /// One value per input row, NaN where there is none. Present when the method is pointwise and
    /// [`Settings::pointwise`](crate::Settings::pointwise) is on.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "nan_for_null"
    )]
    pub pointwise: Option<Vec<f64>>,
    /// From a method that measures it, how many rows the series stays near each row's state. It is
    /// present when [`pointwise`](Self::pointwise) is.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "nan_for_null"
    )]
    pub persistence: Option<Vec<f64>>,
    /// Curves that show how the answer came about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub curves: Vec<Curve>,
    /// Tables that do the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Table>,
}

/// How many principal components the data needs. A curved shape needs more than its dimension.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Linear {
    /// Those that stand above the noise.
    pub above_noise: usize,
    /// Those that hold 90% of the variance, unless the sample is too small to count so many.
    pub for_90_percent: Option<usize>,
    /// The same for 99%.
    pub for_99_percent: Option<usize>,
}

impl Estimate {
    /// An estimate by `method`, without a value if `dimension` is not finite. It is `Unreliable` until
    /// diagnostics have earned it a better verdict.
    pub fn new(method: &(impl Method + ?Sized), dimension: f64) -> Self {
        Self {
            method: method.info().name.to_owned(),
            parameters: method.parameters(),
            dimension: dimension.is_finite().then_some(dimension),
            interval: None,
            verdict: Verdict::Unreliable,
            notes: Vec::new(),
            explanation: None,
            linear: None,
            pointwise: None,
            persistence: None,
            curves: Vec::new(),
            tables: Vec::new(),
        }
    }

    /// No value, and the reason.
    pub fn declined(method: &(impl Method + ?Sized), reason: Note) -> Self {
        Self {
            notes: vec![reason],
            ..Self::new(method, f64::NAN)
        }
    }

    /// Lowers the verdict to `verdict` unless it is already worse, and adds the reason.
    pub fn doubt(&mut self, verdict: Verdict, reason: Note) {
        self.verdict = self.verdict.max(verdict);
        self.notes.push(reason);
    }

    /// The dimension, or NaN if there is none.
    pub fn dimension(&self) -> f64 {
        self.dimension.unwrap_or(f64::NAN)
    }

    /// Whether one of the notes has this code, given as a [`NoteCode`] or by name.
    pub fn has_note<C>(&self, code: C) -> bool
    where
        NoteCode: PartialEq<C>,
    {
        self.notes.iter().any(|note| note.code == code)
    }
}

/// JSON has no NaN, so a missing value is written as null.
fn nan_for_null<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Option<Vec<f64>>, D::Error> {
    let values = Option::<Vec<Option<f64>>>::deserialize(input)?;
    Ok(values.map(|values| {
        values
            .into_iter()
            .map(|value| value.unwrap_or(f64::NAN))
            .collect()
    }))
}
