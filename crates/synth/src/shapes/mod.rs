//! The shapes, by family.

mod crossings;
mod curves;
mod fractals;
mod frames;
mod solids;
mod surfaces;

use crate::Shape;

/// Every shape, in the order that help texts list them.
pub static SHAPES: &[Shape] = &[
    solids::CUBE,
    solids::BALL,
    solids::SPHERE,
    solids::GAUSSIAN,
    curves::CIGAR,
    curves::SPIRAL,
    curves::HELIX,
    surfaces::SWISS_ROLL,
    surfaces::SHARP_CONE,
    surfaces::TORUS,
    surfaces::INCOMPLETE_TIRE,
    surfaces::CAP,
    surfaces::ANNULUS,
    crossings::CURVE,
    crossings::CIRCLES,
    crossings::PLANES,
    crossings::SPHERES,
    crossings::LINE_THROUGH_PLANE,
    crossings::ROMAN,
    crossings::STEINER,
    frames::EIGHT_LOOP,
    fractals::CANTOR,
    fractals::SIERPINSKI,
    fractals::CARPET,
    fractals::HENON,
    fractals::LORENZ,
];

/// The distance from `position` to the nearer end of `0..length`.
fn to_nearer_end(position: f64, length: f64) -> f64 {
    position.min(length - position).max(0.0)
}

/// The length of the spiral (t cos t, t sin t) from its centre to `t`.
fn spiral_length(t: f64) -> f64 {
    (t * t.hypot(1.0) + t.asinh()) / 2.0
}
