//! FCI where there are fewer points than dimensions, and PH on a few hundred points.

use conedim_classical::*;
use conedim_core::local::Mean;
use conedim_synth::Recipe;

fn analysis(shape: &str, points: usize, seed: u64) -> Analysis<'static> {
    let recipe = Recipe::new(shape).unwrap().points(points).seed(seed);
    Analysis::new(recipe.generate().unwrap().points).unwrap()
}

#[test]
fn fci_reads_two_hundred_dimensions_from_fewer_points() {
    for shape in ["gaussian:dimension=200", "cube:dimension=200"] {
        for (points, tolerance) in [(20, 0.25), (100, 0.05)] {
            let run = |seed| analysis(shape, points, seed).run(&Fci).unwrap();
            let estimates: Vec<Estimate> = (0..10).map(run).collect();
            let mean = Mean::of(&Vec::from_iter(estimates.iter().map(Estimate::dimension)));
            assert!(
                (mean.value / 200.0 - 1.0).abs() < tolerance,
                "{shape}, {points}: {mean:?}"
            );
            assert!(estimates.iter().all(|it| it.verdict != Verdict::Reliable));
        }
    }
}

#[test]
fn fci_is_not_relied_on_where_curvature_raises_it() {
    let estimate = analysis("sphere:dimension=2", 500, 0).run(&Fci).unwrap();
    assert!((estimate.dimension() - 3.0).abs() < 0.1);
    assert!(estimate.verdict >= Verdict::ScaleDependent);
}

#[test]
fn ph_has_no_value_where_edges_do_not_shorten() {
    let estimate = analysis("gaussian:dimension=200", 20, 0)
        .run(&Ph::default())
        .unwrap();
    assert_eq!((estimate.dimension, estimate.interval), (None, None));
    assert!(estimate.has_note("saturated"));
}

#[test]
fn subsamples_that_cannot_be_drawn_are_refused() {
    let analysis = analysis("swiss-roll", 300, 0);
    for [smallest, largest] in [[1, 100], [100, 100], [200, 100]] {
        let ph = analysis.run(&Ph::default().sizes(smallest, largest));
        let knn = analysis.run(&Knn::default().sizes(smallest, largest));
        assert!(matches!(
            (ph, knn),
            (Err(Error::Usage(_)), Err(Error::Usage(_)))
        ));
    }
    let too_large = analysis.run(&Ph::default().sizes(40, 301));
    assert!(matches!(
        too_large,
        Err(Error::TooFewPoints { needed: 301, .. })
    ));
}
