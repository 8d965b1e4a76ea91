use conedim_auto::Auto;
use conedim_core::{Analysis, Settings, Verdict};
use ndarray::{Array1, Array2, Axis, s};

use crate::{assert_reliable, draw, estimate, normal, recipe};

#[test]
fn smooth_shapes_get_their_whole_number() {
    for (shape, truth) in [
        ("helix", 1.0),
        ("swiss-roll", 2.0),
        ("sphere:dimension=12", 12.0),
        ("cube:dimension=40", 40.0),
    ] {
        let estimate = estimate(&draw(recipe(shape, 1000)));
        assert_reliable(&estimate, truth, 0.0);
        assert!(!estimate.has_note("noise"), "{shape}");
    }
}

#[test]
fn noise_is_not_counted_and_is_reported() {
    let estimate = estimate(&draw(recipe("swiss-roll", 1500).columns(20).noise(0.25)));
    assert_reliable(&estimate, 2.0, 0.0);
    assert!(estimate.has_note("noise"));
    let measured = &estimate.curves[0].series[0];
    assert!(measured.y[0] > 4.0, "the finest scale sees the noise");
}

#[test]
fn noise_wider_than_the_widest_search_is_still_seen() {
    let noisy_circle = recipe("sphere:dimension=1", 8000).columns(4).noise(0.06);
    assert_reliable(&estimate(&draw(noisy_circle)), 1.0, 0.0);
}

#[test]
fn the_image_of_a_network_has_the_dimension_of_its_input() {
    let hidden = (normal(1500, 9, 1).dot(&normal(9, 60, 2)) / 3.0).mapv(f64::tanh);
    assert_reliable(&estimate(&hidden.dot(&normal(60, 50, 3))), 9.0, 0.0);
}

#[test]
fn short_axes_are_dimensions() {
    let axes = Array1::geomspace(1.0, 0.12, 12).unwrap();
    assert_reliable(&estimate(&(normal(1000, 12, 4) * axes)), 12.0, 0.0);
}

#[test]
fn clusters_have_the_dimension_within_them() {
    let centres = normal(4, 6, 5) * 12.0;
    let members: Vec<usize> = (0..1200).map(|row| row % 4).collect();
    let clusters = normal(1200, 6, 6) + centres.select(Axis(0), &members);
    assert_eq!(estimate(&clusters).dimension, Some(6.0));
}

#[test]
fn the_spread_of_close_clusters_is_not_noise() {
    // The five centres span 4 directions, and the other 8 look like an even floor.
    let members: Vec<usize> = (0..500).map(|row| row % 5).collect();
    for seed in 0..20 {
        let centres = normal(5, 12, seed) * 3.0;
        let clusters = normal(500, 12, 100 + seed) + centres.select(Axis(0), &members);
        let found = estimate(&clusters);
        assert!(found.dimension() > 9.0, "{seed}: {:?}", found.explanation);
    }
}

#[test]
fn outliers_change_nothing() {
    let mut points = draw(recipe("sphere:dimension=3", 1000).columns(10));
    points
        .slice_mut(s![..30, ..])
        .assign(&(normal(30, 10, 7) * 1000.0));
    assert_reliable(&estimate(&points), 3.0, 0.0);
}

#[test]
fn fractals_are_not_rounded() {
    for (shape, truth) in [("cantor", 0.631), ("sierpinski", 1.585), ("henon", 1.24)] {
        assert_reliable(&estimate(&draw(recipe(shape, 3000))), truth, 0.06);
    }
}

#[test]
fn clumps_of_repeated_samples_are_not_taken_for_a_line() {
    let copies: Vec<usize> = (0..2000).map(|row| row / 5).collect();
    let originals = draw(recipe("cube:dimension=4", 400));
    let estimate = estimate(&(originals.select(Axis(0), &copies) + normal(2000, 4, 8) * 0.008));
    assert!(
        estimate.has_note("clumps") && estimate.dimension() > 3.0,
        "{estimate:?}"
    );
}

#[test]
fn a_sample_too_small_for_its_dimension_gives_a_lower_bound() {
    let estimate = estimate(&normal(100, 600, 9));
    assert_eq!(estimate.verdict, Verdict::LowerBound);
    assert!((50.0..100.0).contains(&estimate.dimension()));
}

#[test]
fn results_do_not_depend_on_threads() {
    let points = draw(recipe("torus", 2500).columns(8).noise(0.02));
    let run = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            Analysis::new(points.view())
                .unwrap()
                .with_pointwise()
                .run(&Auto::default())
                .unwrap()
        })
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn odd_small_inputs_give_a_finite_answer_or_none() {
    for seed in 0..150 {
        let (rows, columns) = (15 + seed * 7 % 130, 1 + seed % 11);
        let reshape = [
            |x: f64| x,
            f64::round,
            f64::signum,
            |x: f64| x.powi(15),
            |x: f64| x.max(1.0),
        ][seed % 5];
        let points: Array2<f64> = normal(rows, columns, seed as u64).mapv(reshape);
        let settings = Settings {
            duplicates: ["merge", "keep"][seed / 5 % 2].parse().unwrap(),
            theiler: [0, 0, 5, 200][seed % 4],
            ..Settings::default()
        };
        let estimate = Analysis::with_settings(points, settings)
            .unwrap()
            .with_pointwise()
            .run(&Auto::default())
            .unwrap();
        assert_eq!(
            estimate.dimension.is_none(),
            estimate.verdict == Verdict::Unreliable,
            "{seed}"
        );
        assert!(
            estimate
                .explanation
                .is_some_and(|text| !text.contains("NaN")),
            "{seed}"
        );
        if let Some(dimension) = estimate.dimension {
            let [low, high] = estimate.interval.unwrap();
            assert!(
                0.0 <= low && low <= dimension && dimension <= high,
                "{seed}: {dimension} {low} {high}"
            );
        }
        let mut drawn = estimate.curves.iter().flat_map(|curve| &curve.series);
        assert!(
            drawn.all(|series| series
                .band
                .as_ref()
                .is_none_or(|band| band.len() == series.x.len()
                    && band.as_flattened().iter().all(|end| end.is_finite()))),
            "{seed}"
        );
    }
}
