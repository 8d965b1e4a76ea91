//! The shared analysis: duplicates, samples, the cache and ties.

use conedim_core::{Analysis, Centres, Duplicates, Error, Request, Settings};
use conedim_synth::Recipe;
use ndarray::{Array2, Axis, array, concatenate, s};

fn shape(name: &str, points: usize) -> Array2<f64> {
    Recipe::new(name)
        .unwrap()
        .points(points)
        .generate()
        .unwrap()
        .points
}

fn codes(analysis: &Analysis<'_>) -> Vec<String> {
    analysis
        .notes()
        .iter()
        .map(|note| note.code.to_string())
        .collect()
}

fn neighbors(analysis: &Analysis<'_>, request: &Request) -> Vec<Vec<u32>> {
    analysis
        .neighborhoods(request)
        .unwrap()
        .map(|around| around.indices.to_vec())
        .unwrap()
}

#[test]
fn copies_and_near_copies_get_their_original_s_result() {
    let cube = shape("cube:dimension=3", 600);
    let moved = &cube.slice(s![..60, ..]) + 1e-7;
    let rows = concatenate![Axis(0), cube, cube.slice(s![5..8, ..]), moved];
    let analysis = Analysis::new(&rows).unwrap();
    assert_eq!((analysis.rows(), analysis.len()), (663, 600));
    assert_eq!(codes(&analysis), ["duplicates", "near-duplicates"]);

    let points: Vec<usize> = (0..600).collect();
    let expected: Vec<usize> = (0..600).chain(5..8).chain(0..60).collect();
    assert_eq!(
        analysis.per_row(&Centres::All, &points, usize::MAX),
        expected
    );

    let keep = Settings {
        duplicates: Duplicates::Keep,
        ..Settings::default()
    };
    assert_eq!(Analysis::with_settings(&rows, keep).unwrap().len(), 663);
}

#[test]
fn close_points_without_a_gap_are_not_merged() {
    let cluster = shape("cube:dimension=2", 100) * 1e-8;
    let with_cluster = concatenate![Axis(0), shape("gaussian:dimension=2", 900), cluster];
    for points in [
        shape("cube:dimension=1", 20_000),
        shape("cantor", 3000),
        with_cluster,
    ] {
        assert!(!codes(&Analysis::new(&points).unwrap()).contains(&"near-duplicates".to_owned()));
    }
}

#[test]
fn a_smaller_sample_is_a_prefix_without_repeats() {
    let [small, large] =
        [10, 999].map(|size| Centres::sample(1000, size, 7).chosen().unwrap().to_vec());
    assert!(large.starts_with(&small));
    assert_eq!(
        large.iter().collect::<std::collections::HashSet<_>>().len(),
        999
    );
    assert_ne!(Centres::sample(1000, 10, 8).chosen().unwrap(), small);
    assert_eq!(Centres::sample(1000, 1000, 7), Centres::All);
}

#[test]
fn a_shared_search_equals_one_of_its_own() {
    let points = shape("swiss-roll", 500);
    let shared = Analysis::new(&points).unwrap();
    shared
        .neighborhoods(&Request::new(60).centres(shared.sample(100)))
        .unwrap();
    shared.neighborhoods(&Request::new(30)).unwrap();
    for request in [
        Request::new(5),
        Request::new(5).centres(shared.sample(200)),
        Request::new(50).centres(shared.sample(20)),
        Request::new(5).beyond(2.0),
        Request::within(3.0),
    ] {
        assert_eq!(
            neighbors(&shared, &request),
            neighbors(&Analysis::new(&points).unwrap(), &request)
        );
    }
}

#[test]
fn settled_ties_survive_a_rotation_and_rounding_to_f32() {
    let grid = Array2::from_shape_fn((400, 2), |(row, column)| {
        [row / 20, row % 20][column] as f64
    });
    let turned = grid.dot(&array![[0.6, 0.8], [-0.8, 0.6]]) * 0.1 + 3.0;
    for k in [1, 3, 6, 21] {
        let request = Request::new(k).settle_ties();
        let expected = neighbors(&Analysis::new(&grid).unwrap(), &Request::new(k));
        assert_eq!(
            neighbors(&Analysis::new(&turned).unwrap(), &request),
            expected
        );
        assert_eq!(
            neighbors(
                &Analysis::new(turned.mapv(|value| value as f32)).unwrap(),
                &request
            ),
            expected
        );
    }
}

#[test]
fn the_theiler_window_counts_input_rows() {
    let series = array![[0.0], [0.0], [0.0], [1.0], [2.0], [9.0]];
    let analysis = Analysis::new(&series).unwrap().with_theiler(2);
    assert_eq!(neighbors(&analysis, &Request::new(1)), [[1], [0], [0], [0]]);
    assert_eq!(analysis.pair_counts(&[100.0]).unwrap().pairs, [3]);
}

#[test]
fn standardising_survives_offsets_extremes_and_constants() {
    let points = array![
        [1e9 + 1.0, -1e200, 4.0],
        [1e9 + 2.0, 0.0, 4.0],
        [1e9 + 3.0, 1e200, 4.0]
    ];
    let scaled = Analysis::new(&points)
        .unwrap()
        .standardized()
        .unwrap()
        .space()
        .points()
        .unwrap()
        .to_array();
    let expected = array![[-1.0, -1.0, 0.0], [0.0, 0.0, 0.0], [1.0, 1.0, 0.0]];
    assert!((scaled - expected).iter().all(|error| error.abs() < 1e-12));
}

#[test]
fn unusable_data_is_named() {
    let matrix = array![[0.0, 1.0, 2.0], [1.0, 0.0, 1.5], [2.0, 1.5, 0.0]];
    assert_eq!(
        Analysis::new(&matrix).unwrap_err(),
        Error::LooksLikeDistances(3)
    );
    let analysis = Analysis::from_distances(&matrix, Settings::default()).unwrap();
    let too_wide = analysis
        .neighborhoods(&Request::new(20))
        .unwrap_err()
        .to_string();
    assert!(
        too_wide.contains("at least 21") && too_wide.contains("has 3"),
        "{too_wide}"
    );
}
