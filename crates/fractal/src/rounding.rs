//! Values that were rounded to a lattice, as a converter's are.

use conedim_core::local::median;
use conedim_core::{Analysis, Metric, Note, NoteCode};

/// So many points and columns are enough to show a lattice.
const POINTS: usize = 8192;
const COLUMNS: usize = 8;

/// The data with its repeats counted, and the step, if it is rounded. Rows that rounding made equal
/// are separate visits to one place, and merging them would level the density.
pub(crate) fn weighted(analysis: Analysis<'_>) -> (Analysis<'_>, Option<f64>) {
    let repeated = analysis.with_repeats();
    let Some(step) = rounding_step(repeated.as_ref().unwrap_or(&analysis)) else {
        return (analysis, None);
    };
    let counted = match repeated {
        Some(_) => "rows that repeat were counted as often as they occur, and ",
        None => "",
    };
    let message = format!(
        "The values are rounded to steps of {step:.2e}, so {counted}the scaling region lies above that."
    );
    let note = Note::new(NoteCode::Rounded, message);
    (repeated.unwrap_or(analysis).with_note(note), Some(step))
}

/// The coarsest step of the columns, if this is a series and all of them are rounded.
pub(crate) fn rounding_step(analysis: &Analysis<'_>) -> Option<f64> {
    let space = analysis.space();
    let is_series = analysis.settings().theiler > 0;
    let points = space
        .points()
        .filter(|_| is_series && space.metric() != Some(Metric::Cosine))?;
    let rows = (0..points.rows()).step_by(points.rows().div_ceil(POINTS));
    (0..points.columns().min(COLUMNS)).try_fold(0.0, |coarsest, column| {
        let values = rows.clone().map(|row| points.get(row, column));
        Some(step_of(values.collect())?.max(coarsest))
    })
}

/// Rounded values repeat, and most of the distinct ones are one step from the next.
fn step_of(mut values: Vec<f64>) -> Option<f64> {
    let count = values.len();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    let gaps = || values.windows(2).map(|pair| pair[1] - pair[0]);
    let step = median(gaps());
    // Steps differ a little once a scaled value is printed with few digits.
    let single = gaps().filter(|gap| (gap - step).abs() < 0.1 * step).count();
    (2 * values.len() <= count && 2 * single >= values.len()).then_some(step)
}
