//! Noise and chaos to test on.

use ndarray::{Array1, Array2, array};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

pub fn random(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn normal(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = random(seed);
    Array2::from_shape_simple_fn((rows, columns), || random.sample(StandardNormal))
}

/// Each column through the autoregressive filter with these coefficients.
pub fn filtered(mut values: Array2<f64>, coefficients: &[f64]) -> Array2<f64> {
    for mut column in values.columns_mut() {
        for time in coefficients.len()..column.len() {
            let earlier = coefficients
                .iter()
                .zip(1..)
                .map(|(weight, lag)| weight * column[time - lag]);
            column[time] += earlier.sum::<f64>();
        }
    }
    values
}

type State = Array1<f64>;

fn orbit(rows: usize, start: State, next: impl Fn(&State) -> State) -> Array2<f64> {
    let columns = start.len();
    let states = std::iter::successors(Some(start), |state| Some(next(state)));
    Array2::from_shape_vec(
        (rows, columns),
        states.skip(500).take(rows).flatten().collect(),
    )
    .unwrap()
}

/// By the midpoint rule, with ten steps to a row.
fn flow(
    rows: usize,
    start: State,
    interval: f64,
    velocity: fn(f64, f64, f64) -> State,
) -> Array2<f64> {
    let (at, step) = (
        |state: &State| velocity(state[0], state[1], state[2]),
        interval / 10.0,
    );
    let advance = |state: State| &state + step * at(&(&state + step / 2.0 * at(&state)));
    orbit(rows, start, |state| {
        (0..10).fold(state.clone(), |state, _| advance(state))
    })
}

/// The whole state of some well-known systems.
pub fn chaos(rows: usize) -> [(&'static str, Array2<f64>); 4] {
    let ikeda = |state: &State| {
        let (sin, cos) = (0.4 - 6.0 / (1.0 + state.dot(state))).sin_cos();
        array![
            1.0 + 0.9 * (state[0] * cos - state[1] * sin),
            0.9 * (state[0] * sin + state[1] * cos)
        ]
    };
    let lozi = |state: &State| array![1.0 - 1.7 * state[0].abs() + 0.5 * state[1], state[0]];
    let roessler = |x: f64, y: f64, z: f64| array![-y - z, x + 0.2 * y, 0.2 + z * (x - 5.7)];
    let chen =
        |x: f64, y: f64, z: f64| array![35.0 * (y - x), 28.0 * y - x * (7.0 + z), x * y - 3.0 * z];
    [
        ("Ikeda", orbit(rows, array![0.0, 0.0], ikeda)),
        ("Lozi", orbit(rows, array![-0.1, 0.1], lozi)),
        ("Roessler", flow(rows, array![1.0, 1.0, 0.0], 0.4, roessler)),
        ("Chen", flow(rows, array![-10.0, 0.0, 37.0], 0.04, chen)),
    ]
}
