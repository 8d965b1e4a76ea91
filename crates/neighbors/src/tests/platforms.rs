use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{METRICS, indexes};
use crate::{Error, Graph, Metric, Search, Space};

fn digest(start: u64, graph: &Graph) -> u64 {
    let entries = graph
        .rows()
        .flat_map(|row| row.indices.iter().zip(row.distances));
    entries.fold(start, |digest, (&index, distance)| {
        (digest.rotate_left(5) ^ distance.to_bits() ^ u64::from(index))
            .wrapping_mul(0x0100_0000_01B3)
    })
}

/// The other tests hold each engine to brute force on the same machine. This one holds machines to
/// each other: its points need no library's rounding, and x86-64 and aarch64 must both give this number.
#[test]
fn every_architecture_gives_the_same_bits() {
    let (mut random, mut total) = (ChaCha8Rng::seed_from_u64(0), 0);
    for columns in [3, 20, 70, 300] {
        let points = Array2::from_shape_simple_fn((300, columns), || random.random::<f64>() - 0.5);
        for metric in METRICS {
            let spaces = [
                Space::new(points.view(), metric),
                Space::new(points.mapv(|it| it as f32), metric),
            ];
            for space in spaces {
                let search = |(_, index): (String, crate::Index<'_>)| {
                    digest(total, &index.nearest(&Search::new(9)).unwrap())
                };
                let digests: Vec<u64> = indexes(&space.unwrap()).into_iter().map(search).collect();
                assert!(digests.iter().all(|&it| it == digests[0]));
                total = digests[0];
            }
        }
    }
    assert_eq!(total, 4_957_727_521_240_029_431);
}

/// Rows that are alike in sign and size make the largest sums that a 16-bit kernel has to hold.
#[test]
fn codes_at_their_extremes_do_not_overflow() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let points = Array2::from_shape_fn((1500, 200), |(row, column)| {
        let size = if column < 32 || row % 3 == 0 {
            1.0
        } else {
            0.01
        };
        [-size, size][row % 2] * (1.0 + 0.05 * random.random::<f32>())
    });
    let space = Space::new(points, Metric::Euclidean).unwrap();
    let search = |(_, index): (String, crate::Index<'_>)| {
        digest(0, &index.nearest(&Search::new(9)).unwrap())
    };
    let digests: Vec<u64> = indexes(&space).into_iter().map(search).collect();
    assert!(digests.iter().all(|&it| it == digests[0]), "{digests:?}");
}

#[test]
fn a_far_row_leaves_the_other_distances_exact_or_is_refused() {
    let with_far_row = |far: f64| ndarray::array![[0.0, 0.0], [3.0, 4.0], [far, 0.0]];
    for far in [1e100, 1e160, 1e200, 1e240] {
        let space = Space::new(with_far_row(far), Metric::Euclidean).unwrap();
        assert_eq!((space.distance(0, 1), space.distance(0, 2)), (5.0, far));
    }
    let refused = Space::new(with_far_row(1e305), Metric::Euclidean);
    assert!(matches!(refused, Err(Error::TooFar { .. })));
}
