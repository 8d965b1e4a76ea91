//! Settings that cannot work get an error or a reason, never NaN.

use conedim_core::{Analysis, Argument, Estimate, Estimator, Result, Verdict};
use conedim_fractal::{Intercept, Polynomial, Radii, Slope};

use crate::{every_method, points, run};

fn on_a_cube(name: &str, settings: &[(&str, &str)]) -> Result<Estimate> {
    let mut method: Box<dyn Estimator> = every_method()
        .into_iter()
        .find(|method| method.info().name == name)
        .unwrap();
    settings
        .iter()
        .try_for_each(|&(key, value)| method.set(Argument { key, value }))?;
    Analysis::new(points("cube", 200))?.run(&*method)
}

#[test]
fn impossible_settings_are_errors() {
    for (method, settings, expected) in [
        ("intercept", &[("radii", "0.5..1")][..], "0 at r = 1"),
        ("intercept", &[("unit", "1e-300")], "the unit 1e-300:"),
        ("slope", &[("radii", "0..1")], "above 0"),
        ("slope", &[("radii", "2..1")], "ascending"),
        ("slope", &[("radii", "NaN..1")], "ascending"),
        ("slope", &[("radii", "wide")], "auto, published"),
        ("slope", &[("ranks", "10")], "at least 3 pairs"),
        ("slope", &[("ranks", "10..50000")], "too few points"),
        (
            "slope",
            &[("ranks", "10..100"), ("radii", "published")],
            "not both",
        ),
        ("polynomial", &[("degree", "0")], "at least 1"),
        ("corrint", &[("k1", "20")], "k1 < k2"),
        ("takens", &[("radius", "0")], "positive"),
    ] {
        let message = on_a_cube(method, settings).unwrap_err().to_string();
        assert!(message.contains(expected), "{settings:?}: {message}");
    }
}

#[test]
fn impossible_fits_are_declined() {
    for (method, setting, expected) in [
        ("slope", ("radii", "0.0001..0.3"), "hold no pairs"),
        ("takens", ("radius", "1e-6"), "hold no pairs"),
        ("slope", ("radii", "5..9"), "same pairs"),
        ("slope", ("radii", "0.1/0.2"), "observations"),
        ("polynomial", ("degree", "25"), "rank-deficient"),
        ("polynomial", ("degree", "99999999999"), "observations"),
    ] {
        let estimate = on_a_cube(method, &[setting]).unwrap();
        assert_eq!(
            (estimate.dimension, estimate.verdict),
            (None, Verdict::Unreliable)
        );
        assert!(
            estimate.notes[0].message.contains(expected),
            "{setting:?}: {:?}",
            estimate.notes
        );
    }
}

#[test]
fn radii_outside_the_scaling_region_are_pointed_out() {
    let inside = on_a_cube("slope", &[("radii", "0.08..0.2")]).unwrap();
    assert!(!inside.has_note("off-scaling-region"));
    let outside = on_a_cube("slope", &[("radii", "0.6..1.2")]).unwrap();
    assert!(outside.verdict != Verdict::Reliable && outside.has_note("off-scaling-region"));
}

#[test]
fn published_radii_apply_to_standardised_columns() {
    let cube = points("cube", 300);
    let stretched = &cube * &ndarray::array![1.0, 1000.0, 0.001];
    let methods: [&dyn Estimator; 3] = [
        &Slope::default().radii(Radii::Published),
        &Intercept::default().radii(Radii::Published),
        &Polynomial::default().radii(Radii::Published),
    ];
    for method in methods {
        crate::assert_near(
            &run(method, &stretched),
            run(method, &cube).dimension(),
            1e-9,
        );
    }
}

#[test]
fn five_points_are_too_few() {
    let analysis = Analysis::new(points("cube:dimension=5", 5)).unwrap();
    for method in every_method() {
        assert!(
            analysis
                .run(&*method)
                .unwrap_err()
                .to_string()
                .contains("needs at least")
        );
    }
}
