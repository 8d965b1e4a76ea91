//! The product of 8-bit codes, which each instruction set does in its own way.

use super::{Isa, U32s};

/// The words whose products a narrow kernel sums in 16 bits.
pub(crate) const NARROW_RUN: usize = 8;

/// What a kernel asks of the codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ByteRules {
    /// Whether they are stored with 128 added, because one side of the product must be unsigned.
    pub is_biased: bool,
    /// Whether products are summed in 16 bits, [`NARROW_RUN`] words at a time.
    pub is_narrow: bool,
}

impl ByteRules {
    /// The longest that the columns which share a 16-bit sum may be, as a vector. By Cauchy and
    /// Schwarz their dot product then fits, whatever the sum wraps through on the way.
    pub const LONGEST_RUN: f32 = 181.0;

    /// The largest code. A narrow kernel saturates where two products add up to 2^15.
    pub fn largest(self) -> f32 {
        if self.is_narrow { 79.0 } else { 127.0 }
    }

    /// What turns a word of signed codes into stored ones by exclusive or, and back.
    pub fn bias(self) -> u32 {
        if self.is_biased { 0x8080_8080 } else { 0 }
    }
}

pub(crate) trait ByteProduct: Copy {
    type Isa: Isa;
    const RULES: ByteRules = ByteRules {
        is_biased: true,
        is_narrow: false,
    };

    fn isa(self) -> Self::Isa;

    fn rules(self) -> ByteRules {
        Self::RULES
    }

    /// Adds to each lane the dot product of its four `stored` codes and its four `signed` ones.
    fn dot(self, sums: U32s, stored: U32s, signed: U32s) -> U32s;

    /// Minus the results of [`dot`](Self::dot).
    #[inline(always)]
    fn negate(self, sums: U32s) -> U32s {
        super::lanewise(|lane| sums[lane].wrapping_neg())
    }

    /// Adds the results of [`dot`](Self::dot) over one run to 32-bit `totals`.
    #[inline(always)]
    fn widen(self, totals: U32s, sums: U32s) -> U32s {
        self.isa().add_u32(totals, sums)
    }
}
