//! The principal components of the whole cloud, and the floor of noise beneath them.

use conedim_core::Space;
use conedim_geometry::{Origin, PrincipalComponents};
use ndarray::{Array1, Array2, Axis, s};
use serde::{Deserialize, Serialize};

use crate::cloud::{Cloud, Leading};
use crate::spectrum::{ROUNDING, Spectrum};
use crate::{Effort, Equations, Gaussian, View, equations};

/// The shape of the whole cloud.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Global {
    /// The number of points that it rests on.
    pub rows: usize,
    /// The number of columns, or `None` for a distance matrix.
    pub columns: Option<usize>,
    /// The log of the total variance, in the data's units.
    pub log_variance: f64,
    /// Each principal axis's share of that, for the axes that hold more than rounding error.
    pub shares: Vec<f64>,
    /// The number of those axes.
    pub rank: usize,
    /// How many axes stand above a floor, if the spectrum ends in one.
    pub signal: Option<usize>,
    /// The spectrum with curvature taken out.
    pub curved: Spectrum,
    /// For the first 1, 2, ... axes, whitened, the variance of the squared radius over a Gaussian's.
    /// It is 0 on a sphere and 0.4 in a cube.
    pub inner_spread: Vec<f64>,
    /// The same for all the axes after those, as they are.
    pub outer_spread: Vec<f64>,
    /// The kurtosis along each axis.
    pub kurtosis: Vec<f64>,
    /// The equations that it obeys within its [`axes`](Self::axes), if they were fitted.
    pub equations: Option<Equations>,
    /// The number of spheres whose product the cloud resembles, if it is a shell.
    pub spheres: Option<f64>,
}

impl Global {
    /// Also returns the points along the leading axes, in the data's units. `None` if they coincide.
    pub(crate) fn measure(
        space: &Space<'_>,
        points: &[u32],
        effort: Effort,
    ) -> Option<(Self, Array2<f64>)> {
        let budget = effort.budget();
        let is_narrow = space
            .columns()
            .is_some_and(|columns| columns <= budget.order);
        let rows = if is_narrow {
            points.len()
        } else {
            points.len().min(budget.order)
        };
        let cloud = Cloud::new(space, &points[..rows]);
        let Leading {
            components,
            squares,
            ..
        } = cloud.leading(budget.axes, true);
        let PrincipalComponents {
            mut variances,
            mut scores,
        } = components;
        let rank = variances.partition_point(|&variance| variance > ROUNDING * variances[0]);
        variances.truncate(rank);
        let total = Some(variances.iter().sum::<f64>()).filter(|&total| total > 0.0)?;
        scores.slice_collapse(s![.., ..rank.min(scores.ncols())]);

        let mut global = Self {
            rows,
            columns: space.columns(),
            log_variance: total.ln() + 2.0 * cloud.length.ln(),
            shares: variances.iter().map(|variance| variance / total).collect(),
            rank,
            signal: signal(&variances, rows),
            curved: Spectrum::default(),
            inner_spread: Vec::new(),
            outer_spread: Vec::new(),
            kurtosis: Vec::new(),
            equations: None,
            spheres: None,
        };
        let (mut inner, mut outer) = (Array1::zeros(rows), squares / total);
        for (axis, along) in scores.columns().into_iter().enumerate() {
            let squares = along.pow2() / total;
            inner.scaled_add(1.0 / global.shares[axis], &squares);
            outer -= &squares;
            let rest: f64 = global.shares[axis + 1..]
                .iter()
                .map(|share| share * share)
                .sum();
            global
                .inner_spread
                .push(variance(&inner) / (2.0 * (axis + 1) as f64));
            global.outer_spread.push(if rest > 0.0 {
                variance(&outer) / (2.0 * rest)
            } else {
                1.0
            });
            global
                .kurtosis
                .push(1.0 + variance(&squares) / global.shares[axis].powi(2));
        }
        Some((global, scores * cloud.length))
    }

