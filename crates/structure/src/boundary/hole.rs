//! The search for an empty ball beside a point, within its tangent space.
//!
//! Lengths here are in units of the neighbourhood's radius, and the point is at the origin.

use conedim_geometry::{add_scaled, dot};

use crate::local::Sheet;

/// A ball whose centre lies at `distance` from the point, cut off at `height` in that direction.
#[derive(Debug, Clone, Copy)]
struct Shape {
    distance: f64,
    height: f64,
}

/// A ball this far away is a half space: the empty half cone of the conical paper's Definition 3.1.
const FLAT: f64 = 100.0;
const HALF_SPACE: Shape = ball(FLAT);
/// A slit is too narrow for a large ball, and too long to be chance.
const SLIT: Shape = Shape {
    distance: FLAT,
    height: 0.4,
};
const BALLS: [Shape; 8] = [
    ball(0.3),
    ball(0.4),
    ball(0.55),
    ball(0.8),
    ball(1.2),
    ball(1.9),
    ball(3.5),
    HALF_SPACE,
];

const fn ball(distance: f64) -> Shape {
    Shape {
        distance,
        height: 1.0,
    }
}

/// What it takes for an empty region to count as a hole.
pub(super) struct Standard {
    /// Minus the logarithm of the chance that evenly spread neighbours would all miss the region.
    pub evidence: f64,
    /// 1 for independent draws, and near 0 for a grid or a scan.
    pub randomness: f64,
    /// Holes that lie farther from the point are of no interest.
    pub deepest: f64,
    /// The number of points within a neighbour's near radius.
    pub near: f64,
}

/// An empty region of some [`Shape`].
struct Hole {
    /// Its distance from the point.
    depth: f64,
    evidence: f64,
}

/// The neighbours, laid flat in the tangent space at their true distances.
#[derive(Debug, Default)]
pub(super) struct Tangent {
    dimension: usize,
    /// One coordinate after another.
    columns: Vec<f64>,
    squares: Vec<f64>,
    near_radii: Vec<f64>,
    kept: Vec<(usize, f64)>,
    heights: Vec<f64>,
}

impl Tangent {
    /// Keeps the neighbours that rise less than 60 degrees from the first axes of `sheet`.
    /// `squares` are their squared distances, after a 0 for the point itself.
    pub fn load(
        &mut self,
        sheet: &Sheet,
        dimension: usize,
        squares: &[f64],
        near_radius: impl Fn(usize) -> f64,
    ) {
        self.dimension = dimension;
        let coordinate =
            |axis: usize, point: usize| sheet.along(axis)[point] - sheet.along(axis)[0];
        self.kept.clear();
        self.squares.clear();
        for (point, &square) in squares.iter().enumerate().skip(1) {
            let flat: f64 = (0..dimension)
                .map(|axis| coordinate(axis, point).powi(2))
                .sum();
            if 4.0 * flat > square {
                self.kept.push((point, (square / flat).sqrt()));
                self.squares.push(square);
            }
        }
        self.near_radii.clear();
        self.near_radii
            .extend(self.kept.iter().map(|&(point, _)| near_radius(point - 1)));
        self.columns.clear();
        for axis in 0..dimension {
            self.columns.extend(
                self.kept
                    .iter()
                    .map(|&(point, stretch)| stretch * coordinate(axis, point)),
            );
        }
    }

    /// The distance to the hole that best marks the edge, if there is one.
    ///
    /// Among random points a small ball pokes between the outermost ones, so only the emptiest
    /// hole traces the edge. In a regular sample smaller ones count too, and follow its notches.
    pub fn hole_depth(&mut self, standard: &Standard) -> Option<f64> {
        let count = self.squares.len();
        let sums = self
            .columns
            .chunks_exact(count.max(1))
            .map(|it| -it.iter().sum::<f64>());
        let mut away: Vec<f64> = sums.collect();
        *away.first_mut()? += f64::EPSILON;
        normalise(&mut away);
        let dimension = self.dimension;
        let most_possible =
            |shape: &Shape| count as f64 * (2.0 * shape.share(0.0, dimension)).ln_1p();
        let smallest = BALLS
            .iter()
            .position(|shape| most_possible(shape) >= standard.evidence)?;
        // Every other shape contains one of these two, so it lies no closer.
        let narrow =
            [SLIT, BALLS[smallest]].map(|shape| (shape, self.shallowest(shape, away.clone())));
        if narrow
            .iter()
            .all(|(_, (_, depth))| *depth > standard.deepest)
        {
            return None;
        }
        let mut holes =
            Vec::from(narrow.map(|(shape, found)| self.hole(shape, found, standard.near)));
        let bar = |holes: &[Hole]| {
            holes
                .iter()
                .map(|hole| standard.randomness * hole.evidence)
                .fold(standard.evidence, f64::max)
        };
        for &shape in BALLS[smallest + 1..].iter().rev() {
            if most_possible(&shape) >= bar(&holes) {
                let found = self.shallowest(shape, away.clone());
                holes.push(self.hole(shape, found, standard.near));
            }
        }
        let least = bar(&holes);
        holes
            .iter()
            .filter(|hole| hole.evidence >= least)
            .map(|hole| hole.depth)
            .reduce(f64::min)
    }

