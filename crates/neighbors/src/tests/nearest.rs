use ndarray::{Array2, ArrayView1};

use super::clouds::{KINDS, cloud};
use super::{METRICS, indexes};
use crate::{Engine, Graph, Index, Metric, Search, Space, Window};

type Rows = Vec<Vec<(f64, u32)>>;

fn rows(graph: &Graph) -> Rows {
    graph
        .rows()
        .map(|row| {
            row.distances
                .iter()
                .copied()
                .zip(row.indices.iter().copied())
                .collect()
        })
        .collect()
}

/// Sorts all the distances that `keep` accepts.
fn brute_force(
    space: &Space<'_>,
    queries: &[u32],
    k: usize,
    keep: impl Fn(usize, usize, f64) -> bool,
) -> Rows {
    let row = |&query: &u32| {
        let query = query as usize;
        let others = (0..space.len()).filter(|&point| point != query);
        let all = others.map(|point| (space.distance(query, point), point as u32));
        let mut kept: Vec<_> = all
            .filter(|&(distance, point)| keep(query, point as usize, distance))
            .collect();
        kept.sort_by(|a, b| a.partial_cmp(b).unwrap());
        kept.truncate(k);
        kept
    };
    queries.iter().map(row).collect()
}

fn everyone(space: &Space<'_>) -> Vec<u32> {
    (0..space.len() as u32).collect()
}

fn assert_all_find(space: &Space<'_>, search: &Search<'_>, expected: &Rows, case: &str) {
    for (way, index) in indexes(space) {
        let found = rows(&index.nearest(search).unwrap());
        assert_eq!(found.len(), expected.len());
        for (query, (found, expected)) in found.iter().zip(expected).enumerate() {
            assert_eq!(found, expected, "{case}, {way}, query {query}");
        }
    }
}

fn textbook_distance(metric: Metric, a: ArrayView1<'_, f64>, b: ArrayView1<'_, f64>) -> f64 {
    let gaps = (&a - &b).abs();
    match metric {
        Metric::Euclidean => gaps.dot(&gaps).sqrt(),
        Metric::Cosine => (2.0 - 2.0 * a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt()).sqrt(),
        Metric::Manhattan => gaps.sum(),
        Metric::Chebyshev => gaps.fold(0.0, |most, &gap| gap.max(most)),
        Metric::Hamming => gaps.iter().filter(|&&gap| gap > 0.0).count() as f64,
    }
}

#[test]
fn distances_follow_their_formulas_at_any_scale() {
    for (columns, metric) in [2, 32, 33, 48, 101, 1023, 1030]
        .into_iter()
        .flat_map(|columns| METRICS.map(|m| (columns, m)))
    {
        let points = cloud("gaussian", 2, columns, 1);
        let expected = textbook_distance(metric, points.row(0), points.row(1));
        for scale in [1.0, 1e-250, 1e250] {
            let found = Space::new(&points * scale, metric).unwrap().distance(0, 1);
            let found = if metric == Metric::Cosine {
                found
            } else {
                found / scale
            };
            assert!(
                (found / expected - 1.0).abs() < 1e-12,
                "{metric}, {columns} columns, scale {scale:e}"
            );
        }
    }
}

#[test]
fn every_engine_equals_brute_force() {
    // The sizes straddle the edges of leaves, panels, blocks, words and runs of columns.
    let shapes = [
        (2, 3, 1),
        (17, 1, 16),
        (97, 2, 5),
        (256, 3, 20),
        (305, 9, 33),
        (129, 33, 7),
        (290, 70, 20),
        (40, 1100, 9),
        (35, 2600, 6),
    ];
    for (seed, kind) in KINDS.into_iter().enumerate() {
        for ((points, columns, k), metric) in shapes
            .into_iter()
            .flat_map(|shape| METRICS.map(|m| (shape, m)))
        {
            let space = Space::new(cloud(kind, points, columns, seed as u64), metric).unwrap();
            let expected = brute_force(&space, &everyone(&space), k, |_, _, _| true);
            assert_all_find(
                &space,
                &Search::new(k),
                &expected,
                &format!("{kind}, {points} x {columns}, {metric}"),
            );
        }
    }
}

