//! Random motions, whose rows are far from independent.

use ndarray::{Array2, Axis};

use crate::{assert_reliable, estimate, normal};

/// Independent columns that keep `kept` of their last value, smoothed `passes` times over.
fn motion(rows: usize, columns: usize, kept: f64, passes: usize) -> Array2<f64> {
    let mut values = normal(rows, columns, 11);
    for _ in 0..passes {
        values.accumulate_axis_inplace(Axis(0), |before, value| *value += kept * before);
    }
    &values / values.std(0.0)
}

#[test]
fn a_diffusion_fills_its_space() {
    let found = estimate(&motion(30_000, 20, 0.98, 1));
    assert!((found.dimension() - 20.0).abs() <= 2.0, "{found:?}");
    assert!(found.has_note("oversampled"));
}

#[test]
fn an_arm_has_one_dimension_for_each_link() {
    for links in [4, 7] {
        let mut angles = 0.7 * motion(30_000, links, 0.95, 3);
        angles.accumulate_axis_inplace(Axis(1), |before, angle| *angle += before);
        let joints = Array2::from_shape_fn((30_000, 2 * links), |(time, at)| {
            let along = if at % 2 == 0 { f64::cos } else { f64::sin };
            (0..=at / 2)
                .map(|link| along(angles[[time, link]]))
                .sum::<f64>()
        });
        assert_reliable(&estimate(&joints), links as f64, 0.0);
    }
}
