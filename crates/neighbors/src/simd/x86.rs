//! AVX2 and AVX-512, with and without the VNNI integer products.

#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256, __m256d, __m256i, __m512d, __m512i, _CMP_LE_OQ, _MM_HINT_T0, _mm_prefetch,
    _mm256_dpbusd_avx_epi32, _mm512_dpbusd_epi32, _mm512_dpwssd_epi32,
};

use bytemuck::cast;
use pulp::x86::{V3, V4};

use super::lanes::by_parts;
use super::{ByteProduct, ByteRules, F32s, F64s, Isa, LANES, U32s, U64s};

use crate::norm::Norm;

pub(crate) use token::Avx512;

#[allow(clippy::undocumented_unsafe_blocks)] // They are inside pulp's macro.
mod token {
    pulp::simd_type! {
        /// Proof that the processor has x86-64-v4 and the VNNI integer products.
        pub(crate) struct Avx512 {
            sse: "sse", sse2: "sse2", fxsr: "fxsr", sse3: "sse3", ssse3: "ssse3", sse4_1: "sse4.1",
            sse4_2: "sse4.2", popcnt: "popcnt", avx: "avx", avx2: "avx2", bmi1: "bmi1", bmi2: "bmi2",
            fma: "fma", lzcnt: "lzcnt", avx512f: "avx512f", avx512bw: "avx512bw",
            avx512cd: "avx512cd", avx512dq: "avx512dq", avx512vl: "avx512vl", vnni: "avx512vnni",
        }
    }
}

#[inline(always)]
pub(super) fn prefetch_line(address: *const u8) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch accesses nothing.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) };
}

impl Isa for Avx512 {
    type Simd = V4;
    const SUMS: usize = 16;

    #[inline(always)]
    fn simd(self) -> V4 {
        // SAFETY: `self` exists only where every feature of `V4` was detected.
        unsafe { V4::new_unchecked() }
    }

    #[inline(always)]
    fn at_most(self, a: F32s, b: F32s) -> u16 {
        self.simd().cmp_le_f32x16(cast(a), cast(b)).0
    }

    #[inline(always)]
    fn less(self, a: U32s, b: U32s) -> u16 {
        self.simd().cmp_lt_u32x16(cast(a), cast(b)).0
    }

    #[inline(always)]
    fn nonzero(self, a: U32s) -> u16 {
        self.less([0; LANES], a)
    }

    #[inline(always)]
    fn count_at_most(self, counts: U64s, a: F64s, b: F64s) -> U64s {
        let avx = self.simd().avx512f;
        by_parts(
            counts,
            cast(a),
            cast(b),
            #[inline(always)]
            |counts, a, b| {
                let within = avx._mm512_cmp_pd_mask::<_CMP_LE_OQ>(cast(a), cast(b));
                avx._mm512_mask_add_epi64(counts, within, counts, avx._mm512_set1_epi64(1))
            },
        )
    }

    #[inline(always)]
    fn to_f32(self, a: U32s) -> F32s {
        cast(self.simd().avx512f._mm512_cvtepi32_ps(cast(a)))
    }

    #[inline(always)]
    fn merge_lanes<N: Norm>(self, totals: F64s) -> f64 {
        let ([low, high], simd): ([__m512d; 2], _) = (cast(totals), self.simd());
        let eight = if N::LARGEST {
            simd.avx512f._mm512_max_pd(low, high)
        } else {
            simd.avx512f._mm512_add_pd(low, high)
        };
        merge_eight::<N>(*simd, cast(eight))
    }

    #[inline(always)]
    fn transpose(self, mut rows: [U32s; LANES]) -> [U32s; LANES] {
        // Four perfect shuffles of all 256 values rotate the bits of their places by four.
        const LOW: U32s = [0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23];
        let (avx, halves) = (self.simd().avx512f, [LOW, self.add_u32(LOW, [8; LANES])]);
        for _ in 0..4 {
            let before = rows;
            for (at, row) in rows.iter_mut().enumerate() {
                let (a, b) = (before[at / 2], before[at / 2 + 8]);
                *row = cast(avx._mm512_permutex2var_epi32(cast(a), cast(halves[at % 2]), cast(b)));
            }
        }
        rows
    }

