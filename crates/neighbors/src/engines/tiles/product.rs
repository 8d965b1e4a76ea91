//! The inner loop: the totals between one panel of codes and a block of them.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::cast;

use super::codes::Codes;
use super::format::PANELS;
use super::format::{Format, Header, MARGIN};
use crate::Metric;
use crate::buffer::{Aligned, aligned};
use crate::engines::Context;
use crate::norm::{L1, LInf, Norm};
use crate::simd::{ByteProduct, F32s, Isa, LANES, Level, NARROW_RUN, U32s, with_bytes, with_isa};

/// The totals of sixteen rows against the panels of one block, rounded down.
pub(super) struct Strip {
    /// Panel by panel, one vector per row.
    totals: Aligned<[F32s; LANES]>,
    /// For bytes: the rows as signed codes, and then what each run of their sums starts from.
    signed_rows: Aligned<U32s>,
    metric: Metric,
    level: Level,
}

impl Strip {
    pub fn new(context: Context<'_>) -> Self {
        Self {
            totals: aligned(PANELS),
            signed_rows: aligned(0),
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
        let tile = Tile {
            words: rows.words(panel),
            header: &rows.headers[panel],
            columns,
            panels,
        };
        let out = &mut *self.totals;
        match (rows.format, self.metric) {
            (Format::Bytes(_), _) => with_bytes!(self.level, |bytes| {
                let (words, starts) = signed(bytes, tile.words, &mut self.signed_rows);
                Tile { words, ..tile }.multiply(bytes.isa(), Bytes(bytes, starts), out);
            })
            .expect("bytes are chosen only where there is a kernel for them"),
            (Format::Shorts, _) => with_isa!(self.level, |isa| tile.multiply(isa, Shorts, out)),
            (Format::Floats, Metric::Chebyshev) => {
                with_isa!(self.level, |isa| tile.multiply(
                    isa,
                    Floats::<LInf>(PhantomData),
                    out
                ));
            }
            (Format::Floats, _) => {
                with_isa!(self.level, |isa| tile.multiply(
                    isa,
                    Floats::<L1>(PhantomData),
                    out
                ));
            }
        }
    }
}

/// The signed form of a panel's `words`, and for each run of them what cancels the other side's bias.
#[inline(always)]
fn signed<'r, B: ByteProduct>(
    bytes: B,
    words: &[U32s],
    room: &'r mut Aligned<U32s>,
) -> (&'r [U32s], &'r [U32s]) {
    let (bias, run) = ([B::RULES.bias(); LANES], Bytes::<B>::RUN);
    if room.len() != words.len() + words.len().div_ceil(run) {
        *room = aligned(words.len() + words.len().div_ceil(run));
    }
    let (signed, starts) = room.split_at_mut(words.len());
    for (start, (signed, words)) in starts
        .iter_mut()
        .zip(signed.chunks_mut(run).zip(words.chunks(run)))
    {
        // Two running sums take turns, so that each waits half as long.
        let (mut sums, mut others) = ([0; LANES], [0; LANES]);
        for (signed, &word) in signed.iter_mut().zip(words) {
            *signed = bytes.isa().xor_u32(word, bias);
            if B::RULES.is_narrow {
                sums = bytes.dot(sums, bias, *signed);
            } else if B::RULES.is_biased {
                (sums, others) = (others, bytes.dot(sums, bias, *signed));
            }
        }
        *start = bytes.negate(bytes.isa().add_u32(sums, others));
    }
    (signed, starts)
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
    /// The words after which a sum must be [widened](Self::widen).
    const RUN: usize = usize::MAX;

    /// What the sums of a row start from in one run.
    #[inline(always)]
    fn start(&self, _run: usize, _row: usize) -> u32 {
        0
    }

    fn step<I: Isa>(&self, isa: I, sums: U32s, row: U32s, columns: U32s) -> U32s;

    #[inline(always)]
    fn widen(&self, _totals: U32s, sums: U32s) -> U32s {
        sums
    }
}

struct Bytes<'s, B>(B, &'s [U32s]);
struct Shorts;
struct Floats<N>(PhantomData<N>);

