//! Image sequences, one frame per row.

use std::f64::consts::TAU;

use crate::declare::shape;
use crate::draw::Draw;
use crate::{Error, Sample, Truth};

shape!(
    EightLoop,
    "eight-loop",
    "Frames of a black disc (0) on white (1) that moves once round a figure of eight",
    size: usize = 64, 8..=1024, "the side of a frame in pixels";
    radius: f64 = 0.125, 0.01..=0.45, "the disc's radius as a share of the side";
    smooth: bool = 0, 0..=1, "whether the disc's rim has shades of grey";
);

impl EightLoop {
    pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
        let size = self.size as f64;
        let disc = Disc {
            size: self.size,
            radius: self.radius * size,
            smooth: self.smooth,
        };
        let (middle, amplitude) = (size / 2.0, size / 2.0 - disc.radius);
        let at_crossing: Vec<f64> = disc.pixels(middle, middle).collect();
        let step = TAU / draw.points as f64;
        // Starting half a step in keeps the two passes through the crossing from giving equal frames.
        let mut t = -step / 2.0;
        draw.rows(at_crossing.len(), |_, frame| {
            t += step;
            let pixels = disc.pixels(
                middle + amplitude * t.sin(),
                middle + amplitude * t.sin() * t.cos(),
            );
            frame
                .iter_mut()
                .zip(pixels)
                .for_each(|(slot, shade)| *slot = shade);
            let squared: f64 = frame
                .iter()
                .zip(&at_crossing)
                .map(|(a, b)| (a - b).powi(2))
                .sum();
            Truth::of_dimension(1.0).crossing(squared.sqrt())
        })
    }
}

struct Disc {
    size: usize,
    radius: f64,
    smooth: bool,
}

impl Disc {
    /// The frame with the disc centred at (`x`, `y`), row by row.
    fn pixels(&self, x: f64, y: f64) -> impl Iterator<Item = f64> {
        (0..self.size * self.size).map(move |pixel| {
            let (row, column) = ((pixel / self.size) as f64, (pixel % self.size) as f64);
            let outside = (column + 0.5 - x).hypot(row + 0.5 - y) - self.radius;
            if self.smooth {
                (outside + 0.5).clamp(0.0, 1.0)
            } else {
                f64::from(outside > 0.0)
            }
        })
    }
}
