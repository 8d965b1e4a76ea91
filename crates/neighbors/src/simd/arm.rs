//! NEON, and its dot product of bytes.

#![allow(unsafe_code)]

use std::arch::aarch64::{uint8x16_t, uint32x4_t};
use std::arch::asm;

use bytemuck::cast;
use pulp::aarch64::Neon;

use super::lanes::by_parts;
use super::{ByteProduct, ByteRules, F32s, Isa, U32s};

#[inline(always)]
pub(super) fn prefetch_line(address: *const u8) {
    // SAFETY: a prefetch accesses nothing, and never faults.
    unsafe {
        asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
    };
}

/// One bit for each lane of four masks. NEON has no instruction for that, so the masks are narrowed
/// to bytes, each byte keeps its own bit, and each half is summed.
#[inline(always)]
fn bits(Neon { neon, .. }: Neon, masks: [uint32x4_t; 4]) -> u16 {
    const OWN_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
    let [a, b, c, d]: [uint8x16_t; 4] = cast(masks);
    let (low, high) = (neon.vuzp1q_u8(a, b), neon.vuzp1q_u8(c, d));
    let mut sums = neon.vandq_u8(neon.vuzp1q_u8(low, high), cast(OWN_BITS));
    for _ in 0..3 {
        sums = neon.vpaddq_u8(sums, sums);
    }
    cast::<_, [u16; 8]>(sums)[0]
}

impl Isa for Neon {
    type Simd = Self;

    #[inline(always)]
    fn simd(self) -> Self {
        self
    }

    #[inline(always)]
    fn at_most(self, a: F32s, b: F32s) -> u16 {
        let masks = by_parts(
            a,
            b,
            b,
            #[inline(always)]
            |a, b, _| cast(self.neon.vcleq_f32(a, b)),
        );
        bits(self, cast(masks))
    }

    #[inline(always)]
    fn less(self, a: U32s, b: U32s) -> u16 {
        let masks = by_parts(
            a,
            b,
            b,
            #[inline(always)]
            |a, b, _| self.neon.vcltq_u32(a, b),
        );
        bits(self, cast(masks))
    }
}

/// Proof that the processor has the dot product of bytes, as all have since about 2018.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DotProd {
    pub base: Neon,
    _detected: (),
}

impl DotProd {
    pub fn try_new() -> Option<Self> {
        let base =
            Neon::try_new().filter(|_| std::arch::is_aarch64_feature_detected!("dotprod"))?;
        Some(Self {
            base,
            _detected: (),
        })
    }
}

impl ByteProduct for DotProd {
    type Isa = Neon;
    const RULES: ByteRules = ByteRules {
        is_biased: false,
        is_narrow: false,
    };

    #[inline(always)]
    fn isa(self) -> Neon {
        self.base
    }

    #[inline(always)]
    fn dot(self, sums: U32s, stored: U32s, signed: U32s) -> U32s {
        by_parts(
            sums,
            stored,
            signed,
            #[inline(always)]
            |mut sums: uint32x4_t, a, b| {
                // SAFETY: `self` exists only where the instruction was detected, and it touches only these
                // registers. Its intrinsic is not stable.
                unsafe {
                    asm!(
                        ".arch_extension dotprod",
                        "sdot {sums:v}.4s, {a:v}.16b, {b:v}.16b",
                        sums = inout(vreg) sums,
                        a = in(vreg) a,
                        b = in(vreg) b,
                        options(pure, nomem, nostack, preserves_flags),
                    );
                }
                sums
            },
        )
    }
}
