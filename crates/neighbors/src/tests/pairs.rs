use super::clouds::{KINDS, cloud};
use super::{METRICS, indexes};
use crate::{Index, Metric, Space, Window};

/// The points within each radius of `centre` that are more than `width` rows away.
fn brute_force(space: &Space<'_>, centre: usize, radii: &[f64], width: usize) -> Vec<u32> {
    let partners = (0..space.len()).filter(|point| point.abs_diff(centre) > width);
    let distances: Vec<f64> = partners
        .map(|point| space.distance(centre, point))
        .collect();
    radii
        .iter()
        .map(|&radius| {
            distances
                .iter()
                .filter(|&&distance| distance <= radius)
                .count() as u32
        })
        .collect()
}

/// Distances that occur, their nearest smaller floats and the extremes, in no order.
fn awkward_radii(space: &Space<'_>) -> Vec<f64> {
    let occurring = (1..space.len().min(7)).map(|point| space.distance(0, point));
    occurring
        .flat_map(|radius| [radius, radius.next_down().max(0.0)])
        .chain([0.0, -0.0, f64::MAX])
        .collect()
}

#[test]
fn every_engine_equals_brute_force() {
    for (seed, kind) in KINDS.into_iter().enumerate() {
        let shapes = [
            (1, 2, 0),
            (33, 1, 0),
            (200, 3, 4),
            (145, 21, 0),
            (170, 50, 9),
        ];
        for ((points, columns, width), metric) in shapes
            .into_iter()
            .flat_map(|shape| METRICS.map(|m| (shape, m)))
        {
            let space = Space::new(cloud(kind, points, columns, seed as u64), metric).unwrap();
            let radii = awkward_radii(&space);
            let window = (width > 0).then_some(Window { width, times: None });
            let around: Vec<_> = (0..points)
                .map(|centre| brute_force(&space, centre, &radii, width))
                .collect();
            let halved = |at: usize| {
                around
                    .iter()
                    .map(|counts| u64::from(counts[at]))
                    .sum::<u64>()
                    / 2
            };
            let pairs: Vec<u64> = (0..radii.len()).map(halved).collect();
            let chosen: Vec<u32> = (0..points as u32).rev().step_by(3).collect();

            for (way, index) in indexes(&space) {
                let case = format!("{kind}, {points} x {columns}, {metric}, {way}");
                let found = index.count_pairs(&radii, window).unwrap();
                assert_eq!(
                    (&found.pairs, found.total),
                    (&pairs, pairs[pairs.len() - 1]),
                    "{case}"
                );
                let found = index.count_around(&radii, Some(&chosen), window).unwrap();
                for (row, &centre) in chosen.iter().enumerate() {
                    let expected = &around[centre as usize];
                    assert_eq!(&found.counts.row(row).to_vec(), expected, "{case}");
                    assert_eq!(found.partners[row], expected[radii.len() - 1], "{case}");
                }
            }
        }
    }
}

#[test]
fn skipped_tiles_lose_no_pair() {
    let space = Space::new(cloud("curve", 3100, 40, 1), Metric::Euclidean).unwrap();
    let radii = [0.001, 0.02, 0.3];
    let count = |engine| {
        Index::new(space.clone())
            .engine(engine)
            .count_pairs(&radii, None)
            .unwrap()
    };
    assert_eq!(count(crate::Engine::Tiles), count(crate::Engine::Scan));
}

#[test]
fn the_integral_has_no_self_pairs() {
    let index =
        Index::new(Space::new(ndarray::array![[0.0], [1.0], [3.0]], Metric::Euclidean).unwrap());
    assert_eq!(
        index.count_pairs(&[10.0, 2.0], None).unwrap().integral(),
        [1.0, 2.0 / 3.0]
    );
    assert_eq!(
        index
            .count_around(&[10.0, 2.0], None, None)
            .unwrap()
            .integral(),
        [1.0, 2.0 / 3.0]
    );
}

#[test]
fn the_sampling_error_matches_the_spread_of_samples() {
    let index = Index::new(Space::new(cloud("gaussian", 4000, 2, 9), Metric::Euclidean).unwrap());
    let exact = index.count_pairs(&[0.5], None).unwrap().integral()[0];
    let squared_score = |group: u32| {
        let centres: Vec<u32> = (group * 50..(group + 1) * 50).collect();
        let sampled = index.count_around(&[0.5], Some(&centres), None).unwrap();
        ((sampled.integral()[0] - exact) / sampled.sampling_error(4000)[0]).powi(2)
    };
    let mean = (0..80).map(squared_score).sum::<f64>() / 80.0;
    assert!((0.6..1.6).contains(&mean), "mean squared z score {mean}");
}
