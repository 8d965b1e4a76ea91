//! One task on each stretch of rows: the dimension over time.

use super::parts::{Part, Rows, run_parts};
use super::{Options, Outcome, Source, Task};
use crate::{Error, Points, Result};

/// The most windows in one run. Each has a whole result, with its curves.
const MOST_WINDOWS: usize = 10_000;

/// Runs `task` on each stretch of [`Options::window`] input rows as if it were all the data. The
/// outcome is shaped like that of [`run_groups`](super::run_groups). Where stretches overlap, a row
/// has its values from the last one that gives it any.
pub fn run_windows(
    points: &Points<'_>,
    source: &Source,
    options: &Options,
    task: &Task,
) -> Result<Outcome> {
    options.check()?;
    let Some(window) = options.window else {
        return Err(Error::Usage(
            "windows need `window`, their number of rows".into(),
        ));
    };
    let (rows, step) = (
        points.rows() + source.dropped_rows.len(),
        options.step.unwrap_or(window),
    );
    let Some(last) = rows.checked_sub(window) else {
        return Err(Error::Data(format!(
            "a window of {window} rows is longer than the data, which has {rows}; use a shorter one"
        )));
    };
    if last / step >= MOST_WINDOWS {
        return Err(Error::Usage(format!(
            "that is {} windows, past the limit of {MOST_WINDOWS}; use a step of at least {}",
            last / step + 1,
            last / MOST_WINDOWS + 1
        )));
    }
    let kept_before = |row: usize| {
        (row - source
            .dropped_rows
            .partition_point(|&dropped| dropped < row)) as u32
    };
    let parts = (0..=last).step_by(step).map(|first| Part {
        label: format!("{first}..{}", first + window - 1),
        span: Some([first, first + window - 1]),
        rows: Rows::Run(kept_before(first)..kept_before(first + window)),
    });
    let each = Options {
        window: None,
        step: None,
        ..options.clone()
    };
    run_parts(points, ("window", parts.collect()), source, &each, task)
}
