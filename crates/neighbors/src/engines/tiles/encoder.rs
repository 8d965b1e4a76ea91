//! Rounding one point to its code, and bounding the error.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use pulp::Simd;

use super::format::{AXES, Coder, Format, Header, MARGIN, Scale};
use crate::buffer::{Aligned, aligned};
use crate::norm::{L1, LInf, Norm};
use crate::points::with_values;
use crate::search::Queries;
use crate::simd::{ByteRules, F32s, Isa, LANES, NARROW_RUN, U32s, lanewise};
use crate::{Element, Metric, Space};

/// A code no longer than this has products that fit an `i32`.
const LONGEST_CODE: f32 = 46_000.0;
/// Below this, squares underflow, so it is added to every error.
const LEAST_ERROR: f32 = 1e-17;
/// Beyond this, squares overflow. Such a point gets an infinite error, which passes every filter.
const LONGEST_POINT: f32 = 1e17;

/// One point on its way to becoming a code.
pub(super) struct Encoder<'s> {
    space: &'s Space<'s>,
    coder: &'s Coder,
    queries: Queries<'s>,
    columns: Range<usize>,
    /// The point in code units, padded with zeros.
    point: Aligned<F32s>,
    /// The codes of a panel's points, one after the other.
    codes: Aligned<U32s>,
}

impl<'s> Encoder<'s> {
    pub fn new(
        space: &'s Space<'s>,
        coder: &'s Coder,
        queries: Queries<'s>,
        columns: Range<usize>,
    ) -> Self {
        let point = aligned(columns.len().div_ceil(LANES));
        Self {
            space,
            coder,
            queries,
            columns,
            point,
            codes: aligned(0),
        }
    }

    /// Encodes up to sixteen queries, one in each lane of `words` and `header`.
    #[inline(always)]
    pub fn encode_panel<I: Isa>(
        &mut self,
        isa: I,
        members: &[u32],
        words: &mut [U32s],
        header: &mut Header,
    ) {
        let vectors = self.vectors();
        let mut codes = std::mem::replace(&mut self.codes, aligned(0));
        if codes.is_empty() {
            codes = aligned(LANES * vectors);
        }
        header.errors = [f32::NAN; LANES];
        for (lane, &member) in members.iter().enumerate() {
            let ahead = if lane == 0 { 0..3 } else { lane + 2..lane + 3 };
            for &later in members.iter().take(ahead.end).skip(ahead.start) {
                let (source, point) = self.queries.locate(self.space, later as usize);
                source.prefetch(point, self.columns.clone());
            }
            let code = &mut codes[lane * vectors..][..vectors];
            header.set(lane, self.encode(isa, member as usize, code));
        }
        interleave(
            isa,
            #[inline(always)]
            |lane, at| codes[lane * vectors + at],
            words,
        );
        self.codes = codes;
    }

    /// The room that one code takes.
    pub fn vectors(&self) -> usize {
        self.point
            .len()
            .div_ceil(self.coder.format.columns_per_word())
    }

    /// Loads a point and returns its length. One too long for `f32` is replaced by zeros.
    #[inline(always)]
    fn load<I: Isa>(&mut self, isa: I, query: usize) -> f32 {
        #[inline(always)]
        fn convert<T: Element>(row: &[T], weight: f64, centre: &[f64], gain: f64, out: &mut [f32]) {
            for (out, (&value, centre)) in out.iter_mut().zip(row.iter().zip(centre)) {
                *out = ((value.into() * weight - centre) * gain) as f32;
            }
        }
        let (source, point) = self.queries.locate(self.space, query);
        let (start, weight) = (
            point * source.values().columns(),
            self.space.weight_for(source, point),
        );
        let (centre, last) = (
            &self.coder.centre[self.columns.clone()],
            self.point.len() - 1,
        );
        self.point[last] = [0.0; LANES];
        with_values!(source.values(), |values| convert(
            &values[start..][self.columns.clone()],
            weight,
            centre,
            self.coder.gain,
            self.point.as_flattened_mut()
        ));
        let length = sum(isa, dot(isa, &self.point, &self.point)).sqrt();
        if length < LONGEST_POINT {
            return length;
        }
        self.point.fill([0.0; LANES]);
        f32::INFINITY
    }

    #[inline(always)]
    pub fn project<I: Isa>(&mut self, isa: I, query: usize) -> [f32; AXES] {
        self.load(isa, query);
        let mut projection = [0.0; AXES];
        for (value, axis) in projection
            .iter_mut()
            .zip(self.coder.axes.chunks_exact(self.point.len()))
        {
            *value = sum(isa, dot(isa, axis, &self.point));
        }
        projection
    }

