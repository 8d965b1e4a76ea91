//! Shapes that exist in every dimension.

use super::lengths::to_nearer_end;
use crate::declare::shape;
use crate::draw::Draw;
use crate::{Error, Sample, Truth};

shape!(
    Cube,
    "cube",
    "Uniform points of the unit cube",
    dimension: usize = 3, 1..=100_000, "the intrinsic dimension";
);

impl Cube {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let dimension = self.dimension as f64;
        draw.rows(self.dimension, |random, row| {
            row.fill_with(|| random.uniform(0.0, 1.0));
            let to_face = row
                .iter()
                .map(|&x| to_nearer_end(x, 1.0))
                .fold(f64::INFINITY, f64::min);
            Truth::of_dimension(dimension).boundary(to_face)
        })
    }
}

shape!(
    Ball,
    "ball",
    "Uniform points of the unit ball",
    dimension: usize = 3, 1..=100_000, "the intrinsic dimension";
);

impl Ball {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let dimension = self.dimension as f64;
        draw.rows(self.dimension, |random, row| {
            random.direction(row);
            let radius = random.uniform(0.0, 1.0).powf(dimension.recip());
            row.iter_mut().for_each(|x| *x *= radius);
            Truth::of_dimension(dimension).boundary(1.0 - radius)
        })
    }
}

shape!(
    Sphere,
    "sphere",
    "Uniform points of the unit sphere, in one column more than its dimension",
    dimension: usize = 2, 1..=100_000, "the intrinsic dimension";
);

impl Sphere {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let dimension = self.dimension as f64;
        draw.rows(self.dimension + 1, |random, row| {
            random.direction(row);
            Truth::of_dimension(dimension)
        })
    }
}

shape!(
    Gaussian,
    "gaussian",
    "Independent standard normal columns",
    dimension: usize = 4, 1..=100_000, "the intrinsic dimension";
);

impl Gaussian {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let dimension = self.dimension as f64;
        draw.rows(self.dimension, |random, row| {
            row.fill_with(|| random.normal());
            Truth::of_dimension(dimension)
        })
    }
}
