//! Rows whose neighbours in space are their neighbours in time.

use conedim_core::{Analysis, Verdict};
use conedim_series::{Motion, Oversampling, review_motion};
use ndarray::{Array2, Axis};

use crate::signals::{filtered, normal};
use crate::{Likelihood, points};

#[test]
fn thinning_recovers_the_dimension_of_an_oversampled_trajectory() {
    for count in [10_000, 20_000, 50_000] {
        let analysis = Analysis::new(points("lorenz:step=0.001", count)).unwrap();
        assert!(analysis.run(&Likelihood).unwrap().dimension() < 1.8);
        let thinned = Oversampling::detect(&analysis)
            .unwrap()
            .unwrap()
            .thin(&analysis)
            .unwrap();
        let estimate = thinned.run(&Likelihood).unwrap();
        assert!(
            (estimate.dimension() - 2.05).abs() < 0.3,
            "{count}: {estimate:?}"
        );
        assert!(estimate.has_note("oversampled") && thinned.rows() == count);
    }
}

#[test]
fn other_ordered_data_is_not_oversampled() {
    let grid = Array2::from_shape_fn((2500, 2), |(at, axis)| {
        [at / 50, at % 50][axis] as f64 * 0.1
    });
    let helix = Array2::from_shape_fn((3000, 3), |(at, axis)| {
        let t = at as f64 / 200.0;
        [t.cos(), t.sin(), t / 6.0][axis]
    });
    let coil = Array2::from_shape_fn((2500, 3), |(at, axis)| {
        let t = at as f64 / 80.0;
        [100.0 * t.cos(), 100.0 * t.sin(), t][axis]
    });
    for values in [
        coil,
        grid,
        helix,
        points("swiss-roll", 2000),
        points("henon", 2000),
    ] {
        assert_eq!(
            Oversampling::detect(&Analysis::new(values).unwrap()).unwrap(),
            None
        );
    }
}

fn motion(values: Array2<f64>) -> Option<Motion> {
    Motion::of(&Analysis::new(values).unwrap()).unwrap()
}

fn diffusion(rows: usize, columns: usize, memory: f64, seed: u64) -> Array2<f64> {
    filtered(normal(rows, columns, seed), &[(-memory.recip()).exp()])
}

#[test]
fn a_random_motion_is_judged_by_its_independent_rows() {
    for (seed, (columns, memory)) in (0..).zip([(6, 100.0), (12, 20.0), (30, 40.0)]) {
        let rough = diffusion(20_000, columns, memory, seed);
        let smooth = filtered(rough.clone(), &[0.9]);
        for values in [rough, smooth] {
            let analysis = Analysis::new(values).unwrap();
            let thinned = Oversampling::detect(&analysis)
                .unwrap()
                .unwrap()
                .thin(&analysis)
                .unwrap();
            // The estimate falls short in many dimensions, and as much so on independent draws.
            let draws = Analysis::new(normal(thinned.len(), columns, 9)).unwrap();
            let [own, fair] =
                [&thinned, &draws].map(|data| data.run(&Likelihood).unwrap().dimension());
            assert!(
                (own / fair - 1.0).abs() < 0.15,
                "{columns} columns: {own}, not {fair}"
            );

            let mut estimate = analysis.run(&Likelihood).unwrap();
            let motion = Motion::of(&analysis).unwrap().unwrap();
            review_motion(motion, &analysis, &Likelihood, &mut estimate).unwrap();
            assert!(
                estimate.verdict == Verdict::ScaleDependent && estimate.has_note("time-correlated")
            );
            assert!(estimate.interval.unwrap()[1] > 0.9 * own);
        }
    }
}

#[test]
fn a_random_walk_is_no_curve() {
    for (seed, columns) in (0..).zip([10, 30, 300]) {
        let walk = diffusion(3000, columns, f64::INFINITY, seed);
        assert!(matches!(
            motion(walk),
            Some(Motion::Diffusing { independent: ..10 })
        ));
    }
}

#[test]
fn a_curve_stays_one_and_a_tangle_has_two_estimates() {
    let curve = |turns: [f64; 3]| {
        Array2::from_shape_fn((3000, 3), |(at, axis)| {
            (turns[axis] * at as f64 / 3000.0 + axis as f64).sin()
        })
    };
    assert!(matches!(
        motion(curve([3.0, 5.0, 2.0])),
        Some(Motion::Curve { .. })
    ));
    assert!(matches!(
        motion(curve([44.0, 31.4, 19.0])),
        Some(Motion::Winding(_))
    ));
}

#[test]
fn grids_clusters_and_repeats_are_no_motion() {
    for (side, axes) in [(4_usize, 6), (6, 5), (8, 4), (15, 3)] {
        let digit = |(at, axis): (usize, usize)| (at / side.pow(axis as u32) % side) as f64;
        assert_eq!(
            motion(Array2::from_shape_fn(
                (side.pow(axes), axes as usize),
                digit
            )),
            None
        );
    }
    let clusters =
        normal(2000, 20, 0) + Array2::from_shape_fn((2000, 20), |(at, _)| (at / 100 * 5) as f64);
    assert_eq!(motion(clusters), None);
    let repeats: Vec<usize> = (0..2000).map(|row| row / 6).collect();
    let measured = normal(400, 4, 1).select(Axis(0), &repeats) + 0.01 * normal(2000, 4, 2);
    assert_eq!(motion(measured), None);
}
