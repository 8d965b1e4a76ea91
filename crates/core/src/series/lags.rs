//! How quickly a series forgets where it was.

use std::f64::consts::E;

use crate::Space;

/// No lag longer than this share of a series is trusted: a drifting series never decorrelates.
const LONGEST_SHARE: usize = 50;

/// The time scales of a series, in rows.
#[derive(Debug, Clone, Copy)]
pub struct Lags {
    /// Where the autocorrelation first falls to 1 - 1/e. Successive coordinates then differ enough
    /// to unfold an attractor, while even a long embedding spans only a few of its turns.
    pub delay: usize,
    /// Twice the lag at which the autocorrelation first falls to 1/e.
    pub memory: usize,
    /// Whether the autocorrelation is still above 1 - 1/e at the longest lag that is trusted.
    pub drifts: bool,
}

impl Lags {
    /// Measures the points of `space`, taken in order.
    pub fn of(space: &Space<'_>) -> Self {
        let longest = (space.len() / LONGEST_SHARE).max(1);
        let delay = first_below(space, 1.0 - 1.0 / E, 1, longest);
        Self {
            delay,
            drifts: delay == longest && longest > 1,
            memory: 2 * first_below(space, 1.0 / E, delay, longest),
        }
    }
}

/// Where the autocorrelation first falls to 1/e, however late in the series that is.
pub(super) fn forgetting_lag(space: &Space<'_>) -> usize {
    first_below(space, 1.0 / E, 1, space.len() / 2)
}

/// The first lag from `from` to `longest` with at most this autocorrelation, or else the last.
fn first_below(space: &Space<'_>, autocorrelation: f64, from: usize, longest: usize) -> usize {
    // The mean squared distance at a lag, over that of unrelated rows, is 1 - autocorrelation.
    let far = (1.0 - autocorrelation).sqrt() * unrelated_distance(space);
    let mut lags = std::iter::successors(Some(from), |lag| Some(lag + 1 + lag / 16));
    lags.find(|&lag| lag >= longest || distance_at(space, lag) >= far)
        .map_or(longest, |lag| lag.min(longest))
}

/// The root mean square distance between rows `lag` apart, which must be less than their number.
pub(super) fn distance_at(space: &Space<'_>, lag: usize) -> f64 {
    root_mean_square(space, |along, _| {
        let time = (along * (space.len() - lag) as f64) as usize;
        (time, time + lag)
    })
}

pub(super) fn unrelated_distance(space: &Space<'_>) -> f64 {
    let row = |share: f64| (share * space.len() as f64) as usize;
    root_mean_square(space, |a, b| (row(a), row(b)))
}

/// Over the pairs of rows that `pair` picks from points spread evenly over the unit square.
fn root_mean_square(space: &Space<'_>, pair: impl Fn(f64, f64) -> (usize, usize)) -> f64 {
    let probes = (2_000_000 / space.columns().unwrap_or(1)).clamp(32, 2000);
    let distances = (0..probes).map(|probe| {
        // Irrational strides cannot fall into step with a periodic series.
        let [a, b] = [2_f64, 3.0].map(|base| (probe as f64 * base.sqrt()).fract());
        let (a, b) = pair(a, b);
        space.distance(a, b)
    });
    // In units of the greatest, so that the squares cannot overflow.
    let distances: Vec<f64> = distances.collect();
    let unit = distances.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let squares: f64 = distances
        .iter()
        .map(|distance| (distance / unit).powi(2))
        .sum();
    unit * (squares / probes as f64).sqrt()
}