#[test]
fn byte_codes_and_skipped_tiles_lose_no_neighbour() {
    // Large enough for the tiles to plan, so that these clouds use bytes, boxes, or both.
    for (kind, columns) in KINDS
        .into_iter()
        .map(|kind| (kind, 37))
        .chain([("gaussian", 600), ("curve", 5)])
    {
        let space = Space::new(cloud(kind, 3100, columns, 3), Metric::Euclidean).unwrap();
        let chosen: Vec<u32> = (0..3100).step_by(41).collect();
        let expected = brute_force(&space, &chosen, 12, |_, _, _| true);
        let index = Index::new(space).engine(Engine::Tiles);
        let all = rows(&index.nearest(&Search::new(12)).unwrap());
        assert!(
            all.into_iter().step_by(41).eq(expected.iter().cloned()),
            "{kind}, all points"
        );
        assert!(
            rows(&index.nearest(&Search::new(12).queries(&chosen)).unwrap()) == expected,
            "{kind}, chosen"
        );
    }
}

#[test]
fn rows_with_a_misjudged_limit_are_searched_again() {
    // Among this many rows, a few have most of their neighbours in the first blocks.
    let space = Space::new(cloud("gaussian", 4000, 40, 1), Metric::Euclidean).unwrap();
    let graph = |engine| {
        rows(
            &Index::new(space.clone())
                .engine(engine)
                .nearest(&Search::new(30))
                .unwrap(),
        )
    };
    assert!(graph(Engine::Tiles) == graph(Engine::Scan));
}

#[test]
fn long_lists_are_ranked_exactly() {
    // Ties, and more neighbours than are sorted by counting.
    for (kind, k) in [
        ("gaussian", 150),
        ("curve", 700),
        ("ties", 150),
        ("nearly tied", 300),
    ] {
        let space = Space::new(cloud(kind, 3200, 34, 7), Metric::Euclidean).unwrap();
        let chosen: Vec<u32> = (0..3200).step_by(9).collect();
        let expected = brute_force(&space, &chosen, k, |_, _, _| true);
        assert_all_find(&space, &Search::new(k).queries(&chosen), &expected, kind);
    }
}

#[test]
fn the_table_of_all_pairs_passes_over_late_copies_and_takes_bytes() {
    for (kind, points) in [("duplicates", 400), ("curve", 1010), ("heavy tails", 1010)] {
        let space = Space::new(cloud(kind, points, 2050, 2), Metric::Euclidean).unwrap();
        let chosen: Vec<u32> = (0..points as u32).step_by(23).collect();
        let found = Index::new(space.clone()).nearest(&Search::new(4).queries(&chosen));
        assert!(
            rows(&found.unwrap()) == brute_force(&space, &chosen, 4, |_, _, _| true),
            "{kind}"
        );
    }
}

#[test]
fn narrowed_searches_equal_brute_force() {
    for (kind, columns) in KINDS
        .into_iter()
        .flat_map(|kind| [(kind, 3), (kind, 40)])
        .chain([("curve", 2100), ("ties", 2100)])
    {
        let space = Space::new(cloud(kind, 210, columns, 5), Metric::Euclidean).unwrap();
        let (all, chosen) = (everyone(&space), [7, 209, 7, 0, 100]);
        // A distance that occurs, so that some neighbours lie exactly on it.
        let length = brute_force(&space, &[0], 30, |_, _, _| true)[0][29].0;
        let times: Vec<u32> = (0..210).map(|point| point * 3 / 2).collect();
        let window = Window {
            width: 20,
            times: Some(&times),
        };
        let search = Search::new(9);
        let check =
            |search: Search<'_>, queries: &[u32], keep: &dyn Fn(usize, usize, f64) -> bool| {
                let expected = brute_force(&space, queries, 9, keep);
                assert_all_find(
                    &space,
                    &search,
                    &expected,
                    &format!("{kind}, {columns} columns, {search:?}"),
                );
            };
        check(search.queries(&chosen), &chosen, &|_, _, _| true);
        check(search.beyond(length), &all, &|_, _, distance| {
            distance > length
        });
        check(search.within(length), &all, &|_, _, distance| {
            distance <= length
        });
        check(search.window(Some(window)), &all, &|a, b, _| {
            times[a].abs_diff(times[b]) > 20
        });

        let everything = brute_force(&space, &all, 210, |_, _, distance| distance <= length);
        assert!(
            rows(&Index::new(space.clone()).within(length).unwrap()) == everything,
            "{kind}"
        );
    }
}

