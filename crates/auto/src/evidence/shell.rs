//! Clouds whose points all lie at one distance from their mean.
//!
//! A sphere does, and so do a torus and the orthogonal matrices, which have half its dimension or
//! less. With few points their distances are alike, but the fourth moments of their directions are
//! not. In r directions, the mean over pairs of the fourth Gegenbauer polynomial of the cosine, times
//! r⁴, is the squared length of the part of those moments that a sphere lacks. For a product of k
//! equal spheres it is `12 k r / (r + 2k) - 12 r / (r + 2)`.

use conedim_core::Neighborhood;
use conedim_core::local::Mean;
use conedim_geometry::product;
use ndarray::{Array1, Array2, Axis, s};

use super::equations::without_outliers;
use super::{Sample, Whole};

/// The most variance of the squared radii, as a share of a Gaussian's. A cube has 0.4.
const THICKEST: f64 = 0.15;
/// This many points for each direction tell a sphere from a product of a few.
const POINTS_PER_AXIS: usize = 24;

/// The number of equations that a product of spheres with the cloud's fourth moments would obey.
#[derive(Debug, Clone, Copy)]
pub struct Shell {
    /// The best guess, or 1 if the cloud may well be a sphere.
    pub likely: f64,
    /// The most that the sample allows.
    pub most: f64,
}

impl Shell {
    /// `None` unless the cloud is a shell in its first `axes` directions.
    pub(super) fn of(
        sample: &Sample<'_>,
        centres: &[Neighborhood<'_>],
        whole: &Whole,
        axes: usize,
    ) -> Option<Self> {
        let variances = Array1::from(whole.variances[..axes].to_vec());
        let spreads = variances.sqrt();
        let squares = |points: &Array2<f64>| points.map_axis(Axis(1), |point| point.dot(&point));
        if squares(&(whole.whitened(axes) * &spreads)).var(0.0)
            > THICKEST * 2.0 * variances.dot(&variances)
        {
            return None;
        }
        let centres = &centres[..centres.len().min(POINTS_PER_AXIS * axes)];
        let mut points = without_outliers(&whole.project(sample, centres, axes)) * &spreads;
        points -= &points.mean_axis(Axis(0))?;
        points /= &squares(&points).sqrt().insert_axis(Axis(1));

        let r = axes as f64;
        let gegenbauer = |cosine: &f64| {
            let square = cosine * cosine;
            r.powi(4) * (square * (square - 6.0 / (r + 4.0)) + 3.0 / ((r + 2.0) * (r + 4.0)))
        };
        let cosines = product(points.view(), points.t());
        let pairs = (0..cosines.nrows()).flat_map(|row| cosines.slice(s![row, ..row]));
        let excess = Mean::of(&pairs.map(gegenbauer).collect::<Vec<_>>());
        // Circles give the most, 3 r.
        let spheres = |excess: f64| {
            let moments = (excess.max(0.0) + 12.0 * r / (r + 2.0)).min(3.0 * r);
            moments * r / (12.0 * r - 2.0 * moments)
        };
        let is_sphere = excess.value < 3.0 * excess.standard_error;
        Some(Self {
            likely: if is_sphere {
                1.0
            } else {
                spheres(excess.value)
            },
            most: spheres(excess.value + 2.5 * excess.standard_error),
        })
    }
}
