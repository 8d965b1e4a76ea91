//! Every distance, one at a time: the engine for distance matrices and the Hamming metric.

use rayon::prelude::*;

use super::ruler::Ruler;
use super::selection::Selection;
use super::{COUNTING, Context, SEARCHING};
use crate::pairs::{Radii, add_counts};
use crate::search::Queries;
use crate::simd::vectorized;
use crate::{Graph, Result, Search};

const BATCH: usize = 16;

pub(crate) fn nearest(context: Context<'_>, search: &Search<'_>) -> Result<Graph> {
    let Context { space, monitor, .. } = context;
    let queries = search.queries.count(space);
    let mut graph = Graph::empty(search.k, (0..queries as u32).collect())?;
    let points: Vec<u32> = (0..space.len() as u32).collect();
    monitor.begin(SEARCHING, queries);
    graph.batches(BATCH).try_for_each(|mut batch| {
        let mut selection = Selection::new(context.level);
        let mut ruler = Ruler::new(context, search.queries);
        for (row, &query) in batch.queries.iter().enumerate() {
            let query = query as usize;
            selection.start(search, query);
            for (point, &distance) in ruler.distances(query, &points).iter().enumerate() {
                if distance <= selection.bound() && search.allows(query, point) {
                    selection.offer(distance, point as u32);
                }
            }
            batch.set(row, selection.sorted());
        }
        monitor.advance(batch.queries.len())
    })?;
    Ok(graph)
}

/// How many of the distances are within each radius.
fn within(radii: &Radii, distances: &[f64]) -> Vec<u64> {
    /// Up to this many radii, a pass for each is quicker than a search for each distance.
    const FEW_RADII: usize = 32;
    if radii.len() > FEW_RADII {
        return radii.tally(distances.iter().copied())[..radii.len()].to_vec();
    }
    let count = |&radius: &f64| {
        vectorized(
            #[inline(always)]
            || {
                let mut count = 0;
                for &distance in distances {
                    count += u64::from(distance <= radius);
                }
                count
            },
        )
    };
    radii.ascending.iter().map(count).collect()
}

/// The number of pairs of different points within each radius.
pub(crate) fn count_pairs(context: Context<'_>, radii: &Radii) -> Result<Vec<u64>> {
    let Context { space, monitor, .. } = context;
    monitor.begin(COUNTING, space.len());
    let points: Vec<u32> = (0..space.len() as u32).collect();
    let ruler = || Ruler::new(context, Queries::All);
    let counts = (0..space.len())
        .into_par_iter()
        .map_init(ruler, |ruler, centre| {
            monitor.advance(1)?;
            let distances = ruler.distances(centre, &points[centre + 1..]);
            Ok(within(radii, distances))
        });
    counts.try_reduce(Vec::new, |sum, pairs| Ok(add_counts(sum, pairs)))
}

/// Fills row `i` of `counts` with the points within each radius of centre `order[i]`, itself
/// included, and returns `order`.
pub(crate) fn count_around(
    context: Context<'_>,
    centres: Queries<'_>,
    radii: &Radii,
    counts: &mut [u32],
) -> Result<Vec<u32>> {
    let Context { space, monitor, .. } = context;
    monitor.begin(COUNTING, centres.count(space));
    let points: Vec<u32> = (0..space.len() as u32).collect();
    let ruler = || Ruler::new(context, centres);
    counts
        .par_chunks_mut(radii.len())
        .enumerate()
        .try_for_each_init(ruler, |ruler, (centre, counts)| {
            let tally = within(radii, ruler.distances(centre, &points));
            counts
                .iter_mut()
                .zip(tally)
                .for_each(|(count, tally)| *count = tally as u32);
            monitor.advance(1)
        })?;
    Ok((0..centres.count(space) as u32).collect())
}
