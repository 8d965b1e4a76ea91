use conedim_auto::Auto;
use conedim_core::{Analysis, Estimate, Settings, Verdict};
use ndarray::{Array1, Array2, Axis, concatenate, s};

use crate::hard_inputs::distances;
use crate::{assert_covers, assert_reliable, estimate, normal};

/// A product of `factors` unit spheres, each in `width` columns.
fn spheres(rows: usize, factors: usize, width: usize) -> Array2<f64> {
    let mut points = normal(rows, factors * width, 1);
    for mut factor in points.exact_chunks_mut((1, width)) {
        factor /= factor.pow2().sum().sqrt();
    }
    points
}

fn rank_one(rows: usize, side: usize) -> Array2<f64> {
    let (left, right) = (spheres(rows, 1, side), normal(rows, side, 2));
    Array2::from_shape_fn((rows, side * side), |(row, entry)| {
        left[[row, entry / side]] * right[[row, entry % side]]
    })
}

/// Reflects `points` into `extra` more columns, and adds noise of this share of their radius.
pub fn embedded(points: &Array2<f64>, extra: usize, noise: f64) -> Array2<f64> {
    let mut points = concatenate![Axis(1), *points, Array2::zeros((points.nrows(), extra))];
    let (rows, columns) = points.dim();
    for mirror in spheres(columns, 1, columns).axis_chunks_iter(Axis(0), 1) {
        points -= &(2.0 * points.dot(&mirror.t()).dot(&mirror));
    }
    let spread = points.pow2().mean().unwrap().sqrt();
    points + normal(rows, columns, 3) * noise * spread
}

fn rests_on_equations(estimate: &Estimate) -> bool {
    estimate.explanation.as_ref().unwrap().contains("equations")
}

#[test]
fn sparse_curved_manifolds_are_not_read_as_solids() {
    for (points, truth) in [
        (spheres(300, 8, 2), 8.0),
        (spheres(500, 12, 2), 12.0),
        (spheres(1000, 8, 3), 16.0),
        (rank_one(700, 5), 9.0),
    ] {
        for (extra, noise) in [(0, 0.0), (20, 0.0), (0, 0.03), (2, 0.03), (20, 0.05)] {
            println!("{truth} dimensions, {extra} more columns, noise {noise}");
            let found = estimate(&embedded(&points, extra, noise));
            assert_eq!(found.dimension, Some(truth));
            assert_covers(&found, truth);
        }
    }
}

#[test]
fn a_torus_of_twenty_dimensions_is_found() {
    assert_reliable(&estimate(&spheres(3000, 20, 2)), 20.0, 0.0);
}

#[test]
fn a_shell_with_too_few_points_for_its_equations_is_not_called_solid() {
    for (rows, factors, width) in [(300, 12, 2), (1500, 30, 2), (300, 50, 2), (300, 10, 3)] {
        let found = estimate(&embedded(&spheres(rows, factors, width), 5, 0.02));
        assert_covers(&found, (factors * (width - 1)) as f64);
        assert_eq!(found.verdict, Verdict::ScaleDependent);
    }
    let torus = estimate(&spheres(1500, 30, 2));
    assert!(torus.dimension() < 45.0, "{:?}", torus.dimension);
    assert_reliable(&estimate(&spheres(1500, 1, 60)), 59.0, 1.0);
}

#[test]
fn a_distance_ratio_estimate_that_curvature_inflates_is_no_lower_bound() {
    for rows in [300, 500] {
        let found = estimate(&rank_one(rows, 10));
        assert!((found.dimension() / 19.0 - 1.0).abs() < 0.25);
        assert_eq!(found.verdict, Verdict::ScaleDependent);
    }
}

#[test]
fn a_distance_matrix_shows_the_same_equations() {
    let matrix = distances(&spheres(500, 12, 2));
    let analysis = Analysis::from_distances(matrix.view(), Settings::default()).unwrap();
    let found = analysis.run(&Auto::default()).unwrap();
    assert_reliable(&found, 12.0, 0.0);
    assert!(rests_on_equations(&found));
}

#[test]
fn data_that_fills_its_space_obeys_no_equations() {
    let gaussian = normal(800, 16, 4);
    let with_first = |count: usize, change: fn(f64) -> f64| {
        let mut points = gaussian.clone();
        points.slice_mut(s![.., ..count]).mapv_inplace(change);
        points
    };
    let clusters = |count: usize, apart: f64| {
        let members: Vec<usize> = (0..800).map(|row| row % count).collect();
        &gaussian + normal(count, 16, 5).select(Axis(0), &members) * apart
    };
    for (name, points) in [
        ("some two-valued", with_first(6, f64::signum)),
        ("all two-valued", with_first(16, f64::signum)),
        ("mostly zero", with_first(8, |x| (x - 2.0).max(0.0) * 8.0)),
        ("slab", with_first(3, |x| 0.02 * x)),
        ("log-normal", with_first(16, |x| (1.5 * x).exp())),
        ("cauchy", &gaussian / &normal(800, 1, 6)),
        (
            "decay",
            &gaussian * &Array1::geomspace(1.0, 0.01, 16).unwrap(),
        ),
        ("ball", spheres(800, 1, 18).slice(s![.., ..16]).to_owned()),
        ("close clusters", clusters(5, 3.0)),
        ("far clusters", clusters(3, 20.0)),
        ("many clusters", clusters(40, 10.0)),
    ] {
        assert!(!rests_on_equations(&estimate(&points)), "{name}");
    }
}

#[test]
fn a_union_of_flat_pieces_keeps_their_dimension() {
    let mut points = normal(1000, 16, 7);
    points.slice_mut(s![..500, ..8]).fill(0.0);
    points.slice_mut(s![500.., 8..]).fill(0.0);
    assert_eq!(estimate(&points).dimension(), 8.0);
}
