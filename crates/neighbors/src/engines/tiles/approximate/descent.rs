//! Better neighbours, from neighbours of neighbours (Dong, Charikar and Li, 2011).

use rayon::prelude::*;

use super::join::Joiner;
use super::lists::Lists;
use crate::Result;
use crate::buffer::Buffer;
use crate::engines::tiles::format::BLOCK;
use crate::simd::LANES;

/// A round is done in this many parts, after any of which it may stop.
const PARTS: usize = 4;

/// Compares with each other the points that each point lists, and those that list it.
pub(super) fn run(
    joiner: &Joiner<'_>,
    lists: &Lists<'_>,
    order: &[u32],
    is_done: impl Fn() -> bool,
) -> Result<()> {
    let size = (2 * lists.length()).next_multiple_of(2 * LANES).min(BLOCK);
    let (own, count) = (size / 2, lists.len());
    // The lists change during the round, so the groups are taken from a copy.
    let mut groups = Buffer::<u32>::zeroed(count * size)?;
    let rows = groups.par_chunks_mut(size).enumerate();
    let listed: Vec<u16> = rows
        .map(|(point, group)| {
            let list = lists.lock(point as u32);
            let places = group[..own].iter_mut().zip(list.points());
            places.map(|(place, other)| *place = other).count() as u16
        })
        .collect();
    let mut sizes = listed.clone();
    // Where too many list one point, those that have it among their very nearest come first.
    for ranks in [0..own / 4, own / 4..own * 3 / 4] {
        for &point in order {
            let (start, listed) = (point as usize * size, usize::from(listed[point as usize]));
            for rank in ranks.start..ranks.end.min(listed) {
                let other = groups[start + rank] as usize;
                let taken = usize::from(sizes[other]);
                if taken < size {
                    groups[other * size + taken] = point;
                    sizes[other] += 1;
                }
            }
        }
        joiner.context.monitor.check()?;
    }

    joiner.context.monitor.begin("refining neighbours", count);
    for part in 0..PARTS {
        let centres: Vec<u32> = order.iter().copied().skip(part).step_by(PARTS).collect();
        joiner.for_each(&centres, |join, &centre| {
            let mut members = std::mem::take(&mut join.members);
            members.clear();
            members.extend(&groups[centre as usize * size..][..sizes[centre as usize].into()]);
            members.sort_unstable();
            members.dedup();
            join.run(&members, &members, lists, true);
            join.members = members;
        })?;
        if is_done() {
            break;
        }
    }
    Ok(())
}
