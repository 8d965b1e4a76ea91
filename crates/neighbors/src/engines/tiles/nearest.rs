//! Sweeping the tiles for nearest neighbours.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::Tiles;
use super::bounds::Bounds;
use super::sieve::Task;

use super::collector::{Collector, Tools, list_vectors};
use super::plan::WORTH_PLANNING;
use super::sweeper::Sweeper;
use crate::buffer::Buffer;
use crate::engines::{Context, SEARCHING};
use crate::search::Queries;
use crate::simd::U64s;
use crate::{Graph, Result, Search};

/// What the candidates of all queries may take, beyond the size of the input, in order to compute
/// each pair once for both of its points.
const SPARE_BYTES: usize = 70 << 20;

/// Blocks are ruled out this many at a time, or testing them all would outgrow the search.
const GROUP: usize = 32;

impl Tiles {
    pub fn nearest(&self, context: Context<'_>, search: &Search<'_>) -> Result<Graph> {
        let guessing = search.is_plain() && context.space.len() >= WORTH_PLANNING.max(search.k + 1);
        let (mut graph, misjudged) = self.sweep(context, search, guessing)?;
        if !misjudged.is_empty() {
            let point =
                |&query: &u32| search.queries.locate(context.space, query as usize).1 as u32;
            let points: Vec<u32> = misjudged.iter().map(point).collect();
            let outside = match search.queries {
                Queries::Foreign(queries) => Some(queries.select(&points)),
                _ => None,
            };
            let again = outside
                .as_ref()
                .map_or(search.queries(&points), |it| search.outside_queries(it));
            let (again, _) = self.sweep(context, &again, false)?;
            misjudged
                .iter()
                .zip(again.rows())
                .for_each(|(&query, row)| graph.replace(query as usize, row));
        }
        Ok(graph)
    }

    /// The graph, and the queries whose rows are not to be trusted because of a wrong guess.
    fn sweep(
        &self,
        context: Context<'_>,
        search: &Search<'_>,
        guessing: bool,
    ) -> Result<(Graph, Vec<u32>)> {
        let space = context.space;
        let own_codes = self.encode(context, search.queries)?;
        let queries = own_codes.as_ref().unwrap_or(&self.points);
        let gain = self.coder.gain / space.unit();
        let task = Task {
            context,
            search,
            gain,
            queries,
            points: &self.points,
            guessing,
        };
        // A window may rule the early copies out.
        let earlier_copies = search.window.map_or(&self.earlier_copies[..], |_| &[]);
        let sweeper = || Sweeper::new(task, earlier_copies);

        let mut graph = Graph::empty(search.k, queries.order.clone())?;
        let vectors = list_vectors(search.k);
        let needed = space.len() * vectors * size_of::<U64s>() + self.points.bytes();
        if own_codes.is_none() && needed <= 2 * space.values().bytes() + SPARE_BYTES {
            let mut lists = Buffer::zeroed(space.len() * vectors)?;
            let collectors = sweep_each_pair_once(task, &mut lists, sweeper)?;
            let blocks = graph.batches(queries.block).zip(collectors).with_max_len(1);
            let misjudged = blocks
                .flat_map_iter(|(rows, collector)| collector.finish(rows, &mut Tools::new(task)))
                .collect();
            return Ok((graph, misjudged));
        }

        context
            .monitor
            .begin(SEARCHING, queries.blocks() * self.points.blocks());
        // Rooms go from block to block, because fresh memory is slow at first touch.
        let rooms = Mutex::new(Vec::new());
        let groups = self.points.bounds.chunks(GROUP);
        let groups: Vec<_> = groups
            .filter_map(|group| group.iter().copied().reduce(Bounds::join))
            .collect();
        let blocks = graph.batches(queries.block).enumerate().with_max_len(1);
        let misjudged = blocks.map(|(own, rows)| {
            let spare = lock(&rooms).pop();
            let mut lists = spare.map_or_else(|| Buffer::zeroed(queries.block * vectors), Ok)?;
            let (mut sweeper, mut collector) = (sweeper(), Collector::new(task, own, &mut lists));
            let from = queries.bounds.get(own);
            for group in nearest_first(from, 0..self.points.blocks().div_ceil(GROUP), &groups) {
                let others = group * GROUP..self.points.blocks().min((group + 1) * GROUP);
                context.monitor.advance(others.len())?;
                if !from.is_some_and(|from| {
                    from.farther_than(&groups[group], collector.greatest_limit())
                }) {
                    for other in nearest_first(from, others, &self.points.bounds) {
                        sweeper.one_way(&mut collector, own, other);
                    }
                }
            }
            let misjudged = collector.finish(rows, &mut sweeper.tools);
            lock(&rooms).push(lists);
            Ok(misjudged)
        });
        let misjudged = misjudged.collect::<Result<Vec<_>>>()?.concat();
        Ok((graph, misjudged))
    }
}

/// Some of the `boxes`, starting with those likeliest to tighten the limits of the queries in `from`.
fn nearest_first(from: Option<&Bounds>, some: Range<usize>, boxes: &[Bounds]) -> Vec<usize> {
    let mut order: Vec<usize> = some.collect();
    if let Some(from) = from {
        order.sort_by_cached_key(|&other| from.separation(&boxes[other]).to_bits());
    }
    order
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn sweep_each_pair_once<'t, 's>(
    task: Task<'t>,
    lists: &'t mut [U64s],
    sweeper: impl Fn() -> Sweeper<'s> + Sync,
) -> Result<Vec<Collector<'t>>> {
    let (context, blocks) = (task.context, task.points.blocks());
    let lists = lists.chunks_mut(task.points.block * list_vectors(task.search.k));
    let collectors: Vec<_> = lists
        .enumerate()
        .map(|(block, lists)| Mutex::new(Collector::new(task, block, lists)))
        .collect();
    context.monitor.begin(SEARCHING, blocks * (blocks + 1) / 2);

    // Round r pairs block b with b xor r. No block is in two tiles of a round, so threads seldom
    // wait for each other, and early rounds pair blocks that are close in the spatial order.
    let rounds = 0..blocks.next_power_of_two();
    let tiles = rounds.flat_map(|round| (0..blocks).map(move |a| (a, a ^ round)));
    let tiles = Mutex::new(tiles.filter(|&(a, b)| a <= b && b < blocks));
    let next_tile = || lock(&tiles).next();
    (0..rayon::current_num_threads().min(blocks))
        .into_par_iter()
        .try_for_each(|_| {
            let mut sweeper = sweeper();
            while let Some((a, b)) = next_tile() {
                let mut first = lock(&collectors[a]);
                if a == b {
                    sweeper.one_way(&mut first, a, a);
                } else {
                    sweeper.both_ways(&mut first, a, &mut lock(&collectors[b]), b);
                }
                context.monitor.advance(1)?;
            }
            Ok(())
        })?;
    Ok(collectors
        .into_iter()
        .map(|held| held.into_inner().unwrap_or_else(PoisonError::into_inner))
        .collect())
}
