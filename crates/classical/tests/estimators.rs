//! Every estimator, on shapes of known dimension and on the inputs that mislead other tools.
//! The comparison with scikit-dimension is in the Python package's tests.

use conedim_classical::*;
use conedim_core::{Analysis, Argument, Duplicates, Error, Estimate, Estimator, Settings, Verdict};
use conedim_synth::Recipe;
use ndarray::{Array2, Axis, array, concatenate};

fn estimators() -> Vec<Box<dyn Estimator>> {
    vec![
        Box::new(Mle::default()),
        Box::new(Mle::table1()),
        Box::new(TwoNn::default()),
        Box::new(Gride::default().n1(4)),
        Box::new(Mind::default()),
        Box::new(Mom::default()),
        Box::new(Mada::default()),
        Box::new(Tle::default()),
        Box::new(Ess::default().k(50)),
        Box::new(Lpca::default().k(50)),
        Box::new(Lpca::default().global()),
        Box::new(FisherS::default()),
        Box::new(Danco::default()),
        Box::new(Ph::default()),
        Box::new(Knn::default()),
        Box::new(Fci),
    ]
}

fn run_all(analysis: &Analysis<'_>) -> Vec<Estimate> {
    let run = |method: &dyn Estimator| analysis.run(method).unwrap();
    estimators()
        .iter()
        .map(|method| run(method.as_ref()))
        .collect()
}

fn shape(specification: &str, points: usize) -> Array2<f64> {
    Recipe::new(specification)
        .unwrap()
        .points(points)
        .generate()
        .unwrap()
        .points
}

/// 600 points of a 3-cube, rotated into 5 dimensions.
fn cube() -> Array2<f64> {
    let recipe = Recipe::new("cube:dimension=3").unwrap().points(600);
    recipe.columns(5).generate().unwrap().points
}

fn assert_same(found: &[Estimate], expected: &[Estimate]) {
    for (found, expected) in found.iter().zip(expected) {
        let difference = (found.dimension() - expected.dimension()).abs();
        assert!(difference < 1e-4, "{} is off by {difference}", found.method);
        assert_eq!(found.verdict, expected.verdict, "{}", found.method);
    }
}

#[test]
fn mle_matches_a_calculation_by_hand() {
    // The first point's neighbours are at 1, 2, 4 and 8.
    let line = array![[0.0], [1.0], [2.0], [4.0], [8.0], [19.0]];
    let analysis = Analysis::new(&line).unwrap().with_pointwise();
    let first = |mle: Mle| analysis.run(&mle).unwrap().pointwise.unwrap()[0] * 2f64.ln();
    assert!((first(Mle::default().k(3)) - 2.0 / 3.0).abs() < 1e-12);
    let averaged = Mle::table1().k_range(3, 4);
    assert!((first(averaged) - (1.0 / 3.0 + 2.0 / 6.0) / 2.0).abs() < 1e-12);
}

#[test]
fn a_sample_of_a_few_points_is_not_relied_on() {
    let settings = Settings {
        sample: Some(2),
        ..Settings::default()
    };
    let estimate = Analysis::with_settings(cube(), settings)
        .unwrap()
        .run(&Mle::default())
        .unwrap();
    assert_eq!(
        (estimate.verdict, estimate.interval),
        (Verdict::Unreliable, None)
    );
    assert!(estimate.has_note("few-points"));
}

#[test]
fn noise_that_fills_the_neighbourhoods_is_noticed() {
    let line = Recipe::new("cube:dimension=1")
        .unwrap()
        .points(8000)
        .columns(4)
        .noise(0.01);
    let analysis = Analysis::new(line.generate().unwrap().points).unwrap();
    let estimate = analysis.run(&Mle::default()).unwrap();
    assert!(estimate.dimension() > 3.5);
    assert_eq!(estimate.verdict, Verdict::ScaleDependent);
}

#[test]
fn a_cube_has_three_dimensions() {
    for estimate in run_all(&Analysis::new(cube()).unwrap()) {
        let (method, dimension) = (&estimate.method, estimate.dimension());
        assert!((dimension - 3.0).abs() < 0.5, "{method}: {dimension}");
    }
}

#[test]
fn intervals_hold_the_truth() {
    let (mut held, mut given) = (0, 0);
    for name in ["cube", "ball", "sphere", "gaussian"] {
        for dimension in [1, 2, 5, 10, 20] {
            let points = shape(&format!("{name}:dimension={dimension}"), 700);
            for estimate in run_all(&Analysis::new(points).unwrap()) {
                if let Some([low, high]) = estimate.interval {
                    assert!((low..=high).contains(&estimate.dimension()));
                    given += 1;
                    held += usize::from((low..=high).contains(&f64::from(dimension)));
                }
            }
        }
    }
    assert!(
        given >= 200 && held * 100 >= given * 95,
        "{held} of {given}"
    );
}

