//! All the measurements of one data set.

use std::sync::Arc;

use conedim_core::local::is_two_valued;
use conedim_core::{Analysis, Duplicates, Metric, Result, Settings};
use ndarray::s;
use serde::{Deserialize, Serialize};

use crate::sample::stratified;
use crate::{Effort, Global, Sample, View};

/// What a data set looks like across scales.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Profile {
    /// How much was looked at.
    pub effort: Effort,
    /// The whole cloud.
    pub global: Global,
    /// The data as given. Where a floor of noise shapes its distances, a second view has the same
    /// points along the axes above the floor.
    pub views: Vec<View>,
    /// How many hubs were taken out of the sample. If any, all else describes the rest of the sample.
    pub hubs: usize,
    /// Whether no column takes more than two values.
    pub is_two_valued: bool,
}

impl Profile {
    /// Fewer centres than this have no profile.
    pub const FEWEST_POINTS: usize = 20;

    /// The profile of `analysis`, measured once and then shared. `None` if it has too few points, or
    /// if their distances all tie.
    pub fn of(analysis: &Analysis<'_>, effort: Effort) -> Result<Option<Arc<Self>>> {
        Self::shared(analysis, effort, || {
            Self::measure(&Sample::draw(analysis, effort), effort)
        })
    }

    /// As [`of`](Self::of), for a caller that also reads the sample that `effort` draws.
    pub fn of_sample(sample: &Sample<'_>, effort: Effort) -> Result<Option<Arc<Self>>> {
        Self::shared(sample.analysis, effort, || Self::measure(sample, effort))
    }

    fn shared(
        analysis: &Analysis<'_>,
        effort: Effort,
        measure: impl FnOnce() -> Result<Option<Self>>,
    ) -> Result<Option<Arc<Self>>> {
        analysis.shared((effort, Sample::size(analysis, effort)), || {
            Ok(measure()?.map(Arc::new))
        })
    }

    fn measure(sample: &Sample<'_>, effort: Effort) -> Result<Option<Self>> {
        if sample.alone().len() < Self::FEWEST_POINTS {
            return Ok(None);
        }
        let Some(rest) = sample.without_hubs()? else {
            return Self::without_hubs(sample, effort);
        };
        let rest = rest.with_sample(None, false);
        let profile = Self::without_hubs(&Sample::draw(&rest, effort), effort)?;
        let hubs = sample.alone().len() - rest.len();
        Ok(profile.map(|profile| Self { hubs, ..profile }))
    }

    fn without_hubs(sample: &Sample<'_>, effort: Effort) -> Result<Option<Self>> {
        /// Below this many values, a second thread costs more than it gives.
        const SHARED_WORK: usize = 1 << 13;
        let (order, space) = (stratified(&sample.nearest()?), sample.alone().space());
        if 2 * order.len() < Self::FEWEST_POINTS {
            return Ok(None);
        }
        let global = || Global::measure(space, &order, effort);
        let view = || View::measure(sample, &order, effort);
        let (global, view) = if order.len() * space.columns().unwrap_or(order.len()) < SHARED_WORK {
            (global(), view())
        } else {
            rayon::join(global, view)
        };
        let (Some((mut global, scores)), Some(view)) = (global, view?) else {
            return Ok(None);
        };

        // Noise matters once it is a tenth of the distance between neighbours, and is worth taking
        // out if much of it lies outside the signal's axes.
        let matters = |&axes: &usize| {
            let log_noise = (global.left_after(axes).ln() + global.log_variance) / 2.0;
            axes <= scores.ncols().min(global.rank * 3 / 5)
                && log_noise - view.log_spacing > 0.1_f64.ln()
        };
        let signal = global.signal.filter(matters).filter(|_| !view.is_settled);
        let denoised = || -> Result<Option<View>> {
            let Some(axes) = signal else { return Ok(None) };
            let settings = Settings {
                metric: Metric::Euclidean,
                duplicates: Duplicates::Keep,
                sample: None,
                theiler: 0,
                ..sample.analysis.settings().clone()
            };
            let projected = Analysis::with_settings(scores.slice(s![.., ..axes]), settings)?;
            let sample = Sample::draw(&projected, effort);
            let order = stratified(&sample.nearest()?);
            View::measure(&sample, &order, effort)
        };
        let denoised = if view.is_settled {
            None
        } else if signal.is_some() {
            rayon::join(denoised, || global.fit_curvature(&scores, &view, effort)).0?
        } else {
            global.fit_curvature(&scores, &view, effort);
            None
        };
        Ok(Some(Self {
            effort,
            global,
            views: [view].into_iter().chain(denoised).collect(),
            hubs: 0,
            is_two_valued: is_two_valued(space),
        }))
    }

    /// The same with the local measurements of each half of the centres.
    pub fn halves(&self) -> [Self; 2] {
        [0, 1].map(|half| Self {
            views: self.views.iter().map(|view| view.half(half)).collect(),
            global: self.global.clone(),
            ..*self
        })
    }
}
