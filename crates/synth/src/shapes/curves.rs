//! Curves with two ends. Distances to the ends are measured along the curve.

use std::f64::consts::TAU;

use super::lengths::{spiral_length, to_nearer_end};
use crate::declare::shape;
use crate::draw::Draw;
use crate::{Error, Sample, Truth};

shape!(
    Cigar,
    "cigar",
    "The segment t (1, 1, 1, 1), t in [0, 1], thickened by Gaussian noise",
    width: f64 = 0.005, 0..=1000, "the standard deviation in each column";
);

impl Cigar {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let width = self.width;
        draw.fixed(|random| {
            let t = random.uniform(0.0, 1.0);
            let point = [t; 4].map(|x| x + width * random.normal());
            (
                point,
                Truth::of_dimension(1.0).boundary(2.0 * to_nearer_end(t, 1.0)),
            )
        })
    }
}

shape!(
    Spiral,
    "spiral",
    "The plane spiral (t cos t, t sin t) / 2 pi, whose arms lie 1 apart",
    turns: f64 = 2, 0.01..=1000, "the number of turns";
);

impl Spiral {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let end = TAU * self.turns;
        draw.fixed(|random| {
            // Length grows about as t squared, so this spreads the points almost evenly.
            let t = end * random.uniform(0.0, 1.0).sqrt();
            let to_end = to_nearer_end(spiral_length(t), spiral_length(end)) / TAU;
            (
                [t * t.cos() / TAU, t * t.sin() / TAU],
                Truth::of_dimension(1.0).boundary(to_end),
            )
        })
    }
}

shape!(
    Helix,
    "helix",
    "A helix of radius 1 that rises by 1 in each turn",
    turns: f64 = 2, 0.01..=1000, "the number of turns";
);

impl Helix {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let turns = self.turns;
        draw.fixed(|random| {
            let height = random.uniform(0.0, turns);
            let (sin, cos) = (TAU * height).sin_cos();
            let to_end = to_nearer_end(height, turns) * TAU.hypot(1.0);
            (
                [cos, sin, height],
                Truth::of_dimension(1.0).boundary(to_end),
            )
        })
    }
}
