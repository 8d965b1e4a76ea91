//! Each point's nearest so far, which many threads add to.
//!
//! A pair's total has the same bits wherever it is computed. So a list ends up as the best of all that
//! was offered to it, in whatever order that came.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::Result;
use crate::buffer::Buffer;
use crate::simd::prefetch;

/// The bits of a total above a point.
type Entry = u64;

/// An infinite total, which no offer has.
const EMPTY: Entry = (f32::INFINITY.to_bits() as u64) << 32;

pub(super) struct Lists<'s> {
    length: usize,
    lists: Vec<Mutex<List<'s>>>,
    /// Where the entries start, for asking them into the cache without a lock.
    address: usize,
}

/// Entries in ascending order.
pub(super) struct List<'s>(&'s mut [Entry]);

impl<'s> Lists<'s> {
    pub fn storage(points: usize, length: usize) -> Result<Buffer<Entry>> {
        let mut storage = Buffer::zeroed(points * length)?;
        storage
            .par_chunks_mut(1 << 16)
            .for_each(|part| part.fill(EMPTY));
        Ok(storage)
    }

    pub fn new(storage: &'s mut [Entry], length: usize) -> Self {
        Self {
            length,
            address: storage.as_ptr().addr(),
            lists: storage
                .par_chunks_mut(length)
                .map(|list| Mutex::new(List(list)))
                .collect(),
        }
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.lists.len()
    }

    /// The places in each list.
    pub fn length(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn lock(&self, point: u32) -> MutexGuard<'_, List<'s>> {
        self.lists[point as usize]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    pub fn prefetch(&self, point: u32) {
        let bytes = self.length * size_of::<Entry>();
        prefetch(&self.lists[point as usize..][..1]);
        crate::simd::prefetch_at(
            std::ptr::without_provenance(self.address + point as usize * bytes),
            bytes,
        );
    }
}

impl List<'_> {
    /// No greater total can enter.
    #[inline(always)]
    pub fn limit(&self) -> f32 {
        f32::from_bits((self.0[self.0.len() - 1] >> 32) as u32).min(f32::MAX)
    }

    #[inline(always)]
    pub fn offer(&mut self, total: f32, point: u32) {
        // Rounding can leave a total just below 0.
        let entry = u64::from((total.to_bits() as i32).max(0) as u32) << 32 | u64::from(point);
        let place = self
            .0
            .iter()
            .filter(|&&other| (other as i64) < entry as i64)
            .count();
        if self.0.get(place).is_some_and(|&other| other != entry) {
            self.0.copy_within(place..self.0.len() - 1, place + 1);
            self.0[place] = entry;
        }
    }

    /// The points, nearest first.
    #[inline(always)]
    pub fn points(&self) -> impl Iterator<Item = u32> {
        self.0
            .iter()
            .take_while(|&&entry| entry != EMPTY)
            .map(|&entry| entry as u32)
    }
}