    /// Adds what is costly, and needed only where no small neighbourhood is plainly flat.
    pub(crate) fn fit_curvature(&mut self, scores: &Array2<f64>, view: &View, effort: Effort) {
        let length = (self.log_variance / 2.0).exp();
        let scores = scores / length;
        let few = scores.slice(s![..self.rows.min(7 * effort.budget().axes), ..]);
        let components = PrincipalComponents::from_offsets(few, Origin::Mean);
        self.curved = Spectrum::of(&components, (few.ncols() + 1).min(few.nrows() / 4), length);
        if self.rank > few.ncols() {
            self.curved.0.truncate(few.ncols());
        }

        let axes = self.axes();
        let Some(&spread) = self.inner_spread.get(axes - 1).filter(|_| axes >= 3) else {
            return;
        };
        let scores = scores.slice(s![.., ..axes]);
        // A large fit is too costly to try on every Gaussian and cube, so it takes a sign of curvature.
        let window = &view.windows[view.windows.len().min(2) - 1];
        let filled =
            Gaussian::with_variances(&self.shares[..axes]).reads(window.rank, view.population);
        let thirds = match (spread, window.dimension() / filled) {
            (..0.25 | 1.25.., _) => 3,
            (_, ..0.9) => 2,
            _ => 1,
        };
        if 3 * axes <= thirds * effort.budget().equations {
            let whitened = &scores / &Array1::from(self.shares[..axes].to_vec()).sqrt();
            self.equations = Equations::fit(whitened.view());
        }
        let squares = scores.map_axis(Axis(1), |point| point.dot(&point));
        let gaussian: f64 = self.shares[..axes]
            .iter()
            .map(|share| 2.0 * share * share)
            .sum();
        if self.equations.is_none() && variance(&squares) < 0.15 * gaussian {
            self.spheres = Some(equations::spheres(
                scores.slice(s![..self.rows.min(24 * axes), ..]),
            ));
        }
    }

    /// The number of axes above the floor, or else above rounding.
    pub fn axes(&self) -> usize {
        self.signal.unwrap_or(self.rank)
    }

    /// The number of directions that the cloud spans, unless the rows are too few to tell.
    pub fn span(&self) -> Option<usize> {
        (2 * self.rank < self.rows || self.columns == Some(self.rank)).then_some(self.rank)
    }

    /// The share of the variance that is left after `axes` axes.
    pub fn left_after(&self, axes: usize) -> f64 {
        self.shares.iter().skip(axes).sum()
    }

    /// The share that the first axis would have if the same variance were spread evenly and at random
    /// over all directions: the edge of the Marchenko-Pastur law, which is what parallel analysis
    /// (Horn, 1965) finds by shuffling.
    pub fn shuffled_edge(&self) -> f64 {
        let directions = self.columns.unwrap_or(self.rank) as f64;
        (1.0 + (directions / self.rows as f64).sqrt()).powi(2) / directions
    }
}

fn variance(values: &Array1<f64>) -> f64 {
    let count = values.len() as f64;
    (values.dot(values) / count - (values.sum() / count).powi(2)).max(0.0)
}

/// The last axis whose variance stands apart from those after it. Variances of noise crowd together,
/// also where it is uneven, as in the edge-distribution test of Onatski (2010).
fn signal(variances: &[f64], rows: usize) -> Option<usize> {
    const COMPARED: usize = 6;
    let drops: Vec<f64> = variances
        .windows(2)
        .map(|pair| (pair[0] / pair[1]).ln())
        .collect();
    let chance = 0.15 + 3.0 / (rows as f64).sqrt();
    (1..drops.len().min(rows / 3).min(variances.len() * 15 / 16 + 1))
        .rev()
        .find(|&axes| {
            let next = &drops[axes..drops.len().min(axes + COMPARED)];
            // Few drops say little about the usual one.
            let margin = chance * (COMPARED as f64 / next.len() as f64).sqrt();
            drops[axes - 1] > 3.0 * next.iter().sum::<f64>() / next.len() as f64 + margin
        })
}
