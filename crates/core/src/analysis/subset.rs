//! Analyses in which some input rows have no point.

use std::sync::Arc;

use conedim_neighbors::Search;

use super::duplicates::RowMap;
use super::index_of;
use crate::{Analysis, Result};

/// The point of a row that has none.
pub(super) const LEFT_OUT: u32 = u32::MAX;

impl Analysis<'_> {
    /// An analysis of only these points. Each keeps its row, so a Theiler window still applies and
    /// [`per_row`](Self::per_row) marks the other rows as not examined.
    ///
    /// # Panics
    /// Unless `points` exist, ascend and are at least one.
    pub fn subset(&self, points: &[u32]) -> Result<Analysis<'static>> {
        assert!(points.is_sorted(), "a subset's points must ascend");
        self.require_whole("taking a subset")?;
        let mut renumbered = vec![LEFT_OUT; self.len()];
        for (&old, new) in points.iter().zip(0..) {
            renumbered[old as usize] = new;
        }
        let point_of_row = match &self.row_map {
            None => renumbered,
            Some(map) => {
                let renumber =
                    |&old: &u32| renumbered.get(old as usize).map_or(LEFT_OUT, |&new| new);
                map.point_of_row.iter().map(renumber).collect()
            }
        };
        let row_of_point = points
            .iter()
            .map(|&point| self.row_of(point as usize) as u32)
            .collect();
        let index = index_of(self.space().select(points), &self.settings);
        Ok(Analysis {
            row_map: Some(Arc::new(RowMap {
                point_of_row,
                row_of_point,
            })),
            notes: self.notes.clone(),
            ..Analysis::of_index(index, self.settings.clone())
        })
    }

    /// For each point, the position in `points` of the one that is nearest to it.
    pub fn nearest_among(&self, points: &[u32]) -> Result<Vec<u32>> {
        let space = self.space();
        if space.columns().is_some() {
            let index = index_of(space.select(points), &self.settings);
            let graph = index.nearest(&Search::new(1).outside_queries(space))?;
            return Ok(graph.rows().map(|row| row.indices[0]).collect());
        }
        let nearest = |point: usize| {
            let distances = points
                .iter()
                .map(|&other| space.distance(point, other as usize));
            distances
                .zip(0..)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, position)| position)
        };
        Ok((0..space.len()).filter_map(nearest).collect())
    }

    /// Adds rows without a point at the end, up to `rows` in all.
    pub(crate) fn padded(self, rows: usize) -> Self {
        let mut point_of_row = match &self.row_map {
            None => (0..self.len() as u32).collect(),
            Some(map) => map.point_of_row.clone(),
        };
        point_of_row.resize(rows, LEFT_OUT);
        let row_of_point = (0..self.len())
            .map(|point| self.row_of(point) as u32)
            .collect();
        Self {
            row_map: Some(Arc::new(RowMap {
                point_of_row,
                row_of_point,
            })),
            ..self
        }
    }
}
