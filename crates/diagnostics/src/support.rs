//! Whether a new point lies off the data.

use conedim_core::local::{mean_log_ratio, quantile};
use conedim_core::{Analysis, Request, Result};

/// The neighbours whose mean distance is a point's distance from the data.
const NEAREST: usize = 5;
/// The neighbours whose distances are compared with each other.
const NEIGHBORS: usize = 20;
/// The points that the limits are taken from.
const CENTRES: usize = 2000;
/// Each of the two tests flags this share of the data's own points.
const FALSE_ALARMS: f64 = 0.005;

/// How the data's own points sit among their neighbours.
///
/// A point off the data is far from all of it. Beside a dense part it may be no farther than the
/// points of a sparse part are from each other, but its neighbours are then all about equally far.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Support {
    neighbors: usize,
    greatest_distance: f64,
    least_log_ratio: f64,
}

impl Support {
    /// Takes the limits from a sample of the points.
    pub fn of(analysis: &Analysis<'_>) -> Result<Self> {
        analysis.require_points(NEAREST + 1, "scoring queries")?;
        let neighbors = NEIGHBORS.min(analysis.len() - 1);
        let request = Request::new(neighbors).centres(analysis.sample(CENTRES));
        let measured = analysis.neighborhoods(&request)?.map(|around| {
            (
                Self::distance(around.distances),
                mean_log_ratio(around.distances),
            )
        })?;
        let ratios = measured.iter().map(|it| it.1).filter(|it| !it.is_nan());
        Ok(Self {
            neighbors,
            greatest_distance: quantile(measured.iter().map(|it| it.0), 1.0 - FALSE_ALARMS),
            least_log_ratio: quantile(ratios, FALSE_ALARMS),
        })
    }

    /// How many of a point's `distances` are read.
    pub fn neighbors(&self) -> usize {
        self.neighbors
    }

    /// The mean of the first five of a point's ascending `distances` to the data.
    pub fn distance(distances: &[f64]) -> f64 {
        distances[..NEAREST].iter().sum::<f64>() / NEAREST as f64
    }

    /// Whether a point at these ascending `distances` from the data lies off it.
    pub fn excludes(&self, distances: &[f64]) -> bool {
        Self::distance(distances) > self.greatest_distance
            || mean_log_ratio(&distances[..self.neighbors]) < self.least_log_ratio
    }
}
