//! Sixteen lanes at a time, on whichever instructions the processor has.
//!
//! Kernels are written once against [`Isa`] and run through [`with_isa`]. Everything that they call
//! must be `#[inline(always)]`, or it is compiled without those instructions.

#[cfg(target_arch = "aarch64")]
mod arm;
mod bytes;
mod isa;
mod lanes;
mod level;
mod portable;
mod prefetch;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use self::bytes::{ByteProduct, ByteRules, NARROW_RUN};
pub(crate) use self::isa::Isa;
pub(crate) use self::lanes::{
    F32s, F64s, LANE_NUMBERS, LANES, U32s, U64s, lanewise, low_bits, set_bits,
};
pub(crate) use self::level::{Level, compiled_for, once, vectorized, with_bytes, with_isa};
pub(crate) use self::portable::Portable;
pub(crate) use self::prefetch::{prefetch, prefetch_at};
