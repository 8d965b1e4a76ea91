//! The manifolds that estimators are scored on.

mod benchmark;
mod development;
mod draw;
mod held_out;

use std::fmt;

use clap::ValueEnum;
use ndarray::{Array2, Axis};

use self::draw::Draw;

const SIZES: [usize; 5] = [500, 1000, 2500, 5000, 10_000];
/// The root mean square length of the noise vector, as a share of the cloud's radius.
const NOISES: [f64; 5] = [0.0, 0.05, 0.0, 0.1, 0.02];

#[derive(Clone, Copy, ValueEnum)]
pub enum Suite {
    /// The 24 manifolds of scikit-dimension, at 2,500 points without noise
    Benchmark,
    /// The same with noise of a tenth of their radius
    NoisyBenchmark,
    /// The families that `auto` was developed on
    Development,
    /// Families kept out of its development
    HeldOut,
}

/// A manifold in any of several dimensions.
struct Family {
    name: &'static str,
    kind: &'static str,
    dimensions: &'static [usize],
    generate: fn(&mut Draw, usize) -> Array2<f64>,
}

/// One data set, not yet drawn.
pub struct Case {
    family: &'static Family,
    pub dimension: usize,
    points: usize,
    noise: f64,
    index: u64,
}

impl Suite {
    pub const ALL: [Self; 4] = [
        Self::Benchmark,
        Self::NoisyBenchmark,
        Self::Development,
        Self::HeldOut,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Benchmark => "Benchmark manifolds",
            Self::Development => "Development families",
            Self::HeldOut => "Held-out families",
            Self::NoisyBenchmark => "Benchmark manifolds with noise",
        }
    }

    pub fn cases(self) -> Vec<Case> {
        let groups = match self {
            Self::Benchmark | Self::NoisyBenchmark => &[benchmark::FAMILIES],
            Self::Development => development::GROUPS,
            Self::HeldOut => &[held_out::FAMILIES],
        };
        let all = groups.iter().copied().flatten().flat_map(|family| {
            family
                .dimensions
                .iter()
                .map(move |&dimension| (family, dimension))
        });
        let case = |(index, (family, dimension))| {
            // Sizes and noise rotate out of step, so every 25 cases hold every pairing.
            let (points, noise) = match self {
                Self::Benchmark => (2500, 0.0),
                Self::NoisyBenchmark => (2500, 0.1),
                _ => (
                    SIZES[(index + index / 25) % 5],
                    NOISES[(index + index / 5) % 5],
                ),
            };
            Case {
                family,
                dimension,
                points,
                noise,
                index: index as u64,
            }
        };
        all.enumerate().map(case).collect()
    }
}

impl Case {
    pub fn draw(&self, seed: u64) -> Array2<f64> {
        let mut draw = Draw::new(self.points, seed, self.index);
        let points = (self.family.generate)(&mut draw, self.dimension);
        let variance = points.var_axis(Axis(0), 0.0).sum() / points.ncols() as f64;
        draw.normal(points.ncols()) * self.noise * variance.sqrt() + points
    }

    /// Its kind, its range of dimension, and whether it is noisy.
    pub fn groups(&self) -> [&'static str; 3] {
        let range = match self.dimension {
            ..=4 => "d 1-4",
            5..=15 => "d 5-15",
            _ => "d 16-70",
        };
        [
            self.family.kind,
            range,
            if self.noise > 0.0 { "noisy" } else { "exact" },
        ]
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            family,
            dimension,
            points,
            noise,
            ..
        } = self;
        write!(
            f,
            "{}, d = {dimension}, n = {points}, noise {:.0}%",
            family.name,
            100.0 * noise
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_case_is_finite_and_has_room_for_its_dimension() {
        assert_eq!(Suite::Benchmark.cases().len(), 24);
        for case in Suite::ALL.into_iter().flat_map(Suite::cases) {
            let points = Case { points: 20, ..case }.draw(0);
            assert!(points.iter().all(|value| value.is_finite()), "{case}");
            assert!(
                points.nrows() == 20 && points.ncols() >= case.dimension,
                "{case}"
            );
        }
    }
}
