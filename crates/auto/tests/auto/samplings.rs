//! Points that are not independent draws.

use ndarray::{Array2, Axis, concatenate};
use rand::SeedableRng;
use rand::seq::SliceRandom;

use conedim_auto::Auto;
use conedim_core::{Analysis, Settings};

use crate::{assert_reliable, draw, estimate, normal, recipe};

/// Every combination of levels, which lie one `step` apart along the first axis and 1 along the rest.
fn lattice(sides: &[usize], step: f64) -> Array2<f64> {
    Array2::from_shape_fn((sides.iter().product(), sides.len()), |(row, axis)| {
        let level = row / sides[..axis].iter().product::<usize>() % sides[axis];
        level as f64 * if axis == 0 { step } else { 1.0 }
    })
}

#[test]
fn a_lattice_has_as_many_dimensions_as_axes() {
    let squares = [20, 33, 50, 71, 128, 200].map(|side| vec![side; 2]);
    let others = [
        vec![40, 90],
        vec![15; 3],
        vec![9, 12, 20],
        vec![7; 4],
        vec![5; 5],
        vec![4; 6],
        vec![3; 7],
    ];
    for sides in squares.into_iter().chain(others) {
        println!("{sides:?}");
        assert_reliable(&estimate(&lattice(&sides, 1.0)), sides.len() as f64, 0.0);
    }
}

#[test]
fn scan_lines_make_a_surface() {
    for (along, lines, step) in [
        (600, 40, 0.1),
        (250, 30, 0.2),
        (900, 60, 0.06),
        (200, 25, 0.125),
    ] {
        println!("{lines} lines");
        assert_reliable(&estimate(&lattice(&[along, lines], step)), 2.0, 0.0);
    }
}

#[test]
fn hubs_do_not_lend_their_shape_to_the_data() {
    for (points, dimension, hubs) in [(4000, 50, 40), (1500, 30, 100), (9000, 80, 300)] {
        let mut clump = normal(hubs, dimension, 1) * 0.01;
        clump.column_mut(0).mapv_inplace(|x| 50.0 * x);
        let found = estimate(&concatenate![Axis(0), normal(points, dimension, 2), clump]);
        assert_reliable(&found, dimension as f64, 0.0);
        assert!(found.has_note("hubs"));
    }
}

#[test]
fn a_few_thousand_rows_give_one_answer_in_any_order_and_with_any_seed() {
    let points = draw(recipe("torus", 1500).columns(12).noise(0.15));
    let expected = estimate(&points);
    for seed in 1..4 {
        let mut rows: Vec<usize> = (0..points.nrows()).collect();
        rows.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(seed));
        let analysis = Analysis::with_settings(
            points.select(Axis(0), &rows),
            Settings {
                seed,
                ..Settings::default()
            },
        );
        let found = analysis.unwrap().run(&Auto::default()).unwrap();
        assert_eq!(
            (found.dimension, found.interval),
            (expected.dimension, expected.interval)
        );
    }
}