    #[inline(always)]
    fn compress(self, values: U64s, bits: u16, out: &mut U64s) {
        let ([low, high], avx): ([__m512i; 2], _) = (cast(values), self.simd().avx512f);
        let [low_bits, high_bits] = bits.to_le_bytes();
        let low: [u64; 8] = cast(avx._mm512_maskz_compress_epi64(low_bits, low));
        let high: [u64; 8] = cast(avx._mm512_maskz_compress_epi64(high_bits, high));
        out[..8].copy_from_slice(&low);
        out[low_bits.count_ones() as usize..][..8].copy_from_slice(&high);
    }

    #[inline(always)]
    fn narrow(self, a: F64s) -> F32s {
        let ([low, high], avx): ([__m512d; 2], _) = (cast(a), self.simd().avx512f);
        // Joined in a register, because a load cannot be forwarded from two stores.
        let low = avx._mm512_castpd256_pd512(cast(avx._mm512_cvtpd_ps(low)));
        cast(avx._mm512_insertf64x4::<1>(low, cast(avx._mm512_cvtpd_ps(high))))
    }

    #[inline(always)]
    fn dot_shorts(self, sums: U32s, a: U32s, b: U32s) -> U32s {
        // SAFETY: `self` exists only where VNNI was detected.
        cast(unsafe { _mm512_dpwssd_epi32(cast(sums), cast(a), cast(b)) })
    }
}

impl ByteProduct for Avx512 {
    type Isa = Self;

    #[inline(always)]
    fn isa(self) -> Self {
        self
    }

    #[inline(always)]
    fn dot(self, sums: U32s, a: U32s, b: U32s) -> U32s {
        // SAFETY: `self` exists only where VNNI was detected.
        cast(unsafe { _mm512_dpbusd_epi32(cast(sums), cast(a), cast(b)) })
    }
}

#[inline(always)]
fn merge_four<N: Norm>(simd: V3, a: __m256d, b: __m256d) -> __m256d {
    if N::LARGEST {
        simd.avx._mm256_max_pd(a, b)
    } else {
        simd.avx._mm256_add_pd(a, b)
    }
}

#[inline(always)]
fn merge_eight<N: Norm>(simd: V3, [low, high]: [__m256d; 2]) -> f64 {
    let four = merge_four::<N>(simd, low, high);
    let two: [f64; 4] = cast(merge_four::<N>(
        simd,
        four,
        simd.avx._mm256_permute2f128_pd::<1>(four, four),
    ));
    N::merge(two[0], two[1])
}

impl Isa for V3 {
    type Simd = Self;

    #[inline(always)]
    fn simd(self) -> Self {
        self
    }

    #[inline(always)]
    fn merge_lanes<N: Norm>(self, totals: F64s) -> f64 {
        let [a, b, c, d]: [__m256d; 4] = cast(totals);
        merge_eight::<N>(
            self,
            [merge_four::<N>(self, a, c), merge_four::<N>(self, b, d)],
        )
    }

    #[inline(always)]
    fn at_most(self, a: F32s, b: F32s) -> u16 {
        let [a, b]: [[__m256; 2]; 2] = [cast(a), cast(b)];
        let low = self
            .avx
            ._mm256_movemask_ps(self.avx._mm256_cmp_ps::<_CMP_LE_OQ>(a[0], b[0]));
        let high = self
            .avx
            ._mm256_movemask_ps(self.avx._mm256_cmp_ps::<_CMP_LE_OQ>(a[1], b[1]));
        (low | high << 8) as u16
    }

    #[inline(always)]
    fn less(self, a: U32s, b: U32s) -> u16 {
        let [a, b]: [[__m256i; 2]; 2] = [cast(a), cast(b)];
        let low = self
            .avx
            ._mm256_movemask_ps(cast(self.avx2._mm256_cmpgt_epi32(b[0], a[0])));
        let high = self
            .avx
            ._mm256_movemask_ps(cast(self.avx2._mm256_cmpgt_epi32(b[1], a[1])));
        (low | high << 8) as u16
    }

