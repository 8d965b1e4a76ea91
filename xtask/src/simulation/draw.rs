//! Random matrices and the few ways of combining them that the families share.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, concatenate};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal, Uniform};

use super::{Sampling, Truth};

/// The source of one case's randomness. Its matrices have one row per point.
pub struct Draw {
    /// The number of rows. A regular sampling changes it to fit.
    pub points: usize,
    /// How [`Draw::chart`] places its points.
    pub sampling: Sampling,
    /// The truth, where it is not the whole number that the shape was asked for.
    pub truth: Option<Truth>,
    random: ChaCha8Rng,
}

impl Draw {
    pub fn new(points: usize, seed: u64, stream: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(stream);
        Self {
            points,
            sampling: Sampling::Random,
            truth: None,
            random,
        }
    }

    pub fn one(&mut self, distribution: impl Distribution<f64>) -> f64 {
        self.random.sample(distribution)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.random.random::<f64>()
    }

    /// A number whose logarithm is uniform.
    pub fn scale(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    /// A whole number from `low` to `high`, whose logarithm is about uniform.
    pub fn count(&mut self, low: usize, high: usize) -> usize {
        self.scale(low as f64, high.max(low) as f64 + 1.0)
            .max(low as f64) as usize
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.random.random_range(0..count)
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One number for each of `count` columns.
    pub fn each(&mut self, count: usize, mut number: impl FnMut(&mut Self) -> f64) -> Array1<f64> {
        Array1::from_shape_simple_fn(count, || number(self))
    }

    /// Points of the unit cube, placed as the case's sampling has it.
    pub fn chart(&mut self, dimension: usize) -> Array2<f64> {
        self.sampling.chart(self, dimension)
    }

    /// For each point, one of the rows of `choices`.
    pub fn among(&mut self, choices: &Array2<f64>) -> Array2<f64> {
        let rows: Vec<usize> = (0..self.points)
            .map(|_| self.below(choices.nrows()))
            .collect();
        choices.select(Axis(0), &rows)
    }

    pub fn from(&mut self, columns: usize, distribution: impl Distribution<f64>) -> Array2<f64> {
        Array2::from_shape_simple_fn((self.points, columns), || self.random.sample(&distribution))
    }

    pub fn normal(&mut self, columns: usize) -> Array2<f64> {
        self.from(columns, StandardNormal)
    }

    pub fn uniform(&mut self, columns: usize, low: f64, high: f64) -> Array2<f64> {
        self.from(columns, Uniform::new(low, high).expect("a range in order"))
    }

    /// Uniform points of the unit sphere of this dimension.
    pub fn sphere(&mut self, dimension: usize) -> Array2<f64> {
        normalized(self.normal(dimension + 1))
    }

    /// Each row is `vectors` orthonormal vectors of this `length`, one after another.
    pub fn frames(&mut self, vectors: usize, length: usize) -> Array2<f64> {
        map_rows(&self.normal(vectors * length), |row| {
            let matrix =
                Array2::from_shape_vec((vectors, length), row.to_vec()).expect("one value each");
            orthonormal(matrix).into_iter().collect()
        })
    }

    /// A matrix that maps `inputs` unit variances to `outputs` of about the same.
    pub fn weights(&mut self, inputs: usize, outputs: usize) -> Array2<f64> {
        let entry = || self.random.sample::<f64, _>(StandardNormal) / (inputs as f64).sqrt();
        Array2::from_shape_simple_fn((inputs, outputs), entry)
    }

    /// An affine map of `points` with random weights and small random offsets.
    pub fn layer(&mut self, points: &Array2<f64>, outputs: usize) -> Array2<f64> {
        points.dot(&self.weights(points.ncols(), outputs)) + self.weights(1, outputs) * 0.2
    }

    /// `points` turned at random into `columns` columns, which keeps every distance.
    pub fn rotated(&mut self, points: &Array2<f64>, columns: usize) -> Array2<f64> {
        points.dot(&orthonormal(self.weights(points.ncols(), columns)))
    }
}

/// Builds each row of a new matrix from the same row of `points`.
pub fn map_rows(points: &Array2<f64>, each: impl Fn(ArrayView1<f64>) -> Vec<f64>) -> Array2<f64> {
    let values: Vec<f64> = points.rows().into_iter().flat_map(each).collect();
    let shape = (points.nrows(), values.len() / points.nrows());
    Array2::from_shape_vec(shape, values).expect("rows of one length")
}

/// The blocks side by side.
pub fn beside(blocks: &[&Array2<f64>]) -> Array2<f64> {
    let views: Vec<_> = blocks.iter().map(|block| block.view()).collect();
    concatenate(Axis(1), &views).expect("one row per point")
}

/// The root mean square distance from the mean.
pub fn radius(points: &Array2<f64>) -> f64 {
    points.var_axis(Axis(0), 0.0).sum().sqrt()
}

/// `points` about their mean, with a mean square of 1 for each of `dimension` directions.
pub fn standard(points: Array2<f64>, dimension: usize) -> Array2<f64> {
    let factor = (dimension as f64).sqrt() / radius(&points);
    (&points - &points.mean_axis(Axis(0)).expect("there are points")) * factor
}

pub fn normalized(points: Array2<f64>) -> Array2<f64> {
    let lengths = points.map_axis(Axis(1), |row| row.dot(&row).sqrt());
    points / lengths.insert_axis(Axis(1))
}

/// The outer product of the two vectors in each row.
pub fn outer(left: ArrayView2<f64>, right: ArrayView2<f64>) -> Array2<f64> {
    let width = right.ncols();
    Array2::from_shape_fn((left.nrows(), left.ncols() * width), |(row, at)| {
        left[[row, at / width]] * right[[row, at % width]]
    })
}

/// `count` lengths that shrink by a constant factor from 1 to `last`.
pub fn shrinking(count: usize, last: f64) -> Array1<f64> {
    Array1::geomspace(1.0, last, count).expect("positive ends")
}

/// The `free` parameters of a picture, with 0 for those that do not vary.
pub fn padded<const N: usize>(free: ArrayView1<f64>) -> [f64; N] {
    std::array::from_fn(|index| free.get(index).copied().unwrap_or(0.0))
}

/// A square picture, from the brightness at each place in the unit square.
pub fn picture(side: usize, brightness: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    let place = |index: usize| (index as f64 + 0.5) / side as f64;
    (0..side * side)
        .map(|pixel| brightness(place(pixel % side), place(pixel / side)))
        .collect()
}

fn orthonormal(mut rows: Array2<f64>) -> Array2<f64> {
    for index in 0..rows.nrows() {
        let (done, mut rest) = rows.view_mut().split_at(Axis(0), index);
        let mut row = rest.row_mut(0);
        let along = done.dot(&row).dot(&done);
        row -= &along;
        let length = row.dot(&row).sqrt();
        row /= length;
    }
    rows
}
