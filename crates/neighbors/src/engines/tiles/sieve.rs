//! The points that may be neighbours of one query, and thinning them out by their brackets.

use bytemuck::cast;

use super::candidates::{Candidate, ERROR_MASK, ERROR_SHIFT, TOTAL_LOSS, point_of};
use super::codes::Codes;
use super::format::MARGIN;
use super::product::bracket;
use crate::Search;
use crate::buffer::{Aligned, aligned};
use crate::engines::Context;
use crate::engines::ranks::{PADDING, bound_of_rank};
use crate::simd::{Isa, LANE_NUMBERS, LANES, U32s, U64s, lanewise, with_isa};

/// What all the queries of one search have in common.
#[derive(Clone, Copy)]
pub(super) struct Task<'t> {
    pub context: Context<'t>,
    pub search: &'t Search<'t>,
    /// Code units per unit of the user's.
    pub gain: f64,
    pub queries: &'t Codes,
    pub points: &'t Codes,
    /// Whether limits are guessed, as opposed to proven.
    pub guessing: bool,
}

impl Task<'_> {
    /// A length in code units, rounded up.
    pub fn above(&self, distance: f64) -> f32 {
        (distance * self.gain) as f32 * (1.0 + MARGIN) + f32::MIN_POSITIVE
    }

    fn below(&self, distance: f64) -> f32 {
        ((distance * self.gain) as f32 * (1.0 - MARGIN) - f32::MIN_POSITIVE).clamp(0.0, f32::MAX)
    }
}

/// One query's candidates.
pub(super) struct List<'l> {
    pub query: usize,
    /// Where the query is among the task's codes.
    pub position: usize,
    pub room: &'l mut [U64s],
    pub len: usize,
    /// The length beyond which candidates are turned away. It only ever falls.
    pub limit: f32,
}

impl List<'_> {
    pub fn candidates(&self) -> &[Candidate] {
        &self.room.as_flattened()[..self.len]
    }

    pub fn retain(&mut self, mut keep: impl FnMut(u32) -> bool) {
        let candidates = self.room.as_flattened_mut();
        for at in 0..std::mem::take(&mut self.len) {
            candidates[self.len] = candidates[at];
            self.len += usize::from(keep(point_of(candidates[at])));
        }
    }
}

/// Drops the candidates that nearer ones have beaten.
pub(super) struct Sieve<'s> {
    task: Task<'s>,
    /// How far up its bracket a candidate is taken to be.
    height: f32,
    lows: Aligned<U32s>,
    highs: Aligned<U32s>,
}

impl<'s> Sieve<'s> {
    /// A sieve for lists of up to `vectors` times sixteen candidates.
    pub fn new(task: Task<'s>, vectors: usize) -> Self {
        // Rounding errors point every which way, so they seldom use up more of a bracket than this.
        let likely = 0.52 + 1.3 / (task.context.space.values().columns() as f32).sqrt();
        Self {
            task,
            height: if task.guessing { likely.min(1.0) } else { 1.0 },
            lows: aligned(vectors),
            highs: aligned(vectors),
        }
    }

    /// Lowers the limit to a length that holds `neighbors` neighbours and at most `spare` more,
    /// and drops the candidates beyond it, and the query itself.
    pub fn sift(&mut self, list: &mut List<'_>, neighbors: usize, spare: usize) {
        let Task {
            context, search, ..
        } = self.task;
        if search.window.is_some() {
            let query = list.query;
            list.retain(|point| search.allows(query, point as usize));
        }
        with_isa!(context.level, |isa| {
            let vectors = list.len.div_ceil(LANES);
            self.unpack(isa, list);
            list.limit = bound_of_rank(
                isa,
                &self.highs[..vectors],
                neighbors as u32,
                spare as u32,
                list.limit,
            );
            list.len = 0;
            for (at, &lows) in self.lows[..vectors].iter().enumerate() {
                let (candidates, near) = (
                    list.room[at],
                    isa.less(lows, [list.limit.to_bits() + 1; LANES]),
                );
                let front = list.room.as_flattened_mut()[list.len..].first_chunk_mut();
                isa.compress(candidates, near, front.expect("a list shrinks"));
                list.len += near.count_ones() as usize;
            }
        });
    }

    /// Fills in the least that each candidate's distance can be, and the most that it is taken to be.
    #[inline(always)]
    fn unpack<I: Isa>(&mut self, isa: I, list: &List<'_>) {
        const NONE: U32s = [PADDING; LANES];
        let Task {
            search, queries, ..
        } = self.task;
        let (header, lane) = (
            &queries.headers[list.position / LANES],
            list.position % LANES,
        );
        let (own_square, own_error) = (header.squares[lane], header.errors[lane]);
        let own = search
            .queries
            .own_point(list.query)
            .map_or(PADDING, |own| own as u32);
        let floor = search
            .beyond
            .map(|floor| [self.task.below(floor), self.task.above(floor)].map(f32::to_bits));
        let brackets = self.lows.iter_mut().zip(self.highs.iter_mut());
        for (at, (candidates, (lows, highs))) in list.room[..list.len.div_ceil(LANES)]
            .iter()
            .zip(brackets)
            .enumerate()
        {
            let keys = lanewise(|lane| candidates[lane] as u32);
            let totals = cast(isa.and_u32(keys, [!ERROR_MASK; LANES]));
            let errors = cast(lanewise(|lane| (keys[lane] & ERROR_MASK) << ERROR_SHIFT));
            // By the triangle inequality, the point's square is at most twice the query's and the total.
            let squares = isa.mul_add(totals, [2.1; LANES], [3.1 * own_square; LANES]);
            let errors = isa.add(errors, [own_error; LANES]);
            let [low, high] = bracket(isa, queries.format.squares(), totals, squares, errors);
            let mut high = isa.mul(high, [TOTAL_LOSS; LANES]);
            if self.height < 1.0 {
                high = isa.mul_add(
                    high,
                    [self.height; LANES],
                    isa.mul(low, [1.0 - self.height; LANES]),
                );
            }
            let (mut low, mut high): (U32s, U32s) = (cast(low), cast(high));
            if let Some([below, above]) = floor {
                // One that may be too near stays on the list, but cannot lower the limit.
                low = isa.if_less(high, [below; LANES], NONE, low);
                high = isa.if_less([above; LANES], low, high, NONE);
                high = isa.if_less(low, NONE, high, NONE);
            }
            let others = isa.xor_u32(lanewise(|lane| point_of(candidates[lane])), [own; LANES]);
            let present = [(list.len - at * LANES) as u32; LANES];
            let wanted = isa.if_less(LANE_NUMBERS, present, others, [0; LANES]);
            *lows = isa.if_less([0; LANES], wanted, low, NONE);
            *highs = isa.if_less([0; LANES], wanted, high, NONE);
        }
    }
}
