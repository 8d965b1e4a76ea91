use conedim_auto::Auto;
use conedim_core::{Analysis, Settings, Verdict};
use ndarray::{Array2, Axis, concatenate};

use crate::{assert_reliable, draw, estimate, recipe};

/// The share of `values` that round to `dimension`.
fn share(values: &[f64], dimension: f64) -> f64 {
    values
        .iter()
        .filter(|value| value.round() == dimension)
        .count() as f64
        / values.len() as f64
}

fn side_by_side(first: &str, second: &str, noise: f64) -> Array2<f64> {
    let part = |shape, points| draw(recipe(shape, points).columns(12).noise(noise));
    concatenate![Axis(0), part(first, 1200), part(second, 800) + 3.0]
}

#[test]
fn parts_are_reported_and_not_averaged() {
    for (first, second, noise, truths) in [
        ("sphere:dimension=2", "sphere:dimension=1", 0.0, [2.0, 1.0]),
        ("sphere:dimension=2", "cube:dimension=3", 0.0, [2.0, 3.0]),
        ("cube:dimension=2", "cube:dimension=6", 0.004, [2.0, 6.0]),
        ("cube:dimension=4", "cube:dimension=5", 0.0, [4.0, 5.0]),
        ("sphere:dimension=6", "sphere:dimension=5", 0.0, [6.0, 5.0]),
        ("cube:dimension=5", "cube:dimension=9", 0.0, [5.0, 9.0]),
    ] {
        let analysis = Analysis::new(side_by_side(first, second, noise))
            .unwrap()
            .with_pointwise();
        let estimate = analysis.run(&Auto::default()).unwrap();
        assert!(
            estimate.has_note("mixed-dimension"),
            "{second}: {:?}",
            estimate.explanation
        );
        assert_eq!(
            (estimate.dimension, estimate.verdict),
            (Some(truths[0]), Verdict::ScaleDependent)
        );
        let [low, high] = estimate.interval.unwrap();
        assert!(truths.iter().all(|truth| (low..=high).contains(truth)));
        assert_eq!(estimate.tables[0].rows.len(), 2);
        let values = estimate.pointwise.unwrap();
        let shares = [
            share(&values[..1200], truths[0]),
            share(&values[1200..], truths[1]),
        ];
        assert!(
            shares.iter().all(|&share| share > 0.85),
            "{second}: {shares:?}"
        );
    }
}

#[test]
fn one_manifold_is_one_part() {
    for seed in 0..10 {
        let roll = draw(recipe("swiss-roll", 2000).seed(seed));
        assert_reliable(&estimate(&roll), 2.0, 0.0);
        let sparse = draw(recipe("swiss-roll", 200).seed(seed));
        assert!(!estimate(&sparse).has_note("mixed-dimension"), "{seed}");
    }
}

#[test]
fn a_part_too_small_to_report_still_shows_in_its_rows() {
    let part = |shape, points| draw(recipe(shape, points).columns(6));
    let points = concatenate![
        Axis(0),
        part("cube:dimension=3", 3000),
        part("cube:dimension=1", 100) + 3.0
    ];
    let estimate = Analysis::new(points)
        .unwrap()
        .with_pointwise()
        .run(&Auto::default())
        .unwrap();
    let values = estimate.pointwise.unwrap();
    assert!(share(&values[..3000], 3.0) > 0.98 && share(&values[3000..], 1.0) > 0.9);
}

#[test]
fn noise_does_not_inflate_the_values_per_point() {
    let analysis = Analysis::new(draw(recipe("swiss-roll", 1500).columns(20).noise(0.25)))
        .unwrap()
        .with_pointwise();
    assert!(
        share(
            &analysis.run(&Auto::default()).unwrap().pointwise.unwrap(),
            2.0
        ) > 0.95
    );
}

#[test]
fn a_sample_gives_values_for_its_rows_alone() {
    let settings = Settings {
        sample: Some(300),
        ..Settings::default()
    };
    let analysis = Analysis::with_settings(draw(recipe("torus", 3000)), settings)
        .unwrap()
        .with_pointwise();
    let estimate = analysis.run(&Auto::default()).unwrap();
    assert_eq!(estimate.dimension, Some(2.0));
    assert_eq!(
        estimate
            .pointwise
            .unwrap()
            .iter()
            .filter(|value| value.is_finite())
            .count(),
        300
    );
}

#[test]
fn parts_of_many_dimensions_are_told_apart_row_by_row() {
    for (dimensions, points) in [([10, 25, 50], 1000), ([6, 14, 40], 2500)] {
        let cube = |at: usize| {
            let shape = format!("cube:dimension={}", dimensions[at]);
            draw(recipe(&shape, points).columns(100)) + 2.0 * at as f64
        };
        let analysis = Analysis::new(concatenate![Axis(0), cube(0), cube(1), cube(2)])
            .unwrap()
            .with_pointwise();
        let values = analysis.run(&Auto::default()).unwrap().pointwise.unwrap();
        for (rows, dimension) in values.chunks(points).zip(dimensions) {
            assert!(share(rows, dimension.into()) > 0.95, "{dimension}");
        }
    }
}

#[test]
fn no_row_exceeds_the_number_of_columns() {
    let mut points = draw(recipe("sphere", 1000));
    points.row_mut(0).fill(1000.0);
    let estimate = Analysis::new(points)
        .unwrap()
        .with_pointwise()
        .run(&Auto::default())
        .unwrap();
    assert_eq!(estimate.dimension, Some(2.0));
    assert!(
        estimate
            .pointwise
            .unwrap()
            .iter()
            .all(|&value| value <= 3.0)
    );
}
