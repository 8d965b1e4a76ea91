//! What a shape draws its points with.

use ndarray::Array2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::{Error, Sample, Truth};

/// 16 GiB of `f64`: past this a request is far more likely a slip than a wish.
const MAX_VALUES: usize = 1 << 31;

/// The random numbers that shapes are drawn from.
pub(crate) struct Random(pub ChaCha8Rng);

impl Random {
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.random::<f64>()
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    pub fn below(&mut self, count: u32) -> usize {
        self.0.random_range(0..count) as usize
    }

    /// Fills `vector` with a uniformly random direction.
    pub fn direction(&mut self, vector: &mut [f64]) {
        vector.fill_with(|| self.normal());
        let length = vector.iter().map(|x| x * x).sum::<f64>().sqrt();
        vector.iter_mut().for_each(|x| *x /= length);
    }
}

/// One request to a generator.
pub(crate) struct Draw<'a> {
    pub points: usize,
    pub random: Random,
    /// The columns that the sample will be rotated into, or 0.
    pub rotated: usize,
    /// The bytes that the sample may take.
    pub memory: u64,
    pub is_cancelled: &'a dyn Fn() -> bool,
}

impl Draw<'_> {
    /// Builds a sample from a function that fills one zeroed row and describes it.
    pub fn rows(
        &mut self,
        columns: usize,
        mut point: impl FnMut(&mut Random, &mut [f64]) -> Truth,
    ) -> Result<Sample, Error> {
        check_size(self.points, columns)?;
        // The truth is held twice when it is made a table.
        let needed =
            self.points as u64 * (8 * (columns + self.rotated) + 2 * size_of::<Truth>()) as u64;
        if needed > self.memory {
            return Err(Error::OutOfMemory {
                needed,
                limit: self.memory,
            });
        }
        let mut values = vec![0.0; self.points * columns];
        let mut truth = Vec::with_capacity(self.points);
        for row in values.chunks_exact_mut(columns) {
            if (self.is_cancelled)() {
                return Err(Error::Cancelled);
            }
            truth.push(point(&mut self.random, row));
        }
        let points = Array2::from_shape_vec((self.points, columns), values).expect("sized above");
        Ok(Sample { points, truth })
    }

    /// As [`Self::rows`], for a number of columns that is fixed.
    pub fn fixed<const COLUMNS: usize>(
        &mut self,
        mut point: impl FnMut(&mut Random) -> ([f64; COLUMNS], Truth),
    ) -> Result<Sample, Error> {
        self.rows(COLUMNS, |random, row| {
            let (position, truth) = point(random);
            row.copy_from_slice(&position);
            truth
        })
    }
}

pub(crate) fn check_size(points: usize, columns: usize) -> Result<(), Error> {
    if points.saturating_mul(columns) > MAX_VALUES {
        return Err(Error::TooLarge {
            points,
            columns,
            limit: MAX_VALUES,
        });
    }
    Ok(())
}
