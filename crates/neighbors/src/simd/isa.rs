//! The operations that kernels are written against.

use bytemuck::{bytes_of, bytes_of_mut, cast};
use pulp::Simd;
use wide::{i16x8, i32x4};

use super::lanes::{F32s, F64s, LANES, U32s, U64s, by_parts, lanewise, part};
use crate::norm::Norm;

macro_rules! binary {
    ($($name:ident: $lanes:ty = $native:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, a: $lanes, b: $lanes) -> $lanes {
            by_parts(a, b, b, #[inline(always)] |a, b, _| self.simd().$native(a, b))
        }
    )*};
}

/// The operations of the kernels. Each instruction set replaces the defaults that it can do better.
///
/// A *key* is the bits of a finite `f32` that is not negative.
pub(crate) trait Isa: Copy + Send + Sync {
    type Simd: Simd;
    /// The running sums of sixteen lanes that fit the registers beside their operands.
    const SUMS: usize = 4;
    /// Whether one register holds all the lanes.
    const WIDE: bool = Self::SUMS == 16;
    /// Whether a fused multiply-add is one instruction.
    const FUSED: bool = true;

    fn simd(self) -> Self::Simd;

    /// The `f32` lanes of one register.
    fn width(self) -> usize {
        Self::Simd::F32_LANES
    }

    binary! {
        add: F32s = add_f32s;
        sub: F32s = sub_f32s;
        mul: F32s = mul_f32s;
        min: F32s = min_f32s;
        max: F32s = max_f32s;
        add_u32: U32s = add_u32s;
        and_u32: U32s = and_u32s;
        or_u32: U32s = or_u32s;
        xor_u32: U32s = xor_u32s;
        min_key: U32s = min_u32s;
        max_key: U32s = max_u32s;
        min_u32: U32s = min_u32s;
        max_u32: U32s = max_u32s;
        add_f64: F64s = add_f64s;
        sub_f64: F64s = sub_f64s;
        mul_f64: F64s = mul_f64s;
        max_f64: F64s = max_f64s;
        add_u64: U64s = add_u64s;
        and_u64: U64s = and_u64s;
    }

    #[inline(always)]
    fn sqrt(self, a: F32s) -> F32s {
        by_parts(
            a,
            a,
            a,
            #[inline(always)]
            |a, _, _| self.simd().sqrt_f32s(a),
        )
    }

    /// `a * b + c`, fused where that is fast.
    #[inline(always)]
    fn mul_add(self, a: F32s, b: F32s, c: F32s) -> F32s {
        if !Self::FUSED {
            return self.add(self.mul(a, b), c);
        }
        by_parts(
            a,
            b,
            c,
            #[inline(always)]
            |a, b, c| self.simd().mul_add_f32s(a, b, c),
        )
    }

    /// `a * b + c` with one rounding. Only for [`FUSED`](Self::FUSED) sets.
    #[inline(always)]
    fn fused_f64(self, a: F64s, b: F64s, c: F64s) -> F64s {
        by_parts(
            a,
            b,
            c,
            #[inline(always)]
            |a, b, c| self.simd().mul_add_f64s(a, b, c),
        )
    }

    /// One bit per lane, set where `a <= b`.
    fn at_most(self, a: F32s, b: F32s) -> u16;

    /// One bit per lane, set where `a < b`. Both must be below 2^31.
    fn less(self, a: U32s, b: U32s) -> u16;

    /// One bit per lane, set where it is not 0.
    #[inline(always)]
    fn nonzero(self, a: U32s) -> u16 {
        self.less(
            [0; LANES],
            lanewise(|lane| (a[lane] | a[lane] >> 1) & u32::MAX >> 1),
        )
    }

    /// Adds 1 to `counts` where `a <= b`.
    #[inline(always)]
    fn count_at_most(self, counts: U64s, a: F64s, b: F64s) -> U64s {
        lanewise(|lane| counts[lane] + u64::from(a[lane] <= b[lane]))
    }

    /// Each lane read as a signed integer.
    #[inline(always)]
    fn to_f32(self, a: U32s) -> F32s {
        lanewise(|lane| a[lane] as i32 as f32)
    }

    #[inline(always)]
    fn narrow(self, a: F64s) -> F32s {
        lanewise(|lane| a[lane] as f32)
    }

    /// `then` where `a < b`, and `otherwise` elsewhere. `a` and `b` must be below 2^31.
    #[inline(always)]
    fn if_less(self, a: U32s, b: U32s, then: U32s, mut otherwise: U32s) -> U32s {
        let (simd, size) = (self.simd(), size_of::<<Self::Simd as Simd>::u32s>());
        for start in (0..size_of::<U32s>() / size).map(|part| part * size) {
            let less = simd.less_than_i32s(part(&a, start), part(&b, start));
            let chosen = simd.select_u32s(less, part(&then, start), part(&otherwise, start));
            bytes_of_mut(&mut otherwise)[start..][..size].copy_from_slice(bytes_of(&chosen));
        }
        otherwise
    }

    /// Sixteen vectors, with rows and lanes exchanged.
    #[inline(always)]
    fn transpose(self, rows: [U32s; LANES]) -> [U32s; LANES] {
        lanewise(|row| lanewise(|lane| rows[lane][row]))
    }

    /// Writes the lanes whose bit is set to the front of `out`, and anything to the rest of it.
    #[inline(always)]
    fn compress(self, values: U64s, bits: u16, out: &mut U64s) {
        let mut kept = 0;
        for (lane, value) in values.into_iter().enumerate() {
            out[kept % LANES] = value;
            kept += usize::from(bits >> lane & 1);
        }
    }

    /// Adds to each lane the dot product of its two `i16` in `a` and in `b`.
    #[inline(always)]
    fn dot_shorts(self, sums: U32s, a: U32s, b: U32s) -> U32s {
        // The compiler does not find this instruction by itself, and pulp has it only for x86.
        by_parts(
            sums,
            a,
            b,
            #[inline(always)]
            |sums: i32x4, a, b| sums + cast::<_, i16x8>(a).dot(cast(b)),
        )
    }

    /// Merges the upper half of the lanes into the lower, until one is left.
    #[inline(always)]
    fn merge_lanes<N: Norm>(self, mut totals: F64s) -> f64 {
        for width in [8, 4, 2, 1] {
            for lane in 0..width {
                totals[lane] = N::merge(totals[lane], totals[lane + width]);
            }
        }
        totals[0]
    }

    /// [`Norm::step`] in `f32`, for filters.
    #[inline(always)]
    fn step<N: Norm>(self, total: F32s, difference: F32s) -> F32s {
        if N::SQUARED {
            return self.mul_add(difference, difference, total);
        }
        let size = cast(self.and_u32(cast(difference), [u32::MAX >> 1; LANES]));
        if N::LARGEST {
            self.max(total, size)
        } else {
            self.add(total, size)
        }
    }

    /// [`Norm::step`], with exactly its bits in each lane.
    #[inline(always)]
    fn step_f64<N: Norm>(self, total: F64s, difference: F64s) -> F64s {
        if N::SQUARED {
            return self.add_f64(total, self.mul_f64(difference, difference));
        }
        let size = cast(self.and_u64(cast(difference), [u64::MAX >> 1; LANES]));
        if N::LARGEST {
            self.max_f64(total, size)
        } else {
            self.add_f64(total, size)
        }
    }
}
