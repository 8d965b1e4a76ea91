//! Sorting points by (distance, index).

use pulp::Simd;

use super::ranks::{PADDING, count_below};
use crate::Row;
use crate::buffer::{Aligned, aligned};
use crate::simd::{Isa, LANES, Level, U32s, low_bits, with_isa};

/// Sorting by counting pays up to this many points for each lane of the processor's vectors.
const COUNTED_PER_LANE: usize = 40;

pub(super) struct Sorter {
    level: Level,
    short_keys: Aligned<U32s>,
    keys: Vec<u128>,
    distances: Vec<f64>,
    indices: Vec<u32>,
}

impl Sorter {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            short_keys: aligned(0),
            keys: Vec::new(),
            distances: Vec::new(),
            indices: Vec::new(),
        }
    }

    pub fn sort(&mut self, distances: &[f64], points: &[u32]) -> Row<'_> {
        self.distances.resize(points.len(), 0.0);
        self.indices.resize(points.len(), 0);
        if !with_isa!(self.level, |isa| self
            .sort_by_counting(isa, distances, points))
        {
            self.keys.clear();
            self.keys.extend(
                distances
                    .iter()
                    .zip(points)
                    .map(|(&distance, &point)| pack(distance, point)),
            );
            self.keys.sort_unstable();
            for (at, &key) in self.keys.iter().enumerate() {
                (self.distances[at], self.indices[at]) = unpack(key);
            }
        }
        Row {
            indices: &self.indices,
            distances: &self.distances,
        }
    }

    /// Sorts by short keys, each the leading bits of a distance above its present place. Returns
    /// false if there are too many points for that, or two distances all but tie.
    #[inline(always)]
    fn sort_by_counting<I: Isa>(&mut self, isa: I, distances: &[f64], points: &[u32]) -> bool {
        let (count, vectors) = (points.len(), points.len().div_ceil(LANES));
        if !(1..=COUNTED_PER_LANE * I::Simd::F32_LANES).contains(&count) {
            return false;
        }
        if self.short_keys.len() < vectors {
            self.short_keys = aligned(2 * vectors);
        }
        let short_keys = &mut self.short_keys[..vectors];
        let farthest = distances
            .iter()
            .fold(0, |most, distance| most.max(distance.to_bits()));
        let scale = f64::from(1 << 30) / f64::from_bits(farthest);
        let distance_bits = PADDING & !(count.next_power_of_two() as u32 - 1);
        short_keys[vectors - 1] = [PADDING; LANES];
        for (at, (short, distance)) in short_keys
            .as_flattened_mut()
            .iter_mut()
            .zip(distances)
            .enumerate()
        {
            *short = low_bits(distance * scale) as u32 & distance_bits | at as u32;
        }

        let (sorted, indices) = (&mut self.distances[..count], &mut self.indices[..count]);
        let groups = distances.chunks(LANES).zip(points.chunks(LANES));
        for ((distances, points), &keys) in groups.zip(&*short_keys) {
            let places = count_below(isa, short_keys, keys);
            for ((&distance, &point), &place) in distances.iter().zip(points).zip(&places) {
                (sorted[place as usize], indices[place as usize]) = (distance, point);
            }
        }
        let mut faults = 0_u64;
        for (near, far) in sorted.iter().zip(&sorted[1..]) {
            faults += u64::from(near >= far);
        }
        faults == 0
    }
}

/// A distance's bits above an index. Distances are not negative, so keys sort as the pairs do.
#[inline(always)]
pub(super) fn pack(distance: f64, point: u32) -> u128 {
    // The absolute value is for a -0 in a distance matrix.
    u128::from(distance.abs().to_bits()) << 64 | u128::from(point)
}

#[inline(always)]
pub(super) fn unpack(key: u128) -> (f64, u32) {
    (f64::from_bits((key >> 64) as u64), key as u32)
}
