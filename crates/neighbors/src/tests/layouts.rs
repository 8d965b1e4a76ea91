//! Sparse rows against the same rows held dense, and wrapped columns against their definition.

use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sprs::CsMatI;

use super::METRICS;
use crate::{Engine, Error, Graph, Index, Metric, Points, Search, Space, Window};

fn compressed(dense: &Array2<f64>) -> CsMatI<f64, u32, usize> {
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in dense.rows() {
        for (&value, column) in row.iter().zip(0..).filter(|&(&value, _)| value != 0.0) {
            columns.push(column);
            values.push(value);
        }
        starts.push(values.len());
    }
    CsMatI::new(dense.dim(), starts, columns, values)
}

fn rows(graph: Graph) -> Vec<(Vec<u32>, Vec<f64>)> {
    graph
        .rows()
        .map(|row| (row.indices.to_vec(), row.distances.to_vec()))
        .collect()
}

/// Every kind of search and count gives the same answer on both indexes.
fn assert_same_answers(index: &Index<'_>, oracle: &Index<'_>, case: &str) {
    let radii: Vec<f64> = oracle
        .nearest(&Search::new(12).queries(&[3]))
        .unwrap()
        .row(0)
        .distances
        .to_vec();
    let window = Some(Window {
        width: 4,
        times: None,
    });
    let searches = [
        Search::new(7),
        Search::new(30).queries(&[9, 2, 2, 41]),
        Search::new(5).beyond(radii[4]),
        Search::new(9).within(radii[6]),
        Search::new(3).window(window),
    ];
    for search in &searches {
        assert!(
            rows(index.nearest(search).unwrap()) == rows(oracle.nearest(search).unwrap()),
            "{case}: {search:?}"
        );
    }
    assert_eq!(
        index.count_pairs(&radii, window),
        oracle.count_pairs(&radii, window),
        "{case}"
    );
    let around = |index: &Index<'_>| index.count_around(&radii, Some(&[5, 3, 8]), None).unwrap();
    assert_eq!(around(index), around(oracle), "{case}");
}

#[test]
fn sparse_rows_give_the_bits_of_dense_ones() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let kinds: [fn(f64) -> f64; 5] = [
        |_| 1.0,
        |x| (9.0 * x).ceil(),
        |x| x - 0.5,
        |x| 1e8 + x,
        |x| 1e-160 * x,
    ];
    for (columns, filled) in [(20, 0.3), (100, 0.1), (1031, 0.02), (1600, 0.003)] {
        for (kind, value) in kinds.into_iter().enumerate() {
            let mut dense = Array2::from_shape_fn((90, columns), |(row, column)| {
                match random.random_bool(filled) || column == row % 7 {
                    true => value(random.random()),
                    false => 0.0,
                }
            });
            let copy = dense.row(3).to_owned();
            dense.row_mut(60).assign(&copy);
            for metric in METRICS {
                let case = format!("{columns} columns of kind {kind}, {metric}");
                let (sparse, full) = (
                    Space::new(compressed(&dense), metric).unwrap(),
                    Space::new(&dense, metric).unwrap(),
                );
                let (index, oracle) = (
                    Index::new(sparse.clone()),
                    Index::new(full.clone()).engine(Engine::Scan),
                );
                assert_same_answers(&index, &oracle, &case);
                assert_eq!(sparse.first_copies(), full.first_copies(), "{case}");
                assert_eq!(sparse.magnitude(5), full.magnitude(5), "{case}");
                let (some, same) = (sparse.select(&[8, 1, 70]), full.select(&[8, 1, 70]));
                let outside = |index: &Index<'_>, queries| {
                    rows(
                        index
                            .nearest(&Search::new(4).outside_queries(queries))
                            .unwrap(),
                    )
                };
                assert_eq!(outside(&index, &some), outside(&oracle, &same), "{case}");

                let (neighbors, length) = ([4, 60, 17, 88, 0], full.distance(3, 4));
                let [mut found, mut expected] = [Vec::new(), Vec::new()];
                for read in [Space::offsets, Space::gram] {
                    read(&sparse, 3, &neighbors, length, &mut found);
                    read(&full, 3, &neighbors, length, &mut expected);
                    let largest = expected
                        .iter()
                        .fold(0.0, |largest, value| value.abs().max(largest));
                    assert!(
                        found.len() == expected.len()
                            && found
                                .iter()
                                .zip(&expected)
                                .all(|(a, b)| (a - b).abs() <= 1e-12 * largest),
                        "{case}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_bad_sparse_value_is_named_by_its_row_and_column() {
    let mut dense = Array2::eye(5);
    dense[[3, 4]] = f64::INFINITY;
    let error = Space::new(compressed(&dense), Metric::Euclidean).unwrap_err();
    assert!(matches!(
        error,
        Error::NotFinite {
            row: 3,
            column: 4,
            ..
        }
    ));
    dense.row_mut(3).fill(0.0);
    assert_eq!(
        Space::new(compressed(&dense), Metric::Cosine).unwrap_err(),
        Error::ZeroVector { row: 3 }
    );
}

#[test]
fn wrapped_columns_are_measured_the_shorter_way_round() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let periods = vec![Some(360.0), None, Some(7.0)];
    // Whole numbers make every way of computing a distance exact, and make many ties.
    let values = Array2::from_shape_fn((700, 3), |_| f64::from(random.random_range(-400..500)));
    let difference = |a: usize, b: usize, column: usize| {
        let plain: f64 = values[[a, column]] - values[[b, column]];
        let turns =
            (-130..=130).map(|turns| plain + f64::from(turns) * periods[column].unwrap_or(0.0));
        turns.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap()
    };
    let differences = Array2::from_shape_fn((700, 700), |(a, b)| {
        [0, 1, 2].map(|column| difference(a, b, column).abs())
    });
    let points = Points::from(&values).wrapped(periods.clone()).unwrap();
    for metric in [Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev] {
        let matrix = differences.map(|[x, y, z]| match metric {
            Metric::Euclidean => (x * x + y * y + z * z).sqrt(),
            Metric::Manhattan => x + y + z,
            _ => x.max(*y).max(*z),
        });
        let (space, oracle) = (
            Space::new(points.view(), metric).unwrap(),
            Space::from_distances(matrix).unwrap(),
        );
        assert_eq!(space.first_copies(), oracle.first_copies());
        assert_same_answers(&Index::new(space), &Index::new(oracle), &metric.to_string());
    }
    assert!(Space::new(points, Metric::Cosine).is_err());

    let seam = Points::from(ndarray::array![[359.0, 0.0], [2.0, 4.0], [-1.0, 0.0]])
        .wrapped(vec![Some(360.0), None]);
    let (space, mut out) = (
        Space::new(seam.unwrap(), Metric::Euclidean).unwrap(),
        Vec::new(),
    );
    space.offsets(0, &[1], 1.0, &mut out);
    assert_eq!(out, [3.0, 4.0]);
    space.gram(0, &[1], 5.0, &mut out);
    assert!((out[0] - 1.0).abs() < 1e-15);
    assert_eq!(space.first_copies(), [0, 1, 0]);
}
