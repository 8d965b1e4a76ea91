//! The search for the straightest stretch of a curve.

use std::ops::Range;

use crate::CorrelationIntegral;
use crate::line::{Line, logarithms};

const FEWEST_RADII: usize = 5;
/// Across a window the number of pairs grows at least this many times.
const LEAST_RISE_FACTOR: f64 = 5.0;
/// A window covers at least this share of the whole rise. A shorter one could sit on a single step
/// of a fractal with wide gaps, and be straight with the wrong slope.
const LEAST_SHARE: f64 = 0.35;
/// The error in ln C allowed for edges, at a radius as large as the data. It shrinks in step with r.
const EDGE_LOSS: f64 = 0.22;

/// ln C against ln r, with the counting noise of each value.
#[derive(Debug, Clone)]
pub(crate) struct LogCurve {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    /// The variance of each `y` if pairs were independent.
    counting: Vec<f64>,
    /// Its variance beyond that. On a trajectory, two passes that meet give many pairs at once.
    clumping: Vec<f64>,
}

impl LogCurve {
    pub fn of(integral: &CorrelationIntegral) -> Self {
        let counting: Vec<f64> = integral.pairs().into_iter().map(f64::recip).collect();
        let clumping = counting.iter().enumerate().map(|(at, counting)| {
            // Relative to the last value, since a shift of the whole curve leaves its slope alone.
            let variance = integral
                .variance(|values| (values[at] / values[values.len() - 1]).ln())
                .min(1.0);
            // For independent pairs the jackknife reads twice their variance, and is itself noisy.
            (variance - 4.0 * counting).max(0.0)
        });
        Self {
            x: logarithms(integral.radii()),
            y: logarithms(&integral.values()),
            clumping: clumping.collect(),
            counting,
        }
    }

    /// The standard deviation of one `y`.
    pub fn noise(&self, at: usize) -> f64 {
        (self.counting[at] + self.clumping[at]).sqrt()
    }

    pub fn len(&self) -> usize {
        self.x.len()
    }

    pub fn line(&self, window: Range<usize>) -> Line {
        Line::through(&self.x[window.clone()], &self.y[window])
    }

    /// How much ln C gains across a window.
    pub fn rise(&self, window: &Range<usize>) -> f64 {
        self.y[window.end - 1] - self.y[window.start]
    }

    /// Every window from `first` on that is long enough to have a slope.
    pub fn windows(&self, first: usize) -> impl Iterator<Item = Range<usize>> {
        (first..self.len())
            .flat_map(|start| (start + FEWEST_RADII..=self.len()).map(move |end| start..end))
            .filter(|window| self.rise(window) >= LEAST_RISE_FACTOR.ln())
    }

    /// The window whose slope is best determined.
    pub fn straightest(&self) -> Option<Range<usize>> {
        self.windows(0)
            .filter(|window| self.rise(window) >= LEAST_SHARE * self.rise(&(0..self.len())))
            .map(|window| (self.cost(&window), window))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, window)| window)
    }

    /// The error to expect in a window's slope, relative to that slope: three ways for ln C to stray
    /// from the true power law, over the rise that they compete with.
    fn cost(&self, window: &Range<usize>) -> f64 {
        let line = self.line(window.clone());
        // The scatter already shows most counting noise, while clumps bend the curve smoothly.
        let noise = window
            .clone()
            .map(|at| self.counting[at] / 4.0 + 1.5 * self.clumping[at]);
        let noise = noise.sum::<f64>() / window.len() as f64;
        // A line absorbs most of a gentle bend, so edges need an allowance of their own.
        let share_of_extent = (self.y[window.end - 1] / line.slope).exp();
        (line.scatter.powi(2) + noise + (EDGE_LOSS * share_of_extent).powi(2)).sqrt()
            / self.rise(window)
    }
}
