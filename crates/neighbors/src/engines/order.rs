//! Ordering points so that runs of them are compact in space.

use crate::{Element, Monitor};

/// Below this many points a split stays on its thread.
const SERIAL: usize = 2048;

/// The points in the order of the leaves of a balanced k-d tree with `leaf` points in each.
///
/// A node of `m` leaves gives the first `m / 2` to its left child. The splits only have to be
/// good, not exact: engines compute their bounds from the points that end up in a node. So a
/// cancelled `monitor` just leaves the rest unsplit.
pub(crate) fn spatial_order<T: Element>(
    values: &[T],
    columns: usize,
    weight: impl Fn(usize) -> f64 + Sync,
    leaf: usize,
    monitor: &Monitor,
) -> Vec<u32> {
    // Each key is a coordinate, reduced to 32 bits, above an index.
    let mut keys: Vec<u64> = (0..(values.len() / columns) as u64).collect();
    let coordinate = |key: u64, column: usize| {
        let point = key as u32 as usize;
        values[point * columns + column].into() * weight(point)
    };
    split(&mut keys, columns, &coordinate, leaf, monitor);
    keys.iter().map(|&key| key as u32).collect()
}

fn split(
    keys: &mut [u64],
    columns: usize,
    coordinate: &(impl Fn(u64, usize) -> f64 + Sync),
    leaf: usize,
    monitor: &Monitor,
) {
    if keys.len() <= leaf || monitor.check().is_err() {
        return;
    }
    let stride = keys
        .len()
        .div_ceil(if keys.len() > SERIAL { 256 } else { 32 });
    let spread = |column: usize| {
        let origin = coordinate(keys[0], column);
        let (mut count, mut sum, mut squares) = (0.0, 0.0, 0.0);
        for value in keys
            .iter()
            .step_by(stride)
            .map(|&key| coordinate(key, column) - origin)
        {
            (count, sum, squares) = (count + 1.0, sum + value, squares + value * value);
        }
        squares - sum * sum / count
    };
    let widest = (0..columns)
        .map(|column| (spread(column), column))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let (spread, column) = widest.expect("points have a column");

    // Measured from a member and scaled to the node, coordinates keep their order in an f32.
    let origin = coordinate(keys[keys.len() / 2], column);
    let scale = if spread > 0.0 {
        spread.sqrt().recip()
    } else {
        1.0
    };
    for key in keys.iter_mut() {
        let bits = (((coordinate(*key, column) - origin) * scale) as f32).to_bits();
        let ordered = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        *key = u64::from(ordered) << 32 | u64::from(*key as u32);
    }
    let middle = keys.len().div_ceil(leaf) / 2 * leaf;
    keys.select_nth_unstable(middle);
    let (left, right) = keys.split_at_mut(middle);
    if left.len() > SERIAL / 8 {
        rayon::join(
            || split(left, columns, coordinate, leaf, monitor),
            || split(right, columns, coordinate, leaf, monitor),
        );
    } else {
        split(left, columns, coordinate, leaf, monitor);
        split(right, columns, coordinate, leaf, monitor);
    }
}
