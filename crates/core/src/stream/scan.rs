//! The step that each block goes through.

use conedim_neighbors::Search;
use rayon::prelude::*;

use super::candidates::{Candidate, Candidates};
use super::validate::space_of;
use crate::analysis::index_of;
use crate::{Duplicates, Metric, Points, Result, Settings, Space};

/// A search for the nearest rows of some queries, to be made block by block.
#[derive(Debug)]
pub struct Scan<'a> {
    queries: Space<'a>,
    keep: usize,
    settings: Settings,
}

impl<'a> Scan<'a> {
    /// A search for the `keep` nearest rows of each query. Another process that makes a scan from
    /// the same parts can search a share of the blocks.
    pub fn new(queries: Space<'a>, keep: usize, settings: &Settings) -> Self {
        Self {
            queries,
            keep,
            settings: settings.clone(),
        }
    }

    /// The queries.
    pub fn queries(&self) -> &Space<'a> {
        &self.queries
    }

    /// The number of rows kept for each query.
    pub fn keep(&self) -> usize {
        self.keep
    }

    /// Adds to `found` the nearest rows of a block that starts at `first_row` of the data set.
    ///
    /// The more `found` holds already, the less of the block needs a close look.
    pub fn search(
        &self,
        first_row: usize,
        block: Points<'_>,
        found: &mut Candidates,
    ) -> Result<()> {
        if block.rows() == 0 {
            return Ok(());
        }
        let merging = self.settings.duplicates == Duplicates::Merge;
        let mut space = space_of(block, &self.settings, |row| first_row + row)?;
        let mut rows: Vec<u32> = (0..space.len() as u32).collect();
        let mut has_copies = vec![false; rows.len()];
        if merging {
            let first = space.first_copies();
            rows.retain(|&row| {
                let original = first[row as usize];
                has_copies[original as usize] |= original != row;
                original == row
            });
            if rows.len() < space.len() {
                space = space.select(&rows);
            }
        }

        let ceilings = found.ceilings();
        let mut search = Search::new(self.keep).outside_queries(&self.queries);
        if !ceilings.is_empty() {
            search = search.within_each(&ceilings);
        }
        let index = index_of(space, &self.settings);
        let graph = index.nearest(&search)?;

        let list = |scratch: &mut Vec<f64>, query: usize| {
            let nearest = graph.row(query);
            let candidate = |(&point, &distance): (&u32, &f64)| {
                let in_block = rows[point as usize] as usize;
                let row = (first_row + in_block) as u32;
                Candidate {
                    distance,
                    fingerprint: match merging {
                        true => fingerprint(index.space(), point as usize, scratch),
                        false => row.into(),
                    },
                    row,
                    has_copies: has_copies[in_block],
                }
            };
            nearest
                .indices
                .iter()
                .zip(nearest.distances)
                .map(candidate)
                .collect()
        };
        found.merge(Candidates {
            keep: self.keep,
            lists: (0..graph.len())
                .into_par_iter()
                .map_init(Vec::new, list)
                .collect(),
        });
        Ok(())
    }
}

/// A hash of a point that depends neither on its block nor on its number type.
fn fingerprint(space: &Space<'_>, point: usize, row: &mut Vec<f64>) -> u64 {
    let points = space.points().expect("a block has coordinates");
    row.resize(points.columns(), 0.0);
    points.read_row(point, row);
    if space.metric() == Some(Metric::Cosine) {
        let largest = row
            .iter()
            .fold(0.0, |largest, value| value.abs().max(largest));
        row.iter_mut().for_each(|value| *value /= largest);
    }
    row.iter().fold(0, |hash: u64, value| {
        // Adding 0 turns -0 into 0.
        let mixed = hash.rotate_left(29) ^ (value + 0.0).to_bits();
        (mixed ^ (mixed >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}
