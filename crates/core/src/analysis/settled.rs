//! Rows of a graph whose tied neighbours were put in order.

use conedim_neighbors::Row;

/// The neighbours of those centres whose order changes once ties are settled.
#[derive(Debug, Default)]
pub(super) struct Settled {
    k: usize,
    /// For each centre, its row of `indices` counted from 1, or 0 if the graph's row stands.
    rows: Vec<u32>,
    indices: Vec<u32>,
}

impl Settled {
    /// With room for `k` neighbours of each centre that is inserted.
    pub fn new(k: usize) -> Self {
        Self {
            k,
            ..Self::default()
        }
    }

    #[inline]
    pub fn indices(&self, position: usize) -> Option<&[u32]> {
        let row = self.rows.get(position)?.checked_sub(1)? as usize;
        Some(&self.indices[row * self.k..][..self.k])
    }

    /// Orders each tie of `row` by index, and keeps the first `k`.
    pub fn insert(&mut self, position: usize, centres: usize, row: Row<'_>, tolerance: f64) {
        let start = self.indices.len();
        self.indices.extend_from_slice(row.indices);
        let mut rest = &mut self.indices[start..];
        for tie in row.distances.chunk_by(|near, far| far - near <= tolerance) {
            rest.split_off_mut(..tie.len())
                .expect("one index per distance")
                .sort_unstable();
        }
        self.indices.resize(start + self.k, 0);
        self.rows.resize(centres, 0);
        self.rows[position] = (self.indices.len() / self.k) as u32;
    }
}
