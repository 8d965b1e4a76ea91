//! Sixteen sorted shortlists, one in each lane.
//!
//! An entry is a 32-bit key: the leading bits of an `f32` total above the number of the candidate.
//! Inserting a key into every list is then a run of min and max, with no branch.

use bytemuck::cast;

use crate::buffer::{Aligned, aligned};
use crate::simd::{F32s, Isa, LANES, U32s};

/// Keys inserted in one pass over the lists.
const GROUP: usize = 4;
/// The most keys that wait in one lane: an incomplete group, and then a whole leaf.
const WAITING: usize = 2 * LANES;
const NO_KEYS: U32s = [f32::MAX.to_bits(); LANES];

pub(super) struct Shortlists {
    /// The bits of a key that number the candidate.
    number_mask: u32,
    entries: Aligned<U32s>,
    /// By number, the tree position of each lane's candidate.
    positions: Aligned<U32s>,
    /// The numbers given to inserted keys. Waiting keys take the next ones.
    used: usize,
    waiting: Aligned<U32s>,
    waiting_by_lane: [u8; LANES],
    most_waiting: usize,
}

/// A total that has overflowed becomes the key of an empty place.
#[inline(always)]
pub(super) fn keys<I: Isa>(isa: I, totals: F32s) -> U32s {
    isa.min_key(cast(totals), NO_KEYS)
}

impl Shortlists {
    pub fn new(length: usize) -> Self {
        let numbers = (40 * length + 4 * WAITING).next_power_of_two();
        let mut waiting = aligned(WAITING);
        waiting.fill(NO_KEYS);
        Self {
            number_mask: numbers as u32 - 1,
            entries: aligned(length),
            positions: aligned(numbers),
            used: 0,
            waiting,
            waiting_by_lane: [0; LANES],
            most_waiting: 0,
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.entries.fill(NO_KEYS);
        self.used = 0;
    }

    /// Whether there are numbers left for one more leaf.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.used + WAITING <= self.positions.len()
    }

    /// No key that was turned away or pushed off a list is below these, and no other key need be
    /// offered unless it is.
    #[inline(always)]
    pub fn cutoffs<I: Isa>(&self, isa: I) -> U32s {
        isa.and_u32(
            self.entries[self.entries.len() - 1],
            [!self.number_mask; LANES],
        )
    }

    /// The total that a key stands for, rounded down.
    pub fn total(key: u32) -> f32 {
        f32::from_bits(key)
    }

    /// Whether the list with this cutoff has empty places.
    pub fn is_short(&self, cutoff: u32) -> bool {
        cutoff == NO_KEYS[0] & !self.number_mask
    }

    /// Offers one point to every list if `wanted`. Call [`insert`](Self::insert) between this and
    /// [`offer_to_one`](Self::offer_to_one), in either order.
    #[inline(always)]
    pub fn offer_to_all(&mut self, keys: U32s, position: usize, wanted: bool) {
        // Written unconditionally, and kept by moving on, because a branch here is a coin toss.
        self.waiting[self.most_waiting] = keys;
        self.positions[self.used + self.most_waiting] = [position as u32; LANES];
        self.most_waiting += usize::from(wanted);
    }

    #[inline(always)]
    pub fn offer_to_one(&mut self, lane: usize, key: u32, position: usize) {
        let place = usize::from(self.waiting_by_lane[lane]);
        self.waiting[place][lane] = key;
        self.positions[self.used + place][lane] = position as u32;
        self.waiting_by_lane[lane] += 1;
        self.most_waiting = self.most_waiting.max(place + 1);
    }

    #[inline(always)]
    pub fn has_full_group(&self) -> bool {
        self.most_waiting >= GROUP
    }

    /// Moves the waiting keys into the lists.
    #[inline(always)]
    pub fn insert<I: Isa>(&mut self, isa: I) {
        self.waiting[self.most_waiting] = NO_KEYS;
        let groups = self.waiting[..self.most_waiting.next_multiple_of(GROUP)]
            .as_chunks_mut::<GROUP>()
            .0;
        for (first, group) in (self.used..).step_by(GROUP).zip(groups) {
            let mut keys = std::mem::replace(group, [NO_KEYS; GROUP]);
            for (number, key) in (first as u32..).zip(&mut keys) {
                *key = isa.or_u32(
                    isa.and_u32(*key, [!self.number_mask; LANES]),
                    [number; LANES],
                );
            }
            for entry in self.entries.iter_mut() {
                let mut kept = *entry;
                for key in &mut keys {
                    (kept, *key) = (isa.min_key(kept, *key), isa.max_key(kept, *key));
                }
                *entry = kept;
            }
        }
        self.used += std::mem::take(&mut self.most_waiting);
        self.waiting_by_lane = [0; LANES];
    }

    /// The tree positions on one lane's list, which must be full, in order of their keys.
    #[inline(always)]
    pub fn positions(&self, lane: usize) -> impl Iterator<Item = usize> {
        let position =
            move |keys: &U32s| self.positions[(keys[lane] & self.number_mask) as usize][lane];
        self.entries.iter().map(move |keys| position(keys) as usize)
    }
}
