//! Whether the points look like independent draws.

use conedim_core::local::quantile;
use conedim_core::{Neighborhood, Neighborhoods, Result};

/// The nearest neighbours that show how a point was placed.
pub(crate) const CLUMP: usize = 8;

/// How the points were placed, which decides what an empty region means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sampling {
    /// Independently, with a density that changes slowly. Gaps open by chance.
    Random,
    /// Evenly or along lines, as in grids, scans and fine meshes.
    Regular,
    /// With a density that changes from one point to the next, as in a mesh drawn by hand.
    Irregular,
}

impl Sampling {
    /// Each of the three tests has a known outcome on independent draws, in any dimension.
    pub fn of(sample: &Neighborhoods<'_>, dimension: usize) -> Result<Self> {
        /// The lopsidedness is 1 at random, and edges, noise and curvature only raise it.
        const BALANCED: f64 = 0.85;
        /// The alignment is 1 / dimension at random, and 1 along a line.
        const ALIGNED: f64 = 0.85;
        /// The dispersion is 1 at random. Parts of different dimension raise it, but not the former.
        const CLUMPED: f64 = 1.3;
        let few = sample.map_with(Vec::new, |gram, around| angles(gram, around.prefix(3)))?;
        let more = sample.map_with(Vec::new, |gram, around| angles(gram, around.prefix(CLUMP)))?;
        let mean = |all: &[[f64; 2]]| all.iter().map(|it| it[0]).sum::<f64>() / all.len() as f64;
        // Ties may leave the nearest few of a grid all on one side.
        let lopsidedness = mean(&few).min(mean(&more));
        let alignment = quantile(more.iter().map(|it| it[1]), 0.25);
        let clumping = dispersion(sample)?.min(quantile(more.iter().map(|it| it[0]), 0.5));
        Ok(
            if lopsidedness < BALANCED || dimension > 1 && alignment > ALIGNED {
                Self::Regular
            } else if clumping > CLUMPED {
                Self::Irregular
            } else {
                Self::Random
            },
        )
    }
}

/// The lopsidedness of the directions to the neighbours, which is the squared length of their sum
/// over their number, and their alignment, which is their mean squared cosine.
fn angles(gram: &mut Vec<f64>, around: Neighborhood<'_>) -> [f64; 2] {
    let count = around.len();
    around.gram(gram);
    let length = |at: usize| gram[at * (count + 1)].sqrt().max(f64::EPSILON);
    let pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
    let cosines = pairs.map(|(a, b)| gram[a * count + b] / (length(a) * length(b)));
    let (sum, squares) = cosines.fold((0.0, 0.0), |(sum, squares), it| {
        (sum + it, squares + it * it)
    });
    let count = count as f64;
    [
        1.0 + 2.0 * sum / count,
        2.0 * squares / (count * (count - 1.0)),
    ]
}

/// The relative variance of the log ratio of the radii, from a quarter of the neighbours to all, over what
/// chance gives. From rank j to the next, its log grows by an exponential with mean 1 / (j d).
fn dispersion(sample: &Neighborhoods<'_>) -> Result<f64> {
    /// The interquartile range of a standard normal.
    const QUARTILES: f64 = 1.349;
    let ranks = (sample.k() / 4).max(1)..sample.k();
    let inner =
        |around: Neighborhood<'_>| around.prefix(ranks.start).radius().max(f64::MIN_POSITIVE);
    let log_ratios = sample.map(|around| (around.radius() / inner(around)).max(1.0).ln())?;
    let [low, middle, high] =
        [0.25, 0.5, 0.75].map(|share| quantile(log_ratios.iter().copied(), share));
    let sum = |power| {
        ranks
            .clone()
            .map(|rank| (rank as f64).powi(power))
            .sum::<f64>()
    };
    Ok(((high - low) / QUARTILES / middle).powi(2) / (sum(-2) / sum(-1).powi(2)))
}
