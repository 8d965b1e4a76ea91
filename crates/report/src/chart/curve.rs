//! A result's own curve as a chart.

use conedim::{Curve, Series, SeriesStyle};

use super::axis::Axis;
use super::color::Color;
use super::mark::Mark;
use super::plane::Chart;

/// More series than this are taken to be in order, as layers are, and get the colours of one ramp.
const MOST_DISTINCT: usize = 8;
/// More series than this are too many to name. Evenly spaced ones stand for them in the legend.
const MOST_NAMED: usize = 30;
/// The share of a category's width over which its series spread, so that their error bars show.
const SPREAD: f64 = 0.4;

impl From<&Curve> for Chart {
    fn from(curve: &Curve) -> Self {
        let region = curve.region.map(|[from, to]| {
            Mark::x_span(from, to)
                .color(Color::GREY)
                .label("range used")
        });
        let chart = Self::new(&curve.title, axis(&curve.x), axis(&curve.y)).marks(region);
        let series = curve.series.iter().enumerate();
        match curve.series.len() {
            count @ ..=MOST_DISTINCT => chart.marks(series.flat_map(|(index, series)| {
                let shift = SPREAD * ((index as f64 + 0.5) / count as f64 - 0.5);
                let shift = (!curve.x.categories.is_empty()).then_some(shift);
                one_of_few(series, shift).map(move |mark| mark.color(Color::series(index)))
            })),
            count => chart.marks(series.map(|(index, series)| one_of_many(series, index, count))),
        }
    }
}

fn axis(axis: &conedim::Axis) -> Axis {
    if !axis.categories.is_empty() {
        Axis::categories(&axis.label, &axis.categories)
    } else if axis.log {
        Axis::log(&axis.label)
    } else {
        Axis::linear(&axis.label)
    }
}

fn values(series: &Series, shift: f64) -> Mark {
    let points = (series.x.iter().zip(&series.y)).map(|(&x, &y)| [x + shift, y]);
    match series.style {
        SeriesStyle::Line if series.x.len() > 1 => Mark::line(points),
        _ => Mark::scatter(points).size(5.0),
    }
}

/// A series with its intervals. Over categories it has a `shift` from their middles.
fn one_of_few(series: &Series, shift: Option<f64>) -> impl Iterator<Item = Mark> + use<> {
    let (has_categories, shift) = (shift.is_some(), shift.unwrap_or(0.0));
    let intervals = series.band.as_ref().map(|band| {
        let slices = (series.x.iter().zip(band)).map(|(&x, &[low, high])| [x + shift, low, high]);
        if has_categories || series.style == SeriesStyle::Points {
            Mark::y_errors(slices)
        } else {
            Mark::band(slices)
        }
    });
    let mut values = values(series, shift).label(&series.label);
    values.markers = has_categories || (3..=16).contains(&series.x.len());
    intervals.into_iter().chain([values])
}

/// A series without its intervals, which would hide the others. Dashes tell it from its neighbours.
fn one_of_many(series: &Series, index: usize, count: usize) -> Mark {
    // The pale end of the ramp is hard to see on white.
    let color = Color::ramp(0.92 * index as f64 / (count - 1) as f64);
    let mut mark = values(series, 0.0).color(color);
    mark.dashed = index % 2 == 1;
    let is_named = index.is_multiple_of(count.div_ceil(MOST_NAMED)) || index == count - 1;
    mark.label = is_named.then(|| series.label.clone());
    mark
}
