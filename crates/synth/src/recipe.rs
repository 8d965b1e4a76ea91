//! From a shape and its settings to a sample.

use std::fmt::Debug;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, Axis};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::draw::{Draw, Random, check_size};
use crate::{Error, Sample, Shape};

/// Each step draws from a stream of its own, so adding noise or columns keeps the underlying points.
#[derive(Clone, Copy)]
enum Stream {
    Points,
    Embedding,
    Noise,
}

/// A shape with every setting needed to sample it. The same recipe always gives the same sample.
#[derive(Debug, Clone)]
pub struct Recipe {
    shape: Shape,
    points: usize,
    seed: u64,
    noise: f64,
    columns: Option<usize>,
}

impl Recipe {
    /// Starts with 1000 points, seed 0 and no noise. `shape` is one of the [`shapes`](crate::shapes),
    /// or the text of a [`Shape`]. A parameter outside its range is an error.
    pub fn new(shape: impl TryInto<Shape, Error: Into<Error>>) -> Result<Self, Error> {
        let shape = shape.try_into().map_err(Into::into)?;
        shape.check()?;
        Ok(Self {
            shape,
            points: 1000,
            seed: 0,
            noise: 0.0,
            columns: None,
        })
    }

    /// Sets the number of points.
    pub fn points(self, points: usize) -> Self {
        Self { points, ..self }
    }

    /// Sets the seed of every random choice.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Adds Gaussian noise of this standard deviation to every column, added ones included.
    pub fn noise(self, noise: f64) -> Self {
        Self { noise, ..self }
    }

    /// Rotates the shape at random into this many columns, which keeps every distance.
    pub fn columns(self, columns: usize) -> Self {
        Self {
            columns: Some(columns),
            ..self
        }
    }

    /// Draws the sample.
    pub fn generate(&self) -> Result<Sample, Error> {
        self.generate_within(u64::MAX, &|| false)
    }

    /// Draws the sample, unless it needs more than `memory` bytes. Stops soon after `is_cancelled`
    /// turns true.
    pub fn generate_within(
        &self,
        memory: u64,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Sample, Error> {
        let go_on = || {
            if is_cancelled() {
                Err(Error::Cancelled)
            } else {
                Ok(())
            }
        };
        if self.points == 0 {
            return Err(invalid("points", self.points, "at least 1"));
        }
        if !(0.0..=1e100).contains(&self.noise) {
            return Err(invalid(
                "noise",
                self.noise,
                "a standard deviation from 0 to 1e100",
            ));
        }
        check_size(self.points, self.columns.unwrap_or(1))?;

        let mut draw = Draw {
            points: self.points,
            random: self.random(Stream::Points),
            rotated: self.columns.unwrap_or(0),
            memory,
            is_cancelled,
        };
        let mut sample = self.shape.draw(&mut draw)?;
        if let Some(columns) = self.columns {
            let own = sample.points.ncols();
            if columns < own {
                return Err(invalid(
                    "columns",
                    columns,
                    &format!("at least the shape's own {own}"),
                ));
            }
            check_size(own, columns)?;
            let basis = orthonormal_rows(own, columns, self.random(Stream::Embedding));
            let mut rotated = Array2::zeros((self.points, columns));
            let step = (1_usize << 26).div_ceil(own * columns);
            for (from, mut to) in sample
                .points
                .axis_chunks_iter(Axis(0), step)
                .zip(rotated.axis_chunks_iter_mut(Axis(0), step))
            {
                go_on()?;
                general_mat_mul(1.0, &from, &basis, 0.0, &mut to);
            }
            sample.points = rotated;
        }
        if self.noise > 0.0 {
            let mut random = self.random(Stream::Noise);
            for mut row in sample.points.rows_mut() {
                go_on()?;
                row.iter_mut()
                    .for_each(|value| *value += self.noise * random.normal());
            }
        }
        Ok(sample)
    }

    fn random(&self, stream: Stream) -> Random {
        let mut generator = ChaCha8Rng::seed_from_u64(self.seed);
        generator.set_stream(stream as u64);
        Random(generator)
    }
}

/// The debug form of a float has an exponent where its plain form would run to hundreds of digits.
fn invalid(name: &'static str, value: impl Debug, expected: &str) -> Error {
    Error::InvalidValue {
        name,
        value: format!("{value:?}"),
        expected: expected.to_owned(),
    }
}

/// Gram-Schmidt on Gaussian rows, which gives a uniformly random orientation.
fn orthonormal_rows(rows: usize, columns: usize, mut random: Random) -> Array2<f64> {
    let mut basis = Array2::from_shape_simple_fn((rows, columns), || random.normal());
    for index in 0..rows {
        let (done, mut rest) = basis.view_mut().split_at(Axis(0), index);
        let mut row = rest.row_mut(0);
        // The second sweep removes what rounding left of the first.
        for earlier in done.rows().into_iter().chain(done.rows()) {
            let overlap = row.dot(&earlier);
            row.scaled_add(-overlap, &earlier);
        }
        let length = row.dot(&row).sqrt();
        row /= length;
    }
    basis
}
