//! The conical methods against the paper's propositions, and against their known failures.

mod adaptive;
mod cone;
mod detectors;
mod propositions;
mod verdicts;

use conedim_core::{Analysis, Estimate, Estimator};
use conedim_synth::Recipe;
use ndarray::Array2;

fn shape(specification: &str, points: usize) -> Array2<f64> {
    Recipe::new(specification)
        .unwrap()
        .points(points)
        .seed(1)
        .generate()
        .unwrap()
        .points
}

/// The integer points of a cube with this many along each side.
fn grid(side: usize, dimension: u32) -> Array2<f64> {
    let digit = |(row, column): (usize, usize)| (row / side.pow(column as u32) % side) as f64;
    Array2::from_shape_fn((side.pow(dimension), dimension as usize), digit)
}

fn run(points: &Array2<f64>, estimator: impl Estimator) -> Estimate {
    Analysis::new(points.view())
        .unwrap()
        .with_pointwise()
        .run(&estimator)
        .unwrap()
}

fn distance_matrix(points: &Array2<f64>) -> Array2<f64> {
    Array2::from_shape_fn((points.nrows(), points.nrows()), |(a, b)| {
        (&points.row(a) - &points.row(b)).pow2().sum().sqrt()
    })
}
