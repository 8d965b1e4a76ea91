//! Places that three branches or sheets leave.

use conedim_structure::{Analysis, Intersections, JunctionKind, Separate, Verdict};
use ndarray::Array2;

use crate::{found_and_right, noise, uniform};

const ROWS: usize = 3000;

/// Row i lies on ray i % 3, at the distance from the fork in the first column of `along`. A second
/// column sweeps the rays into sheets.
fn rays(degrees: [f64; 3], along: &Array2<f64>, columns: usize) -> Array2<f64> {
    Array2::from_shape_fn((ROWS, columns), |(row, column)| match column {
        0 => along[[row, 0]] * degrees[row % 3].to_radians().cos(),
        1 => along[[row, 0]] * degrees[row % 3].to_radians().sin(),
        _ => along.get((row, column - 1)).copied().unwrap_or(0.0),
    })
}

/// Nine in ten rows within half of `radius` are flagged as a fork, and nine in ten flags lie within twice it.
#[track_caller]
fn assert_fork(analysis: &Analysis<'_>, along: &Array2<f64>, radius: f64) {
    let kinds = analysis.detect(&Intersections).unwrap().kinds.unwrap();
    let forks: Vec<bool> = kinds
        .iter()
        .map(|&kind| kind == Some(JunctionKind::Fork))
        .collect();
    let [found, _] = found_and_right(&forks, |row| along[[row, 0]] < radius / 2.0);
    let [_, right] = found_and_right(&forks, |row| along[[row, 0]] < 2.0 * radius);
    assert!(found >= 0.9 && right >= 0.9, "found {found}, right {right}");
    assert!(!kinds.contains(&Some(JunctionKind::Crossing)));
}

#[test]
fn three_rays_have_a_fork_and_are_three_pieces() {
    let shapes = [
        [90.0, 210.0, 330.0],
        [0.0, 90.0, 180.0],
        [0.0, 140.0, 200.0],
    ];
    for (degrees, seed) in shapes.into_iter().zip(0..) {
        for (size, columns, radius) in [(0.0, 2, 0.01), (0.01, 3, 0.025), (0.01, 30, 0.025)] {
            let along = uniform(ROWS, 1, seed);
            let points = rays(degrees, &along, columns) + noise(ROWS, columns, seed) * size;
            let analysis = Analysis::new(points).unwrap();
            assert_fork(&analysis, &along, radius);

            let found = Separate.run(&analysis).unwrap();
            assert_eq!((found.pieces.len(), found.verdict), (3, Verdict::Reliable));
            let [fork] = &found.junctions[..] else {
                panic!("{:?}", found.junctions)
            };
            assert_eq!(
                (fork.kind, &fork.pieces[..]),
                (JunctionKind::Fork, &[0, 1, 2][..])
            );
            assert!(along[[fork.row, 0]] < 2.0 * radius);
            let far = || (0..ROWS).filter(|&row| along[[row, 0]] > 0.1);
            let pairs = far().map(|row| (row % 3, found.labels[row]));
            assert_eq!(std::collections::BTreeSet::from_iter(pairs).len(), 3);
        }
    }
}

#[test]
fn three_sheets_fork_along_a_line() {
    for degrees in [[90.0, 210.0, 330.0], [0.0, 90.0, 180.0]] {
        let along = uniform(ROWS, 2, 0);
        assert_fork(
            &Analysis::new(rays(degrees, &along, 3)).unwrap(),
            &along,
            0.08,
        );
    }
}

#[test]
fn a_noisy_curve_has_no_fork() {
    for (size, columns) in [(0.01, 2), (0.04, 20)] {
        let along = uniform(ROWS, 1, 0);
        let points = rays([0.0, 170.0, 170.0], &along, columns) + noise(ROWS, columns, 0) * size;
        let found = Analysis::new(points)
            .unwrap()
            .detect(&Intersections { dimension: Some(1) });
        assert_eq!(found.unwrap().flagged(), 0);
    }
}

#[test]
fn a_shallow_crossing_is_not_cut_like_two_forks() {
    for seed in 0..3 {
        let case = crate::Case::new("crossing-circles:angle=30", |it| {
            it.points(3000).seed(seed).noise(0.002065)
        });
        let found = case.analysis.detect(&Intersections).unwrap();
        case.assert_traced(&found.flags, 20, |truth| truth.crossing_distance);
        assert_eq!(
            Separate.run(&case.analysis).unwrap().pieces.len(),
            2,
            "{seed}"
        );
    }
}
