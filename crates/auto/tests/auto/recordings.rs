//! Points that are measured with much noise, coarsely, or through a rough map.

use conedim_core::Linear;
use ndarray::{Array2, Axis};

use crate::equations::embedded;
use crate::{assert_reliable, draw, estimate, normal, recipe};

#[test]
fn factors_are_seen_over_any_amount_of_even_noise() {
    for (rows, factors, columns) in [(3000, 5, 1000), (800, 3, 300), (1500, 12, 150)] {
        let loadings = normal(factors, columns, 1) * 3.5 / (columns as f64).sqrt();
        let found =
            estimate(&(normal(rows, factors, 2).dot(&loadings) + normal(rows, columns, 3) * 0.5));
        assert_reliable(&found, factors as f64, 0.0);
        assert!(found.has_note("noise"));
        assert_eq!(found.linear.unwrap().above_noise, factors);
    }
}

#[test]
fn a_sphere_is_seen_through_thick_noise() {
    for (dimension, extra) in [(10, 9), (4, 20), (6, 40)] {
        let sphere = embedded(
            &draw(recipe(&format!("sphere:dimension={dimension}"), 2000)),
            extra,
            0.0,
        );
        let found = estimate(&(normal(2000, sphere.ncols(), 4) * 0.1 + sphere));
        assert_eq!(found.dimension, Some(dimension as f64));
    }
}

#[test]
fn a_questionnaire_has_as_many_dimensions_as_traits() {
    for (people, traits, items) in [(2000, 5, 10), (600, 3, 8), (4000, 8, 6)] {
        let asked: Vec<usize> = (0..traits * items).map(|item| item / items).collect();
        let scores = normal(people, traits, 5).select(Axis(1), &asked) * 0.75
            + normal(people, asked.len(), 6) * 0.66;
        assert_reliable(
            &estimate(&(scores / 0.88).round().clamp(-2.0, 2.0)),
            traits as f64,
            0.0,
        );
    }
}

#[test]
fn two_colour_pictures_keep_all_their_factors() {
    // A disc that moves and grows.
    let poses = draw(recipe("cube:dimension=3", 4000));
    let pictures = Array2::from_shape_fn((4000, 24 * 24), |(row, pixel)| {
        let [x, y] = [(pixel / 24, 0), (pixel % 24, 1)]
            .map(|(at, axis)| at as f64 - 7.0 - 10.0 * poses[[row, axis]]);
        f64::from(x.hypot(y) < 3.0 + 3.0 * poses[[row, 2]])
    });
    assert_reliable(&estimate(&pictures), 3.0, 0.0);
}

#[test]
fn a_curved_shape_needs_more_components_than_dimensions() {
    let found = estimate(&draw(
        recipe("sphere:dimension=4", 1000).columns(30).noise(0.001),
    ));
    let expected = Linear {
        above_noise: 5,
        for_90_percent: Some(5),
        for_99_percent: Some(5),
    };
    assert_eq!((found.dimension, found.linear), (Some(4.0), Some(expected)));
}

#[test]
fn the_answer_moves_smoothly_as_a_direction_fades_into_the_noise() {
    let thickness = |step: i32| 0.85_f64.powi(step);
    let answers: Vec<f64> = (0..24)
        .map(|step| {
            let mut slab = normal(1500, 6, 7);
            slab.column_mut(5).mapv_inplace(|x| x * thickness(step));
            estimate(&(embedded(&slab, 14, 0.0) + normal(1500, 20, 8) * 0.05)).dimension()
        })
        .collect();
    assert_eq!([answers[0], answers[23]], [6.0, 5.0]);
    assert!(answers.is_sorted_by(|a, b| a >= b), "{answers:?}");
}
