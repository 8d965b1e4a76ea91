//! Small inputs on which other tools give wrong answers.

use conedim_auto::Auto;
use conedim_core::{Analysis, Metric, Settings, Verdict};
use conedim_series::TimeSeries;
use ndarray::{Array2, Axis, array, concatenate, s};

use crate::{assert_reliable, draw, estimate, normal, recipe};

fn cube() -> Array2<f64> {
    draw(recipe("cube:dimension=3", 600).columns(5))
}

pub fn distances(points: &Array2<f64>) -> Array2<f64> {
    Array2::from_shape_fn((points.nrows(), points.nrows()), |(a, b)| {
        let difference = &points.row(a) - &points.row(b);
        difference.dot(&difference).sqrt()
    })
}

#[test]
fn copies_and_near_copies_are_merged() {
    let cube = cube();
    let moved = &cube.slice(s![..60, ..]) + normal(60, 5, 1) * 1e-7;
    for extra in [cube.slice(s![..1, ..]), cube.view(), moved.view()] {
        let estimate = estimate(&concatenate![Axis(0), cube, extra]);
        assert_reliable(&estimate, 3.0, 0.0);
        assert!(
            estimate
                .notes
                .iter()
                .any(|note| note.code.to_string().contains("duplicates"))
        );
    }
}

#[test]
fn offsets_and_extreme_scales_change_nothing() {
    let expected = estimate(&cube());
    for points in [cube() + 1e8, cube() * 1e-150, cube() * 1e150] {
        let estimate = estimate(&points);
        assert_reliable(&estimate, 3.0, 0.0);
        assert!((estimate.interval.unwrap()[0] - expected.interval.unwrap()[0]).abs() < 1e-3);
    }
}

#[test]
fn a_grid_is_two_dimensional_however_it_is_placed() {
    let grid = Array2::from_shape_fn((625, 2), |(row, axis)| [row / 25, row % 25][axis] as f64);
    let (sine, cosine) = 0.7_f64.sin_cos();
    for points in [
        &grid * 0.1,
        grid.dot(&array![[cosine, sine], [-sine, cosine]]),
        grid,
    ] {
        let estimate = estimate(&points);
        assert_reliable(&estimate, 2.0, 0.0);
        assert!(estimate.has_note("ties"));
    }
}

#[test]
fn equidistant_points_get_no_number() {
    let estimate = estimate(&Array2::eye(30));
    assert!(estimate.dimension.is_none() && estimate.has_note("ties"));
}

#[test]
fn five_points_get_no_number_and_are_told_how_many_it_takes() {
    let estimate = estimate(&normal(5, 5, 2));
    assert_eq!(
        (estimate.dimension, estimate.verdict),
        (None, Verdict::Unreliable)
    );
    assert!(estimate.explanation.unwrap().contains("at least 20"));
}

#[test]
fn a_distance_matrix_reads_like_its_coordinates() {
    let curved = draw(recipe("swiss-roll", 600).columns(6).noise(0.2));
    let wide = draw(recipe("sphere:dimension=3", 200).columns(900));
    for points in [cube(), curved, wide] {
        let matrix = distances(&points);
        let expected = estimate(&points);
        let run = |analysis: Analysis<'_>| analysis.run(&Auto::default()).unwrap();
        let exact = run(Analysis::from_distances(matrix.view(), Settings::default()).unwrap());
        let single =
            run(Analysis::from_distances(matrix.mapv(|x| x as f32), Settings::default()).unwrap());
        for estimate in [exact, single] {
            assert_eq!(
                (estimate.dimension, estimate.verdict),
                (expected.dimension, expected.verdict)
            );
            assert!((estimate.interval.unwrap()[0] - expected.interval.unwrap()[0]).abs() < 1e-3);
        }
    }
}

#[test]
fn unit_vectors_read_the_same_under_the_cosine_metric() {
    let sphere = draw(recipe("sphere:dimension=4", 600).columns(9));
    let settings = Settings {
        metric: Metric::Cosine,
        ..Settings::default()
    };
    let analysis = Analysis::with_settings(sphere.view(), settings).unwrap();
    assert_reliable(&analysis.run(&Auto::default()).unwrap(), 4.0, 0.0);
}

#[test]
fn embedded_noise_fills_its_embedding() {
    let embedded = TimeSeries::new(normal(1000, 1, 3))
        .unwrap()
        .embed(5, &Settings::default())
        .unwrap();
    assert_reliable(&embedded.run(&Auto::default()).unwrap(), 5.0, 0.0);
}

#[test]
fn an_embedded_lorenz_series_is_about_two_dimensional() {
    for (step, values, seed) in [(0.01, 20_000, 7), (0.02, 8000, 0), (0.03, 8000, 1)] {
        let lorenz = recipe(&format!("lorenz:observed=1,step={step}"), values).seed(seed);
        let embedded = TimeSeries::new(draw(lorenz))
            .unwrap()
            .embed(5, &Settings::default())
            .unwrap();
        assert_reliable(&embedded.run(&Auto::default()).unwrap(), 2.05, 0.15);
    }
}

#[test]
fn an_oversampled_trajectory_is_thinned_and_keeps_a_value_for_every_row() {
    let analysis = Analysis::new(draw(recipe("lorenz:step=0.001", 40_000)))
        .unwrap()
        .with_pointwise();
    let estimate = analysis.run(&Auto::default()).unwrap();
    assert!(
        (estimate.dimension() - 2.05).abs() < 0.25,
        "{:?}",
        estimate.explanation
    );
    assert!(estimate.has_note("oversampled"));
    assert!(
        estimate
            .pointwise
            .unwrap()
            .iter()
            .all(|value| value.is_finite())
    );
}

#[test]
fn a_coil_given_in_order_is_a_curve() {
    let coil = Array2::from_shape_fn((2500, 3), |(row, axis)| {
        let angle = row as f64 / 40.0;
        [angle.cos(), angle.sin(), angle / 20.0][axis]
    });
    assert_reliable(&estimate(&coil), 1.0, 0.0);
}
