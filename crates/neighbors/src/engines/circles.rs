//! A filter for columns that wrap: each is bent into a circle of its own length.
//!
//! A chord is never longer than its arc, so Euclidean distances between the bent points are lower
//! bounds, which the fast engines can search by. They are close for near neighbours.

use std::f64::consts::TAU;

use ndarray::Array2;
use rayon::prelude::*;

use super::selection::Selection;
use super::{Context, scan};
use crate::search::Queries;
use crate::{Graph, MAX_K, Metric, Result, Row, Search, Space};

/// The most candidates that are held at a time.
const CANDIDATES: usize = 1 << 23;

/// The bent points.
pub(crate) fn bend(space: &Space<'_>) -> Result<Space<'static>> {
    let (points, periods) = (space.values(), space.values().periods().unwrap_or_default());
    let mut values = Vec::new();
    for row in 0..points.rows() {
        for (column, &period) in periods.iter().enumerate() {
            let value = points.get(row, column);
            match period {
                Some(period) => {
                    let (sine, cosine) = (value % period / period * TAU).sin_cos();
                    values.extend([sine, cosine].map(|side| side * (period / TAU)));
                }
                None => values.push(value),
            }
        }
    }
    let bent = Array2::from_shape_vec((points.rows(), values.len() / points.rows()), values);
    Space::new(bent.expect("every row is as long"), Metric::Euclidean)
}

/// Whether `search` is worth filtering. Only a Euclidean distance is close to its bound.
pub(crate) fn suits(space: &Space<'_>, search: &Search<'_>) -> bool {
    space.values().periods().is_some()
        && space.metric() == Some(Metric::Euclidean)
        && !matches!(search.queries, Queries::Foreign(_))
}

/// Takes ever more candidates from `by_chords`, until each query's last neighbour is nearer than
/// any point that is left can be.
pub(crate) fn nearest(
    context: Context<'_>,
    search: &Search<'_>,
    by_chords: impl Fn(&Search<'_>) -> Result<Graph>,
) -> Result<Graph> {
    let space = context.space;
    let own = |query: &u32| search.queries.locate(space, *query as usize).1 as u32;
    let mut open: Vec<u32> = (0..search.queries.count(space) as u32).collect();
    let mut graph = Graph::empty(search.k, open.clone())?;
    // Bending and subtracting round in proportion to the values, however near two points are.
    let wrapped = space
        .values()
        .periods()
        .unwrap_or_default()
        .iter()
        .enumerate()
        .filter_map(|(column, period)| Some((column, (*period)?)));
    let size = |(column, period)| {
        (0..space.len())
            .map(|row| space.values().get(row, column).abs())
            .fold(period, f64::max)
    };
    let slack = 64.0 * f64::EPSILON * wrapped.map(size).sum::<f64>();

    let mut wanted = search.k + search.k / 2 + 8;
    while !open.is_empty() && wanted <= MAX_K.min(space.len() / 8) {
        let mut unsure = Vec::new();
        for queries in open.chunks(CANDIDATES / wanted) {
            let points: Vec<u32> = queries.iter().map(own).collect();
            let found = by_chords(&Search::new(wanted).queries(&points).window(search.window))?;
            let settle = |selection: &mut Selection, (row, &query): (usize, &u32)| {
                let chords = found.row(row);
                selection.start(search, query as usize);
                for &point in chords.indices {
                    selection.offer(space.distance(points[row] as usize, point as usize), point);
                }
                let best = selection.sorted();
                let reach = best
                    .distances
                    .get(search.k - 1)
                    .copied()
                    .unwrap_or(search.ceiling(query as usize));
                let is_sure = chords
                    .distances
                    .get(wanted - 1)
                    .is_none_or(|&last| reach * (1.0 + 1e-9) + slack < last);
                is_sure.then(|| (best.indices.to_vec(), best.distances.to_vec()))
            };
            let settled: Vec<_> = queries
                .par_iter()
                .enumerate()
                .map_init(|| Selection::new(context.level), settle)
                .collect();
            for (&query, row) in queries.iter().zip(settled) {
                match row {
                    Some((indices, distances)) => graph.replace(
                        query as usize,
                        Row {
                            indices: &indices,
                            distances: &distances,
                        },
                    ),
                    None => unsure.push(query),
                }
            }
        }
        (open, wanted) = (unsure, 4 * wanted);
    }
    if !open.is_empty() {
        let points: Vec<u32> = open.iter().map(own).collect();
        let ceilings: Vec<f64> = open
            .iter()
            .map(|&query| search.ceiling(query as usize))
            .collect();
        let rest = scan::nearest(context, &search.queries(&points).within_each(&ceilings))?;
        open.iter()
            .zip(rest.rows())
            .for_each(|(&query, row)| graph.replace(query as usize, row));
    }
    Ok(graph)
}
