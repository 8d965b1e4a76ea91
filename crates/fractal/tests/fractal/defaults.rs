//! Answers and verdicts with radii chosen from the data.

use conedim_core::{Analysis, Settings, Verdict};
use conedim_fractal::{CorrInt, Polynomial, Slope};
use conedim_series::TimeSeries;
use ndarray::Array2;

use crate::{assert_near, covers, every_method, points, recipe, run};

#[test]
fn slope_finds_the_dimension_of_fractals() {
    for (shape, tolerance) in [
        ("cantor", 0.06),
        ("cantor:axes=3", 0.06),
        ("sierpinski", 0.06),
        ("carpet", 0.06),
        ("henon", 0.1),
        ("lorenz", 0.1),
    ] {
        let sample = recipe(shape, 20_000).generate().unwrap();
        let estimate = run(&Slope::default(), &sample.points);
        assert_near(&estimate, sample.dimension(), tolerance);
        assert_eq!(
            estimate.verdict,
            Verdict::Reliable,
            "{shape}: {:?}",
            estimate.notes
        );
    }
}

#[test]
fn every_method_ignores_the_unit_and_the_origin() {
    let cube = recipe("cube", 600).columns(5).generate().unwrap().points;
    for method in every_method() {
        let plain = run(&*method, &cube);
        assert_near(&plain, 3.0, 0.3);
        assert!(
            covers(&plain, 3.0) && plain.verdict != Verdict::Unreliable,
            "{}",
            plain.method
        );
        for moved in [&cube * 1e-150, &cube * 1e150, &cube + 1e8] {
            assert_near(&run(&*method, &moved), plain.dimension(), 1e-3);
        }
    }
}

#[test]
fn intervals_hold_the_truth() {
    for shape in ["cube", "swiss-roll", "gaussian", "sierpinski"] {
        let held = (0..20).filter(|&seed| {
            let sample = recipe(shape, 500).seed(seed).generate().unwrap();
            covers(&run(&Slope::default(), &sample.points), sample.dimension())
        });
        assert!(held.count() >= 19, "{shape}");
    }
}

#[test]
fn a_grid_has_dimension_two_or_a_note_on_its_ties() {
    for (sin, cos) in [(0.0, 1.0), (0.0, 0.1), (0.6, 0.8)] {
        let grid = Array2::from_shape_fn((625, 2), |(at, axis)| {
            let (x, y) = ((at / 25) as f64, (at % 25) as f64);
            [cos * x - sin * y, sin * x + cos * y][axis]
        });
        assert_near(&run(&Slope::default(), &grid), 2.0, 0.1);
        let two_radii = run(&CorrInt::default(), &grid);
        assert!(two_radii.dimension.is_none() && two_radii.has_note("ties"));
    }
}

#[test]
fn noise_makes_the_dimension_depend_on_the_scale() {
    let estimate = run(&Slope::default(), &points("cigar", 2000));
    assert_near(&estimate, 1.0, 0.1);
    assert!(estimate.verdict == Verdict::ScaleDependent && covers(&estimate, 3.0));
}

#[test]
fn crowded_places_make_the_slope_a_lower_bound() {
    let cone = points("sharp-cone", 10_000);
    for method in every_method() {
        let estimate = run(&*method, &cone);
        assert_eq!(estimate.verdict, Verdict::LowerBound, "{}", estimate.method);
        assert!(estimate.has_note("uneven-density") && covers(&estimate, 2.0));
    }
    let crowded_sides = points("cube:dimension=2", 10_000).mapv(|x| x * x);
    assert!(run(&Slope::default(), &crowded_sides).has_note("uneven-density"));
}

#[test]
fn high_dimensions_are_lower_bounds() {
    let cube = points("cube:dimension=12", 1000);
    for method in every_method() {
        assert_eq!(
            run(&*method, &cube).verdict,
            Verdict::LowerBound,
            "{}",
            method.info().name
        );
    }
    assert!(run(&Polynomial::default(), &cube).has_note("highest-power"));
}

#[test]
fn equal_distances_have_no_scaling_region() {
    for method in every_method() {
        let estimate = run(&*method, &Array2::eye(60));
        assert_eq!(
            (estimate.dimension, estimate.verdict),
            (None, Verdict::Unreliable)
        );
        assert!(!estimate.notes.is_empty());
    }
}

#[test]
fn large_and_oversampled_data_is_reduced_with_a_note() {
    let large = run(&Slope::default(), &points("torus", 60_000));
    assert_near(&large, 2.0, 0.05);
    assert!(large.has_note("sampled-pairs"));
    let fine = run(&Slope::default(), &points("lorenz:step=0.001", 20_000));
    assert_near(&fine, 2.05, 0.2);
    assert!(fine.has_note("oversampled"));
}

#[test]
fn one_lorenz_variable_gives_the_attractor() {
    let series = TimeSeries::new(points("lorenz:observed=1", 20_000)).unwrap();
    assert_near(
        &series
            .embed(5, &Settings::default())
            .unwrap()
            .run(&Slope::default())
            .unwrap(),
        2.05,
        0.1,
    );
}

#[test]
fn a_distance_matrix_gives_the_same_slope() {
    let analysis = Analysis::new(points("swiss-roll", 300)).unwrap();
    let matrix = Array2::from_shape_fn((300, 300), |(a, b)| analysis.space().distance(a, b));
    let from_matrix = Analysis::from_distances(matrix, Settings::default())
        .unwrap()
        .run(&Slope::default())
        .unwrap();
    assert_near(
        &from_matrix,
        analysis.run(&Slope::default()).unwrap().dimension(),
        1e-9,
    );
}
