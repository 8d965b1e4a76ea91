//! The neighbourhoods of a set of centres, as a view of a cached graph.

use std::sync::Arc;

use conedim_neighbors::Graph;
use rayon::prelude::*;

use super::settled::Settled;
use crate::{Analysis, Centres, Result, Space};

/// One neighbourhood for each centre.
#[derive(Debug)]
pub struct Neighborhoods<'n> {
    pub(super) analysis: &'n Analysis<'n>,
    pub(super) graph: Arc<Graph>,
    /// Whether the graph has a row for every point, as opposed to one for each centre.
    pub(super) of_all_points: bool,
    pub(super) centres: Centres,
    pub(super) k: usize,
    pub(super) settled: Settled,
}

impl Neighborhoods<'_> {
    /// The number of centres.
    pub fn len(&self) -> usize {
        self.centres.count(self.analysis.len())
    }

    /// Whether there are no centres.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The most neighbours that any neighbourhood has.
    pub fn k(&self) -> usize {
        self.k
    }

    /// The centres.
    pub fn centres(&self) -> &Centres {
        &self.centres
    }

    /// The neighbourhood of the centre at `position`.
    #[inline]
    pub fn get(&self, position: usize) -> Neighborhood<'_> {
        self.neighborhood(position, self.row(position))
    }

    /// Applies `each` to every neighbourhood in parallel. The results are in order of the centres.
    pub fn map<T: Send>(&self, each: impl Fn(Neighborhood<'_>) -> T + Sync) -> Result<Vec<T>> {
        self.map_with(|| (), |(), around| each(around))
    }

    /// As [`map`](Self::map), with scratch memory from `scratch` that is reused between calls.
    pub fn map_with<S, T: Send>(
        &self,
        scratch: impl Fn() -> S + Sync + Send,
        each: impl Fn(&mut S, Neighborhood<'_>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let monitor = &self.analysis.settings().monitor;
        monitor.begin("examining neighbourhoods", self.len());
        // In the graph's own order, rows are read in sequence and their points are still in cache.
        let stored = self.centres == Centres::All;
        let position = |step: usize| {
            if stored {
                self.graph.order()[step] as usize
            } else {
                step
            }
        };
        let run = (self.len() / 256).clamp(1, 1024);
        let runs: Vec<Vec<T>> = (0..self.len().div_ceil(run))
            .into_par_iter()
            .map_init(scratch, |scratch, index| {
                let steps = index * run..self.len().min((index + 1) * run);
                let len = steps.len();
                let results = steps.map(|step| {
                    // One neighbourhood can take seconds, so each asks whether to stop.
                    monitor.check()?;
                    let row = if stored {
                        self.graph.stored(step)
                    } else {
                        self.row(step)
                    };
                    Ok(each(scratch, self.neighborhood(position(step), row)))
                });
                let results = results.collect::<Result<Vec<T>>>()?;
                monitor.advance(len)?;
                Ok(results)
            })
            .collect::<Result<_>>()?;

        let mut ordered: Vec<Option<T>> = (0..self.len()).map(|_| None).collect();
        for (step, result) in runs.into_iter().flatten().enumerate() {
            ordered[position(step)] = Some(result);
        }
        Ok(ordered
            .into_iter()
            .map(|result| result.expect("each centre is visited"))
            .collect())
    }

    #[inline]
    fn row(&self, position: usize) -> conedim_neighbors::Row<'_> {
        self.graph.row(if self.of_all_points {
            self.centres.point(position)
        } else {
            position
        })
    }

    #[inline]
    fn neighborhood<'s>(
        &'s self,
        position: usize,
        row: conedim_neighbors::Row<'s>,
    ) -> Neighborhood<'s> {
        let size = self.k.min(row.indices.len());
        Neighborhood {
            position,
            centre: self.centres.point(position),
            indices: &self.settled.indices(position).unwrap_or(row.indices)[..size],
            distances: &row.distances[..size],
            space: self.analysis.space(),
            analysis: self.analysis,
        }
    }
}

