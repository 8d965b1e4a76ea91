//! Comparing two sets of points that lie anywhere in memory.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::lists::Lists;
use crate::engines::Context;
use crate::engines::tiles::codes::Codes;
use crate::engines::tiles::format::BLOCK;
use crate::engines::tiles::product::Strip;
use crate::engines::tiles::rows::Rows;
use crate::simd::{Isa, LANES, set_bits, with_isa};
use crate::{Result, Search};

/// Fetching a point and its list takes as long as comparing this many pairs.
const FETCH: usize = 64;

/// Starts joins, and counts their work.
pub(super) struct Joiner<'j> {
    pub context: Context<'j>,
    search: &'j Search<'j>,
    rows: &'j Rows,
    pairs: AtomicU64,
}

/// What one thread needs for a join.
pub(super) struct Join<'j> {
    joiner: &'j Joiner<'j>,
    strip: Strip,
    queries: Codes,
    points: Codes,
    /// Room for the caller to list points in.
    pub members: Vec<u32>,
}

impl<'j> Joiner<'j> {
    pub fn new(context: Context<'j>, search: &'j Search<'j>, rows: &'j Rows) -> Self {
        Self {
            context,
            search,
            rows,
            pairs: AtomicU64::new(0),
        }
    }

    /// The work so far, in pairs.
    pub fn work(&self) -> f64 {
        self.pairs.load(Relaxed) as f64
    }

    /// Calls `each` on every item in parallel. Neighbouring items go to one thread.
    pub fn for_each<T: Sync>(
        &'j self,
        items: &[T],
        each: impl Fn(&mut Join<'j>, &T) + Sync,
    ) -> Result<()> {
        let run = (items.len() / (16 * rayon::current_num_threads())).clamp(1, 4096);
        items.par_chunks(run).try_for_each(|items| {
            let mut join = Join {
                joiner: self,
                strip: Strip::new(self.context),
                queries: self.rows.room(self.context.space, LANES)?,
                points: self.rows.room(self.context.space, BLOCK)?,
                members: Vec::new(),
            };
            for item in items {
                self.context.monitor.check()?;
                each(&mut join, item);
            }
            self.context.monitor.advance(items.len())
        })
    }
}

impl Join<'_> {
    /// Offers each of `points` to the list of each of `queries`. With `as_neighbors`, only those that
    /// the search allows, which a query itself never is.
    pub fn run(&mut self, queries: &[u32], points: &[u32], lists: &Lists<'_>, as_neighbors: bool) {
        let Joiner {
            context,
            search,
            rows,
            pairs,
        } = self.joiner;
        let work = queries.len() * (points.len() + FETCH * points.len().div_ceil(BLOCK));
        pairs.fetch_add(work as u64, Relaxed);
        for points in points.chunks(BLOCK) {
            let (panels, is_square) = (points.len().div_ceil(LANES), std::ptr::eq(points, queries));
            rows.prefetch(&points[..points.len().min(LANES)]);
            for (panel, members) in points.chunks(LANES).enumerate() {
                rows.prefetch(following(points, panel));
                rows.load(context.level, members, &mut self.points, panel);
            }
            for (panel, members) in queries.chunks(LANES).enumerate() {
                members.iter().for_each(|&query| lists.prefetch(query));
                if is_square {
                    self.strip
                        .compute(&self.points, panel, &self.points, 0..panels);
                } else {
                    rows.load(context.level, members, &mut self.queries, 0);
                    rows.prefetch(following(queries, panel));
                    self.strip
                        .compute(&self.queries, 0, &self.points, 0..panels);
                }
                with_isa!(context.level, |isa| {
                    for (row, &query) in members.iter().enumerate() {
                        let mut list = lists.lock(query);
                        for (points, totals) in points.chunks(LANES).zip(self.strip.totals()) {
                            let near = isa.at_most(totals[row], [list.limit(); LANES]);
                            for lane in set_bits(u64::from(near) & ((1 << points.len()) - 1)) {
                                if !as_neighbors
                                    || search.allows(query as usize, points[lane] as usize)
                                {
                                    list.offer(totals[row][lane], points[lane]);
                                }
                            }
                        }
                    }
                });
            }
        }
    }
}

/// The members of the panel after this one.
fn following(points: &[u32], panel: usize) -> &[u32] {
    points.chunks(LANES).nth(panel + 1).unwrap_or_default()
}
