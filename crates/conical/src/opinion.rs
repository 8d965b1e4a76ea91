//! A second opinion on the dimension, taken at a few centres to check the cones against.

use conedim_core::Neighborhood;
use conedim_core::local::{Mean, mean_log_ratio};

/// About this many centres are probed.
const PROBES: u64 = 512;

/// Whether this one of `centres` neighbourhoods is probed. The golden ratio spreads the probes
/// evenly, where a fixed stride could follow one edge of a grid.
pub(crate) fn is_probed(around: &Neighborhood<'_>, centres: usize) -> bool {
    const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
    let place = (around.position as u64).wrapping_mul(GOLDEN);
    place / PROBES <= u64::MAX / centres as u64
}

/// Two measures of the dimension of a neighbourhood that do not saturate as angles do. Each is the
/// reciprocal of a dimension, which averages without bias.
#[derive(Clone, Copy)]
pub(crate) struct SecondOpinion {
    pub neighbors: usize,
    pub has_copy: bool,
    /// From distance ratios. Too low on grids, and meaningless if neighbours were skipped.
    from_distances: f64,
    /// From how evenly the variance spreads over directions. Too low where the data curves.
    from_spread: f64,
}

impl SecondOpinion {
    pub fn new(around: &Neighborhood<'_>, gram: &[f64], skips_nearest: bool) -> Self {
        Self {
            neighbors: around.len(),
            has_copy: around.distances.first() == Some(&0.0),
            from_distances: if skips_nearest {
                0.0
            } else {
                mean_log_ratio(around.distances)
            },
            from_spread: concentration(gram, around.len()),
        }
    }

    /// The lower of the two dimensions, since each errs upwards.
    pub fn dimension(opinions: &[Self]) -> f64 {
        let mean = |measure| Mean::of(&opinions.iter().map(measure).collect::<Vec<_>>()).value;
        let measures: [fn(&Self) -> f64; 2] = [|it| it.from_distances, |it| it.from_spread];
        let [distances, spread] = measures.map(mean);
        // k neighbours cannot show more than k dimensions.
        let most = opinions
            .iter()
            .map(|opinion| opinion.neighbors)
            .max()
            .unwrap_or(0);
        distances.max(spread).max(1.0 / most as f64).recip()
    }
}

/// The sum of the squared shares of variance along the principal axes, less what k points give by
/// chance. It is about 1 / d for a round cloud in d dimensions.
fn concentration(gram: &[f64], k: usize) -> f64 {
    if k < 3 {
        return f64::NAN;
    }
    let count = k as f64;
    let means: Vec<f64> = gram
        .chunks(k)
        .map(|row| row.iter().sum::<f64>() / count)
        .collect();
    let overall = means.iter().sum::<f64>() / count;
    let centred = |i: usize, j: usize| gram[i * k + j] - means[i] - means[j] + overall;
    let trace: f64 = (0..k).map(|i| centred(i, i)).sum();
    let squares: f64 = (0..k * k).map(|at| centred(at / k, at % k).powi(2)).sum();
    squares / (trace * trace) - 1.0 / (count - 1.0)
}
