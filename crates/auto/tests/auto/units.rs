use conedim_auto::{Auto, Scaling};
use conedim_core::{Analysis, Verdict};
use ndarray::{Array1, Array2, Axis, array, concatenate};

use crate::{assert_reliable, draw, estimate, normal, recipe};

/// Seven sensors in their own units that follow three causes, each with 1% of noise.
fn sensors() -> Array2<f64> {
    let causes = draw(recipe("cube:dimension=3", 800)) - 0.5;
    let readings = causes.dot(&normal(3, 7, 1)).mapv(f64::sin) + normal(800, 7, 2) * 0.004;
    readings * array![2000.0, 15.0, 0.003, 4.0, 0.2, 40.0, 1.0]
        + array![1e5, 300.0, 0.02, 50.0, 7.0, 900.0, 0.0]
}

#[test]
fn mixed_units_are_standardised_unless_that_is_switched_off() {
    let scaled = estimate(&sensors());
    assert_reliable(&scaled, 3.0, 0.0);
    assert!(scaled.has_note("standardized"));
    assert_eq!(scaled.parameters["scale"], "standard");

    let analysis = Analysis::new(sensors()).unwrap();
    let raw = analysis.run(&Auto::default().scale(Scaling::None)).unwrap();
    assert!(raw.notes.iter().all(|note| note.code != "standardized"));
    assert_eq!(raw.parameters["scale"], "none");
    let forced = analysis
        .run(&Auto::default().scale(Scaling::Standard))
        .unwrap();
    assert_eq!(forced.interval, scaled.interval);
}

#[test]
fn columns_of_pure_noise_are_not_scaled_up() {
    let padded = concatenate![
        Axis(1),
        draw(recipe("swiss-roll", 1000)),
        normal(1000, 5, 3) * 0.02
    ];
    let estimate = estimate(&padded);
    assert_reliable(&estimate, 2.0, 0.0);
    assert!(!estimate.has_note("standardized") && !estimate.has_note("units"));
}

#[test]
fn one_column_in_a_smaller_unit_does_not_hide_the_rest() {
    for columns in [3, 5] {
        let mut cube = draw(recipe("cube:dimension=3", 600).columns(columns));
        cube.column_mut(1).mapv_inplace(|value| 1000.0 * value);
        assert_reliable(&estimate(&cube), 3.0, 0.0);
    }
}

#[test]
fn pixels_are_left_alone() {
    let places = draw(recipe("cube:dimension=2", 600)) * 5.0 + 5.0;
    let images = Array2::from_shape_fn((600, 225), |(row, pixel)| {
        let (x, y) = (
            (pixel / 15) as f64 - places[[row, 0]],
            (pixel % 15) as f64 - places[[row, 1]],
        );
        (-(x * x + y * y) / 6.0).exp()
    });
    let estimate = estimate(&images);
    assert_reliable(&estimate, 2.0, 0.0);
    assert!(estimate.notes.is_empty());
}

#[test]
fn both_readings_are_shown_where_the_numbers_cannot_decide() {
    let estimate = estimate(&(normal(1000, 3, 4) * Array1::from(vec![1.0, 1.0, 0.02])));
    assert_eq!(estimate.verdict, Verdict::ScaleDependent);
    let note = estimate
        .notes
        .iter()
        .find(|note| note.code == "units")
        .unwrap();
    assert!(
        note.message.contains("2 as given and 3 with"),
        "{}",
        note.message
    );
}

#[test]
fn the_thickness_of_a_floor_is_not_a_unit() {
    for (tilt, thickness) in [(0.0, 0.005), (0.0, 0.05), (0.002, 0.005)] {
        let floor = draw(recipe("cube:dimension=2", 3000)) * 20.0;
        let height =
            normal(3000, 1, 5) * thickness + &floor.column(0).insert_axis(Axis(1)) * tilt - 1.8;
        let estimate = estimate(&concatenate![Axis(1), floor, height]);
        assert_reliable(&estimate, 2.0, 0.0);
        assert!(!estimate.has_note("standardized"));
    }
}

#[test]
fn the_channels_of_a_layer_are_left_as_they_are() {
    for (channels, offset) in [(24, 1.0), (64, 2.0), (200, 3.0)] {
        let inputs = normal(1500, 4, 6).dot(&normal(4, channels, 7)) / 2.0;
        let layer = (inputs - normal(1, channels, 8).abs() * offset).mapv(|x| x.max(0.0))
            * (normal(1, channels, 9) * 0.7).exp();
        let estimate = estimate(&layer);
        assert!(
            !estimate.has_note("standardized") && !estimate.has_note("units"),
            "{channels}"
        );
    }
}
