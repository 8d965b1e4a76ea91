//! Sixteen values side by side, and what needs no particular instructions to handle them.

use bytemuck::{Pod, bytes_of, bytes_of_mut, pod_read_unaligned};

pub(crate) const LANES: usize = 16;
pub(crate) type F32s = [f32; LANES];
pub(crate) type U32s = [u32; LANES];
pub(crate) type F64s = [f64; LANES];
pub(crate) type U64s = [u64; LANES];

/// Applies an operation on native vectors to each part of sixteen lanes.
#[inline(always)]
pub(super) fn by_parts<T: Pod, V: Pod>(
    mut a: T,
    b: T,
    c: T,
    operation: impl Fn(V, V, V) -> V,
) -> T {
    for start in (0..size_of::<T>() / size_of::<V>()).map(|part| part * size_of::<V>()) {
        let result = operation(part(&a, start), part(&b, start), part(&c, start));
        bytes_of_mut(&mut a)[start..][..size_of::<V>()].copy_from_slice(bytes_of(&result));
    }
    a
}

#[inline(always)]
pub(super) fn part<T: Pod, V: Pod>(lanes: &T, start: usize) -> V {
    pod_read_unaligned(&bytes_of(lanes)[start..][..size_of::<V>()])
}

#[inline(always)]
pub(crate) fn lanewise<T>(lane: impl FnMut(usize) -> T) -> [T; LANES] {
    std::array::from_fn(lane)
}

/// A word whose low 52 bits are `value`, rounded. Unlike a cast, this vectorises.
#[inline(always)]
pub(crate) fn low_bits(value: f64) -> u64 {
    (value + (1_u64 << 52) as f64).to_bits()
}

/// 0, 1, ..., 15.
pub(crate) const LANE_NUMBERS: U32s = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
