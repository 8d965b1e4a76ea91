//! First neighbours, from overlapping cells around random leaders.
//!
//! Each point joins the cells of its few nearest leaders. Within each cell it then looks for its
//! nearest among a sample many times denser, whose points lead the next cells, until the sample is
//! all the points. Leaders are points of the data, so the cells follow its shape, as those around
//! means do not where many sheets overlap (Houle and Sakuma, 2005).

use rayon::prelude::*;

use super::join::Joiner;
use super::lists::Lists;
use crate::Result;
use crate::engines::tiles::format::BLOCK;

/// Each sample of leaders is this many times as dense as the one before.
const GROWTH: usize = 32;
/// The first sample, which every point is compared with, is at most this large.
const MOST_FIRST: usize = 2048;

/// Offers candidates to `lists`, and returns the points in an order that keeps near ones together.
pub(super) fn run(
    joiner: &Joiner<'_>,
    lists: &Lists<'_>,
    fan_out: usize,
    seed: u64,
) -> Result<Vec<u32>> {
    let count = lists.len();
    let mut order: Vec<u32> = (0..count as u32).collect();
    let mut stride = GROWTH;
    while count / stride > MOST_FIRST {
        stride *= GROWTH;
    }
    // A first sample of a few dozen would cost a whole pass and narrow little.
    let mut strides = vec![stride.min(count / BLOCK).max(GROWTH)];
    while stride > GROWTH {
        stride /= GROWTH;
        strides.push(stride);
    }
    let leads =
        |point: u32, stride: usize| u64::from(scramble(point, seed)) * (stride as u64) < 1 << 32;

    let mut cells = Cells::default();
    for (level, &stride) in strides.iter().enumerate() {
        let mut storage = Lists::storage(count, fan_out)?;
        let nearest = Lists::new(&mut storage, fan_out);
        if level == 0 {
            let leaders: Vec<u32> = order
                .iter()
                .copied()
                .filter(|&it| leads(it, stride))
                .collect();
            let blocks: Vec<&[u32]> = order.chunks(4 * BLOCK).collect();
            joiner.context.monitor.begin(PARTITIONING, blocks.len());
            joiner.for_each(&blocks, |join, block| {
                join.run(block, &leaders, &nearest, false)
            })?;
        } else {
            cells.join(
                joiner,
                &nearest,
                fan_out,
                Some(&|point| leads(point, stride)),
            )?;
        }
        (cells, order) = Cells::new(&nearest, &order);
    }
    cells.join(joiner, lists, fan_out, None)?;
    Ok(order)
}

const PARTITIONING: &str = "partitioning the points";

/// The members of each leader's cell. Those whose nearest leader it is come first, and so on.
#[derive(Default)]
struct Cells {
    members: Vec<u32>,
    spans: Vec<std::ops::Range<usize>>,
}

impl Cells {
    /// The cells of each point's `nearest` leaders, and `order` with each nearest leader's points together.
    fn new(nearest: &Lists<'_>, order: &[u32]) -> (Self, Vec<u32>) {
        const NONE: u32 = u32::MAX;
        let (fan_out, places) = (nearest.length(), crate::graph::inverse(order));
        // Each leader is known by its place in the order.
        let mut leaders = vec![NONE; order.len() * fan_out];
        leaders
            .par_chunks_mut(fan_out)
            .enumerate()
            .for_each(|(point, leaders)| {
                for (place, leader) in leaders.iter_mut().zip(nearest.lock(point as u32).points()) {
                    *place = places[leader as usize];
                }
            });
        let mut ends = vec![0; order.len()];
        for &leader in leaders.iter().filter(|&&it| it != NONE) {
            ends[leader as usize] += 1;
        }
        let (mut spans, mut total) = (Vec::new(), 0);
        for end in ends.iter_mut().filter(|size| **size > 0) {
            spans.push(total..total + *end);
            total += std::mem::replace(end, total);
        }
        let mut members = vec![0; total];
        for rank in 0..fan_out {
            for (&leader, point) in leaders[rank..].iter().step_by(fan_out).zip(0..) {
                if let Some(end) = ends.get_mut(leader as usize) {
                    members[*end] = point;
                    *end += 1;
                }
            }
        }
        let mut keys: Vec<u64> = (leaders.iter().step_by(fan_out).zip(0..))
            .map(|(&leader, point)| u64::from(leader) << 32 | point)
            .collect();
        keys.par_sort_unstable();
        (
            Self { members, spans },
            keys.iter().map(|&key| key as u32).collect(),
        )
    }

    /// Offers to each member those of its cell that `leads` accepts, or else all as neighbours.
    fn join(
        &self,
        joiner: &Joiner<'_>,
        lists: &Lists<'_>,
        fan_out: usize,
        leads: Option<&(dyn Fn(u32) -> bool + Sync)>,
    ) -> Result<()> {
        // A leader in the middle of the data draws a huge cell, whose pairs would outgrow the rest.
        let most = (2 * fan_out * GROWTH).next_multiple_of(BLOCK);
        joiner.context.monitor.begin(PARTITIONING, self.spans.len());
        joiner.for_each(&self.spans, |join, span| {
            let members = &self.members[span.clone()];
            let Some(leads) = leads else {
                return join.run(members, &members[..members.len().min(most)], lists, true);
            };
            let mut leaders = std::mem::take(&mut join.members);
            leaders.clear();
            leaders.extend(members.iter().copied().filter(|&it| leads(it)).take(most));
            join.run(members, &leaders, lists, false);
            join.members = leaders;
        })
    }
}

/// A fixed pseudo-random number for each point and seed.
pub(super) fn scramble(point: u32, seed: u64) -> u32 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let once = (u64::from(point) | seed << 32).wrapping_mul(ODD);
    ((once ^ once >> 32).wrapping_mul(ODD) >> 32) as u32
}
