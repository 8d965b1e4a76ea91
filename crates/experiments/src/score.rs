//! How a detector's flags agree with the true distance from a feature.

use conedim::local::Mean;
use conedim::{Analysis, Request};

use crate::Result;

/// Counts of points by their flag and their distance from a feature, in some unit of length.
/// Points within half a unit should be flagged, and flags should lie within two units.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Score {
    points: usize,
    flagged: usize,
    near: usize,
    near_and_flagged: usize,
    flagged_in_range: usize,
}

impl Score {
    /// Adds the points that have these flags and distances.
    pub fn add(&mut self, flags: &[bool], distances: impl Iterator<Item = f64>, unit: f64) {
        for (&flag, distance) in flags.iter().zip(distances.map(|it| it / unit)) {
            self.points += 1;
            self.flagged += usize::from(flag);
            self.near += usize::from(distance <= 0.5);
            self.near_and_flagged += usize::from(flag && distance <= 0.5);
            self.flagged_in_range += usize::from(flag && distance <= 2.0);
        }
    }

    pub(crate) fn new(flags: &[bool], distances: impl Iterator<Item = f64>, unit: f64) -> Self {
        let mut score = Self::default();
        score.add(flags, distances, unit);
        score
    }

    /// The share of flags within two units of the feature.
    pub fn precision(&self) -> f64 {
        share(self.flagged_in_range, self.flagged)
    }

    /// The share of points within half a unit that are flagged.
    pub fn recall(&self) -> f64 {
        share(self.near_and_flagged, self.near)
    }

    /// The share of all points that are flagged, if none is near the feature.
    pub fn false_alarms(&self) -> Option<f64> {
        (self.near == 0).then(|| share(self.flagged, self.points))
    }
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// The mean distance to the `k`-th neighbour, which is the usual unit.
pub fn mean_radius(analysis: &Analysis<'_>, k: usize) -> Result<f64> {
    let neighborhoods = analysis.neighborhoods(&Request::new(k))?;
    Ok(Mean::of(&neighborhoods.map(|around| around.radius())?).value)
}
