//! The k-d tree of linfa-nn, held to this crate's contract.
//!
//! linfa-nn only proposes candidates. It returns no distances and breaks ties its own way, so the
//! candidates are widened past the last tie and then ranked like those of any other engine.

use linfa_ndarray::{Array2, aview1};
use linfa_nn::distance::{Distance, L1Dist, L2Dist, LInfDist};
use linfa_nn::{KdTree, NearestNeighbour};
use rayon::prelude::*;

use super::ruler::Ruler;
use super::selection::Selection;
use super::{Context, SEARCHING};
use crate::{Error, Graph, Metric, Result, Search};

pub(crate) fn nearest(context: Context<'_>, search: &Search<'_>) -> Result<Graph> {
    match context.space.metric().unwrap_or_default() {
        Metric::Euclidean | Metric::Cosine => nearest_by(context, search, L2Dist),
        Metric::Manhattan => nearest_by(context, search, L1Dist),
        Metric::Chebyshev => nearest_by(context, search, LInfDist),
        Metric::Hamming => super::scan::nearest(context, search),
    }
}

fn nearest_by(
    context: Context<'_>,
    search: &Search<'_>,
    metric: impl Distance<f64>,
) -> Result<Graph> {
    let Context { space, monitor, .. } = context;
    let failed =
        |cause: &dyn std::fmt::Display| Error::Mismatch(format!("linfa-nn failed: {cause}"));
    let columns = space.values().columns();
    let mut values = vec![0.0; space.len() * columns];
    values
        .chunks_mut(columns)
        .enumerate()
        .for_each(|(point, row)| space.load(point, row));
    let values = Array2::from_shape_vec((space.len(), columns), values).expect("one row per point");
    let tree = KdTree
        .from_batch(&values, metric)
        .map_err(|error| failed(&error))?;

    let queries = search.queries.count(space);
    let mut graph = Graph::empty(search.k, (0..queries as u32).collect())?;
    monitor.begin(SEARCHING, queries);
    graph.batches(64).try_for_each(|mut batch| {
        let (mut selection, mut loaded) = (Selection::new(context.level), vec![0.0; columns]);
        let mut ruler = Ruler::new(context, search.queries);
        for (row, &query) in batch.queries.iter().enumerate() {
            let query = query as usize;
            search.queries.load(space, query, 0, &mut loaded);
            for width in (0..).map(|doublings| (search.k + 2) << doublings) {
                let found = tree
                    .k_nearest(aview1(&loaded), width)
                    .map_err(|error| failed(&error))?;
                selection.start(search, query);
                let points: Vec<u32> = found.iter().map(|&(_, point)| point as u32).collect();
                let mut farthest = 0.0;
                for (&distance, point) in ruler.distances(query, &points).iter().zip(points) {
                    farthest = distance;
                    if search.allows(query, point as usize) {
                        selection.offer(distance, point);
                    }
                }
                // The margin covers linfa-nn's own rounding.
                if found.len() < width || farthest * (1.0 - 1e-9) > selection.bound() {
                    break;
                }
            }
            batch.set(row, selection.sorted());
        }
        monitor.advance(batch.queries.len())
    })?;
    Ok(graph)
}
