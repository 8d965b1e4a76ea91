//! From the table of all pairs to the exact neighbours.

use std::ops::Range;

use rayon::prelude::*;

use super::{Table, wave_length};
use crate::distance::{runs, with_norm};
use crate::engines::ruler::Ruler;
use crate::engines::selection::Selection;
use crate::engines::tiles::candidates::{candidate, point_of};
use crate::engines::tiles::copies;
use crate::engines::tiles::sieve::{List, Sieve, Task};
use crate::engines::{Context, SEARCHING};
use crate::norm::Norm;
use crate::search::Queries;
use crate::simd::LANES;
use crate::{Graph, Result, Search};

/// Fewer runs are measured at a time if their totals would be more than this.
const MOST_PARTIAL_TOTALS: usize = 1 << 25;

impl Table {
    pub fn nearest(&self, context: Context<'_>, search: &Search<'_>) -> Result<Graph> {
        let space = context.space;
        let own = |query: usize| search.queries.locate(space, query).1 as u32;
        let mut shortlists = self.shortlists(context, search);
        // Copies tie, but only the first k + 1 can be neighbours, unless a window rules those out.
        if search.window.is_none()
            && shortlists
                .iter()
                .any(|points| points.len() > 2 * search.k + 64)
        {
            let earlier = copies::by_point(space);
            for points in &mut shortlists {
                points.retain(|&point| earlier[point as usize] as usize <= search.k);
            }
        }
        let mut pairs = Pairs::new(
            space.len(),
            shortlists
                .iter()
                .enumerate()
                .flat_map(|(query, points)| points.iter().map(move |&point| (own(query), point))),
        );
        with_norm!(space.metric().unwrap_or_default(), |N| pairs
            .measure::<N>(context))?;

        let mut graph = Graph::empty(search.k, (0..shortlists.len() as u32).collect())?;
        graph.batches(LANES).for_each(|mut rows| {
            let mut selection = Selection::new(context.level);
            for (row, query) in rows.queries.iter().map(|&query| query as usize).enumerate() {
                selection.start(search, query);
                for &point in &shortlists[query] {
                    selection.offer(pairs.distance(own(query), point), point);
                }
                rows.set(row, selection.sorted());
            }
        });
        Ok(graph)
    }

    /// For each query, the points that the brackets cannot rule out.
    fn shortlists(&self, context: Context<'_>, search: &Search<'_>) -> Vec<Vec<u32>> {
        let (space, points) = (context.space, &self.points);
        let task = Task {
            context,
            search,
            gain: self.gain / space.unit(),
            queries: points,
            points,
            guessing: false,
        };
        let vectors = space.len().div_ceil(LANES);
        let scratch = || (Sieve::new(task, vectors), vec![[0; LANES]; vectors]);
        let queries = (0..search.queries.count(space)).into_par_iter();
        queries
            .map_init(scratch, |(sieve, room), query| {
                let position = search.queries.locate(space, query).1;
                for (point, (place, &tag)) in room
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(&points.tags[..space.len()])
                    .enumerate()
                {
                    *place = candidate(tag, self.total(position, point));
                }
                let mut list = List {
                    query,
                    position,
                    room,
                    len: space.len(),
                    limit: task.above(search.ceiling(query)),
                };
                sieve.sift(&mut list, search.k, 0);

                list.candidates()
                    .iter()
                    .map(|&candidate| point_of(candidate))
                    .collect()
            })
            .collect()
    }
}

/// Pairs of points, each kept once, under its earlier point.
struct Pairs {
    /// For each point, its later partners in ascending order.
    partners: Vec<Vec<u32>>,
    /// For each point, the distances to those.
    distances: Vec<Vec<f64>>,
}

impl Pairs {
    fn new(points: usize, pairs: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut partners = vec![Vec::new(); points];
        pairs.for_each(|(a, b)| partners[a.min(b) as usize].push(a.max(b)));
        partners.par_iter_mut().for_each(|partners| {
            partners.sort_unstable();
            partners.dedup();
        });
        let distances = partners
            .iter()
            .map(|partners| vec![0.0; partners.len()])
            .collect();
        Self {
            partners,
            distances,
        }
    }

    fn measure<N: Norm>(&mut self, context: Context<'_>) -> Result<()> {
        let space = context.space;
        let runs: Vec<Range<usize>> = runs(space.values().columns()).collect();
        let count: usize = self.partners.iter().map(Vec::len).sum();
        let affordable = (MOST_PARTIAL_TOTALS / count.max(1)).max(2);
        let mut parts = vec![vec![0.0; count]; wave_length().min(runs.len()).min(affordable)];
        context.monitor.begin(SEARCHING, runs.len());
        for wave in runs.chunks(parts.len()) {
            parts.par_iter_mut().zip(wave).for_each(|(part, run)| {
                let (mut ruler, mut rest) = (Ruler::new(context, Queries::All), &mut part[..]);
                for (point, partners) in self.partners.iter().enumerate() {
                    let totals = rest
                        .split_off_mut(..partners.len())
                        .expect("one total per pair");
                    ruler.totals(point, run.clone(), partners, totals);
                }
            });
            // Runs are added in order, as in the distance routine.
            for part in &parts[..wave.len()] {
                let mut part = part.iter();
                for totals in &mut self.distances {
                    totals
                        .iter_mut()
                        .zip(&mut part)
                        .for_each(|(total, &part)| *total = N::merge(*total, part));
                }
            }
            context.monitor.advance(wave.len())?;
        }
        for total in self.distances.iter_mut().flatten() {
            *total = N::finish(*total) * space.unit();
        }
        Ok(())
    }

    fn distance(&self, a: u32, b: u32) -> f64 {
        let first = a.min(b) as usize;
        self.distances[first][self.partners[first].partition_point(|&other| other < a.max(b))]
    }
}
