//! Selecting and sorting by counting, which for a few hundred values beats comparing them,
//! because nothing branches on a value. All values are below 2^31.

use crate::simd::{Isa, LANES, U32s, lanewise};

/// Pads the last vector of values. No threshold is above it.
pub(super) const PADDING: u32 = i32::MAX as u32;

/// How many of `values` are below each of sixteen thresholds.
#[inline(always)]
pub(super) fn count_below<I: Isa>(isa: I, values: &[U32s], thresholds: U32s) -> U32s {
    // Four running counts, so that no addition waits for the one before.
    let mut counts = [[0; LANES]; 4];
    // Given the constant, the compiler spends three instructions where AVX-512 needs two.
    let ones = [if I::WIDE { std::hint::black_box(1) } else { 1 }; LANES];
    for four in values.as_flattened().as_chunks::<4>().0 {
        for (counts, &value) in counts.iter_mut().zip(four) {
            let more = isa.add_u32(*counts, ones);
            *counts = isa.if_less([value; LANES], thresholds, more, *counts);
        }
    }
    let [a, b, c, d] = counts;
    isa.add_u32(isa.add_u32(a, b), isa.add_u32(c, d))
}

/// A length, at most `ceiling`, that `rank` of `lengths` do not exceed, and at most `spare` more
/// unless they tie. Without one it is `ceiling`. Lengths are the bits of `f32` values.
#[inline(always)]
pub(super) fn bound_of_rank<I: Isa>(
    isa: I,
    lengths: &[U32s],
    rank: u32,
    spare: u32,
    ceiling: f32,
) -> f32 {
    /// The first thresholds lie this many 64ths of an octave below the greatest length.
    const FIRST_DROPS: U32s = [512, 128, 80, 56, 44, 34, 26, 20, 15, 11, 8, 6, 4, 2, 1, 0];
    let mut greatest = [0; LANES];
    for &lengths in lengths {
        let within = isa.if_less(lengths, [ceiling.to_bits() + 1; LANES], lengths, [0; LANES]);
        greatest = isa.max_u32(greatest, within);
    }
    // Fewer than `rank` lengths are below `low`. Each round narrows `low..high` sixteenfold.
    let (mut low, high) = (0, greatest.into_iter().fold(0, u32::max) + 1);
    let mut thresholds = lanewise(|lane| high.saturating_sub(FIRST_DROPS[lane] << 17));
    loop {
        let counts = count_below(isa, lengths, thresholds);
        let short = isa.less(counts, [rank; LANES]).count_ones() as usize;
        let Some(&high) = thresholds.get(short) else {
            return ceiling;
        };
        low = short.checked_sub(1).map_or(low, |below| thresholds[below]);
        if counts[short] <= rank + spare || high - low == 1 {
            return f32::from_bits(high - 1);
        }
        let step = (high - low).div_ceil(LANES as u32);
        thresholds = lanewise(|lane| high.min(low + step * (lane as u32 + 1)));
    }
}
