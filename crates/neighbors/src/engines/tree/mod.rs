//! A balanced k-d tree with sixteen points in each leaf, for data with few columns.
//!
//! Leaves hold their points column by column, one point per SIMD lane, and add terms in the order
//! of the distance routine. Rounding is monotonic, so a bound computed the same way from a node's
//! box holds exactly, with no margin.

mod batch;
mod count;
mod nodes;
mod shortlists;
mod single;

use rayon::prelude::*;

use self::batch::BatchSearch;
pub(crate) use self::nodes::Tree;
use self::single::SingleSearch;
use super::order::spatial_order;
use super::{Context, SEARCHING};
use crate::distance::with_norm;
use crate::search::Queries;
use crate::simd::{LANES, with_isa};
use crate::{Graph, Result, Search};

impl Tree {
    pub fn nearest(&self, context: Context<'_>, search: &Search<'_>) -> Result<Graph> {
        let Context {
            space,
            monitor,
            level,
        } = context;
        let mut graph = Graph::empty(search.k, self.query_order(context, search.queries))?;
        monitor.begin(SEARCHING, graph.len());
        let batched = BatchSearch::suits(search, space.len());
        let scratch = || {
            (
                SingleSearch::new(self, context, search),
                batched.then(|| BatchSearch::new(self, space.unit(), search.k)),
            )
        };
        let leaves_per_job = (graph.len() / (64 * LANES)).clamp(1, 32);
        let jobs = graph.batches(leaves_per_job * LANES).enumerate();
        jobs.try_for_each_init(scratch, |(single, lanes), (job, mut rows)| {
            with_norm!(space.metric().unwrap_or_default(), |N| with_isa!(
                level,
                |isa| {
                    for first in (0..rows.queries.len()).step_by(LANES) {
                        let mut open = [Some(f64::INFINITY); LANES];
                        if let Some(lanes) = lanes {
                            open = lanes.run::<N, _>(
                                isa,
                                job * leaves_per_job + first / LANES,
                                &mut rows,
                                first,
                            );
                        }
                        for (row, bound) in (first..rows.queries.len()).zip(open) {
                            if let Some(bound) = bound {
                                single.run::<N, _>(isa, rows.queries[row] as usize, bound);
                                rows.set(row, single.selection.sorted());
                            }
                        }
                    }
                }
            ));
            monitor.advance(rows.queries.len())
        })?;
        Ok(graph)
    }

    /// The share of the leaves that a search from a typical point has to open.
    pub fn share_visited(&self, context: Context<'_>, k: usize) -> f64 {
        const PROBES: usize = 12;
        let search = Search::new(k);
        let mut single = SingleSearch::new(self, context, &search);
        let mut visited = 0;
        with_norm!(context.space.metric().unwrap_or_default(), |N| with_isa!(
            context.level,
            |isa| {
                for probe in 0..PROBES {
                    let point = self.points[(2 * probe + 1) * self.points.len() / (2 * PROBES)];
                    visited += single.run::<N, _>(isa, point as usize, f64::INFINITY);
                }
            }
        ));
        visited as f64 / (PROBES * self.root().end) as f64
    }

    /// The queries in an order that keeps nearby ones together.
    fn query_order(
        &self,
        Context { space, monitor, .. }: Context<'_>,
        queries: Queries<'_>,
    ) -> Vec<u32> {
        if let Queries::All = queries {
            return self.points.clone();
        }
        let mut values = vec![0.0; queries.count(space) * self.columns];
        values
            .chunks_mut(self.columns)
            .enumerate()
            .for_each(|(query, row)| queries.load(space, query, 0, row));
        spatial_order(&values, self.columns, |_| 1.0, LANES, monitor)
    }
}
