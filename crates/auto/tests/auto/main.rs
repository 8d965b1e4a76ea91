//! `auto` on data whose dimension is known.

mod diagnostics;
mod equations;
mod hard_inputs;
mod manifolds;
mod parts;
mod recordings;
mod samplings;
mod trajectories;
mod units;

use conedim_auto::Auto;
use conedim_core::{Analysis, Estimate, Verdict};
use conedim_synth::Recipe;
use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

fn recipe(shape: &str, points: usize) -> Recipe {
    Recipe::new(shape).unwrap().points(points).seed(7)
}

fn draw(recipe: Recipe) -> Array2<f64> {
    recipe.generate().unwrap().points
}

fn normal(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    Array2::from_shape_simple_fn((rows, columns), || random.sample(StandardNormal))
}

fn estimate(points: &Array2<f64>) -> Estimate {
    let analysis = Analysis::new(points.view()).unwrap();
    analysis.run(&Auto::default()).unwrap()
}

/// The interval holds `truth` and says something: a reliable one is narrow, and any other spans at
/// most a factor of 4.
#[track_caller]
fn assert_covers(estimate: &Estimate, truth: f64) {
    let [low, high] = estimate.interval.unwrap();
    assert!(
        (low..=high).contains(&truth),
        "{truth} is not in {low}..{high}: {:?}",
        estimate.explanation
    );
    let says_something = match estimate.verdict {
        Verdict::Reliable => is_narrow([low, high], truth),
        _ => high <= 4.0 * low,
    };
    assert!(says_something, "{low}..{high} is too wide");
}

fn is_narrow([low, high]: [f64; 2], truth: f64) -> bool {
    high - low <= (0.3 * truth).max(1.0)
}

#[track_caller]
fn assert_reliable(estimate: &Estimate, truth: f64, tolerance: f64) {
    let [low, high] = estimate.interval.unwrap();
    let is_right =
        (estimate.dimension() - truth).abs() <= tolerance && (low..=high).contains(&truth);
    assert!(
        is_right && is_narrow([low, high], truth) && estimate.verdict == Verdict::Reliable,
        "expected {truth}, got {:?} in {low}..{high}, {}: {:?}",
        estimate.dimension,
        estimate.verdict,
        estimate.explanation
    );
}
