use conedim_conical::Cdim;
use conedim_core::Verdict;
use conedim_synth::Recipe;

use crate::{run, shape};

#[test]
fn auto_k_grows_with_the_dimension_and_shrinks_with_curvature() {
    let cases = [
        ("helix", 500, 1.0),
        ("swiss-roll", 500, 2.0),
        ("sphere:dimension=4", 2000, 4.0),
    ];
    for (name, points, truth) in cases {
        let estimate = run(&shape(name, points), Cdim::default().auto_k());
        assert!(
            (estimate.dimension() - truth).abs() < 0.1,
            "{name}: {:?}",
            estimate.dimension
        );
        assert_eq!(estimate.verdict, Verdict::Reliable, "{name}");
        assert!(estimate.parameters["k"].is_u64());
    }
}

#[test]
fn auto_epsilon_sees_the_sharp_cone_through_noise() {
    for (seed, noise) in [0.0, 0.01, 0.03, 0.05].into_iter().enumerate() {
        let recipe = Recipe::new("sharp-cone")
            .unwrap()
            .points(2000)
            .seed(seed as u64);
        let points = recipe.noise(noise).generate().unwrap().points;
        let estimate = run(&points, Cdim::default().auto_epsilon());
        assert!(
            (estimate.dimension() - 2.0).abs() < 0.2,
            "{noise}: {:?}",
            estimate.dimension
        );
        assert_eq!(estimate.parameters["epsilon"] == 0.0, noise == 0.0);
    }
}

#[test]
fn auto_epsilon_takes_no_dimension_from_full_dimensional_data() {
    let estimate = run(&shape("cube", 600), Cdim::default().auto_epsilon());
    assert!(estimate.dimension() > 2.8);
    let high = run(
        &shape("gaussian:dimension=50", 600),
        Cdim::default().auto_epsilon(),
    );
    assert_eq!(high.verdict, Verdict::LowerBound);
}
