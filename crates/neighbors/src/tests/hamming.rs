//! The Hamming metric against its definition, in every layout and number type.

use ndarray::Array2;

use super::clouds::cloud;
use super::indexes;
use super::layouts::{assert_same_answers, compressed};
use crate::{Index, Metric, Points, Search, Space};

#[test]
fn mismatches_are_counted_alike_in_bytes_floats_and_sparse_rows() {
    for columns in [3, 32, 45, 700] {
        let codes = cloud("gaussian", 60, columns, 1).abs().floor();
        let count = |(a, b)| (&codes.row(a) - &codes.row(b)).abs().mapv(|it| it.min(1.0)).sum();
        let matrix = Array2::from_shape_fn((60, 60), count);
        let oracle = Index::new(Space::from_distances(&matrix).unwrap());
        let layouts: [Points<'_>; 4] = [
            (&codes).into(),
            codes.mapv(|code| -0.5 * code as f32).into(),
            (&codes * 1e-200).into(),
            compressed(&codes).into(),
        ];
        for points in layouts {
            let space = Space::new(points, Metric::Hamming).unwrap();
            assert_eq!(space.distance(7, 31), matrix[[7, 31]]);
            for (way, index) in indexes(&space) {
                assert_same_answers(&index, &oracle, &format!("{columns} columns, {way}"));
            }
        }
    }
}

#[test]
fn an_outside_query_may_hold_codes_that_the_data_cannot() {
    let hamming = |points| Space::new(points, Metric::Hamming).unwrap();
    let index = Index::new(hamming(ndarray::array![[1.0, 2.0, 3.0], [0.0, 2.0, 0.0]]));
    let query = hamming(ndarray::array![[256.0, 2.0, 3.0]]);
    let graph = index.nearest(&Search::new(2).outside_queries(&query));
    assert_eq!(graph.unwrap().row(0).distances, [1.0, 2.0]);
}
