//! Lengths that the true distances to a boundary are made of.

/// The distance from `position` to the nearer end of `0..length`.
pub(super) fn to_nearer_end(position: f64, length: f64) -> f64 {
    position.min(length - position).max(0.0)
}

/// The length of the spiral (t cos t, t sin t) from its centre to `t`.
pub(super) fn spiral_length(t: f64) -> f64 {
    (t * t.hypot(1.0) + t.asinh()) / 2.0
}
