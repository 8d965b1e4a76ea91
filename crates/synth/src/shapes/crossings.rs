//! Shapes that cross themselves. Distances to a crossing are straight lines to the shared points.

use std::f64::consts::{PI, TAU};

use crate::declare::shape;
use crate::draw::{Draw, Random};
use crate::{Error, Sample, Truth};

shape!(
    CrossingCurve,
    "crossing-curve",
    "A closed figure of eight in the plane",
    angle: f64 = 90, 0.1..=90, "the degrees between the pieces where they cross";
);

impl CrossingCurve {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let height = (self.angle.to_radians() / 2.0).tan();
        draw.fixed(|random| {
            let (sin, cos) = random.uniform(0.0, TAU).sin_cos();
            let [x, y] = [sin, height * sin * cos];
            ([x, y], Truth::of_dimension(1.0).crossing(x.hypot(y)))
        })
    }
}

shape!(
    CrossingCircles,
    "crossing-circles",
    "Two unit circles in the plane that cross at two points",
    angle: f64 = 90, 0.1..=90, "the degrees between the pieces where they cross";
);

impl CrossingCircles {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        two_spheres(draw, 1, self.angle)
    }
}

shape!(
    CrossingSpheres,
    "crossing-spheres",
    "Two unit spheres that cross along a circle",
    angle: f64 = 90, 0.1..=90, "the degrees between the pieces where they cross";
);

impl CrossingSpheres {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        two_spheres(draw, 2, self.angle)
    }
}

fn two_spheres(draw: &mut Draw, dimension: usize, angle: f64) -> Result<Sample, Error> {
    // Centres at -offset and +offset on the first axis put the crossing in the plane x = 0.
    let (offset, crossing_radius) = (angle.to_radians() / 2.0).sin_cos();
    draw.rows(dimension + 1, |random, row| {
        let piece = random.below(2);
        random.direction(row);
        row[0] += [-offset, offset][piece];
        let from_axis = row[1..].iter().map(|x| x * x).sum::<f64>().sqrt();
        Truth::of_dimension(dimension as f64)
            .piece(piece)
            .crossing(row[0].hypot(from_axis - crossing_radius))
    })
}

/// A point of the square [-1, 1]^2, with its truth.
fn on_square(random: &mut Random) -> (f64, f64, Truth) {
    let (u, v) = (random.uniform(-1.0, 1.0), random.uniform(-1.0, 1.0));
    (
        u,
        v,
        Truth::of_dimension(2.0).boundary(1.0 - u.abs().max(v.abs())),
    )
}

shape!(
    CrossingPlanes,
    "crossing-planes",
    "Two squares of side 2 that cross along the y axis",
    angle: f64 = 90, 0.1..=90, "the degrees between the pieces where they cross";
);

impl CrossingPlanes {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let tilts = [0.0, self.angle.to_radians()].map(f64::sin_cos);
        draw.fixed(|random| {
            let piece = random.below(2);
            let (sin, cos) = tilts[piece];
            let (u, v, truth) = on_square(random);
            ([u * cos, v, u * sin], truth.piece(piece).crossing(u.abs()))
        })
    }
}

shape!(
    LineThroughPlane,
    "line-through-plane",
    "A segment of length 2 through the middle of a square of side 2",
    angle: f64 = 90, 0.1..=90, "the degrees between the pieces where they cross";
    share: f64 = 0.2, 0..=1, "the share of points on the segment";
);

impl LineThroughPlane {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let (sin, cos) = self.angle.to_radians().sin_cos();
        let share = self.share;
        draw.fixed(|random| {
            if random.uniform(0.0, 1.0) < share {
                let t = random.uniform(-1.0, 1.0);
                let truth = Truth::of_dimension(1.0).piece(1).boundary(1.0 - t.abs());
                ([t * cos, 0.0, t * sin], truth.crossing(t.abs()))
            } else {
                let (u, v, truth) = on_square(random);
                ([u, v, 0.0], truth.crossing(u.hypot(v)))
            }
        })
    }
}

shape!(
    Roman,
    "roman",
    "The incomplete Roman surface as Yang, Michea and Zha print it, crossing on the y axis"
);

impl Roman {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        // The edges t = 0 and t = pi form a rose in the plane y = 0, symmetric in x and in z.
        let petal: Vec<[f64; 2]> = (0..=256)
            .map(|step| (f64::from(step) * PI / 512.0).sin_cos())
            .map(|(sin, cos)| [sin * cos, sin * cos * cos])
            .collect();
        draw.fixed(|random| {
            let (t, s) = (random.uniform(0.0, PI), random.uniform(0.0, PI));
            let (x, y) = (t.cos() * s.sin() * s.cos(), t.sin() * s.sin() * s.cos());
            let point = [x, y, x * s.cos()];
            let to_edge = to_polyline([x.abs(), point[2].abs()], &petal).hypot(y);
            (
                point,
                Truth::of_dimension(2.0)
                    .boundary(to_edge)
                    .crossing(to_axis(point, 1)),
            )
        })
    }
}

shape!(
    Steiner,
    "steiner",
    "Steiner's closed Roman surface, crossing on all three axes"
);

impl Steiner {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        draw.fixed(|random| {
            let (t, s) = (random.uniform(0.0, PI), random.uniform(0.0, PI));
            let radius = s.sin() * s.cos();
            let point = [
                t.cos() * radius,
                t.sin() * radius,
                t.cos() * t.sin() * s.cos().powi(2),
            ];
            let to_crossing = (0..3)
                .map(|axis| to_axis(point, axis))
                .fold(f64::INFINITY, f64::min);
            (point, Truth::of_dimension(2.0).crossing(to_crossing))
        })
    }
}

/// The double lines of both Roman surfaces span them, so the nearest point of the axis is on the line.
fn to_axis(point: [f64; 3], axis: usize) -> f64 {
    point[(axis + 1) % 3].hypot(point[(axis + 2) % 3])
}

fn to_polyline([x, y]: [f64; 2], corners: &[[f64; 2]]) -> f64 {
    let squared = corners.iter().zip(&corners[1..]).map(|(from, to)| {
        let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
        let (x, y) = (x - from[0], y - from[1]);
        let along = ((x * dx + y * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
        (x - along * dx).powi(2) + (y - along * dy).powi(2)
    });
    squared.fold(f64::INFINITY, f64::min).sqrt()
}