    /// Weighs how surprising an empty region is, given the density behind it and the density beyond it.
    /// Where the data merely thins out, the few points beyond are far apart, and it is no surprise.
    fn hole(&mut self, shape: Shape, (direction, depth): (Vec<f64>, f64), near: f64) -> Hole {
        /// Points on a rim have about half as many neighbours as those inside.
        const RIM: f64 = 1.6;
        self.measure(ball(f64::INFINITY), &direction);
        // A slit is as wide as the neighbours beyond it allow.
        let height = self
            .heights
            .iter()
            .copied()
            .filter(|&height| height > shape.height)
            .fold(1.0, f64::min);
        let share = Shape { height, ..shape }.share(depth, self.dimension);
        let (mut behind, mut weight, mut radius) = (0.0, 0.0, 0.0);
        for (height, near_radius) in self.heights.iter().zip(&self.near_radii) {
            let beyond = (height - depth).max(0.0);
            behind += f64::from(beyond == 0.0);
            weight += beyond;
            radius += beyond * near_radius;
        }
        let by_all = -(self.heights.len() as f64) * (-share).ln_1p();
        let by_behind = behind * (share / (1.0 - HALF_SPACE.share(depth, self.dimension))).ln_1p();
        let by_beyond = RIM * share * near * (weight / radius).powi(self.dimension as i32);
        let cap = if weight > 0.2 {
            by_beyond
        } else {
            f64::INFINITY
        };
        Hole {
            depth,
            evidence: by_all.max(by_behind).min(cap),
        }
    }

    /// Turns `direction` so that the largest empty region of this shape comes closest to the
    /// point. Each step turns away from the neighbour that limits the region.
    fn shallowest(&mut self, shape: Shape, mut direction: Vec<f64>) -> (Vec<f64>, f64) {
        const FIRST_TURN: f64 = 0.35;
        const LAST_TURN: f64 = 0.02;
        let count = self.squares.len();
        let steps = 1 + 9 * (self.dimension - 1).min(6);
        let shrink = (LAST_TURN / FIRST_TURN).powf(1.0 / steps as f64);
        let mut best = (direction.clone(), f64::INFINITY);
        let mut turn = FIRST_TURN;
        for _ in 0..steps {
            self.measure(shape, &direction);
            let highest = largest(&self.heights);
            if highest < best.1 {
                best.0.copy_from_slice(&direction);
                best.1 = highest;
            }
            if highest <= 0.0 {
                break;
            }
            let limiting = self
                .heights
                .iter()
                .position(|&height| height == highest)
                .unwrap_or(0);
            let neighbor = || self.columns[limiting..].iter().step_by(count);
            let ahead: f64 = neighbor().zip(&direction).map(|(a, b)| a * b).sum();
            let aside = (self.squares[limiting] - ahead * ahead)
                .max(f64::EPSILON)
                .sqrt();
            for (component, coordinate) in direction.iter_mut().zip(neighbor()) {
                *component -= turn * (coordinate - ahead * *component) / aside;
            }
            normalise(&mut direction);
            turn *= shrink;
        }
        let Shape { distance, .. } = shape;
        let radius = (distance * (distance - 2.0 * best.1.max(0.0)))
            .max(0.0)
            .sqrt();
        (best.0, distance - radius)
    }

    /// Sets `heights` to how far each neighbour reaches into the shape when it touches the point.
    fn measure(&mut self, shape: Shape, direction: &[f64]) {
        self.heights.clear();
        self.heights.resize(self.squares.len(), 0.0);
        for (column, &component) in self.columns.chunks_exact(self.squares.len()).zip(direction) {
            add_scaled(&mut self.heights, component, column);
        }
        let bend = 0.5 / shape.distance;
        for (height, square) in self.heights.iter_mut().zip(&self.squares) {
            *height = if *height > shape.height {
                -1.0
            } else {
                *height - bend * square
            };
        }
    }
}

/// Four running maxima let the compiler use vector instructions.
fn largest(values: &[f64]) -> f64 {
    let larger = |a: f64, b: f64| if b > a { b } else { a };
    let (blocks, rest) = values.as_chunks::<4>();
    let lanes = blocks.iter().fold([f64::MIN; 4], |lanes, block| {
        std::array::from_fn(|at| larger(lanes[at], block[at]))
    });
    lanes.iter().chain(rest).copied().fold(f64::MIN, larger)
}

fn normalise(vector: &mut [f64]) {
    let length = dot(vector, vector).sqrt().max(f64::MIN_POSITIVE);
    vector.iter_mut().for_each(|component| *component /= length);
}

impl Shape {
    /// The share of the unit ball that this shape takes when it begins at `depth`, summed over slices.
    fn share(self, depth: f64, dimension: usize) -> f64 {
        const SLICES: usize = 8;
        let Self { distance, height } = self;
        let radius = distance - depth;
        let step = ((distance + radius).min(height) - depth).max(0.0) / SLICES as f64;
        let sections = (0..SLICES).map(|slice| {
            let x = depth + (slice as f64 + 0.5) * step;
            let square = (1.0 - x * x).min(radius * radius - (x - distance).powi(2));
            square.max(0.0).sqrt().powi(dimension as i32 - 1)
        });
        // The volume of the unit ball, over that of the one of a dimension less.
        let whole =
            (2..=dimension).fold(2.0, |ratio, d| std::f64::consts::TAU / (d as f64 * ratio));
        sections.sum::<f64>() * step / whole
    }
}
