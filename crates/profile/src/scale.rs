//! The spectra of neighbourhoods of one size.

use conedim_core::Neighborhood;
use conedim_geometry::{Origin, PrincipalComponents, add_scaled, square_of};
use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cloud::{Cloud, Leading};
use crate::spectrum::{ROUNDING, Spectrum};

/// Smoothing pays in neighbourhoods of at least this many points, and for this many directions.
const SMOOTHED: (usize, usize) = (64, 10);

/// Neighbourhoods of one size.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scale {
    /// How many of the data's points each covers.
    pub neighbors: f64,
    /// How many of those were used.
    pub points: usize,
    /// The spectrum of each.
    pub spectra: Vec<Spectrum>,
    /// The same once each point is replaced by the mean of the nearest eighth, which takes out noise
    /// and the roughness of a map such as a network's. Empty for small neighbourhoods.
    pub smoothed: Vec<Spectrum>,
    /// How badly the first 1, 2, ... axes predict the centre, which they were not fitted to: the log
    /// of its squared residual over that of its neighbours.
    pub centre_residuals: Vec<f32>,
    /// The log of the greatest step from one neighbour's distance to the next. Between clusters it
    /// is large.
    pub void: f32,
}

/// What one neighbourhood gives.
struct Measured {
    spectrum: Spectrum,
    smoothed: Option<Spectrum>,
    centre_residuals: Vec<f32>,
    void: f32,
}

impl Scale {
    /// Takes `points` evenly spaced members of each of the `balls`, whose neighbours stand for
    /// `stride` points each. `None` if there are no balls.
    pub fn measure(balls: &[Neighborhood<'_>], points: usize, stride: f64) -> Option<Self> {
        /// About how many multiplications are worth waking another thread for.
        const WORK: usize = 1 << 15;
        let columns = balls.first()?.space().columns().unwrap_or(points);
        let all: Vec<Measured> = balls
            .par_iter()
            .with_min_len((WORK / (points * columns * columns.min(points))).max(1))
            .map(|ball| Measured::of(ball, points))
            .collect();
        let residual = |at: usize| typical(all.iter().map(|it| it.centre_residuals[at]));
        Some(Self {
            neighbors: balls[0].len() as f64 * stride,
            points,
            centre_residuals: (0..all[0].centre_residuals.len()).map(residual).collect(),
            void: typical(all.iter().map(|it| it.void)),
            smoothed: all.iter().filter_map(|it| it.smoothed.clone()).collect(),
            spectra: all.into_iter().map(|it| it.spectrum).collect(),
        })
    }

    /// Whether it uses every point that it covers.
    pub fn is_whole(&self) -> bool {
        self.neighbors == self.points as f64
    }

    /// The most directions that it can show. Fewer points per direction make drops of their own.
    pub fn most_directions(&self) -> usize {
        self.points / 4
    }
}

impl Measured {
    fn of(ball: &Neighborhood<'_>, points: usize) -> Self {
        let ranks = (1..=points).map(|step| step * ball.len() / points - 1);
        let members: Vec<u32> = ranks.map(|rank| ball.indices[rank]).collect();
        let cloud = Cloud {
            space: ball.space(),
            points: &members,
            origin: ball.centre,
            length: ball.radius(),
        };
        let wanted =
            (points / 4 + 3).min(ball.space().columns().map_or(points, |columns| columns + 1));
        let leading = cloud.leading((points / 4 + 4).min(points - 1), false);
        let smoothed = (points >= SMOOTHED.0).then(|| {
            let smoothed = smooth(leading.components.scores.view());
            let components = PrincipalComponents::from_offsets(smoothed.view(), Origin::Mean);
            Spectrum::of(&components, wanted.min(SMOOTHED.1), cloud.length)
        });
        let steps = ball.distances[ball.len() / 8..].windows(2);
        let void = steps
            .filter(|pair| pair[0] > 0.0)
            .fold(1.0, |most, pair| f64::max(most, pair[1] / pair[0]));
        Self {
            spectrum: Spectrum::of(&leading.components, wanted, cloud.length),
            smoothed,
            centre_residuals: centre_residuals(&leading),
            void: void.ln() as f32,
        }
    }
}

fn centre_residuals(leading: &Leading) -> Vec<f32> {
    let total = leading.squares.mean().unwrap_or(0.0);
    let floor = (10.0 * ROUNDING * total).max(f64::MIN_POSITIVE);
    let (mut centre, mut neighbors) = (leading.origin.1, total);
    let axes = leading.origin.0.iter().zip(&leading.components.variances);
    axes.map(|(along, variance)| {
        centre -= along * along;
        neighbors -= variance;
        (centre.max(floor).ln() - neighbors.max(floor).ln()) as f32
    })
    .collect()
}

/// The leading coordinates of each of `points`, averaged over the nearest eighth of them.
fn smooth(points: ArrayView2<'_, f64>) -> Array2<f64> {
    let (count, nearest) = (points.nrows(), points.nrows() / 8 + 1);
    let dots = square_of(points.t());
    let lengths = dots.diag().to_vec();
    let leading = points.slice(s![.., ..points.ncols().min(SMOOTHED.1 + 6)]);
    let leading = leading.as_standard_layout();
    let mut means = Array2::zeros(leading.dim());
    let mut order: Vec<u64> = Vec::with_capacity(count);
    for (point, mut mean) in means.rows_mut().into_iter().enumerate() {
        // Squared distances are not negative, so their bits sort as they do.
        let key = |(other, dot): (usize, &f64)| {
            let square = (lengths[point] + lengths[other] - 2.0 * dot).max(0.0) as f32;
            u64::from(square.to_bits()) << 32 | other as u64
        };
        order.clear();
        order.extend(dots.row(point).iter().enumerate().map(key));
        let mean = mean.as_slice_mut().expect("a row");
        for &key in &*order.select_nth_unstable(nearest).0 {
            let other = leading.row(key as u32 as usize);
            add_scaled(mean, 1.0 / nearest as f64, other.as_slice().expect("a row"));
        }
    }
    means
}

/// The mean of the middle half of the values, which is as robust as a median needs to be here, and
/// varies less. It is 0 if there are none.
pub fn typical(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_unstable_by(f32::total_cmp);
    let middle = &values[values.len() / 4..values.len() - values.len() / 4];
    middle.iter().sum::<f32>() / middle.len().max(1) as f32
}
