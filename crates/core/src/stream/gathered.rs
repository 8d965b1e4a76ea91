//! From the rows that a scan found to an analysis.

use std::collections::HashSet;

use rayon::prelude::*;

use super::Candidates;
use super::validate::space_of;
use crate::analysis::{index_of, near_copy_radius};
use crate::{Analysis, Duplicates, Error, Note, NoteCode, Points, Result, Settings, Space};

/// The centres and their candidates, in memory.
pub(super) struct Gathered<'g> {
    points: Points<'static>,
    /// The row of the data set that each of `points` is, ascending.
    rows: Vec<u32>,
    /// For each of `points`, the first that it is a copy or near-copy of, or itself.
    originals: Vec<u32>,
    /// The centres' rows, ascending.
    queries: &'g [u32],
    /// For each of them, how many distinct neighbours its list is sure to hold.
    complete: Vec<usize>,
    has_copies: bool,
}

impl<'g> Gathered<'g> {
    pub fn new(
        points: Points<'static>,
        rows: Vec<u32>,
        queries: &'g [u32],
        candidates: &Candidates,
        settings: &Settings,
    ) -> Result<Self> {
        let list_of = |query: usize| -> Vec<(f64, u32)> {
            let found = candidates.lists[query]
                .iter()
                .map(|each| (each.distance, each.row));
            let with_centre = std::iter::once((0.0, queries[query])).chain(found);
            with_centre
                .map(|(distance, row)| (distance, position(&rows, row)))
                .collect()
        };
        let lists: Vec<_> = (0..queries.len()).into_par_iter().map(list_of).collect();

        let mut originals: Vec<u32> = (0..rows.len() as u32).collect();
        if settings.duplicates == Duplicates::Merge {
            let space = space_of(points.view(), settings, |point| rows[point] as usize)?;
            let index = index_of(space, settings);
            let radius = near_copy_radius(&index)?.unwrap_or(0.0);
            let pairs = lists
                .par_iter()
                .flat_map_iter(|list| copies(index.space(), list, radius));
            for (first, copy) in pairs.collect::<Vec<_>>() {
                originals[copy as usize] = originals[copy as usize].min(first);
            }
            for point in 0..originals.len() {
                originals[point] = originals[originals[point] as usize];
            }
        }

        let complete = |list: &Vec<(f64, u32)>| {
            if list.len() <= candidates.keep {
                // The list never filled, so it holds all the data.
                return usize::MAX;
            }
            let distinct = list.iter().map(|&(_, point)| originals[point as usize]);
            distinct.collect::<HashSet<_>>().len() - 1
        };
        Ok(Self {
            complete: lists.par_iter().map(complete).collect(),
            has_copies: candidates
                .lists
                .iter()
                .flatten()
                .any(|each| each.has_copies),
            points,
            rows,
            originals,
            queries,
        })
    }

    /// The share of the centres that near-copies have left with fewer than `neighbors`.
    pub fn short_share(&self, neighbors: usize) -> f64 {
        let short = self.complete.iter().filter(|&&count| count < neighbors);
        short.count() as f64 / self.complete.len() as f64
    }

    /// The analysis around those of `centres`, in that order, that have their `neighbors`.
    pub fn into_analysis(
        self,
        centres: &[u32],
        neighbors: usize,
        total_rows: usize,
        settings: Settings,
    ) -> Result<Analysis<'static>> {
        let all = 0..self.rows.len() as u32;
        let distinct: Vec<u32> = all
            .filter(|&at| self.originals[at as usize] == at)
            .collect();
        let mut seen = HashSet::new();
        let centres: Vec<u32> = centres
            .iter()
            .filter(|&&row| self.complete[position(self.queries, row) as usize] >= neighbors)
            .map(|&row| {
                position(
                    &distinct,
                    self.originals[position(&self.rows, row) as usize],
                )
            })
            .filter(|&point| seen.insert(point))
            .collect();
        if centres.is_empty() {
            return Err(Error::Data(
                "every sampled row is surrounded by near-copies of a few rows; remove the \
                 near-copies, or keep them with the `duplicates` option"
                    .into(),
            ));
        }

        let merged = distinct.len() < self.rows.len();
        let rows = distinct.iter().map(|&at| self.rows[at as usize]).collect();
        let points = if merged {
            self.points.select(&distinct)
        } else {
            self.points
        };
        let analysis =
            Analysis::from_gathered(points, rows, centres, neighbors, total_rows, settings)?;
        if !merged && !self.has_copies {
            return Ok(analysis);
        }
        let message = "Some of the sampled rows and their neighbours have copies or near-copies, \
                       which were merged with them. The rest of the data was not checked.";
        Ok(analysis.with_note(Note::new(NoteCode::Duplicates, message)))
    }
}

fn position(sorted: &[u32], value: u32) -> u32 {
    sorted
        .binary_search(&value)
        .expect("the value is in the list") as u32
}

/// The pairs (earlier, later) of one list that are within `radius` of each other. By the triangle
/// inequality, only points at nearly the same distance from the query need comparing.
fn copies(space: &Space<'_>, list: &[(f64, u32)], radius: f64) -> Vec<(u32, u32)> {
    let mut pairs = Vec::new();
    for (at, &(distance, a)) in list.iter().enumerate() {
        let level = list[at + 1..]
            .iter()
            .take_while(|(other, _)| other - distance <= radius);
        let close =
            level.filter(|&&(_, b)| a != b && space.distance(a as usize, b as usize) <= radius);
        pairs.extend(close.map(|&(_, b)| (a.min(b), a.max(b))));
    }
    pairs
}
