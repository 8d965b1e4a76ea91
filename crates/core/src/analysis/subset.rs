//! Analyses in which some input rows have no point.

use std::sync::Arc;

use conedim_neighbors::Search;

use super::duplicates::{LEFT_OUT, RowMap};
use super::index_of;
use crate::{Analysis, Error, Points, Result, Space};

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
        Ok(self.part(points, point_of_row, self.rows_of(points)))
    }

    /// For each point, the position in `points` of the one that is nearest to it.
    pub fn nearest_among(&self, points: &[u32]) -> Result<Vec<u32>> {
        self.neighbors_among(points, None, 1)
    }

    /// For each of `centres`, or each point, the positions in `points` of the `k` that are nearest
    /// to it, one list after another. A centre that is among `points` is its own nearest.
    pub fn neighbors_among(
        &self,
        points: &[u32],
        centres: Option<&[u32]>,
        k: usize,
    ) -> Result<Vec<u32>> {
        let space = self.space();
        if space.columns().is_some() {
            let index = index_of(space.select(points), &self.settings);
            let chosen = centres.map(|centres| space.select(centres));
            let search = Search::new(k);
            let graph = match &chosen {
                Some(chosen) => index.nearest(&search.outside_queries(chosen))?,
                None => index.nearest(&search.outside_queries(space))?,
            };
            return Ok(graph.rows().flat_map(|row| row.indices).copied().collect());
        }
        let nearest = |at: usize| {
            let centre = centres.map_or(at, |centres| centres[at] as usize);
            let distance = |&other: &u32| space.distance(centre, other as usize);
            let mut all: Vec<(f64, u32)> = points.iter().map(distance).zip(0..).collect();
            all.sort_by(|a, b| a.0.total_cmp(&b.0));
            all.into_iter().take(k).map(|(_, position)| position)
        };
        let count = centres.map_or(space.len(), <[u32]>::len);
        Ok((0..count).flat_map(nearest).collect())
    }

    /// The same points as part of an input of `total` rows, in which this one's rows are `rows`.
    ///
    /// # Panics
    /// Unless `rows` has one entry for each row, and they ascend and lie below `total`.
    pub fn at_rows(self, rows: &[u32], total: usize) -> Self {
        assert!(rows.len() == self.rows() && rows.is_sorted());
        let mut point_of_row = vec![LEFT_OUT; total];
        for (own, &row) in rows.iter().enumerate() {
            let map = self.row_map.as_ref();
            point_of_row[row as usize] = map.map_or(own as u32, |map| map.point_of_row[own]);
        }
        let row_of_point = (0..self.len()).map(|point| rows[self.row_of(point)]);
        Self {
            row_map: Some(Arc::new(RowMap {
                point_of_row,
                row_of_point: row_of_point.collect(),
                rows: total,
            })),
            ..self
        }
    }

    /// An analysis in which every merged row is a point again, or `None` if no row was merged.
    pub fn with_repeats(&self) -> Option<Analysis<'static>> {
        let mut point_of_row = self.row_map.as_ref()?.point_of_row.clone();
        let (mut points, mut rows) = (Vec::new(), Vec::new());
        for (row, point) in (0..).zip(&mut point_of_row) {
            if *point != LEFT_OUT {
                points.push(std::mem::replace(point, rows.len() as u32));
                rows.push(row);
            }
        }
        (points.len() > self.len()).then(|| self.part(&points, point_of_row, rows))
    }

    /// The same points, rows and notes with other coordinates, one row of them for each point.
    pub fn with_coordinates(
        &self,
        points: impl Into<Points<'static>>,
    ) -> Result<Analysis<'static>> {
        self.require_whole("changing the coordinates")?;
        let space = Space::new(points, self.settings.metric)?;
        if space.len() != self.len() {
            return Err(Error::Usage(format!(
                "each of the {} points needs coordinates",
                self.len()
            )));
        }
        Ok(Analysis {
            row_map: self.row_map.clone(),
            notes: self.notes.clone(),
            ..Analysis::of_index(index_of(space, &self.settings), self.settings.clone())
        })
    }

    /// The points that are a fair sample of the data: all, or the centres of streamed data.
    pub(crate) fn fair_sample(&self) -> Self {
        match &self.gathered {
            None => self.with_sample(self.settings.sample, self.settings.pointwise),
            Some(gathered) => {
                let centres = &gathered.sorted_centres;
                self.part(centres, Vec::new(), self.rows_of(centres))
            }
        }
    }

    fn rows_of(&self, points: &[u32]) -> Vec<u32> {
        let row = |&point: &u32| self.row_of(point as usize) as u32;
        points.iter().map(row).collect()
    }

    fn part(
        &self,
        points: &[u32],
        point_of_row: Vec<u32>,
        row_of_point: Vec<u32>,
    ) -> Analysis<'static> {
        let index = index_of(self.space().select(points), &self.settings);
        Analysis {
            row_map: Some(Arc::new(RowMap {
                point_of_row,
                row_of_point,
                rows: self.rows(),
            })),
            notes: self.notes.clone(),
            ..Analysis::of_index(index, self.settings.clone())
        }
    }
}
