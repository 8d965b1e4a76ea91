//! Finding the points that coincide exactly.

use rayon::prelude::*;

use crate::Space;
use crate::simd::vectorized;

impl Space<'_> {
    /// For each point, the first point at distance 0 from it, which is itself unless it is a copy.
    pub fn first_copies(&self) -> Vec<u32> {
        let Some(columns) = self.columns() else {
            return self.first_copies_in_matrix();
        };
        // Each key is half a hash above an index, so sorting brings copies together, in order.
        let mut keys: Vec<u64> = (0..self.len())
            .into_par_iter()
            .with_min_len(((1 << 16) / columns).max(1))
            .map_init(
                || vec![0.0; columns],
                |row, point| (self.hash(point, row) & (u64::MAX << 32)) | point as u64,
            )
            .collect();
        keys.par_sort_unstable();

        let mut first: Vec<u32> = (0..self.len() as u32).collect();
        let mut distinct = Vec::new();
        for run in keys
            .chunk_by(|a, b| a >> 32 == b >> 32)
            .filter(|run| run.len() > 1)
        {
            distinct.clear();
            for point in run.iter().map(|&key| key as u32) {
                let same = |&other: &u32| self.distance(other as usize, point as usize) == 0.0;
                match distinct.iter().copied().find(same) {
                    Some(original) => first[point as usize] = original,
                    None => distinct.push(point),
                }
            }
        }
        first
    }

    fn hash(&self, point: usize, row: &mut [f64]) -> u64 {
        if self.values().is_sparse() {
            let mut hash = 0_u64;
            self.weighted(point).for_each(|column, value| {
                let entry = mix([value.to_bits() ^ mix([column as u64].into_iter())].into_iter());
                hash = hash.wrapping_add(if value == 0.0 { 0 } else { entry });
            });
            return hash;
        }
        if let Some(periods) = self.values().periods() {
            self.values().read_row(point, row);
            let within = row
                .iter()
                .zip(periods)
                .map(|(&value, period)| period.map_or(value, |period| value.rem_euclid(period)));
            return mix(within.map(|value| (value + 0.0).to_bits()));
        }
        vectorized(
            #[inline(always)]
            || {
                if let Some(bytes) = self.bytes() {
                    let (words, rest) = bytes[point * row.len()..][..row.len()].as_chunks();
                    let rest = mix(rest.iter().map(|&byte| u64::from(byte)));
                    return mix(words.iter().map(|&word| u64::from_ne_bytes(word)))
                        ^ rest.rotate_left(32);
                }
                self.load(point, row);
                // Adding 0 turns -0 into 0.
                mix(row.iter().map(|value| (value + 0.0).to_bits()))
            },
        )
    }

    fn first_copies_in_matrix(&self) -> Vec<u32> {
        let mut first: Vec<u32> = (0..self.len() as u32).collect();
        for original in 0..self.len() {
            for copy in original + 1..self.len() {
                if self.values().get(original, copy) == 0.0 {
                    first[copy] = first[copy].min(first[original]);
                }
            }
        }
        first
    }
}

/// A hash whose terms do not wait for each other, so that it vectorises.
#[inline(always)]
fn mix(words: impl Iterator<Item = u64>) -> u64 {
    const ODD: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xD6E8_FEB8_6659_FD93];
    let (mut hash, mut salt) = (0_u64, 0_u64);
    for word in words {
        salt = salt.wrapping_add(ODD[0]);
        let mut mixed = word ^ salt;
        for odd in ODD {
            mixed = (mixed ^ (mixed >> 32)).wrapping_mul(odd);
        }
        hash = hash.wrapping_add(mixed);
    }
    hash
}
