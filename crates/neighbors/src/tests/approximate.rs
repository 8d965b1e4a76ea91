use ndarray::Array2;

use super::clouds::cloud;
use crate::simd::Level;
use crate::{Graph, Index, Metric, Search, Space, Window};

const K: usize = 10;

/// Enough rows to be worth approximating, on a curved sheet of `dimension` in 48 columns.
fn sheet(dimension: usize) -> Array2<f32> {
    let mixed = cloud("gaussian", 40_000, dimension, 1).dot(&cloud("gaussian", dimension, 48, 2));
    mixed.mapv(|value| (0.4 * value).sin() as f32)
}

/// The share of the true neighbours of every 20th point that `graph` has. All its distances must be exact.
fn true_recall(index: &Index<'_>, search: Search<'_>, graph: &Graph) -> f64 {
    let points: Vec<u32> = (7..index.space().len() as u32).step_by(20).collect();
    let exact = index.nearest(&search.queries(&points)).unwrap();
    let mut found = 0;
    for (&point, exact) in points.iter().zip(exact.rows()) {
        let row = graph.row(point as usize);
        assert!(row.indices.len() == K && row.distances.is_sorted());
        for (at, (&other, &distance)) in row.indices.iter().zip(row.distances).enumerate() {
            assert_eq!(
                distance,
                index.space().distance(point as usize, other as usize)
            );
            assert!(
                search.allows(point as usize, other as usize)
                    && !row.indices[..at].contains(&other)
            );
            found += usize::from(exact.indices.contains(&other));
        }
    }
    found as f64 / (K * points.len()) as f64
}

#[test]
fn the_recall_is_met_and_truly_reported() {
    let window = Some(Window {
        width: 3000,
        times: None,
    });
    let cases = [
        (Metric::Euclidean, 0.9, None),
        (Metric::Cosine, 0.98, None),
        (Metric::Euclidean, 0.9, window),
    ];
    let points = sheet(10);
    for (metric, recall, window) in cases {
        let index = Index::new(Space::new(points.view(), metric).unwrap());
        let search = Search::new(K).window(window);
        let graph = index.nearest(&search.recall(Some(recall))).unwrap();
        let (found, reported) = (true_recall(&index, search, &graph), graph.recall().unwrap());
        assert!(
            found >= recall && (found - reported).abs() < 0.015,
            "{metric}: {found}, {reported}"
        );
    }
}

#[test]
fn threads_do_not_change_an_approximate_graph_on_any_instruction_set() {
    let points = sheet(8);
    for level in Level::available() {
        let [one, three] = [1, 3].map(|threads| {
            let mut index = Index::new(Space::new(points.view(), Metric::Euclidean).unwrap());
            index.level = level;
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            let search = || index.nearest(&Search::new(K).recall(Some(0.9))).unwrap();
            pool.unwrap().install(search)
        });
        assert!(one.recall().is_some() && one.recall() == three.recall());
        assert!(
            one.indices(0..one.len()) == three.indices(0..one.len()),
            "{level:?}"
        );
    }
}

#[test]
fn data_that_defeats_the_shortcut_gets_the_exact_graph() {
    let points = cloud("gaussian", 34_000, 96, 3);
    let index = Index::new(Space::new(points, Metric::Euclidean).unwrap());
    let graph = index.nearest(&Search::new(K).recall(Some(0.99))).unwrap();
    assert_eq!(
        (graph.recall(), true_recall(&index, Search::new(K), &graph)),
        (None, 1.0)
    );
}
