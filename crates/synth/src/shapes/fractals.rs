//! Self-similar sets, sampled independently, and chaotic trajectories, sampled in time order.

use std::array;

use crate::declare::shape;
use crate::draw::Draw;
use crate::{Error, Sample, Truth};

/// Steps discarded while a trajectory settles onto its attractor.
const TRANSIENT: usize = 5000;

/// The longest Runge-Kutta step, in the Lorenz system's time unit.
const LONGEST_STEP: f64 = 0.01;

/// How many times a set must be shrunk by `ratio` for its parts to be smaller than rounding error.
fn depth(ratio: f64) -> usize {
    f64::EPSILON.log(ratio).ceil() as usize
}

shape!(
    Cantor,
    "cantor",
    "The Cantor set, or a product of several, of dimension axes ln 2 / ln (1 / ratio)",
    ratio: f64 = 1.0 / 3.0, 0.01..=0.5, "the share of an interval kept at each end";
    axes: usize = 1, 1..=100, "the number of independent columns";
);

impl Cantor {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let (ratio, axes) = (self.ratio, self.axes as f64);
        let (depth, truth) = (depth(ratio), Truth::of_dimension(axes * 0.5_f64.log(ratio)));
        draw.rows(self.axes, |random, row| {
            row.fill_with(|| {
                (0..depth).fold(0.0, |x, _| {
                    ratio * x + (1.0 - ratio) * random.below(2) as f64
                })
            });
            truth
        })
    }
}

shape!(
    Sierpinski,
    "sierpinski",
    "The Sierpinski triangle, of dimension ln 3 / ln 2"
);

impl Sierpinski {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        self_similar(draw, 0.5, &[[0.0, 0.0], [1.0, 0.0], [0.5, 0.75_f64.sqrt()]])
    }
}

shape!(
    Carpet,
    "carpet",
    "The Sierpinski carpet, of dimension ln 8 / ln 3"
);

impl Carpet {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let rim = [0, 1, 2, 3, 5, 6, 7, 8]
            .map(|cell| [f64::from(cell % 3) / 2.0, f64::from(cell / 3) / 2.0]);
        self_similar(draw, 1.0 / 3.0, &rim)
    }
}

/// The set made of one copy of itself shrunk by `ratio` towards each anchor.
fn self_similar(draw: &mut Draw, ratio: f64, anchors: &[[f64; 2]]) -> Result<Sample, Error> {
    let (depth, truth) = (
        depth(ratio),
        Truth::of_dimension(-(anchors.len() as f64).log(ratio)),
    );
    draw.fixed(|random| {
        let point: [f64; 2] = (0..depth).fold([0.0; 2], |point, _| {
            let anchor = anchors[random.below(anchors.len() as u32)];
            array::from_fn(|axis| ratio * point[axis] + (1.0 - ratio) * anchor[axis])
        });
        (point, truth)
    })
}

shape!(
    Henon,
    "henon",
    "An orbit of the Henon map (a = 1.4, b = 0.3), of correlation dimension about 1.21",
    observed: usize = 2, 1..=2, "how many variables to keep; 1 gives the series of x";
);

impl Henon {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let advance = |[x, y]: [f64; 2]| [1.0 - 1.4 * x * x + y, 0.3 * x];
        let start = [0.0; 2].map(|_| draw.random.uniform(-0.1, 0.1));
        orbit(
            draw,
            self.observed,
            1.21,
            repeat(TRANSIENT, start, advance),
            advance,
        )
    }
}

shape!(
    Lorenz,
    "lorenz",
    "A trajectory of the Lorenz system (10, 28, 8/3), of correlation dimension about 2.05",
    observed: usize = 3, 1..=3, "how many variables to keep; 1 gives the series of x";
    step: f64 = 0.01, 1e-6..=10, "the time between rows";
);

impl Lorenz {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let start = [1.0, 1.0, 20.0].map(|x| x + draw.random.uniform(-0.5, 0.5));
        let settled = repeat(TRANSIENT, start, |state| lorenz_step(state, LONGEST_STEP));
        let substeps = (self.step / LONGEST_STEP).ceil();
        let step = self.step / substeps;
        orbit(draw, self.observed, 2.05, settled, |state| {
            repeat(substeps as usize, state, |state| lorenz_step(state, step))
        })
    }
}

fn repeat<State>(times: usize, start: State, advance: impl Fn(State) -> State) -> State {
    (0..times).fold(start, |state, _| advance(state))
}

fn orbit<const N: usize>(
    draw: &mut Draw,
    observed: usize,
    dimension: f64,
    mut state: [f64; N],
    advance: impl Fn([f64; N]) -> [f64; N],
) -> Result<Sample, Error> {
    draw.rows(observed, |_, row| {
        state = advance(state);
        row.copy_from_slice(&state[..observed]);
        Truth::of_dimension(dimension)
    })
}

/// One classical Runge-Kutta step.
fn lorenz_step(state: [f64; 3], step: f64) -> [f64; 3] {
    let velocity =
        |[x, y, z]: [f64; 3]| [10.0 * (y - x), x * (28.0 - z) - y, x * y - 8.0 / 3.0 * z];
    let moved =
        |velocity: [f64; 3], time: f64| array::from_fn(|axis| state[axis] + time * velocity[axis]);
    let a = velocity(state);
    let b = velocity(moved(a, step / 2.0));
    let c = velocity(moved(b, step / 2.0));
    let d = velocity(moved(c, step));
    moved(
        array::from_fn(|axis| a[axis] + 2.0 * (b[axis] + c[axis]) + d[axis]),
        step / 6.0,
    )
}
