//! Surfaces that do not cross themselves. Distances to the boundary are measured along the surface.

use std::f64::consts::{PI, TAU};

use super::lengths::{spiral_length, to_nearer_end};
use crate::declare::shape;
use crate::draw::Draw;
use crate::{Error, Sample, Truth};

/// The radius of the circle that runs through the middle of the torus's tube, whose own radius is 1.
const RING: f64 = 3.0;

fn surface() -> Truth {
    Truth::of_dimension(2.0)
}

shape!(
    SwissRoll,
    "swiss-roll",
    "(t cos t, s, t sin t), with t uniform in [1.5 pi, 4.5 pi] and s in [0, 21]"
);

impl SwissRoll {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let (start, end, width) = (1.5 * PI, 4.5 * PI, 21.0);
        let unrolled = |t| spiral_length(t) - spiral_length(start);
        let length = unrolled(end);
        draw.fixed(|random| {
            let (t, s) = (random.uniform(start, end), random.uniform(0.0, width));
            let to_edge = to_nearer_end(unrolled(t), length).min(to_nearer_end(s, width));
            ([t * t.cos(), s, t * t.sin()], surface().boundary(to_edge))
        })
    }
}

shape!(
    SharpCone,
    "sharp-cone",
    "(t cos s, t sin s, t^1.5), with t uniform in [0, 1] and s in [0, 2 pi]"
);

impl SharpCone {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let slant = |t: f64| 8.0 / 27.0 * (1.0 + 2.25 * t).powf(1.5);
        draw.fixed(|random| {
            let (s, t) = (random.uniform(0.0, TAU), random.uniform(0.0, 1.0));
            (
                [t * s.cos(), t * s.sin(), t.powf(1.5)],
                surface().boundary(slant(1.0) - slant(t)),
            )
        })
    }
}

fn on_torus(around_ring: f64, around_tube: f64) -> [f64; 3] {
    let from_axis = RING + around_tube.cos();
    [
        from_axis * around_ring.cos(),
        from_axis * around_ring.sin(),
        around_tube.sin(),
    ]
}

shape!(
    Torus,
    "torus",
    "A closed torus with radii 3 and 1, both angles uniform"
);

impl Torus {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        draw.fixed(|random| {
            (
                on_torus(random.uniform(0.0, TAU), random.uniform(0.0, TAU)),
                surface(),
            )
        })
    }
}

shape!(
    IncompleteTire,
    "incomplete-tire",
    "The torus with a sixth of each angle cut away"
);

impl IncompleteTire {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let kept = TAU * 5.0 / 6.0;
        draw.fixed(|random| {
            let (ring, tube) = (random.uniform(0.0, kept), random.uniform(0.0, kept));
            // Along the coordinate lines, which are the shortest paths near an edge.
            let to_end = to_nearer_end(ring, kept) * (RING + tube.cos());
            (
                on_torus(ring, tube),
                surface().boundary(to_end.min(to_nearer_end(tube, kept))),
            )
        })
    }
}

shape!(
    Cap,
    "cap",
    "Uniform points of the unit sphere within an angle of its pole",
    angle: f64 = 90, 1..=179, "the degrees from the pole to the rim";
);

impl Cap {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let rim = self.angle.to_radians();
        draw.fixed(|random| {
            let from_pole = random.uniform(rim.cos(), 1.0).acos();
            let (sin, cos) = random.uniform(0.0, TAU).sin_cos();
            let (radius, height) = from_pole.sin_cos();
            (
                [radius * cos, radius * sin, height],
                surface().boundary((rim - from_pole).max(0.0)),
            )
        })
    }
}

shape!(
    Annulus,
    "annulus",
    "Uniform points of the unit disc with a round hole",
    hole: f64 = 0.4, 0.001..=0.999, "the radius of the hole";
);

impl Annulus {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let hole = self.hole;
        draw.fixed(|random| {
            let radius = random.uniform(hole * hole, 1.0).sqrt();
            let (sin, cos) = random.uniform(0.0, TAU).sin_cos();
            (
                [radius * cos, radius * sin],
                surface().boundary(to_nearer_end(radius - hole, 1.0 - hole)),
            )
        })
    }
}
