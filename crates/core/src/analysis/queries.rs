//! The neighbourhoods of points that are not part of the data.

use conedim_neighbors::{Graph, Search};
use rayon::prelude::*;

use super::Neighborhood;
use crate::{Analysis, LocalFormula, Result, Space};

/// Each query's nearest points of the data. No query is a neighbour of another.
#[derive(Debug)]
pub struct QueryNeighborhoods<'q> {
    analysis: &'q Analysis<'q>,
    queries: &'q Space<'q>,
    graph: Graph,
}

impl Analysis<'_> {
    /// The `k` nearest points to each of `queries`, among those farther than `beyond`.
    ///
    /// A query that is a copy of a point does not have that point as a neighbour, and so gets the
    /// neighbourhood that the point itself has.
    pub fn around_queries<'q>(
        &'q self,
        queries: &'q Space<'q>,
        k: usize,
        beyond: Option<f64>,
    ) -> Result<QueryNeighborhoods<'q>> {
        self.require_whole("scoring queries")?;
        let search = Search::new(k + 1).outside_queries(queries);
        let search = beyond.into_iter().fold(search, Search::beyond);
        Ok(QueryNeighborhoods {
            analysis: self,
            queries,
            graph: self.index.nearest(&search)?,
        })
    }
}

impl QueryNeighborhoods<'_> {
    /// The value of `formula` at each query.
    pub fn apply(&self, formula: &LocalFormula) -> Result<Vec<f64>> {
        let after_query: Vec<u32> = (1..=formula.neighbors() as u32).collect();
        self.map(|around, scratch| {
            let around = around.prefix(formula.neighbors());
            if !formula.reads_directions() {
                return formula.at(around, scratch);
            }
            let data = self.analysis.space();
            let space = data.around_query(self.queries, around.position, around.indices);
            let local = Neighborhood {
                centre: 0,
                indices: &after_query[..around.len()],
                space: &space,
                ..around
            };
            formula.at(local, scratch)
        })
    }

    /// Applies `each` to the ascending distances from each query to its neighbours.
    pub fn map_distances<T: Send>(&self, each: impl Fn(&[f64]) -> T + Sync) -> Result<Vec<T>> {
        self.map(|around, _| each(around.distances))
    }

    /// The neighbourhoods that `each` sees have the query's nearest point in place of their centre.
    fn map<T: Send>(
        &self,
        each: impl Fn(Neighborhood<'_>, &mut Vec<f64>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let queries = (0..self.graph.len()).into_par_iter().with_min_len(16);
        let results = queries.map_init(Vec::new, |scratch, position| {
            self.analysis.settings().monitor.check()?;
            let row = self.graph.row(position);
            let all = Neighborhood {
                position,
                centre: row.indices.first().map_or(0, |&point| point as usize),
                indices: row.indices,
                distances: row.distances,
                space: self.analysis.space(),
                analysis: self.analysis,
            };
            let own = usize::from(starts_with_copy(&all));
            let others = Neighborhood {
                indices: &row.indices[own..],
                distances: &row.distances[own..],
                ..all
            };
            Ok(each(others, scratch))
        });
        results.collect()
    }
}

/// Whether the nearest point is the query itself, to within rounding.
fn starts_with_copy(around: &Neighborhood<'_>) -> bool {
    match around.distances {
        [0.0, ..] => true,
        // Working out the rounding reads a whole row, so the bound on it is tried first.
        [first, second, ..] if *first <= Neighborhood::MOST_ROUNDING * second => {
            *first <= around.prefix(2).rounding() * second
        }
        _ => false,
    }
}
