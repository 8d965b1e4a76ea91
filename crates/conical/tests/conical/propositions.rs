use std::f64::consts::{PI, SQRT_2};

use conedim_conical::{Cdim, Cone};
use conedim_core::{Analysis, Estimate, Estimator, Request, Settings};
use ndarray::{Array2, s};

use crate::{distance_matrix, grid, run, shape};

/// Pads with zeros to `columns`, then reflects in two oblique mirrors, which is a rotation.
fn rotated(points: &Array2<f64>, columns: usize) -> Array2<f64> {
    let mut moved = Array2::zeros((points.nrows(), columns));
    moved.slice_mut(s![.., ..points.ncols()]).assign(points);
    for mirror in shape(&format!("sphere:dimension={}", columns - 1), 2).rows() {
        for mut row in moved.rows_mut() {
            let height = row.dot(&mirror);
            row.scaled_add(-2.0 * height, &mirror);
        }
    }
    moved
}

fn assert_invariant(points: &Array2<f64>, method: impl Estimator + Copy) {
    let expected = run(points, method).pointwise.unwrap();
    let columns = points.ncols();
    let mut padded = Array2::zeros((points.nrows(), 40));
    padded.slice_mut(s![.., ..columns]).assign(points);
    let copies = [
        rotated(points, columns),
        rotated(points, 50) * 0.1 + 1000.0,
        points * 1e-150,
        points * 1e150,
        points + 1e5,
        padded,
    ];
    for (case, copy) in copies.iter().enumerate() {
        assert_eq!(
            run(copy, method).pointwise.unwrap(),
            expected,
            "case {case}"
        );
    }
    let matrix = distance_matrix(&rotated(points, columns));
    let analysis = Analysis::from_distances(matrix, Settings::default())
        .unwrap()
        .with_pointwise();
    assert_eq!(analysis.run(&method).unwrap().pointwise.unwrap(), expected);
}

#[test]
fn proposition_2_2_holds_on_random_samples() {
    for points in [shape("swiss-roll", 400), shape("cube:dimension=5", 400)] {
        assert_invariant(&points, Cdim::default());
    }
    assert_invariant(&shape("swiss-roll", 300), Cone::default());
}

#[test]
fn proposition_2_2_holds_on_grids_with_their_ties_and_right_angles() {
    for k in [4, 7, 20] {
        assert_invariant(&grid(16, 2), Cdim::default().k(k));
        assert_invariant(&grid(6, 3), Cdim::default().k(k));
        assert_invariant(&grid(12, 2), Cone::default().k(k));
    }
}

#[test]
fn a_rotated_grid_stored_as_f32_gives_the_same_values() {
    let single = rotated(&grid(20, 2), 3).mapv(|value| value as f32);
    let estimate = Analysis::new(single)
        .unwrap()
        .with_pointwise()
        .run(&Cdim::default().k(4))
        .unwrap();
    assert_eq!(
        estimate.pointwise.unwrap(),
        run(&grid(20, 2), Cdim::default().k(4)).pointwise.unwrap()
    );
}

/// A sample of `name` whose neighbourhoods of this radius meet Proposition 2.1's conditions, for
/// a manifold whose own radius is at least 1.
fn dense_sample(name: &str, count: usize, radius: f64) -> Array2<f64> {
    let constant = (PI / 8.0).sin() / (1.0 + (PI / 8.0).sin());
    assert!(radius < SQRT_2, "condition 1");
    let points = shape(name, count);
    for place in shape(name, 3 * count).rows() {
        let mut squares = points.rows().into_iter().map(|point| {
            point
                .iter()
                .zip(place)
                .map(|(a, b)| (a - b).powi(2))
                .sum::<f64>()
        });
        assert!(
            squares.any(|square| square.sqrt() < constant * radius),
            "condition 2 on {name}"
        );
    }
    points
}

fn is_everywhere(estimate: Estimate, dimension: f64) -> bool {
    estimate
        .pointwise
        .unwrap()
        .iter()
        .all(|&value| value == dimension)
}

#[test]
fn proposition_2_1_holds_for_cdim_on_curves_and_flat_manifolds() {
    for (name, count, radius, dimension) in [
        ("sphere:dimension=1", 300, 0.5, 1.0),
        ("ball:dimension=2", 800, 0.5, 2.0),
        ("ball:dimension=3", 1200, 1.0, 3.0),
    ] {
        let points = rotated(&dense_sample(name, count, radius), 6);
        let analysis = Analysis::new(points).unwrap().with_pointwise();
        let estimate = analysis.run(&Cdim::default().radius(radius)).unwrap();
        assert!(is_everywhere(estimate, dimension), "{name}");
    }
}

/// The proposition is about the definition. The algorithm only approximates that, and can find
/// three pairwise obtuse vectors inside a two-dimensional cone (Remark 3.4).
#[test]
fn on_a_curved_surface_proposition_2_1_holds_for_the_cone_and_bounds_cdim_from_below() {
    let (radius, k) = (0.75, 230);
    let points = dense_sample("sphere", 1200, radius);
    let analysis = Analysis::new(points.view()).unwrap().with_pointwise();
    let radii = analysis
        .neighborhoods(&Request::new(k))
        .unwrap()
        .map(|around| around.radius());
    assert!(
        radii
            .unwrap()
            .iter()
            .all(|distance| (radius..SQRT_2).contains(distance))
    );

    assert!(is_everywhere(
        analysis.run(&Cone::default().k(k)).unwrap(),
        2.0
    ));
    let cdim = analysis.run(&Cdim::default().radius(radius)).unwrap();
    assert!(cdim.pointwise.unwrap().iter().all(|&value| value >= 2.0));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let points = shape("gaussian", 1500);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            [
                run(&points, Cdim::default().auto_k()),
                run(&points, Cone::default()),
            ]
        })
    });
    assert_eq!(one, three);
}

#[test]
fn a_sample_of_centres_gets_the_values_of_the_full_run() {
    let points = shape("cube", 600);
    let whole = run(&points, Cdim::default()).pointwise.unwrap();
    let analysis = Analysis::new(points.view())
        .unwrap()
        .with_sample(Some(50), true);
    let sampled = analysis.run(&Cdim::default()).unwrap().pointwise.unwrap();
    assert_eq!(
        sampled
            .iter()
            .zip(whole)
            .filter(|(some, all)| *some == all)
            .count(),
        50
    );
}
