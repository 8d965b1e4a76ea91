//! I3D on integers and categories, and what the Hamming metric means for the other methods.

use conedim_classical::*;
use conedim_core::Points;
use ndarray::Array2;

/// Codes below `levels` from the MINSTD generator, which Python repeats in one line.
fn codes(columns: usize, levels: u64) -> Array2<f64> {
    let mut state = 1;
    Array2::from_shape_simple_fn((2000, columns), || {
        state = state * 48_271 % 2_147_483_647;
        (state % levels) as f64
    })
}

fn under(metric: Metric, points: Array2<f64>) -> Analysis<'static> {
    let settings = Settings {
        metric,
        ..Settings::default()
    };
    Analysis::with_settings(points, settings).unwrap()
}

/// The values are those of DADApy 0.3.4's `compute_id_binomial_lk` with `method="mle"`.
#[test]
fn i3d_equals_dadapy() {
    let torus = Points::from(codes(5, 30))
        .wrapped(vec![Some(30.0); 5])
        .unwrap();
    for (analysis, [inner, outer], expected) in [
        // Most of these rows are repeats.
        (Analysis::new(codes(2, 20)).unwrap(), [1, 3], 1.877_366_5),
        (under(Metric::Manhattan, codes(5, 30)), [8, 14], 4.724_035_4),
        (Analysis::new(torus).unwrap(), [8, 14], 5.104_127_7),
        (under(Metric::Hamming, codes(10, 4)), [2, 4], 11.471_475_6),
    ] {
        let found = analysis.run(&I3d::default().radii(inner, outer)).unwrap();
        assert!((found.dimension() - expected).abs() < 1e-4, "{found:?}");
    }
}

#[test]
fn i3d_finds_its_own_radii_and_its_intervals_hold_the_truth() {
    let mut reliable = 0;
    for (columns, levels) in [
        (1, 500),
        (2, 30),
        (2, 100_000),
        (3, 40),
        (5, 30),
        (8, 12),
        (12, 5),
    ] {
        let analysis = Analysis::new(codes(columns, levels)).unwrap();
        let estimate = analysis.run(&I3d::default()).unwrap();
        let truth = columns as f64;
        assert!(
            (estimate.dimension() / truth - 1.0).abs() < 0.35,
            "{estimate:?}"
        );
        if let Some([low, high]) = estimate.interval {
            assert!(low <= truth && truth <= high, "{estimate:?}");
        }
        reliable += usize::from(estimate.verdict == Verdict::Reliable);
    }
    assert!(reliable >= 3, "{reliable}");
}

#[test]
fn a_lattice_reads_the_same_from_its_distances_and_in_unary_code() {
    let lattice = codes(3, 15).slice_move(ndarray::s![..700, ..]);
    let run = |analysis: Analysis<'_>| analysis.run(&I3d::default()).unwrap();
    let expected = run(Analysis::new(&lattice).unwrap()).dimension;

    let distance = |(a, b)| (&lattice.row(a) - &lattice.row(b)).abs().sum();
    let matrix = Array2::from_shape_fn((700, 700), distance);
    let from_matrix = Analysis::from_distances(matrix, Settings::default());
    assert_eq!(run(from_matrix.unwrap()).dimension, expected);

    let digit = |(row, at): (usize, usize)| f64::from(lattice[[row, at / 15]] > (at % 15) as f64);
    let unary = run(under(
        Metric::Hamming,
        Array2::from_shape_fn((700, 45), digit),
    ));
    assert_eq!(
        (unary.dimension, unary.verdict),
        (expected, Verdict::ScaleDependent)
    );
}

#[test]
fn i3d_says_why_it_cannot_count() {
    let run = |points, i3d: I3d| Analysis::new(points).unwrap().run(&i3d);
    let fractions = run(codes(3, 40) * 0.37, I3d::default()).unwrap();
    assert!(fractions.dimension.is_none() && fractions.has_note("not-integers"));
    let empty = run(codes(3, 4000), I3d::default().radii(1, 2)).unwrap();
    assert!(empty.dimension.is_none() && empty.has_note("few-pairs"));
    let backwards = run(codes(3, 40), I3d::default().radii(4, 4));
    assert!(matches!(backwards, Err(Error::Usage(_))));
}

#[test]
fn other_methods_make_no_claim_about_categories() {
    let estimate = under(Metric::Hamming, codes(3, 200))
        .run(&Lpca::default())
        .unwrap();
    assert_eq!(
        (estimate.verdict, estimate.interval),
        (Verdict::Unreliable, None)
    );
    assert!(estimate.has_note("categorical"));
}
