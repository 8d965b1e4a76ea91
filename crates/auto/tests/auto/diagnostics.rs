//! Data that looks like something else. The number may be off, but the interval must hold the truth.

use std::f64::consts::{PI, TAU};

use conedim_auto::Auto;
use conedim_core::{Settings, Verdict};
use conedim_series::TimeSeries;
use ndarray::{Array2, Axis, concatenate};

use crate::equations::embedded;
use crate::{assert_covers, draw, estimate, normal, recipe};

/// The image of uniform points of the unit cube.
fn image<const N: usize>(
    rows: usize,
    dimension: usize,
    map: impl Fn(&[f64]) -> [f64; N],
) -> Array2<f64> {
    let cube = draw(recipe(&format!("cube:dimension={dimension}"), rows));
    cube.rows()
        .into_iter()
        .map(|row| map(&row.to_vec()))
        .collect::<Vec<_>>()
        .into()
}

#[test]
fn folds_that_noise_has_blurred_stay_inside_the_interval() {
    let helicoid = image(2500, 2, |p| {
        let (radius, angle) = (10.0 * PI * p[0], 10.0 * PI * p[1]);
        [radius * angle.cos(), radius * angle.sin(), angle / 2.0]
    });
    let spring = image(2500, 1, |p| {
        let angle = 10.0 * PI * p[0];
        [100.0 * angle.cos(), 100.0 * angle.sin(), angle - 5.0 * PI]
    });
    for (extra, noise) in [(0, 0.05), (0, 0.1), (10, 0.1)] {
        let centred = &helicoid - helicoid.mean_axis(Axis(0)).unwrap();
        assert_covers(&estimate(&embedded(&centred, extra, noise)), 2.0);
        assert_covers(&estimate(&embedded(&spring, extra + 5, noise)), 1.0);
    }
}

#[test]
fn faint_gaps_that_agree_outweigh_the_span() {
    let bent = image(2500, 4, |p| {
        let (a, b, c, d) = (p[0], p[1], p[2], p[3]);
        [
            b * b * (TAU * a).cos(),
            c * c * (TAU * a).sin(),
            b + c + (b - d).powi(2),
            b - 2.0 * c + (a - d).powi(2),
            -b - 2.0 * c + (c - d).powi(2),
            a * a - b * b + c * c - d * d,
        ]
    });
    let centred = &bent - bent.mean_axis(Axis(0)).unwrap();
    let found = estimate(&embedded(&centred, 20, 0.1));
    assert_covers(&found, 4.0);
    assert!(found.dimension() < 6.0);
}

#[test]
fn many_short_axes_are_noise_only_if_they_reach_every_column() {
    let points = concatenate![Axis(1), normal(1000, 15, 1), normal(1000, 16, 2) * 0.42];
    assert_covers(&estimate(&points), 15.0);
    assert_covers(&estimate(&points), 31.0);
    assert_eq!(estimate(&embedded(&points, 10, 0.0)).dimension, Some(31.0));
}

#[test]
fn a_density_crowded_into_a_corner_is_not_called_a_fractal() {
    for dimension in [4, 9] {
        let cube = draw(recipe(&format!("cube:dimension={dimension}"), 2500));
        assert_covers(&estimate(&cube.powi(3)), f64::from(dimension));
    }
}

#[test]
fn two_sines_of_unrelated_periods_make_a_torus() {
    for periods in 0..8 {
        let first = 11.0 + f64::from(periods) * 8.3;
        let second = first * (1.5 + f64::from(periods)).sqrt();
        let signal = Array2::from_shape_fn((5000, 1), |(time, _)| {
            (TAU * time as f64 / first).sin() + 0.7 * (TAU * time as f64 / second).sin()
        });
        let points = TimeSeries::new(signal)
            .unwrap()
            .embed(5, &Settings::default());
        assert_covers(&points.unwrap().run(&Auto::default()).unwrap(), 2.0);
    }
}

#[test]
fn a_random_walk_is_not_a_reliable_curve() {
    let mut walk = normal(5000, 1, 3);
    walk.accumulate_axis_inplace(Axis(0), |before, step| *step += before);
    let found = TimeSeries::new(walk)
        .unwrap()
        .estimate(&Auto::default(), 5, &Settings::default())
        .unwrap();
    assert!(found.verdict != Verdict::Reliable && found.has_note("drifting"));
}
