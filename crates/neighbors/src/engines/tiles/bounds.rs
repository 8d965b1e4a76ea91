//! Boxes along the principal axes, which rule whole tiles out.

use super::format::{AXES, Header, MARGIN};
use crate::simd::{F32s, Isa, LANES};

/// Where a block lies along the axes, its errors included.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds {
    pub low: [f32; AXES],
    pub high: [f32; AXES],
}

impl Bounds {
    /// The box around two boxes.
    pub fn join(self, other: Self) -> Self {
        Self {
            low: std::array::from_fn(|axis| self.low[axis].min(other.low[axis])),
            high: std::array::from_fn(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    /// The squared distance between the middles of two boxes, times four.
    pub fn separation(&self, other: &Self) -> f32 {
        let middle = |bounds: &Self, axis: usize| bounds.low[axis] + bounds.high[axis];
        (0..AXES)
            .map(|axis| (middle(self, axis) - middle(other, axis)).powi(2))
            .sum()
    }

    /// Whether every point of one box is farther than `reach` from every point of the other.
    pub fn farther_than(&self, other: &Self, reach: f32) -> bool {
        let gap = |axis: usize| {
            (self.low[axis] - other.high[axis]).max(other.low[axis] - self.high[axis])
        };
        let squared: f32 = (0..AXES).map(|axis| gap(axis).max(0.0).powi(2)).sum();
        squared * (1.0 - MARGIN) > reach * reach
    }

    /// Whether any of a panel's points is within its own reach of this box.
    #[inline(always)]
    pub fn within_reach<I: Isa>(&self, isa: I, header: &Header, reaches: F32s) -> bool {
        let mut squared = [0.0; LANES];
        for (axis, &projections) in header.projections.iter().enumerate() {
            let nearest = isa.max(
                [self.low[axis]; LANES],
                isa.min([self.high[axis]; LANES], projections),
            );
            let gap = isa.sub(projections, nearest);
            squared = isa.mul_add(gap, gap, squared);
        }
        isa.at_most(
            isa.mul(squared, [1.0 - MARGIN; LANES]),
            isa.mul(reaches, reaches),
        ) != 0
    }
}
