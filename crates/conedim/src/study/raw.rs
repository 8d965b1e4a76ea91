//! Neighbours and pair counts of the rows as they are, with duplicates kept.

use serde::Serialize;

use super::layout::Layout;
use super::series::Embedded;
use super::{Options, Source};
use crate::neighbors::{Graph, Index, Search, Window};
use crate::{Centres, Duplicates, Points, Result, Settings, Space};

/// The correlation integral at chosen radii.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pairs {
    /// The radii, in the order given.
    pub radii: Vec<f64>,
    /// The pairs of rows at most each radius apart: exact, or estimated if there is a sample.
    pub pairs: Vec<u64>,
    /// Their share of all pairs.
    pub integral: Vec<f64>,
    /// The standard error of the integral, if it was counted around a sample of rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard_error: Option<Vec<f64>>,
}

/// The `k` nearest other rows of every row.
pub fn neighbor_graph<'a>(
    points: impl Into<Points<'a>>,
    k: usize,
    options: &Options,
) -> Result<Graph> {
    let (index, window) = prepare(points.into(), options)?;
    Ok(index.nearest(&Search::new(k).window(window).recall(options.recall))?)
}

/// The `k` nearest of `points` to each of `queries`. The sources give the names by which their
/// columns are matched.
pub fn query_graph<'a>(
    (points, source): (Points<'a>, &Source),
    (queries, of_queries): (Points<'_>, &Source),
    k: usize,
    options: &Options,
) -> Result<Graph> {
    options.check_for_queries()?;
    let (points, options) = options.settle_columns(points, &mut source.clone())?;
    let (points, layout) = Layout::scaling(points, source, &options)?;
    if k > points.rows() {
        let rows = points.rows();
        return Err(crate::Error::Data(format!(
            "k = {k} is more than the {rows} rows that are searched"
        )));
    }
    let queries = layout.apply(queries, of_queries.names.as_deref())?;
    let queries = Space::new(queries, options.metric)?;
    let index = index_of(Space::new(points, options.metric)?, &options);
    Ok(index.nearest(&Search::new(k).outside_queries(&queries))?)
}

/// Counts the pairs of rows within each radius.
pub fn pairs<'a>(points: impl Into<Points<'a>>, radii: &[f64], options: &Options) -> Result<Pairs> {
    let (index, window) = prepare(points.into(), options)?;
    let rows = index.space().len();
    let centres = Centres::sample(rows, options.sample.unwrap_or(rows), options.seed);
    let Some(centres) = centres.chosen() else {
        let counts = index.count_pairs(radii, window)?;
        return Ok(Pairs {
            integral: counts.integral(),
            radii: counts.radii,
            pairs: counts.pairs,
            standard_error: None,
        });
    };
    let counts = index.count_around(radii, Some(centres), window)?;
    let apart = rows.saturating_sub(window.map_or(0, |window| window.width)) as f64;
    let integral = counts.integral();
    Ok(Pairs {
        pairs: integral
            .iter()
            .map(|share| (share * apart * (apart - 1.0) / 2.0).round() as u64)
            .collect(),
        standard_error: Some(counts.sampling_error(rows)),
        radii: counts.radii,
        integral,
    })
}

fn prepare<'a>(
    points: Points<'a>,
    options: &Options,
) -> Result<(Index<'a>, Option<Window<'static>>)> {
    if options.window.is_some() {
        return Err(crate::Error::Usage(
            "neighbours and pair counts take no `window`".into(),
        ));
    }
    let (points, _) = options.settle_columns(points, &mut Source::default())?;
    let (points, _) = options.scaled(points)?;
    let (space, width) = match options.embed {
        Some(embed) => {
            let embedded =
                Embedded::new(points, embed, options, &Source::default())?.analysis(&Settings {
                    duplicates: Duplicates::Keep,
                    ..options.settings()
                })?;
            let all: Vec<u32> = (0..embedded.len() as u32).collect();
            (
                embedded.space().select(&all),
                Some(embedded.settings().theiler),
            )
        }
        None if options.distances => (Space::from_distances(points)?, options.theiler),
        None => (Space::new(points, options.metric)?, options.theiler),
    };
    let window = width
        .filter(|&width| width > 0)
        .map(|width| Window { width, times: None });
    Ok((index_of(space, options), window))
}

fn index_of<'a>(space: Space<'a>, options: &Options) -> Index<'a> {
    Index::new(space)
        .engine(options.engine)
        .monitor(options.monitor.clone())
}
