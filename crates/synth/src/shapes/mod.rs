//! A type for each shape. One with parameters starts from its `default()`. Angles are in degrees.

mod any_dimension;
mod crossings;
mod curves;
mod fractals;
mod frames;
mod lengths;
mod surfaces;

pub use any_dimension::{Ball, Cube, Gaussian, Sphere};
pub use crossings::{
    CrossingCircles, CrossingCurve, CrossingPlanes, CrossingSpheres, LineThroughPlane, Roman,
    Steiner,
};
pub use curves::{Cigar, Helix, Spiral};
pub use fractals::{Cantor, Carpet, Henon, Lorenz, Sierpinski};
pub use frames::EightLoop;
pub use surfaces::{Annulus, Cap, IncompleteTire, SharpCone, SwissRoll, Torus};
