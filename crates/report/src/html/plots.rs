//! The page's charts of numbers: estimates side by side, and histograms.

use conedim::local::quantile;
use conedim::{Column, ColumnKind, Finding, Outcome, Verdict};

use crate::chart::{Axis, Chart, Color, Mark};

/// One row of a [`comparison`].
pub(super) struct Answer<'a> {
    pub name: &'a str,
    pub dimension: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub verdict: Verdict,
}

/// Dimensions side by side with their intervals, coloured by verdict.
pub(super) fn comparison(answers: &[Answer<'_>]) -> Chart {
    let names = Axis::categories("", answers.iter().map(|answer| answer.name));
    let mut chart = Chart::new("", Axis::linear("dimension").including(0.0), names);
    for (verdict, color) in verdict_colors() {
        let rows = || {
            (0..)
                .map(f64::from)
                .zip(answers)
                .filter(|(_, answer)| answer.verdict == verdict)
        };
        let dots: Vec<_> = rows()
            .filter_map(|(y, answer)| Some([answer.dimension?, y]))
            .collect();
        let bars =
            rows().filter_map(|(y, answer)| answer.interval.map(|[low, high]| [y, low, high]));
        if !dots.is_empty() {
            chart = chart.mark(Mark::x_errors(bars).color(color));
            chart = chart.mark(
                Mark::scatter(dots)
                    .size(9.0)
                    .color(color)
                    .label(verdict.to_string()),
            );
        }
    }
    chart
}

fn verdict_colors() -> [(Verdict, Color); 4] {
    [
        (Verdict::Reliable, Color::GREEN),
        (Verdict::LowerBound, Color::series(4)),
        (Verdict::ScaleDependent, Color::BLUE),
        (Verdict::Unreliable, Color::RED),
    ]
}

/// Each window's dimension at its middle row, if the outcome is one of windows that have any.
pub(super) fn over_time(outcome: &Outcome) -> Option<Chart> {
    let Finding::Groups { groups, .. } = &outcome.finding else {
        return None;
    };
    let windows: Vec<_> = (groups.iter())
        .filter_map(|group| {
            let ([first, last], estimate) = (group.span?, group.outcome.estimates().first()?);
            Some(([(first + last) as f64 / 2.0, estimate.dimension?], estimate))
        })
        .collect();
    let slices = windows.iter().map(|&([row, value], estimate)| {
        let [low, high] = estimate.interval.unwrap_or([value; 2]);
        [row, low, high]
    });
    let mut chart = Chart::new(
        "",
        Axis::whole("row"),
        Axis::linear("dimension").including(0.0),
    )
    .mark(Mark::band(slices).color(Color::GREY))
    .mark(Mark::line(windows.iter().map(|window| window.0)).color(Color::GREY));
    for (verdict, color) in verdict_colors() {
        let alike = windows.iter().filter(|window| window.1.verdict == verdict);
        let dots: Vec<_> = alike.map(|window| window.0).collect();
        if !dots.is_empty() {
            chart = chart.mark(
                Mark::scatter(dots)
                    .size(6.0)
                    .color(color)
                    .label(verdict.to_string()),
            );
        }
    }
    (!windows.is_empty()).then_some(chart)
}

/// How the values of a column are distributed.
pub(super) fn histogram(column: &Column) -> Chart {
    let (across, up) = match column.kind {
        // Nearly all scores are low, and the few high ones are the point.
        ColumnKind::Score => (Axis::linear("score"), Axis::log("rows").including(0.7)),
        ColumnKind::Persistence => (
            Axis::linear("persistence in rows").including(0.0),
            Axis::whole("rows"),
        ),
        _ if column
            .values
            .iter()
            .all(|value| value.is_nan() || value.fract() == 0.0) =>
        {
            (
                Axis::whole("local dimension").including(0.0),
                Axis::whole("rows"),
            )
        }
        _ => (
            Axis::linear("local dimension").including(0.0),
            Axis::whole("rows"),
        ),
    };
    let finite = column
        .values
        .iter()
        .copied()
        .filter(|value| value.is_finite());
    let values = without_extremes(finite.collect(), column.kind);
    Chart::new("", across, up).mark(Mark::histogram(&values, values.len().isqrt().clamp(16, 40)))
}

/// A few huge local dimensions would squeeze all the others into one bar and one colour.
pub(super) fn without_extremes(mut values: Vec<f64>, kind: ColumnKind) -> Vec<f64> {
    if kind == ColumnKind::Dimension {
        let cap = (1.5 * quantile(values.iter().copied(), 0.99)).ceil();
        values.iter_mut().for_each(|value| *value = value.min(cap));
    }
    values
}
