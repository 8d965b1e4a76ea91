//! The Hamming metric against its definition, in every layout and number type.

use conedim_neighbors::{Engine, Index, Metric, Points, Search, Space};
use ndarray::{Array2, array};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sprs::CsMatI;

const ROWS: usize = 60;

fn hamming<'a>(points: impl Into<Points<'a>>) -> Space<'a> {
    Space::new(points, Metric::Hamming).unwrap()
}

fn sparse(codes: &Array2<f64>) -> CsMatI<f64, u32, usize> {
    let mut matrix = CsMatI::zero(codes.dim());
    let entries = codes.indexed_iter().filter(|(_, code)| **code != 0.0);
    entries.for_each(|((row, column), &code)| matrix.insert(row, column, code));
    matrix
}

#[test]
fn searches_and_counts_equal_the_definition() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for columns in [3, 16, 17, 47, 700] {
        let codes =
            Array2::from_shape_simple_fn((ROWS, columns), || f64::from(random.random_range(0..3)));
        let others = |row: usize| {
            let differing = |other: usize| {
                codes
                    .row(row)
                    .iter()
                    .zip(codes.row(other))
                    .filter(|(a, b)| a != b)
                    .count()
            };
            let others = (0..ROWS).filter(|&other| other != row);
            let mut all = Vec::from_iter(others.map(|other| (differing(other), other as u32)));
            all.sort_unstable();
            Vec::from_iter(all.into_iter().map(|(count, other)| (count as f64, other)))
        };
        let expected: Vec<_> = (0..ROWS).map(others).collect();
        let within = |row: usize, radius: f64| expected[row].partition_point(|it| it.0 <= radius);
        let layouts: [Points<'_>; 4] = [
            (&codes).into(),
            codes.mapv(|code| -0.5 * code as f32).into(),
            (&codes * 1e-200).into(),
            sparse(&codes).into(),
        ];
        for (points, engine) in layouts
            .iter()
            .flat_map(|it| [Engine::Auto, Engine::Tiles].map(|engine| (it, engine)))
        {
            let index = Index::new(hamming(points.view())).engine(engine);
            let graph = index.nearest(&Search::new(7)).unwrap();
            for (row, found) in graph.rows().enumerate() {
                let found = found
                    .distances
                    .iter()
                    .copied()
                    .zip(found.indices.iter().copied());
                assert_eq!(
                    Vec::from_iter(found),
                    expected[row][..7],
                    "{columns} columns"
                );
            }
            let (distance, other) = expected[5][20];
            assert_eq!(index.space().distance(5, other as usize), distance);

            for count in [2, 40] {
                let radii = Vec::from_iter((0..count).map(|step| distance + f64::from(step)));
                let pairs = index.count_pairs(&radii, None).unwrap().pairs;
                let around = index
                    .count_around(&radii, Some(&[9, 4]), None)
                    .unwrap()
                    .counts;
                for (at, &radius) in radii.iter().enumerate() {
                    let ordered: usize = (0..ROWS).map(|row| within(row, radius)).sum();
                    assert_eq!(2 * pairs[at] as usize, ordered);
                    assert_eq!(around[[1, at]] as usize, within(4, radius));
                }
            }
        }
    }
}

#[test]
fn an_outside_query_may_hold_codes_that_the_data_cannot() {
    let index = Index::new(hamming(array![[1.0, 2.0, 3.0], [0.0, 2.0, 0.0]]));
    let query = hamming(array![[256.0, 2.0, 3.0]]);
    let graph = index.nearest(&Search::new(2).outside_queries(&query));
    assert_eq!(graph.unwrap().row(0).distances, [1.0, 2.0]);
}
