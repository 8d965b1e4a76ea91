//! Keeping many copies of one point from slowing a search.

use super::plan::{WORTH_PLANNING, spaced};
use crate::Space;
use crate::simd::{LANES, U32s};

/// For the points in `order`, how many copies of each come earlier in the data, if a sample holds
/// any copies.
///
/// All the copies of a point tie, so no filter parts them, and rechecking them would take time in
/// the square of their number. But only the first k + 1 can ever be neighbours.
pub(super) fn earlier_copies(space: &Space<'_>, order: &[u32]) -> Vec<U32s> {
    const SAMPLE: usize = 256;
    if space.len() < WORTH_PLANNING {
        return Vec::new();
    }
    let sample: Vec<u32> = (0..SAMPLE)
        .map(|at| spaced(space, at, SAMPLE) as u32)
        .collect();
    if space
        .select(&sample)
        .first_copies()
        .into_iter()
        .eq(0..SAMPLE as u32)
    {
        return Vec::new();
    }
    let by_point = by_point(space);
    let mut panels = vec![[0; LANES]; order.len().div_ceil(LANES)];
    for (copies, &point) in panels.as_flattened_mut().iter_mut().zip(order) {
        *copies = by_point[point as usize];
    }
    panels
}

/// For each point, how many copies of it come earlier.
pub(super) fn by_point(space: &Space<'_>) -> Vec<u32> {
    let mut seen = vec![0; space.len()];
    let count = |first: u32| {
        seen[first as usize] += 1;
        seen[first as usize] - 1
    };
    space.first_copies().into_iter().map(count).collect()
}
