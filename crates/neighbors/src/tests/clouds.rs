//! Seeded point clouds that are hard on a search.

use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

pub const KINDS: [&str; 13] = [
    "gaussian",
    "ties",
    "duplicates",
    "huge offset",
    "far clusters",
    "heavy tails",
    "every magnitude",
    "tiny",
    "enormous",
    "curve",
    "nearly tied",
    "one far value",
    "tiny spread",
];

pub fn cloud(kind: &str, rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let normal =
        Array2::from_shape_simple_fn((rows, columns), || random.sample::<f64, _>(StandardNormal));
    Array2::from_shape_fn((rows, columns), |(row, column)| {
        let value = normal[[row, column]];
        match kind {
            "gaussian" => value,
            "ties" => f64::from(random.random_range(1..5_u8)),
            "duplicates" => normal[[row * row % 7, column]],
            "huge offset" => value + 1e12,
            "far clusters" => value + 1e9 * normal[[row % 3, column]],
            "heavy tails" => value / normal[[(row + 1) % rows, 0]].powi(3),
            "every magnitude" => value * 10f64.powi(row as i32 % 61 - 30),
            "tiny" => value * 1e-200,
            "enormous" => value * 1e200,
            "curve" => (normal[[row, 0]] * (1 + column % 3) as f64 + column as f64).sin(),
            "nearly tied" => 0.1 * f64::from(random.random_range(1..4_u8)) + 1e-9 * value,
            "one far value" if (row, column) == (0, 0) => 1e180,
            "one far value" => value,
            "tiny spread" => 1e-300 * (1.0 + 1e-10 * value),
            _ => unreachable!("no cloud is called {kind}"),
        }
    })
}