    /// Fills `code`, which has room for [`vectors`](Self::vectors).
    #[inline(always)]
    pub fn encode<I: Isa>(&mut self, isa: I, query: usize, code: &mut [U32s]) -> Scale {
        let length = self.load(isa, query);
        let (columns, mut scale) = (self.columns.len() as f32, Scale::zeroed());
        let reach = greatest(isa, fold::<LInf, I>(isa, &self.point));
        let error = match self.coder.format {
            Format::Floats => {
                code.copy_from_slice(cast_slice(&self.point));
                // One rounding per coordinate, and for a sum one more per addition.
                let summed = self.space.metric() == Some(Metric::Manhattan);
                let size = if summed {
                    (columns + 2.0) * sum(isa, fold::<L1, I>(isa, &self.point))
                } else {
                    2.0 * reach
                };
                if length.is_finite() {
                    size * f32::EPSILON
                } else {
                    length
                }
            }
            format => {
                let least = match format {
                    Format::Bytes(rules) if rules.is_narrow => {
                        // Rounding lengthens a run of sixteen columns by at most 2.
                        let longest = longest_run(isa, &self.point);
                        (reach / rules.largest()).max(longest / (ByteRules::LONGEST_RUN - 2.1))
                    }
                    Format::Bytes(rules) => reach / rules.largest(),
                    _ => reach / 32_000.0,
                };
                let step = least.max(length.min(LONGEST_POINT) / (LONGEST_CODE - columns.sqrt()));
                let (residual, squares) = round(isa, &self.point, step.max(1e-30), format, code);
                scale.step = step.max(1e-30);
                scale.square =
                    (f64::from(squares) * f64::from(step).powi(2)) as f32 * (1.0 - MARGIN);
                // Sums run in sixteen lanes, and the projection has eight of them.
                let rounding = (columns / 16.0 + 32.0) * f32::EPSILON;
                residual * (1.0 + rounding) + 3.0 * rounding * length
            }
        };
        Scale {
            error: error + LEAST_ERROR,
            ..scale
        }
    }
}

/// Fills the `words` of a panel from sixteen codes, of which `vector` gives each part by lane.
#[inline(always)]
pub(super) fn interleave<I: Isa>(
    isa: I,
    vector: impl Fn(usize, usize) -> U32s,
    words: &mut [U32s],
) {
    for (at, words) in words.chunks_mut(LANES).enumerate() {
        let mut square = [[0; LANES]; LANES];
        for (lane, row) in square.iter_mut().enumerate() {
            *row = vector(lane, at);
        }
        for (at, column) in isa.transpose(square).into_iter().enumerate() {
            if let Some(words) = words.get_mut(at) {
                *words = column;
            }
        }
    }
}

/// The greatest length of the columns that share a 16-bit sum: one half of each word of a run.
#[inline(always)]
fn longest_run<I: Isa>(isa: I, point: &[F32s]) -> f32 {
    let mut longest = 0.0_f32;
    for run in point.chunks(4 * NARROW_RUN / LANES) {
        let squares = dot(isa, run, run);
        let by_byte: [f32; 4] = std::array::from_fn(|at| {
            (squares[at] + squares[at + 8]) + (squares[at + 4] + squares[at + 12])
        });
        longest = longest.max((by_byte[0] + by_byte[1]).max(by_byte[2] + by_byte[3]));
    }
    longest.sqrt()
}

/// Rounds a point to whole steps. Returns how far that moved it, and the integers' sum of squares.
#[inline(always)]
fn round<I: Isa>(
    isa: I,
    point: &[F32s],
    step: f32,
    format: Format,
    code: &mut [U32s],
) -> (f32, u32) {
    // Adding this leaves the nearest integer in the low bits of the mantissa.
    const SHIFT: F32s = [12_582_912.0; LANES];
    let (mut residuals, mut other_residuals) = ([0.0; LANES], [0.0; LANES]);
    let mut squares = [0; LANES];
    for (at, &values) in point.iter().enumerate() {
        let shifted = isa.mul_add(values, [step.recip(); LANES], SHIFT);
        let residual = isa.mul_add(isa.sub(shifted, SHIFT), [-step; LANES], values);
        (residuals, other_residuals) =
            (other_residuals, isa.mul_add(residual, residual, residuals));
        let integers: U32s = bytemuck::cast(shifted);
        let shorts = isa.and_u32(integers, [0xFFFF; LANES]);
        squares = isa.add_u32(squares, isa.dot_shorts([0; LANES], shorts, shorts));
        if let Format::Bytes(rules) = format {
            let integers = isa.xor_u32(integers, [rules.bias(); LANES]);
            cast_slice_mut::<_, [u8; LANES]>(code)[at] = lanewise(|lane| integers[lane] as u8);
        } else {
            cast_slice_mut::<_, [u16; LANES]>(code)[at] = lanewise(|lane| integers[lane] as u16);
        }
    }
    (
        sum(isa, isa.add(residuals, other_residuals)).sqrt(),
        squares.into_iter().fold(0, u32::wrapping_add),
    )
}

/// The lanes of the total of a point's distance from the origin.
#[inline(always)]
fn fold<N: Norm, I: Isa>(isa: I, point: &[F32s]) -> F32s {
    let mut totals = [0.0; LANES];
    for &values in point {
        totals = isa.step::<N>(totals, values);
    }
    totals
}

#[inline(always)]
fn dot<I: Isa>(isa: I, a: &[F32s], b: &[F32s]) -> F32s {
    // Two running sums take turns, so that each waits half as long.
    let (mut sums, mut others) = ([0.0; LANES], [0.0; LANES]);
    for (&a, &b) in a.iter().zip(b) {
        (sums, others) = (others, isa.mul_add(a, b, sums));
    }
    isa.add(sums, others)
}

#[inline(always)]
fn greatest<I: Isa>(isa: I, lanes: F32s) -> f32 {
    let mut greatest = 0.0_f32;
    for &part in cast_slice(&lanes) {
        greatest = greatest.max(isa.simd().reduce_max_f32s(part));
    }
    greatest
}

#[inline(always)]
fn sum<I: Isa>(isa: I, lanes: F32s) -> f32 {
    let mut sum = 0.0;
    for &part in cast_slice(&lanes) {
        sum += isa.simd().reduce_sum_f32s(part);
    }
    sum
}
