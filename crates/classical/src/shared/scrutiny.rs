//! The interval and verdict of every estimator here.
//!
//! These estimators err far more by bias than by chance, so a standard error alone would promise
//! too much. Each value is held against one [`Yardstick`].

use conedim_core::{Analysis, Estimate, Method, Note, NoteCode, Result, Verdict};

use super::yardstick::{ENOUGH_POINTS, ERRORS, Yardstick, hull};

/// What a method reads from the data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// Ratios of distances, which ties ruin.
    Distances,
    /// Angles or variances, which a lattice leaves intact.
    Directions,
}

/// What a method's formula gave.
#[derive(Debug, Clone, Copy)]
pub struct Measured {
    pub dimension: f64,
    /// As if the points were independent, or 0 if the method has none.
    pub standard_error: f64,
    /// The share of the centres at which the formula had a value.
    pub defined_share: f64,
    pub evidence: Evidence,
}

impl Measured {
    /// One value from directions, without a standard error.
    pub fn of_directions(dimension: f64) -> Self {
        Self {
            dimension,
            standard_error: 0.0,
            defined_share: f64::from(dimension.is_finite()),
            evidence: Evidence::Directions,
        }
    }
}

/// The estimate for a measured value, with its interval, verdict and notes.
pub fn scrutinize(
    method: &impl Method,
    analysis: &Analysis<'_>,
    measured: Measured,
) -> Result<Estimate> {
    let mut estimate = Estimate::new(method, measured.dimension);
    let yardstick = Yardstick::measure(analysis)?;
    if measured.evidence == Evidence::Distances && yardstick.is_tied() {
        let message = format!(
            "{:.0}% of successive neighbours are at tied distances, as on a grid or in coarsely \
             rounded data, so ratios of distances mislead. `auto`, `lpca` and `ess` use directions.",
            100.0 * yardstick.tied_share
        );
        let ties = Note::new(NoteCode::Ties, message);
        if yardstick.nearest_tied_share > 0.5 {
            return Ok(Estimate::declined(method, ties));
        }
        estimate.doubt(Verdict::Unreliable, ties);
    }
    if estimate.dimension.is_none() || measured.defined_share < 0.99 {
        let message = format!(
            "The formula has no value at {:.0}% of the points, where neighbours coincide, are all \
             equally far or fall inside the Theiler window.",
            100.0 * (1.0 - measured.defined_share)
        );
        let most = measured.defined_share > 0.9;
        let verdict = if most {
            Verdict::Reliable
        } else {
            Verdict::Unreliable
        };
        estimate.doubt(verdict, Note::new(NoteCode::UndefinedPoints, message));
    }
    if analysis.population() < ENOUGH_POINTS {
        let message = format!(
            "There are only {} distinct points; at least {ENOUGH_POINTS} are needed.",
            analysis.population()
        );
        estimate.doubt(Verdict::Unreliable, Note::new(NoteCode::FewPoints, message));
    }
    if estimate.verdict == Verdict::Reliable {
        let margin = ERRORS * measured.standard_error;
        let mut interval = [measured.dimension - margin, measured.dimension + margin];
        if !yardstick.is_tied() {
            interval = hull(interval, yardstick.judge(&mut estimate, analysis)?);
        }
        estimate.interval = Some([interval[0].max(0.0), interval[1]]);
    }
    Ok(estimate)
}