/// One centre and its neighbours, nearest first.
#[derive(Debug, Clone, Copy)]
pub struct Neighborhood<'n> {
    /// Where the centre stands among the centres.
    pub position: usize,
    /// The centre, as a distinct point.
    pub centre: usize,
    /// The neighbours, as distinct points.
    pub indices: &'n [u32],
    /// Their distances from the centre, in the data's units, which may be as extreme as 1e150.
    pub distances: &'n [f64],
    /// The analysis's, except around a query, which has a small one of its own.
    pub(super) space: &'n Space<'n>,
    pub(super) analysis: &'n Analysis<'n>,
}

impl Neighborhood<'_> {
    /// The most that [`rounding`](Self::rounding) gives.
    pub(super) const MOST_ROUNDING: f64 = 1e-3;

    /// The number of neighbours.
    #[inline]
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Whether there is no neighbour.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// The distance to the farthest neighbour, or 0 without one.
    #[inline]
    pub fn radius(&self) -> f64 {
        self.distances.last().copied().unwrap_or(0.0)
    }

    /// The nearest `k` of these neighbours, or all if there are fewer.
    #[inline]
    pub fn prefix(&self, k: usize) -> Self {
        let k = k.min(self.len());
        Self {
            indices: &self.indices[..k],
            distances: &self.distances[..k],
            ..*self
        }
    }

    /// The neighbours that are kept, which are copied to the two buffers.
    pub(crate) fn filtered<'f>(
        &'f self,
        is_kept: impl Fn(u32) -> bool,
        indices: &'f mut Vec<u32>,
        distances: &'f mut Vec<f64>,
    ) -> Neighborhood<'f> {
        indices.resize(self.len(), 0);
        distances.resize(self.len(), 0.0);
        // Each is written and then kept or overwritten, as a branch here could not be predicted.
        let mut kept = 0;
        for (&point, &distance) in self.indices.iter().zip(self.distances) {
            (indices[kept], distances[kept]) = (point, distance);
            kept += usize::from(is_kept(point));
        }
        Neighborhood {
            indices: &indices[..kept],
            distances: &distances[..kept],
            ..*self
        }
    }

    /// The data that the indices refer to.
    #[inline]
    pub fn space(&self) -> &Space<'_> {
        self.space
    }

    /// Fills `out` with the vectors to the neighbours, one per row, in units of the radius.
    ///
    /// # Panics
    /// On a distance matrix, which has no coordinates; [`gram`](Self::gram) works on both.
    pub fn offsets(&self, out: &mut Vec<f64>) {
        self.space()
            .offsets(self.centre, self.indices, self.unit(), out);
    }

    /// Fills `out` with the k x k dot products of the vectors to the neighbours, in units of the
    /// radius.
    pub fn gram(&self, out: &mut Vec<f64>) {
        self.space()
            .gram(self.centre, self.indices, self.unit(), out);
    }

    /// How far rounding may have moved a neighbour relative to the centre, in units of the radius.
    ///
    /// Two distances that differ by less are tied, and a dot product of two offsets `a` and `b` is
    /// uncertain by about this times `|a| + |b|`, or times 2 if it comes from a distance matrix.
    pub fn rounding(&self) -> f64 {
        let space = self.space();
        // A value computed in f64 has usually been rounded a few times, and one stored as f32 once.
        let error = space.precision().max(8.0 * f64::EPSILON);
        // A point near the origin may have got there by cancellation, so it is no more exact than most.
        let magnitude = space.magnitude(self.centre) + self.analysis.typical_magnitude();
        (error * (2.0 + magnitude / self.unit())).clamp(1e-12, Self::MOST_ROUNDING)
    }

    fn unit(&self) -> f64 {
        if self.radius() > 0.0 {
            self.radius()
        } else {
            1.0
        }
    }
}