#[test]
fn outside_queries_find_what_members_would() {
    for (columns, metric) in [4, 50]
        .into_iter()
        .flat_map(|columns| METRICS.map(|m| (columns, m)))
    {
        let whole = Space::new(cloud("gaussian", 140, columns, 8), metric).unwrap();
        let all = everyone(&whole);
        let (data, queries) = (whole.select(&all[..100]), whole.select(&all[100..]));
        let radii: Vec<f64> = (100..140).map(|query| whole.distance(query, 0)).collect();
        let expected = brute_force(&whole, &all[100..], 120, |query, point, distance| {
            point < 100 && distance <= radii[query - 100]
        });
        let search = Search::new(120)
            .outside_queries(&queries)
            .within_each(&radii);
        assert_all_find(
            &data,
            &search,
            &expected,
            &format!("{columns} columns, {metric}"),
        );
    }
}

#[test]
fn the_number_type_layout_and_a_distance_matrix_change_nothing() {
    for columns in [3, 45] {
        let doubles = cloud("ties", 150, columns, 2) * 60.0;
        let space = Space::new(&doubles, Metric::Euclidean).unwrap();
        let expected = brute_force(&space, &everyone(&space), 10, |_, _, _| true);
        let by_column = doubles
            .t()
            .as_standard_layout()
            .into_owned()
            .reversed_axes();
        let matrix = Array2::from_shape_fn((150, 150), |(a, b)| space.distance(a, b));
        let spaces = [
            Space::new(doubles.mapv(|value| value as u8), Metric::Euclidean),
            Space::new(doubles.mapv(|value| value as f32), Metric::Euclidean),
            Space::new(&by_column, Metric::Euclidean),
            Space::from_distances(matrix),
        ];
        for (at, space) in spaces.into_iter().enumerate() {
            assert_all_find(
                &space.unwrap(),
                &Search::new(10),
                &expected,
                &format!("form {at}"),
            );
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for columns in [3, 40] {
        let space = Space::new(cloud("nearly tied", 3000, columns, 4), Metric::Euclidean).unwrap();
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| rows(&Index::new(space.clone()).nearest(&Search::new(20)).unwrap()))
        };
        assert!(on(1) == on(5));
    }
}

#[test]
fn dot_products_agree_with_the_offsets_and_with_the_law_of_cosines() {
    for (columns, k) in [(1, 1), (3, 20), (12, 9), (13, 5), (300, 22)] {
        let points = cloud("gaussian", 30, columns, 6);
        let space = Space::new(&points, Metric::Euclidean).unwrap();
        let matrix = Array2::from_shape_fn((30, 30), |(a, b)| space.distance(a, b));
        let neighbors: Vec<u32> = (1..=k as u32).collect();
        let expected = (&points.slice(ndarray::s![1..=k, ..]) - &points.row(0)) / 2.0;

        let mut found = Vec::new();
        space.offsets(0, &neighbors, 2.0, &mut found);
        assert_eq!(found, expected.as_slice().unwrap());
        for space in [&space, &Space::from_distances(matrix).unwrap()] {
            space.gram(0, &neighbors, 2.0, &mut found);
            assert_eq!(found.len(), k * k);
            assert!(
                found
                    .iter()
                    .zip(&expected.dot(&expected.t()))
                    .all(|(a, b)| (a - b).abs() < 1e-11)
            );
        }
    }
}
