//! The inner loop: the totals between one panel of codes and a block of them.

use std::ops::Range;

use bytemuck::cast;

use super::PANELS;
use super::codes::{Codes, Format, Header, MARGIN};
use crate::Metric;
use crate::buffer::{Aligned, aligned};
use crate::distance::{L1, LInf, Norm};
use crate::engines::Context;
use crate::simd::{F32s, Isa, LANES, Level, U32s, with_isa};

/// The totals of sixteen rows against the panels of one block, rounded down.
pub(super) struct Strip {
    /// Panel by panel, one vector per row.
    totals: Aligned<[F32s; LANES]>,
    unsigned_rows: Aligned<U32s>,
    metric: Metric,
    level: Level,
}

impl Strip {
    pub fn new(context: Context<'_>) -> Self {
        Self {
            totals: aligned(PANELS),
            unsigned_rows: aligned(0),
            metric: context.space.metric().unwrap_or_default(),
            level: context.level,
        }
    }

    #[inline(always)]
    pub fn totals(&self) -> &[[F32s; LANES]; PANELS] {
        self.totals
            .first_chunk()
            .expect("a strip has a block's panels")
    }

    pub fn compute(&mut self, rows: &Codes, panel: usize, columns: &Codes, panels: Range<usize>) {
        let (words, header, out) = (rows.words(panel), &rows.headers[panel], &mut *self.totals);
        match (rows.format, self.metric) {
            (Format::Bytes, _) => with_isa!(self.level, |isa| {
                if self.unsigned_rows.len() != words.len() {
                    self.unsigned_rows = aligned(words.len());
                }
                for (unsigned, &signed) in self.unsigned_rows.iter_mut().zip(words) {
                    *unsigned = isa.xor_u32(signed, [0x8080_8080; LANES]);
                }
                multiply::<ByteDot, _>(isa, &self.unsigned_rows, header, columns, panels, out);
            }),
            (Format::Shorts, _) => {
                with_isa!(self.level, |isa| multiply::<ShortDot, _>(
                    isa, words, header, columns, panels, out
                ));
            }
            (Format::Floats, Metric::Chebyshev) => {
                with_isa!(self.level, |isa| multiply::<LInf, _>(
                    isa, words, header, columns, panels, out
                ));
            }
            (Format::Floats, _) => {
                with_isa!(self.level, |isa| multiply::<L1, _>(
                    isa, words, header, columns, panels, out
                ));
            }
        }
    }
}

/// The least and greatest that the true distances can be, given the totals of pairs of codes
/// and the sums of their squares and of their errors.
#[inline(always)]
pub(super) fn bracket<I: Isa>(
    isa: I,
    squared: bool,
    totals: F32s,
    squares: F32s,
    errors: F32s,
) -> [F32s; 2] {
    let (mut low, mut high) = (totals, totals);
    if squared {
        // The squares were rounded down by more than the product's rounding; put that back twice.
        high = isa.sqrt(isa.max(
            isa.mul_add(squares, [2.0 * MARGIN; LANES], totals),
            [0.0; LANES],
        ));
        low = isa.sqrt(isa.max(totals, [0.0; LANES]));
    }
    [
        isa.max(
            isa.sub(isa.mul(low, [1.0 - MARGIN; LANES]), errors),
            [0.0; LANES],
        ),
        isa.mul(isa.add(high, errors), [1.0 + MARGIN; LANES]),
    ]
}

/// How the words of two codes add to their running sum.
trait Accumulate {
    /// The sum is an integer dot product, not yet a total.
    const DOT: bool = true;
    fn step<I: Isa>(isa: I, sums: U32s, row: U32s, columns: U32s) -> U32s;
}

struct ByteDot;
struct ShortDot;

impl Accumulate for ByteDot {
    #[inline(always)]
    fn step<I: Isa>(isa: I, sums: U32s, row: U32s, columns: U32s) -> U32s {
        isa.dot_bytes(sums, row, columns)
    }
}

impl Accumulate for ShortDot {
    #[inline(always)]
    fn step<I: Isa>(isa: I, sums: U32s, row: U32s, columns: U32s) -> U32s {
        isa.dot_shorts(sums, row, columns)
    }
}

impl<N: Norm> Accumulate for N {
    const DOT: bool = false;

    #[inline(always)]
    fn step<I: Isa>(isa: I, sums: U32s, row: U32s, columns: U32s) -> U32s {
        cast(isa.step::<N>(cast(sums), isa.sub(cast(row), cast(columns))))
    }
}

#[inline(always)]
fn multiply<A: Accumulate, I: Isa>(
    isa: I,
    words: &[U32s],
    header: &Header,
    columns: &Codes,
    panels: Range<usize>,
    out: &mut [[F32s; LANES]],
) {
    // As many running sums as the registers hold.
    if I::WIDE {
        multiply_in_steps::<A, I, 8, 2>(isa, words, header, columns, panels, out);
    } else {
        multiply_in_steps::<A, I, 4, 1>(isa, words, header, columns, panels, out);
    }
}

#[inline(always)]
#[allow(clippy::needless_range_loop)] // Counted loops unroll, which keeps the sums in registers.
fn multiply_in_steps<A: Accumulate, I: Isa, const ROWS: usize, const WIDTH: usize>(
    isa: I,
    words: &[U32s],
    header: &Header,
    columns: &Codes,
    panels: Range<usize>,
    out: &mut [[F32s; LANES]],
) {
    for (first_panel, out) in panels.step_by(WIDTH).zip(out.as_chunks_mut::<WIDTH>().0) {
        let others = &columns.headers[first_panel..][..WIDTH];
        let mut other_words = [words; WIDTH];
        for panel in 0..WIDTH {
            other_words[panel] = &columns.words(first_panel + panel)[..words.len()];
        }
        for first_row in (0..LANES / ROWS).map(|group| group * ROWS) {
            let mut sums = [[[0; LANES]; ROWS]; WIDTH];
            for panel in 0..WIDTH {
                sums[panel] = [others[panel].starts; ROWS];
            }
            for word in 0..words.len() {
                for row in 0..ROWS {
                    let own = [words[word][first_row + row]; LANES];
                    for panel in 0..WIDTH {
                        sums[panel][row] =
                            A::step(isa, sums[panel][row], own, other_words[panel][word]);
                    }
                }
            }
            for row in 0..ROWS {
                let step = [-2.0 * header.steps[first_row + row]; LANES];
                let square = [header.squares[first_row + row]; LANES];
                for panel in 0..WIDTH {
                    out[panel][first_row + row] = if A::DOT {
                        let scaled = isa.mul(isa.to_f32(sums[panel][row]), others[panel].steps);
                        isa.mul_add(scaled, step, isa.add(square, others[panel].squares))
                    } else {
                        cast(sums[panel][row])
                    };
                }
            }
        }
    }
}
