//! The shape of the whole cloud.

use conedim_core::Neighborhood;
use conedim_geometry::{PrincipalComponents, product};
use ndarray::{Array1, Array2, Axis, s};
use rayon::prelude::*;

use super::ball::Ball;
use super::sample::Sample;
use super::spectrum::{Spectrum, bend, is_even};

/// The points that stand for the whole cloud.
const MEMBERS: usize = 560;
/// The share of the centres that they are drawn from. The rest lie farthest out, and may be outliers.
const KEPT: f64 = 0.92;

/// The whole cloud, as one neighbourhood.
#[derive(Debug)]
pub struct Whole {
    /// Whether it falls into clusters.
    pub(super) has_void: bool,
    /// Its spectrum, in units of its radius.
    pub(super) spectrum: Spectrum,
    /// The points that stand for it, and the unit of length of their components.
    pub(super) members: Vec<u32>,
    length: f64,
    components: PrincipalComponents,
    /// The principal variances above rounding error, which sum to 1.
    pub variances: Vec<f64>,
    /// The root mean square distance from the mean, in the data's units.
    pub radius: f64,
}

impl Whole {
    /// From the most central of the `hubs`, which each hold all the centres. `None` if those coincide.
    pub(super) fn of(sample: &Sample<'_>, hubs: &[Ball]) -> Option<Self> {
        let middle = |ball: &Ball| ball.distances[ball.distances.len() / 2];
        let central = hubs.iter().min_by(|a, b| middle(a).total_cmp(&middle(b)))?;
        let kept = (central.members.len() as f64 * KEPT).ceil() as usize;
        let cloud = central.thinned(kept, MEMBERS.min(kept));
        let length = Some(cloud.radius()).filter(|&length| length > 0.0)?;
        let components = sample.components(&cloud.members, length);
        let mut spectrum = Spectrum::of(&components);
        let variances = &components.variances[..spectrum.rank];
        let total = Some(variances.iter().sum::<f64>()).filter(|&total| total > 0.0)?;
        spectrum.rescale(total.sqrt().recip());
        Some(Self {
            has_void: central.thinned(kept, kept).has_void(),
            spectrum,
            members: cloud.members,
            length,
            variances: variances.iter().map(|variance| variance / total).collect(),
            components,
            radius: total.sqrt() * length,
        })
    }

    /// The number of directions that hold more than rounding, unless the sample is too small to tell.
    pub fn span(&self) -> Option<usize> {
        // Numbers written with few digits leave a floor far above machine precision.
        const NEGLIGIBLE: f64 = 1e-5;
        const SHEER: f64 = 100.0;
        let is_cliff = |pair: &[f64]| pair[1] < NEGLIGIBLE && pair[0] > SHEER * pair[1];
        let span = self
            .variances
            .windows(2)
            .position(is_cliff)
            .map_or(self.variances.len(), |at| at + 1);
        (2 * span < self.components.scores.nrows()).then_some(span)
    }

    /// The number of directions that stand above an even floor of at least three others, if any.
    pub fn above_floor(&self) -> Option<usize> {
        let variances = &self.variances[..self.span().filter(|_| !self.has_void)?];
        let is_edge = |&count: &usize| {
            self.step_after(count) > 1.25
                && variances[0] > 20.0 * variances[count]
                && is_even(&variances[count..], self.components.scores.nrows())
        };
        (1..variances
            .len()
            .saturating_sub(2)
            .min(variances.len() * 5 / 6))
            .find(is_edge)
    }

    /// The greatest variance after the first `count` over their median, beyond what sampling gives.
    pub fn unevenness_after(&self, count: usize) -> f64 {
        let rest = &self.variances[count..self.span().unwrap_or(self.variances.len())];
        let share = rest.len() as f64 / self.components.scores.nrows() as f64;
        rest[0] / rest[rest.len() / 2] / (1.0 + share.sqrt()).powi(2)
    }

    /// The ratio of the last of the first `count` variances to the next.
    pub fn step_after(&self, count: usize) -> f64 {
        self.variances
            .get(count)
            .map_or(f64::INFINITY, |next| self.variances[count - 1] / next)
    }

    /// The number of equal axes that would share the variance as evenly as the cloud's do.
    pub fn breadth(&self) -> f64 {
        self.variances
            .iter()
            .map(|variance| variance * variance)
            .sum::<f64>()
            .recip()
    }

    /// The variance of the squared radius along the first `axes` axes when whitened, per axis. For
    /// independent coordinates it is their kurtosis less 1: 0.8 if uniform, and 2 if Gaussian.
    pub fn radial_variance(&self, axes: usize) -> f64 {
        let axes = axes.min(self.variances.len());
        let squares = self
            .whitened(axes)
            .map_axis(Axis(1), |point| point.dot(&point));
        squares.var(0.0) / axes as f64
    }

    /// How far the cloud is from filling its first `dimension` axes: see [`bend`].
    pub fn bend(&self, dimension: usize) -> f64 {
        bend(&self.components, dimension.min(self.variances.len()))
    }

    /// Its own points along its first `axes` axes, each scaled to a variance of 1.
    pub(super) fn whitened(&self, axes: usize) -> Array2<f64> {
        let spreads = Array1::from(self.components.variances[..axes].to_vec()).sqrt();
        &self.components.scores.slice(s![.., ..axes]) / &spreads
    }

    /// Any `centres` in the coordinates of [`Whole::whitened`], from their distances to its points.
    pub(super) fn project(
        &self,
        sample: &Sample<'_>,
        centres: &[Neighborhood<'_>],
        axes: usize,
    ) -> Array2<f64> {
        let (space, count) = (sample.analysis.space(), self.members.len());
        let squares = self
            .components
            .scores
            .map_axis(Axis(1), |row| row.dot(&row));
        // These are dot products but for a constant in each row, which the centred axes ignore.
        let dots = centres.par_iter().flat_map_iter(|around| {
            self.members.iter().zip(&squares).map(|(&member, square)| {
                let distance = space.distance(around.centre, member as usize) / self.length;
                (square - distance * distance) / 2.0
            })
        });
        let dots =
            Array2::from_shape_vec((centres.len(), count), dots.collect()).expect("a row each");
        let variances = Array1::from(self.components.variances[..axes].to_vec());
        product(dots.view(), self.whitened(axes).view()) / (variances * count as f64)
    }
}
