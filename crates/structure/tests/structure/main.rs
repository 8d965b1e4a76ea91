//! The three methods against generated truth.

mod boundary;
mod crossings;
mod forks;
mod inputs;
mod scans;

use conedim_core::{Analysis, Request};
use conedim_synth::{Recipe, Truth};
use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Seeded uniform numbers from 0 to 1.
fn uniform(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    Array2::from_shape_simple_fn((rows, columns), || random.random())
}

/// Seeded noise that is all but normal, with standard deviation 1.
fn noise(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let draws = (1..=12).map(|draw| uniform(rows, columns, 100 * draw + seed) - 0.5);
    draws.reduce(|sum, draw| sum + draw).unwrap()
}

/// The share of the true rows that are flagged, and of the flagged rows that are true.
fn found_and_right(flags: &[bool], is_true: impl Fn(usize) -> bool) -> [f64; 2] {
    let rows = || 0..flags.len();
    let hits = rows().filter(|&row| flags[row] && is_true(row)).count();
    let counts = [
        rows().filter(|&row| is_true(row)).count(),
        rows().filter(|&row| flags[row]).count(),
    ];
    counts.map(|count| hits as f64 / count as f64)
}

/// A generated shape, ready to analyse.
struct Case {
    name: String,
    analysis: Analysis<'static>,
    truth: Vec<Truth>,
}

fn recipe(shape: &str) -> Recipe {
    Recipe::new(shape).unwrap().points(2000).seed(3)
}

impl Case {
    fn new(shape: &str, adjust: impl Fn(Recipe) -> Recipe) -> Self {
        let sample = adjust(recipe(shape)).generate().unwrap();
        Self {
            name: shape.into(),
            analysis: Analysis::new(sample.points).unwrap(),
            truth: sample.truth,
        }
    }

    fn clean(shape: &str) -> Self {
        Self::new(shape, |recipe| recipe)
    }

    /// With the mean distance to the `rank`-th neighbour as the unit: nine in ten points within
    /// half a unit of the feature are flagged, and nine in ten flags lie within two units.
    #[track_caller]
    fn assert_traced(&self, flags: &[bool], rank: usize, distance: fn(&Truth) -> f64) {
        let neighborhoods = self.analysis.neighborhoods(&Request::new(rank)).unwrap();
        let radii = neighborhoods.map(|around| around.radius()).unwrap();
        let unit = radii.iter().sum::<f64>() / radii.len() as f64;
        let count = |within: f64, flagged_only: bool| {
            let rows = self.truth.iter().zip(flags);
            rows.filter(|&(truth, &flag)| {
                distance(truth) <= within * unit && (flag || !flagged_only)
            })
            .count() as f64
        };
        let found = count(0.5, true) / count(0.5, false);
        let right = count(2.0, true) / count(f64::INFINITY, true);
        assert!(
            found >= 0.9 && right >= 0.9,
            "{}: found {found}, right {right}",
            self.name
        );
    }
}
