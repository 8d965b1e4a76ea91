//! A point that may be a neighbour, packed into one word.

/// From the top: a point's index in 32 bits, the leading 21 bits of its total with the query, and
/// the leading 11 of its error after the sign. The total is rounded toward 0 and the error up.
pub(super) type Candidate = u64;

const ERROR_BITS: u32 = 11;
pub(super) const ERROR_SHIFT: u32 = 31 - ERROR_BITS;
pub(super) const ERROR_MASK: u32 = (1 << ERROR_BITS) - 1;
/// A total is at most this many times what a candidate keeps of it.
pub(super) const TOTAL_LOSS: f32 = 1.0 + (1 << ERROR_BITS) as f32 * f32::EPSILON;

/// The part of a candidate that is the same for every query.
pub(super) fn tag(point: u32, error: f32) -> Candidate {
    u64::from(point) << 32 | u64::from(error.to_bits().div_ceil(1 << ERROR_SHIFT))
}

#[inline(always)]
pub(super) fn candidate(tag: Candidate, total: f32) -> Candidate {
    tag | u64::from(total.to_bits() & !ERROR_MASK)
}

#[inline(always)]
pub(super) fn point_of(candidate: Candidate) -> u32 {
    (candidate >> 32) as u32
}
