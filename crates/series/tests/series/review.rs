//! Attractors, cycles and noise.

use std::f64::consts::TAU;

use conedim_core::{Estimate, Estimator, Settings, Verdict};
use conedim_fractal::Slope;
use conedim_series::TimeSeries;
use ndarray::Array2;

use crate::signals::{filtered, normal};
use crate::{Likelihood, Prepared, Scripted, assert_reliable, points};

fn judged(values: Array2<f64>, method: &dyn Estimator, dimension: usize) -> Estimate {
    let series = TimeSeries::new(values).unwrap();
    series
        .estimate(method, dimension, &Settings::default())
        .unwrap()
}

fn embedded(shape: &str, count: usize, dimension: usize) -> Estimate {
    judged(points(shape, count), &Likelihood, dimension)
}

fn wave(rows: usize, noise: f64, shape: impl Fn(f64) -> f64) -> Array2<f64> {
    Array2::from_shape_fn((rows, 1), |(time, _)| shape(TAU * time as f64))
        + noise * normal(rows, 1, 5)
}

#[test]
fn an_attractor_saturates_and_noise_does_not() {
    let lorenz = embedded("lorenz:observed=1", 20_000, 5);
    assert!((lorenz.dimension() - 2.05).abs() < 0.2, "{lorenz:?}");
    assert!(lorenz.verdict == Verdict::Reliable && lorenz.has_note("embedding-saturates"));

    for dimension in [1, 5, 20] {
        let noise = embedded("gaussian:dimension=1", 1000, dimension);
        assert!(
            noise.verdict == Verdict::LowerBound && noise.has_note("no-saturation"),
            "{noise:?}"
        );
    }
}

#[test]
fn filtered_noise_has_no_attractor() {
    let resonance =
        |radius: f64, period: f64| vec![2.0 * radius * (TAU / period).cos(), -radius * radius];
    let distortions: [fn(f64) -> f64; 4] = [|x| x, f64::exp, |x| x.powi(3), |x| (8.0 * x).round()];
    let filters = [
        (vec![0.95], 1),
        (vec![0.9], 4),
        (resonance(0.995, 50.0), 1),
        (resonance(0.95, 13.0), 3),
    ];
    for seed in 0..16 {
        let (filter, passes) = &filters[seed % 4];
        let white = normal([1000, 4000, 9000][seed % 3], 1 + seed % 5 / 4, seed as u64);
        let noise = (0..*passes).fold(white, |values, _| filtered(values, filter));
        let values = (&noise / noise.std(0.0)).mapv(distortions[seed / 4]);
        let estimate = judged(values, &Likelihood, 3 + seed % 7);
        assert!(
            estimate.has_note("no-attractor"),
            "{seed}: {:?}",
            estimate.notes
        );
        assert_eq!(
            (estimate.dimension, estimate.verdict),
            (None, Verdict::Unreliable)
        );
    }
}

#[test]
fn the_result_has_the_p_value_and_the_band() {
    let henon = embedded("henon:observed=1", 3000, 3);
    assert!(
        henon
            .notes
            .iter()
            .any(|note| note.code == "nonlinear" && note.message.contains("p = 0.025"))
    );
    let curve = |name: &str| {
        &henon
            .curves
            .iter()
            .find(|curve| curve.name == name)
            .unwrap()
            .series
    };
    let top = |name: &str| {
        (
            *curve(name)[0].y.last().unwrap(),
            *curve(name)[1].band.as_ref().unwrap().last().unwrap(),
        )
    };
    let ((dimension, dimensions), (radius, radii)) = (top("embedding-sweep"), top("surrogates"));
    assert!(
        dimension < 1.5 && dimensions[0] > 3.0 && dimensions[1] < 5.0 && radius < 0.3 * radii[0]
    );
}

#[test]
fn threads_do_not_change_the_result() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| embedded("lorenz:observed=1", 3000, 4))
    });
    assert_eq!(one, three);
}

#[test]
fn a_falling_estimate_is_not_saturation() {
    let estimate = judged(
        points("henon:observed=1", 2000),
        &Scripted(|columns| 9.0 - columns as f64),
        4,
    );
    assert!(estimate.verdict == Verdict::Unreliable && estimate.has_note("falling-estimate"));
}

#[test]
fn a_noisy_cycle_has_dimension_one_and_a_torus_two() {
    for (period, noise, rows) in [
        (50.0, 0.01, 5000),
        (12.0, 0.05, 600),
        (37.3, 0.3, 4000),
        (50.001, 0.0, 5000),
    ] {
        let shapes: [fn(f64) -> f64; 2] = [f64::sin, |phase| {
            phase.sin().exp() + 0.5 * (phase / 2.0).sin()
        }];
        for shape in shapes {
            let estimate = judged(wave(rows, noise, |time| shape(time / period)), &Prepared, 4);
            assert_reliable(&estimate, 1.0, 0.0);
            assert!(estimate.has_note("periodic"));
        }
    }
    let torus = wave(6000, 0.02, |time| {
        (time / 17.3).sin() + 0.7 * (time / 27.99).sin()
    });
    assert_reliable(&judged(torus, &Prepared, 5), 2.0, 0.0);
    // A formula that measures the noise keeps its value, but not its verdict.
    let named = judged(wave(5000, 0.01, |time| (time / 50.0).sin()), &Likelihood, 4);
    assert!(named.dimension() > 3.0 && named.verdict == Verdict::Unreliable);
}

#[test]
fn chaos_in_narrow_bands_is_not_a_noisy_cycle() {
    let orbit = std::iter::successors(Some(0.5), |x: &f64| Some(3.62 * x * (1.0 - x)));
    let values = Array2::from_shape_vec((5000, 1), orbit.take(5000).collect()).unwrap();
    let estimate = judged(values, &Likelihood, 3);
    assert!(estimate.has_note("nonlinear") && !estimate.has_note("periodic"));
}

#[test]
fn a_fractal_keeps_its_dimension_under_noise_and_rounding() {
    let henon = points("henon:observed=1", 12_000);
    let noisy = [0.003, 0.02].map(|level| (&henon + level * normal(12_000, 1, 1), "noise"));
    let rounded = [25.0, 100.0].map(|steps| (henon.mapv(|x| (steps * x).round()), "rounded"));
    for (values, note) in noisy.into_iter().chain(rounded) {
        for method in [&Slope::default() as &dyn Estimator, &Prepared] {
            let estimate = judged(values.clone(), method, 3);
            assert_reliable(&estimate, 1.21, 0.06);
            assert!(estimate.has_note(note));
        }
    }
}

#[test]
fn series_with_nothing_to_test_are_never_reliable() {
    let spike = Array2::from_shape_fn((500, 1), |(time, _)| f64::from(time == 250));
    for values in [
        points("henon:observed=1", 30),
        spike,
        Array2::ones((300, 2)),
        normal(3, 1, 0),
    ] {
        let result =
            TimeSeries::new(values)
                .unwrap()
                .estimate(&Scripted(|_| 1.5), 2, &Settings::default());
        assert!(
            result.is_err() || result.is_ok_and(|estimate| estimate.verdict != Verdict::Reliable)
        );
    }
}
