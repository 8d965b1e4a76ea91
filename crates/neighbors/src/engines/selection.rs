//! Keeping the k best of a stream of exact distances.

use pulp::Simd;

use super::ranks::{PADDING, count_below};
use crate::Search;
use crate::buffer::{Aligned, aligned};
use crate::simd::{Isa, LANES, Level, U32s, with_isa};

/// Sorting by counting pays up to this many keys for each lane of the processor's vectors.
const COUNTED_PER_LANE: usize = 40;

/// The nearest points offered so far for one query, by (distance, index).
///
/// Candidates pile up unsorted and are cut back to k now and then, at a constant cost for each.
pub(crate) struct Selection {
    level: Level,
    k: usize,
    floor: f64,
    /// Only keys up to this one can be among the result.
    bound: u128,
    /// How many keys there are when they are next cut back.
    full: usize,
    keys: Vec<u128>,
    /// Room for sorting them.
    short_keys: Aligned<U32s>,
    placed: Vec<u128>,
}

impl Selection {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            k: 0,
            floor: 0.0,
            bound: 0,
            full: 0,
            keys: Vec::new(),
            short_keys: aligned(0),
            placed: Vec::new(),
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

    /// Offers points that are not many more than k, so that cutting back would not pay.
    pub fn offer_last(&mut self, distances: &[f64], points: &[u32]) {
        let (floor, ceiling) = (self.floor, self.bound());
        let offers = distances.iter().zip(points);
        let allowed = offers.filter(|&(&distance, _)| floor < distance && distance <= ceiling);
        self.keys
            .extend(allowed.map(|(&distance, &point)| pack(distance, point)));
    }

    /// Drops all but the best k, which lowers the bound.
    fn tighten(&mut self) {
        if self.keys.len() >= self.k {
            self.bound = *self.keys.select_nth_unstable(self.k - 1).1;
            self.keys.truncate(self.k);
            self.full = self.k + self.k.div_ceil(2);
        }
    }

    /// After [`sorted`](Self::sorted), the k-th neighbour if there are that many.
    pub fn kth(&self) -> Option<(f64, u32)> {
        self.keys.get(self.k - 1).map(|&key| unpack(key))
    }

    /// The result, nearest first.
    pub fn sorted(&mut self) -> impl ExactSizeIterator<Item = (f64, u32)> {
        with_isa!(self.level, |isa| self.presort(isa));
        // It returns at once unless there were too many keys, or two distances all but tie.
        self.keys.sort_unstable();
        self.keys.iter().take(self.k).map(|&key| unpack(key))
    }

    /// Sorts by short keys: the leading bits of a distance above the key's present place.
    #[inline(always)]
    fn presort<I: Isa>(&mut self, isa: I) {
        /// Adding this leaves a whole number in the low bits, and unlike a cast it vectorises.
        const SHIFT: f64 = (1_u64 << 52) as f64;
        let count = self.keys.len();
        if !(6..=COUNTED_PER_LANE * I::Simd::F32_LANES).contains(&count) {
            return;
        }
        let vectors = count.div_ceil(LANES);
        if self.short_keys.len() < vectors {
            self.short_keys = aligned(2 * vectors);
        }
        let short_keys = &mut self.short_keys[..vectors];
        let farthest = self
            .keys
            .iter()
            .fold(0, |most, &key| most.max((key >> 64) as u64));
        let scale = f64::from(1 << 30) / f64::from_bits(farthest);
        let distance_bits = PADDING & !(count.next_power_of_two() as u32 - 1);
        short_keys[vectors - 1] = [PADDING; LANES];
        for (at, (short, &key)) in short_keys
            .as_flattened_mut()
            .iter_mut()
            .zip(&self.keys)
            .enumerate()
        {
            *short = (unpack(key).0 * scale + SHIFT).to_bits() as u32 & distance_bits | at as u32;
        }
        self.placed.resize(count, 0);
        for (keys, &thresholds) in self.keys.chunks(LANES).zip(&*short_keys) {
            for (&key, place) in keys.iter().zip(count_below(isa, short_keys, thresholds)) {
                self.placed[place as usize] = key;
            }
        }
        std::mem::swap(&mut self.keys, &mut self.placed);
    }
}

/// A distance's bits above an index. Distances are not negative, so keys sort as the pairs do.
#[inline(always)]
fn pack(distance: f64, point: u32) -> u128 {
    // The absolute value is for a -0 in a distance matrix.
    u128::from(distance.abs().to_bits()) << 64 | u128::from(point)
}

#[inline(always)]
fn unpack(key: u128) -> (f64, u32) {
    (f64::from_bits((key >> 64) as u64), key as u32)
}
