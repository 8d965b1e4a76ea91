//! The verdict on an estimate from rows whose neighbours are their neighbours in time.

use conedim_core::local::quantile;
use conedim_core::series::{Motion, Oversampling};
use conedim_core::{Analysis, Estimate, Estimator, Note, NoteCode, Result, Subject, Verdict};

use crate::review::withhold;
use crate::sweep::{if_possible, including};

/// Two estimates that differ by less than this, and by less than a quarter, are one answer.
const SAME: f64 = 0.5;
/// A step this many times as long as most of the others is a jump.
const JUMP: f64 = 5.0;

/// Judges the `estimate` that `estimator` gave on `analysis`, whose rows trace `motion`.
///
/// Along its own path any motion is a curve. Where enough rows are independent, the method is also
/// run on those, and both estimates are given if they differ. Where too few are, the note says so.
pub fn review_motion(
    motion: Motion,
    analysis: &Analysis<'_>,
    estimator: &(impl Estimator + ?Sized),
    estimate: &mut Estimate,
) -> Result<()> {
    // A method that thinned the rows has already judged the space that they explore.
    let is_settled =
        estimate.has_note(NoteCode::Oversampled) || estimator.subject() == Subject::Graph;
    let Some(own) = estimate.dimension.filter(|_| !is_settled) else {
        return Ok(());
    };
    let too_few = |independent: usize| {
        format!(
            "about {} of its rows are independent: too few to show the space that it explores",
            independent.max(1)
        )
    };
    let (best, message) = match motion {
        Motion::Exploring(oversampling) | Motion::Winding(oversampling) => {
            return with_independent_rows(oversampling, analysis, estimator, (own, estimate));
        }
        Motion::Curve { .. } if own > 1.0 + SAME => {
            if estimator.subject() == Subject::Set && is_unbroken(analysis) {
                as_coil(own, estimate);
            }
            return Ok(());
        }
        Motion::Curve { independent } => (
            Verdict::Reliable,
            format!(
                "The rows trace a curve in order, and a curve has dimension 1. If it is the record of a motion, then {}.",
                too_few(independent)
            ),
        ),
        Motion::Diffusing { independent } => (
            Verdict::Unreliable,
            format!(
                "The rows trace a random motion, and only {}. Neighbours see only its path. Record it for longer.",
                too_few(independent)
            ),
        ),
    };
    if best == Verdict::Unreliable && estimator.subject() == Subject::Set {
        withhold(estimate, message.clone());
    }
    estimate.doubt(best, Note::new(NoteCode::TimeCorrelated, message));
    Ok(())
}

fn with_independent_rows(
    oversampling: Oversampling,
    analysis: &Analysis<'_>,
    estimator: &(impl Estimator + ?Sized),
    (own, estimate): (f64, &mut Estimate),
) -> Result<()> {
    let thinned = oversampling.thin(&analysis.with_sample(analysis.settings().sample, false))?;
    let rows = thinned.len();
    let opening = "Nearest neighbours are neighbours in time";
    let Some(other) = if_possible(thinned.run(estimator))?.and_then(|other| other.dimension) else {
        let message = format!(
            "{opening}, and the {rows} effectively independent rows are too few for this method."
        );
        estimate.doubt(
            Verdict::Unreliable,
            Note::new(NoteCode::TimeCorrelated, message),
        );
        return Ok(());
    };
    if (other - own).abs() > SAME.max(0.25 * own) {
        let message = format!(
            "{opening}. Along its own path the motion has dimension {own:.2}. The {rows} effectively independent \
             rows give {other:.2} for the space that it explores."
        );
        estimate.interval = Some(including(estimate.interval.unwrap_or([own; 2]), other));
        estimate.doubt(
            Verdict::ScaleDependent,
            Note::new(NoteCode::TimeCorrelated, message),
        );
    }
    Ok(())
}

/// Whether the rows never jump, as a scanner does from the end of one line to the start of the next.
fn is_unbroken(analysis: &Analysis<'_>) -> bool {
    let steps = || (1..analysis.len()).map(|point| analysis.space().distance(point - 1, point));
    !analysis.is_streamed() && steps().fold(0.0, f64::max) < JUMP * quantile(steps(), 0.9)
}

/// One curve whose turns were read as the surface of dimension `filled` that they lie in.
fn as_coil(filled: f64, estimate: &mut Estimate) {
    let message = format!(
        "The rows trace one unbroken curve, of dimension 1. Its turns lie side by side, and taken together \
         they sample a set of dimension {filled:.2}."
    );
    estimate.notes.retain(|note| note.code.is_on_the_data());
    estimate.interval = Some(including(estimate.interval.unwrap_or([filled; 2]), 1.0));
    (estimate.dimension, estimate.explanation) = (Some(1.0), Some(message.clone()));
    estimate.doubt(
        Verdict::ScaleDependent,
        Note::new(NoteCode::TimeCorrelated, message),
    );
}
