//! Keeping the k best of a stream of exact distances.

use super::sorter::{Sorter, pack, unpack};
use crate::simd::Level;
use crate::{Row, Search};

/// The nearest points offered so far for one query, by (distance, index).
///
/// Candidates pile up unsorted and are cut back to k now and then, at a constant cost for each.
pub(crate) struct Selection {
    k: usize,
    floor: f64,
    /// Only keys up to this one can be among the result.
    bound: u128,
    /// How many keys there are when they are next cut back.
    full: usize,
    keys: Vec<u128>,
    /// The keys, unpacked for sorting.
    unpacked: (Vec<f64>, Vec<u32>),
    sorter: Sorter,
}

impl Selection {
    pub fn new(level: Level) -> Self {
        Self {
            k: 0,
            floor: 0.0,
            bound: 0,
            full: 0,
            keys: Vec::new(),
            unpacked: Default::default(),
            sorter: Sorter::new(level),
        }
    }

    pub fn start(&mut self, search: &Search<'_>, query: usize) {
        (self.k, self.full) = (search.k, search.k);
        self.floor = search.beyond.unwrap_or(-1.0);
        self.bound = pack(search.ceiling(query), u32::MAX);
        self.keys.clear();
    }

    /// Lowers the bound to a distance within which k neighbours are known to lie.
    pub fn limit(&mut self, distance: f64) {
        self.bound = self.bound.min(pack(distance, u32::MAX));
    }

    /// No point farther than this can be among the result.
    #[inline(always)]
    pub fn bound(&self) -> f64 {
        unpack(self.bound).0
    }

    /// Whether a point with at least this distance and index could be among the result.
    #[inline(always)]
    pub fn could_take(&self, distance: f64, point: u32) -> bool {
        pack(distance, point) <= self.bound
    }

    #[inline(always)]
    pub fn offer(&mut self, distance: f64, point: u32) {
        if distance > self.floor && self.could_take(distance, point) {
            self.keys.push(pack(distance, point));
            if self.keys.len() >= self.full {
                self.tighten();
            }
        }
    }

    /// Drops all but the best k, which lowers the bound.
    fn tighten(&mut self) {
        if self.keys.len() >= self.k {
            self.bound = *self.keys.select_nth_unstable(self.k - 1).1;
            self.keys.truncate(self.k);
            self.full = self.k + self.k.div_ceil(2);
        }
    }

    /// The result, nearest first.
    pub fn sorted(&mut self) -> Row<'_> {
        let (distances, points) = &mut self.unpacked;
        distances.clear();
        distances.extend(self.keys.iter().map(|&key| unpack(key).0));
        points.clear();
        points.extend(self.keys.iter().map(|&key| unpack(key).1));
        self.sorter
            .sort(distances, points)
            .part(0..self.k.min(points.len()))
    }
}
