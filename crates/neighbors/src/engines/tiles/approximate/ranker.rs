//! From a list to a row of the graph, by exact distances.

use super::lists::Lists;
use crate::Row;
use crate::engines::Context;
use crate::engines::ruler::Ruler;
use crate::engines::sorter::Sorter;
use crate::search::Queries;

pub(super) struct Ranker<'r> {
    k: usize,
    ruler: Ruler<'r>,
    sorter: Sorter,
    points: Vec<u32>,
}

impl<'r> Ranker<'r> {
    pub fn new(context: Context<'r>, k: usize) -> Self {
        Self {
            k,
            ruler: Ruler::new(context, Queries::All),
            sorter: Sorter::new(context.level),
            points: Vec::new(),
        }
    }

    pub fn rank(&mut self, lists: &Lists<'_>, point: u32) -> Row<'_> {
        self.points.clear();
        self.points
            .extend(lists.lock(point).points().take(self.k + self.k / 8 + 2));
        let distances = self.ruler.distances(point as usize, &self.points);
        self.sorter
            .sort(distances, &self.points)
            .part(0..self.k.min(self.points.len()))
    }
}
