//! The result of a search.

use std::ops::Range;

use ndarray::Array2;
use rayon::prelude::*;

use crate::Result;
use crate::buffer::Buffer;
use crate::simd::prefetch;

/// The neighbours of each query, nearest first, with ties in order of index.
///
/// A row holds `k` neighbours, or fewer if the search ruled the other points out.
#[derive(Debug)]
pub struct Graph {
    k: usize,
    /// Rows are stored in the order that the engine visited them, which keeps nearby queries
    /// together. This is the query of each stored row, and `slots` is its inverse.
    order: Vec<u32>,
    slots: Vec<u32>,
    lengths: Vec<u32>,
    indices: Buffer<u32>,
    distances: Buffer<f64>,
    recall: Option<f64>,
}

/// The neighbours of one query.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Row<'g> {
    /// Which points they are.
    pub indices: &'g [u32],
    /// How far each is from the query, in ascending order.
    pub distances: &'g [f64],
}

impl Row<'_> {
    pub(crate) fn part(self, ranks: Range<usize>) -> Self {
        Self {
            indices: &self.indices[ranks.clone()],
            distances: &self.distances[ranks],
        }
    }
}

impl Graph {
    /// The most neighbours that a row holds.
    pub fn k(&self) -> usize {
        self.k
    }

    /// The share of the true neighbours that it holds, as measured on a sample. `None` if it is exact.
    pub fn recall(&self) -> Option<f64> {
        self.recall
    }

    pub(crate) fn set_recall(&mut self, recall: f64) {
        self.recall = Some(recall);
    }

    /// The number of queries.
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// Whether there were no queries.
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// The neighbours of a query, by its position among the queries.
    #[inline]
    pub fn row(&self, query: usize) -> Row<'_> {
        self.stored(self.slots[query] as usize)
    }

    /// Every query once, in the order that is quickest to visit.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The row of `self.order()[slot]`.
    #[inline]
    pub fn stored(&self, slot: usize) -> Row<'_> {
        let span = slot * self.k..slot * self.k + self.lengths[slot] as usize;
        Row {
            indices: &self.indices[span.clone()],
            distances: &self.distances[span],
        }
    }

    /// The rows in query order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.len()).map(|query| self.row(query))
    }

    /// The neighbours of a range of queries, k to a row. Short rows end in -1.
    pub fn indices(&self, queries: Range<usize>) -> Array2<i64> {
        self.to_array(queries, -1, &self.indices)
    }

    /// Their distances. Short rows end in infinity.
    pub fn distances(&self, queries: Range<usize>) -> Array2<f64> {
        self.to_array(queries, f64::INFINITY, &self.distances)
    }

    fn to_array<S: Copy + Into<T> + Sync, T: Copy + Default + Send + Sync>(
        &self,
        queries: Range<usize>,
        missing: T,
        stored: &[S],
    ) -> Array2<T> {
        let mut values = vec![T::default(); queries.len() * self.k];
        values
            .par_chunks_mut(self.k)
            .zip(queries.clone())
            .with_min_len(512)
            .for_each(|(out, query)| {
                // Rows are stored in another order, so the processor cannot foresee the next.
                if let Some(&later) = self.slots.get(query + 16) {
                    prefetch(&stored[later as usize * self.k..][..self.k]);
                    prefetch(&self.lengths[later as usize..][..1]);
                }
                let slot = self.slots[query] as usize;
                let found = &stored[slot * self.k..][..self.lengths[slot] as usize];
                out.iter_mut()
                    .zip(found)
                    .for_each(|(out, &value)| *out = value.into());
                out[found.len()..].fill(missing);
            });
        Array2::from_shape_vec((queries.len(), self.k), values).expect("k values per query")
    }

    /// A graph of empty rows, stored in the given order of queries.
    pub(crate) fn empty(k: usize, order: Vec<u32>) -> Result<Self> {
        Ok(Self {
            k,
            slots: inverse(&order),
            lengths: vec![0; order.len()],
            indices: Buffer::zeroed(order.len() * k)?,
            distances: Buffer::zeroed(order.len() * k)?,
            order,
            recall: None,
        })
    }

    /// Overwrites the row of one query.
    pub(crate) fn replace(&mut self, query: usize, row: Row<'_>) {
        let (slot, length) = (self.slots[query] as usize, row.indices.len());
        self.lengths[slot] = length as u32;
        self.indices[slot * self.k..][..length].copy_from_slice(row.indices);
        self.distances[slot * self.k..][..length].copy_from_slice(row.distances);
    }

    /// The stored rows in runs of `rows`, for an engine to fill in parallel.
    pub(crate) fn batches(
        &mut self,
        rows: usize,
    ) -> impl IndexedParallelIterator<Item = Batch<'_>> {
        let k = self.k;
        (
            self.order.par_chunks(rows),
            self.lengths.par_chunks_mut(rows),
            self.indices.par_chunks_mut(rows * k),
            self.distances.par_chunks_mut(rows * k),
        )
            .into_par_iter()
            .map(move |(queries, lengths, indices, distances)| Batch {
                k,
                queries,
                lengths,
                indices,
                distances,
            })
    }
}

/// Consecutive stored rows.
pub(crate) struct Batch<'g> {
    k: usize,
    pub queries: &'g [u32],
    lengths: &'g mut [u32],
    indices: &'g mut [u32],
    distances: &'g mut [f64],
}

impl Batch<'_> {
    /// Stores at most `k` sorted neighbours as the row of `self.queries[row]`.
    #[inline(always)]
    pub fn set(&mut self, row: usize, neighbors: Row<'_>) {
        let length = neighbors.indices.len();
        self.lengths[row] = length as u32;
        self.indices[row * self.k..][..length].copy_from_slice(neighbors.indices);
        self.distances[row * self.k..][..length].copy_from_slice(neighbors.distances);
    }

    /// Stores the first `k` of the sorted neighbours as the row of `self.queries[row]`.
    #[inline(always)]
    pub fn set_from(&mut self, row: usize, neighbors: impl ExactSizeIterator<Item = (f64, u32)>) {
        self.lengths[row] = neighbors.len().min(self.k) as u32;
        let indices = &mut self.indices[row * self.k..][..self.k];
        let distances = &mut self.distances[row * self.k..][..self.k];
        for ((distance, index), found) in distances.iter_mut().zip(indices).zip(neighbors) {
            (*distance, *index) = found;
        }
    }
}

/// The place of each number in a permutation.
pub(crate) fn inverse(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    for (place, &number) in order.iter().enumerate() {
        places[number as usize] = place as u32;
    }
    places
}