#[test]
fn offsets_scales_duplicates_and_distance_matrices_change_nothing() {
    let cube = cube();
    let expected = run_all(&Analysis::new(&cube).unwrap());
    let doubled = concatenate![Axis(0), cube, cube];
    for points in [&cube + 1e8, &cube * 1e-150, &cube * 1e150, doubled] {
        assert_same(&run_all(&Analysis::new(points).unwrap()), &expected);
    }
    let distance = |(a, b)| (&cube.row(a) - &cube.row(b)).pow2().sum().sqrt();
    let matrix = Array2::from_shape_fn((600, 600), distance);
    let analysis = Analysis::from_distances(matrix, Settings::default()).unwrap();
    for (found, expected) in run_all(&analysis).iter().zip(&expected) {
        assert!(
            (found.dimension() - expected.dimension()).abs() < 1e-4,
            "{}",
            found.method
        );
    }
}

#[test]
fn on_a_grid_each_method_finds_two_or_names_the_ties() {
    let grid = Array2::from_shape_fn((625, 2), |(at, axis)| [at / 25, at % 25][axis] as f64);
    let (sine, cosine) = 0.7_f64.sin_cos();
    let rotated = grid.dot(&array![[cosine, sine], [-sine, cosine]]);
    for points in [&grid * 0.1, rotated, grid] {
        for estimate in run_all(&Analysis::new(points).unwrap()) {
            match estimate.dimension {
                Some(found) => assert!((found - 2.0).abs() < 0.2, "{}: {found}", estimate.method),
                None => assert!(estimate.has_note("ties"), "{}", estimate.method),
            }
        }
    }
}

#[test]
fn five_points_give_no_number() {
    let analysis = Analysis::new(shape("gaussian:dimension=5", 5)).unwrap();
    for method in estimators() {
        let outcome = analysis.run(method.as_ref());
        assert!(matches!(outcome, Err(Error::TooFewPoints { found: 5, .. })));
    }
}

#[test]
fn kept_copies_make_distance_methods_unreliable() {
    let settings = Settings {
        duplicates: Duplicates::Keep,
        ..Settings::default()
    };
    let doubled = concatenate![Axis(0), cube(), cube()];
    let analysis = Analysis::with_settings(doubled, settings.clone()).unwrap();
    assert_eq!(
        analysis.run(&Mle::default()).unwrap().verdict,
        Verdict::Unreliable
    );

    let constant = Analysis::with_settings(Array2::<f64>::ones((200, 3)), settings).unwrap();
    assert!(
        run_all(&constant)
            .iter()
            .all(|estimate| estimate.dimension.is_none())
    );
}

#[test]
fn verdicts_name_high_dimension_noise_and_curvature() {
    let high = Analysis::new(shape("gaussian:dimension=60", 1000)).unwrap();
    assert_eq!(
        high.run(&Mle::default()).unwrap().verdict,
        Verdict::LowerBound
    );

    let noisy = Recipe::new("sphere:dimension=2")
        .unwrap()
        .points(2000)
        .columns(20)
        .noise(0.02);
    let noisy = Analysis::new(noisy.generate().unwrap().points).unwrap();
    assert_eq!(
        noisy.run(&TwoNn::default()).unwrap().verdict,
        Verdict::ScaleDependent
    );

    let roll = Analysis::new(shape("swiss-roll", 2000)).unwrap();
    let global = roll.run(&Lpca::default().global()).unwrap();
    assert!(global.verdict >= Verdict::ScaleDependent);
}

#[test]
fn a_value_that_curvature_inflates_is_no_lower_bound_and_its_interval_reaches_the_truth() {
    for dimension in [5, 6] {
        let angles = shape(&format!("cube:dimension={dimension}"), 700) * std::f64::consts::TAU;
        let torus = concatenate![Axis(1), angles.cos(), angles.sin()];
        let estimate = Analysis::new(torus).unwrap().run(&Mle::default()).unwrap();
        let truth = f64::from(dimension);
        assert!(estimate.dimension() > 1.1 * truth);
        assert_ne!(estimate.verdict, Verdict::LowerBound, "{dimension}");
        assert!(estimate.interval.unwrap()[0] < truth, "{estimate:?}");
    }
}

#[test]
fn every_listed_parameter_can_be_set_and_no_other() {
    for mut method in estimators()
        .into_iter()
        .chain([Box::new(I3d::default()) as _])
    {
        let before = method.parameters();
        assert_eq!(before.len(), method.info().parameters.len());
        for key in method
            .info()
            .parameters
            .iter()
            .map(|parameter| parameter.name)
        {
            if !before[key].is_null() {
                let value = &before[key].to_string().replace('"', "");
                method.set(Argument { key, value }).unwrap();
            }
            assert!(method.set(Argument { key, value: "-1" }).is_err());
        }
        assert!(
            method
                .set(Argument {
                    key: "other",
                    value: "1"
                })
                .is_err()
        );
        assert_eq!(method.parameters(), before);
    }
}