    #[inline(always)]
    fn count_at_most(self, counts: U64s, a: F64s, b: F64s) -> U64s {
        by_parts(
            counts,
            cast(a),
            cast(b),
            #[inline(always)]
            |counts: __m256i, a, b| {
                // A true comparison is -1 in its lane.
                let within = self.avx._mm256_cmp_pd::<_CMP_LE_OQ>(cast(a), cast(b));
                self.avx2._mm256_sub_epi64(counts, cast(within))
            },
        )
    }

    #[inline(always)]
    fn to_f32(self, a: U32s) -> F32s {
        cast(by_parts(
            a,
            a,
            a,
            #[inline(always)]
            |a: __m256i, _, _| cast(self.avx._mm256_cvtepi32_ps(a)),
        ))
    }

    #[inline(always)]
    fn dot_shorts(self, sums: U32s, a: U32s, b: U32s) -> U32s {
        by_parts(
            sums,
            a,
            b,
            #[inline(always)]
            |sums, a, b| {
                self.avx2
                    ._mm256_add_epi32(sums, self.avx2._mm256_madd_epi16(a, b))
            },
        )
    }

    #[inline(always)]
    fn narrow(self, a: F64s) -> F32s {
        let ([a, b, c, d], avx): ([__m256d; 4], _) = (cast(a), self.avx);
        cast([
            avx._mm256_cvtpd_ps(a),
            avx._mm256_cvtpd_ps(b),
            avx._mm256_cvtpd_ps(c),
            avx._mm256_cvtpd_ps(d),
        ])
    }
}

/// Plain AVX2 multiplies bytes into 16-bit sums. Widening each would cost as much as the bytes save.
impl ByteProduct for V3 {
    type Isa = Self;
    const RULES: ByteRules = ByteRules {
        is_biased: true,
        is_narrow: true,
    };

    #[inline(always)]
    fn isa(self) -> Self {
        self
    }

    #[inline(always)]
    fn dot(self, sums: U32s, stored: U32s, signed: U32s) -> U32s {
        let avx = self.avx2;
        by_parts(
            sums,
            stored,
            signed,
            #[inline(always)]
            |sums, a, b| avx._mm256_add_epi16(sums, avx._mm256_maddubs_epi16(a, b)),
        )
    }

    #[inline(always)]
    fn negate(self, sums: U32s) -> U32s {
        cast(cast::<_, [u16; 2 * LANES]>(sums).map(u16::wrapping_neg))
    }

    #[inline(always)]
    fn widen(self, totals: U32s, sums: U32s) -> U32s {
        self.dot_shorts(totals, sums, [0x0001_0001; LANES])
    }
}

/// Proof that the processor has x86-64-v3 and the 256-bit VNNI products, as Intel's laptops do.
#[derive(Debug, Clone, Copy)]
pub(crate) struct AvxVnni {
    pub base: V3,
    _detected: (),
}

impl AvxVnni {
    pub fn try_new() -> Option<Self> {
        let base = V3::try_new().filter(|_| is_x86_feature_detected!("avxvnni"))?;
        Some(Self {
            base,
            _detected: (),
        })
    }

    #[inline(always)]
    pub fn vectorize<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt,avxvnni")]
        fn run<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` exists only where all these features were detected.
        unsafe { run(body) }
    }
}

impl ByteProduct for AvxVnni {
    type Isa = V3;

    #[inline(always)]
    fn isa(self) -> V3 {
        self.base
    }

    #[inline(always)]
    fn dot(self, sums: U32s, stored: U32s, signed: U32s) -> U32s {
        by_parts(
            sums,
            stored,
            signed,
            #[inline(always)]
            |sums, a, b| {
                // SAFETY: `self` exists only where the instruction was detected.
                unsafe { _mm256_dpbusd_avx_epi32(sums, a, b) }
            },
        )
    }
}
