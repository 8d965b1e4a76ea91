//! Plots of several estimates: side by side, and over time.

use conedim::{Cell, Estimate, Finding, Outcome, Verdict};

use super::card::{NARROW, Plot};
use super::numbers::{Numbers, ends};
use crate::chart::{Axis, Chart, Color, Mark};

/// More estimates than this are left to the table.
const MOST_SIDE_BY_SIDE: usize = 60;

/// The headings of what [`cells`] gives.
const HEADINGS: [&str; 4] = ["dimension", "low", "high", "verdict"];

fn cells(estimate: &Estimate) -> [Cell; 4] {
    let [low, high] = ends(estimate.interval);
    let verdict = estimate.verdict.to_string().into();
    [estimate.dimension().into(), low, high, verdict]
}

fn verdict_colors() -> [(Verdict, Color); 4] {
    [
        (Verdict::Reliable, Color::GREEN),
        (Verdict::LowerBound, Color::series(4)),
        (Verdict::ScaleDependent, Color::BLUE),
        (Verdict::Unreliable, Color::RED),
    ]
}

/// The dimensions of the groups or the methods with their intervals, coloured by verdict.
pub(super) fn side_by_side(outcome: &Outcome) -> Option<Plot> {
    let (noun, named): (&str, Vec<(&str, &Estimate)>) = match &outcome.finding {
        Finding::Groups {
            group_by, groups, ..
        } => {
            let firsts = (groups.iter())
                .filter_map(|it| Some((it.group.as_str(), it.outcome.estimates().first()?)));
            (group_by, firsts.collect())
        }
        _ => {
            let estimates = outcome.estimates().iter();
            ("method", estimates.map(|it| (&*it.method, it)).collect())
        }
    };
    if !(2..=MOST_SIDE_BY_SIDE).contains(&named.len()) {
        return None;
    }
    let names = Axis::categories("", named.iter().map(|(name, _)| *name));
    let mut chart = Chart::new("", Axis::linear("dimension").including(0.0), names);
    for (verdict, color) in verdict_colors() {
        let alike = ((0..).map(f64::from))
            .zip(named.iter().map(|(_, estimate)| estimate))
            .filter(|(_, estimate)| estimate.verdict == verdict);
        let dots: Vec<_> = (alike.clone())
            .filter_map(|(y, estimate)| Some([estimate.dimension?, y]))
            .collect();
        let bars = alike.filter_map(|(y, it)| it.interval.map(|[low, high]| [y, low, high]));
        if !dots.is_empty() {
            let dots = Mark::scatter(dots).size(9.0).label(verdict.to_string());
            chart = chart.marks([Mark::x_errors(bars), dots].map(|mark| mark.color(color)));
        }
    }
    let rows = (named.iter())
        .map(|&(name, estimate)| [name.into()].into_iter().chain(cells(estimate)).collect());
    Some(Plot {
        name: "dimensions".into(),
        title: "Dimension and interval".into(),
        detail: String::new(),
        panel: chart.into(),
        size: [NARROW, 110 + 24 * named.len() as u32],
        numbers: Numbers::new([noun].into_iter().chain(HEADINGS), rows),
    })
}

/// Each window's dimension at its middle row, if the outcome is one of windows that have any.
pub(super) fn over_time(outcome: &Outcome) -> Option<Plot> {
    let Finding::Groups { groups, .. } = &outcome.finding else {
        return None;
    };
    let windows: Vec<_> = (groups.iter())
        .filter_map(|group| {
            let ([first, last], estimate) = (group.span?, group.outcome.estimates().first()?);
            Some(([(first + last) as f64 / 2.0, estimate.dimension?], estimate))
        })
        .collect();
    if windows.is_empty() {
        return None;
    }
    let slices = windows.iter().map(|&([row, value], estimate)| {
        let [low, high] = estimate.interval.unwrap_or([value; 2]);
        [row, low, high]
    });
    let up = Axis::linear("dimension").including(0.0);
    let mut chart = Chart::new("", Axis::whole("row"), up)
        .mark(Mark::band(slices).color(Color::GREY))
        .mark(Mark::line(windows.iter().map(|window| window.0)).color(Color::GREY));
    for (verdict, color) in verdict_colors() {
        let alike = windows.iter().filter(|window| window.1.verdict == verdict);
        let dots: Vec<_> = alike.map(|window| window.0).collect();
        if !dots.is_empty() {
            let dots = Mark::scatter(dots).size(6.0).label(verdict.to_string());
            chart = chart.mark(dots.color(color));
        }
    }
    let rows = (windows.iter())
        .map(|&([row, _], estimate)| [row.into()].into_iter().chain(cells(estimate)).collect());
    Some(Plot {
        name: "dimension-over-time".into(),
        title: "Dimension over time".into(),
        detail: String::new(),
        panel: chart.into(),
        size: [NARROW, 320],
        numbers: Numbers::new(["middle row"].into_iter().chain(HEADINGS), rows),
    })
}
