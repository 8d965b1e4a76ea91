//! The correlation dimension against known dimensions, brute force and other implementations.

mod counts;
mod defaults;
mod family;
mod real_data;
mod reports;
mod requests;

use conedim_core::{Analysis, Estimate, Estimator};
use conedim_fractal::{CorrInt, Intercept, Polynomial, Slope, Takens};
use conedim_synth::Recipe;
use ndarray::Array2;

fn recipe(shape: &str, count: usize) -> Recipe {
    Recipe::new(shape).unwrap().points(count)
}

fn points(shape: &str, count: usize) -> Array2<f64> {
    recipe(shape, count).generate().unwrap().points
}

fn run(method: &dyn Estimator, points: &Array2<f64>) -> Estimate {
    Analysis::new(points)
        .unwrap()
        .with_pointwise()
        .run(method)
        .unwrap()
}

fn every_method() -> [Box<dyn Estimator>; 5] {
    [
        Box::new(Slope::default()),
        Box::new(Intercept::default()),
        Box::new(Polynomial::default()),
        Box::new(Takens::default()),
        Box::new(CorrInt::default()),
    ]
}

#[track_caller]
fn assert_near(estimate: &Estimate, expected: f64, tolerance: f64) {
    let Estimate {
        method,
        dimension,
        notes,
        ..
    } = estimate;
    assert!(
        (estimate.dimension() - expected).abs() <= tolerance,
        "{method}: {dimension:?}, not {expected}; {notes:?}"
    );
}

fn covers(estimate: &Estimate, value: f64) -> bool {
    estimate
        .interval
        .is_some_and(|[low, high]| (low..=high).contains(&value))
}