impl<B: ByteProduct> Accumulate for Bytes<'_, B> {
    const RUN: usize = if B::RULES.is_narrow {
        NARROW_RUN
    } else {
        usize::MAX
    };

    #[inline(always)]
    fn start(&self, run: usize, row: usize) -> u32 {
        self.1[run][row]
    }

    #[inline(always)]
    fn step<I: Isa>(&self, _: I, sums: U32s, row: U32s, columns: U32s) -> U32s {
        self.0.dot(sums, columns, row)
    }

    #[inline(always)]
    fn widen(&self, totals: U32s, sums: U32s) -> U32s {
        self.0.widen(totals, sums)
    }
}

impl Accumulate for Shorts {
    #[inline(always)]
    fn step<I: Isa>(&self, isa: I, sums: U32s, row: U32s, columns: U32s) -> U32s {
        isa.dot_shorts(sums, row, columns)
    }
}

impl<N: Norm> Accumulate for Floats<N> {
    const DOT: bool = false;

    #[inline(always)]
    fn step<I: Isa>(&self, isa: I, sums: U32s, row: U32s, columns: U32s) -> U32s {
        cast(isa.step::<N>(cast(sums), isa.sub(cast(row), cast(columns))))
    }
}

/// One panel of rows against some panels of columns.
struct Tile<'t> {
    words: &'t [U32s],
    header: &'t Header,
    columns: &'t Codes,
    panels: Range<usize>,
}

#[allow(clippy::needless_range_loop)] // Counted loops unroll, which keeps the sums in registers.
impl Tile<'_> {
    #[inline(always)]
    fn multiply<A: Accumulate, I: Isa>(self, isa: I, kernel: A, out: &mut [[F32s; LANES]]) {
        // As many running sums as the registers hold.
        match I::SUMS {
            16 => self.in_steps::<A, I, 8, 2>(isa, &kernel, out),
            4 => self.in_steps::<A, I, 4, 1>(isa, &kernel, out),
            _ => self.in_steps::<A, I, 2, 1>(isa, &kernel, out),
        }
    }

    /// The total of a pair has the same bits whichever of its points is the row.
    #[inline(always)]
    fn in_steps<A: Accumulate, I: Isa, const ROWS: usize, const WIDTH: usize>(
        self,
        isa: I,
        kernel: &A,
        out: &mut [[F32s; LANES]],
    ) {
        let Self {
            words,
            header,
            columns,
            panels,
        } = self;
        for (first_panel, out) in panels.step_by(WIDTH).zip(out.as_chunks_mut::<WIDTH>().0) {
            let others = &columns.headers[first_panel..][..WIDTH];
            let mut other_words = [words; WIDTH];
            for panel in 0..WIDTH {
                other_words[panel] = &columns.words(first_panel + panel)[..words.len()];
            }
            for first_row in (0..LANES / ROWS).map(|group| group * ROWS) {
                let mut totals = [[[0; LANES]; ROWS]; WIDTH];
                for run in 0..words.len().div_ceil(A::RUN) {
                    let mut sums = [[[0; LANES]; ROWS]; WIDTH];
                    for row in 0..ROWS {
                        for panel in 0..WIDTH {
                            sums[panel][row] = [kernel.start(run, first_row + row); LANES];
                        }
                    }
                    let first = run * A::RUN;
                    for word in first..words.len().min(first + A::RUN) {
                        for row in 0..ROWS {
                            let own = [words[word][first_row + row]; LANES];
                            for panel in 0..WIDTH {
                                sums[panel][row] = kernel.step(
                                    isa,
                                    sums[panel][row],
                                    own,
                                    other_words[panel][word],
                                );
                            }
                        }
                    }
                    for row in 0..ROWS {
                        for panel in 0..WIDTH {
                            totals[panel][row] = kernel.widen(totals[panel][row], sums[panel][row]);
                        }
                    }
                }
                for row in 0..ROWS {
                    let step = [-2.0 * header.steps[first_row + row]; LANES];
                    let square = [header.squares[first_row + row]; LANES];
                    for panel in 0..WIDTH {
                        out[panel][first_row + row] = if A::DOT {
                            let (steps, squares) = (others[panel].steps, others[panel].squares);
                            let dot = isa.to_f32(totals[panel][row]);
                            isa.mul_add(dot, isa.mul(step, steps), isa.add(square, squares))
                        } else {
                            cast(totals[panel][row])
                        };
                    }
                }
            }
        }
    }
}
