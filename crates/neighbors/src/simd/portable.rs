//! The vectors that every processor of the target has: SSE2 on x86-64, and plain arrays at worst.

use bytemuck::cast;
use wide::{f32x4, i32x4, u32x4};

use super::lanes::by_parts;
use super::{F32s, Isa, U32s};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

macro_rules! on_floats {
    ($($name:ident: $lanes:ty = |$a:ident, $b:ident| $value:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, a: $lanes, b: $lanes) -> $lanes {
            by_parts(a, b, b, #[inline(always)] |$a: f32x4, $b: f32x4, _| $value)
        }
    )*};
}

impl Isa for Portable {
    type Simd = pulp::Scalar128b;
    const SUMS: usize = 2;
    const FUSED: bool = false;

    #[inline(always)]
    fn simd(self) -> Self::Simd {
        pulp::Scalar128b
    }

    // SSE2 has no minimum of integers, but keys are ordered as the floats with their bits are.
    on_floats! {
        add: F32s = |a, b| a + b;
        sub: F32s = |a, b| a - b;
        mul: F32s = |a, b| a * b;
        min: F32s = |a, b| a.fast_min(b);
        max: F32s = |a, b| a.fast_max(b);
        min_key: U32s = |a, b| a.fast_min(b);
        max_key: U32s = |a, b| a.fast_max(b);
    }

    #[inline(always)]
    fn at_most(self, a: F32s, b: F32s) -> u16 {
        let [a, b]: [[f32x4; 4]; 2] = [cast(a), cast(b)];
        let bits = |part: usize| a[part].simd_le(b[part]).to_bitmask() << (4 * part);
        (bits(0) | bits(1) | bits(2) | bits(3)) as u16
    }

    #[inline(always)]
    fn less(self, a: U32s, b: U32s) -> u16 {
        let [a, b]: [[i32x4; 4]; 2] = [cast(a), cast(b)];
        let bits =
            |part: usize| cast::<_, u32x4>(a[part].simd_lt(b[part])).to_bitmask() << (4 * part);
        (bits(0) | bits(1) | bits(2) | bits(3)) as u16
    }
}
