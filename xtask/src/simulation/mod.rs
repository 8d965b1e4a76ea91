//! Data of known dimension: a shape, a way of sampling it, and a way of recording the points.

mod draw;
mod placement;
mod plan;
mod recording;
mod sampling;
pub mod shapes;
mod truth;

use std::fmt;

use ndarray::Array2;

use self::draw::Draw;
pub use self::plan::{FITTED, Plan, SEALED};
pub use self::recording::Recording;
pub use self::sampling::Sampling;
use self::shapes::Family;
pub use self::truth::Truth;

/// One data set, not yet drawn.
#[derive(Clone, Copy)]
pub struct Case {
    pub family: &'static Family,
    pub dimension: usize,
    pub points: usize,
    pub sampling: Sampling,
    pub recording: Recording,
    /// Which of a seed's independent streams it is drawn from.
    pub stream: u64,
}

impl Case {
    pub fn draw(&self, seed: u64) -> (Array2<f64>, Truth) {
        let mut draw = Draw::new(self.points, seed, self.stream);
        draw.sampling = self.sampling;
        let shape = (self.family.generate)(&mut draw, self.dimension);
        let sampled = self.sampling.finish(&mut draw, shape, self.dimension);
        draw.points = sampled.nrows();
        let recorded = self.recording.apply(&mut draw, sampled, self.dimension);
        (recorded, draw.truth.unwrap_or(Truth::Whole(self.dimension)))
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            family,
            dimension,
            points,
            sampling,
            recording,
            ..
        } = self;
        write!(
            f,
            "{}, d = {dimension}, n = {points}, {sampling:?}, {recording:?}",
            family.name
        )
    }
}
