//! The form of a code: its words, what goes with them, and the blocks that codes come in.

use bytemuck::{Pod, Zeroable};

use crate::simd::{ByteRules, F32s, LANES};

/// The most points in a block. A tile is one block against another.
pub(super) const BLOCK: usize = 256;

/// The panels of sixteen points in such a block.
pub(super) const PANELS: usize = BLOCK / LANES;

/// The number of principal axes that points are ordered and boxed along.
pub(super) const AXES: usize = 8;

/// Covers the few roundings in computing or comparing a bound.
pub(super) const MARGIN: f32 = 16.0 * f32::EPSILON;

/// What one 32-bit word of a code holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Bytes(ByteRules),
    Shorts,
    /// For the metrics that no product gives.
    Floats,
}

impl Format {
    /// Whether the totals of such codes are squared distances.
    #[inline(always)]
    pub fn squares(self) -> bool {
        self != Self::Floats
    }

    pub fn columns_per_word(self) -> usize {
        match self {
            Self::Bytes(_) => 4,
            Self::Shorts => 2,
            Self::Floats => 1,
        }
    }
}

#[derive(Debug)]
pub(super) struct Coder {
    pub format: Format,
    pub centre: Vec<f64>,
    pub gain: f64,
    /// [`AXES`] orthonormal rows, each padded to whole vectors, or none.
    pub axes: Vec<F32s>,
    /// The typical radius of twenty neighbours in code units, or 0 if that was not probed.
    pub radius: f32,
}

/// What the product needs to know of sixteen codes besides their words.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    /// The length of one integer step.
    pub steps: F32s,
    /// Squared lengths, rounded down by [`MARGIN`].
    pub squares: F32s,
    /// The most that a point differs from its code. It also covers the rounding of its projection.
    /// A lane without a point has NaN, which passes no filter.
    pub errors: F32s,
    /// The coordinates along the axes.
    pub projections: [F32s; AXES],
}

/// One lane of a [`Header`].
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Scale {
    pub step: f32,
    pub square: f32,
    pub error: f32,
}

impl Header {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, scale: Scale) {
        (self.steps[lane], self.squares[lane]) = (scale.step, scale.square);
        self.errors[lane] = scale.error;
    }
}
