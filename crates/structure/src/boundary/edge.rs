//! What the detectors for random samples and for scans both find.

use crate::method::FLAGGED;

/// A point on or near the boundary.
#[derive(Debug, Clone, Copy)]
pub(super) struct Edge {
    pub point: u32,
    pub score: f64,
    /// The next point on its rim is no farther away than this.
    pub link_length: f64,
}

impl Edge {
    pub fn is_flagged(&self) -> bool {
        self.score >= FLAGGED
    }
}
