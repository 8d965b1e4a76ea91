//! From the model's probabilities to a dimension, an interval and a verdict.

use std::sync::Arc;

use conedim_core::{Analysis, Axis, Curve, Result, Series, SeriesStyle, Verdict};
use conedim_profile::{Effort, Profile, typical};

use crate::curve;
use crate::model::{Candidate, Kind, Model, Summary};
use crate::posterior::{NEGLIGIBLE, Posterior, UNNOTICED};

/// The probability that the interval leaves out at each end.
const TAIL: f64 = 0.025;
/// Where the data most likely has no one dimension, the interval still holds any that is this likely.
const SERIOUS: f64 = 0.15;
/// A fractal this close to a whole number reads as that number.
const WHOLE_MARGIN: f64 = 0.1;

/// The model's answer for one data set: what `auto` reports, and what other methods are held against.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Reference {
    /// The dimension.
    pub dimension: f64,
    /// The dimensions that the data allows.
    pub interval: [f64; 2],
    /// What the interval promises. It is never `Unreliable`.
    pub verdict: Verdict,
    /// The truth is all but sure to be at least this.
    pub least: f64,
    /// The likeliest candidate.
    pub likeliest: Candidate,
    /// What it rests on.
    pub profile: Arc<Profile>,
}

impl Reference {
    /// `None` if the data has [no profile](Profile::of).
    pub fn of(analysis: &Analysis<'_>, effort: Effort) -> Result<Option<Self>> {
        Ok(Profile::of(analysis, effort)?.map(|profile| Self::new(profile, Model::fitted())))
    }

    /// What `model` makes of `profile`.
    pub fn new(profile: Arc<Profile>, model: &Model) -> Self {
        let posterior = Posterior::of(&profile, Candidate::all(&profile), model);
        let (likeliest, dimension) = (posterior.likeliest(), posterior.estimate());
        let mut interval = hull(
            [
                posterior.quantile(TAIL, |it| it.range[0]),
                posterior.quantile(1.0 - TAIL, |it| it.range[1]),
            ],
            [dimension; 2],
        );
        // The answer must also hold on each half of the centres.
        let rivals = posterior
            .0
            .iter()
            .filter(|it| it.1 > NEGLIGIBLE)
            .map(|it| it.0);
        let rivals: Vec<Candidate> = rivals.collect();
        if rivals.len() > 1 {
            for half in profile.halves() {
                interval = hull(
                    interval,
                    [Posterior::of(&half, rivals.clone(), model).estimate(); 2],
                );
            }
        }
        if interval[1] - interval[0] < WHOLE_MARGIN && likeliest.kind == Kind::Whole {
            let margin = WHOLE_MARGIN.max(UNNOTICED * dimension);
            interval = [dimension - margin, dimension + margin];
        }

        let has_one = posterior.chance(|it| matches!(it.kind, Kind::Whole | Kind::Fractal(_)));
        let least = posterior.quantile(2.0 * TAIL, |it| {
            if it.kind == Kind::Varying {
                it.range[0]
            } else {
                it.value
            }
        });
        let (verdict, dimension) = if has_one > 1.0 - 2.0 * TAIL && is_narrow(interval) {
            (Verdict::Reliable, dimension)
        } else if likeliest.kind == Kind::Unresolved && likeliest.value <= least {
            interval[0] = likeliest.value;
            (Verdict::LowerBound, likeliest.value)
        } else {
            if likeliest.kind == Kind::Varying {
                let serious = posterior.0.iter().filter(|it| it.1 > SERIOUS);
                interval = serious.fold([dimension; 2], |all, it| hull(all, it.0.range));
            }
            interval = hull(interval, curve::range(&profile.views[likeliest.view]));
            (Verdict::ScaleDependent, dimension)
        };
        let most = profile
            .global
            .columns
            .map_or(f64::MAX, |columns| columns as f64);
        Self {
            dimension: dimension.min(most),
            interval: interval.map(|end| end.min(most)),
            verdict,
            least,
            likeliest,
            profile,
        }
    }

    /// The chart of dimension against scale, with `interval` as a band around the estimate.
    pub fn curve(&self, interval: [f64; 2]) -> Curve {
        let views = self
            .profile
            .views
            .iter()
            .zip(["distance ratios", "without the noise"]);
        let line = |(view, label)| {
            let values = curve::untied(view).map(|window| (window.neighbors(), window.dimension()));
            Series::new(label, SeriesStyle::Line, values)
        };
        let mut series: Vec<Series> = views.map(line).collect();
        let sizes = [series[0].x[0], series[0].x[series[0].x.len() - 1]];
        series.push(Series {
            band: Some(vec![interval; 2]),
            ..Series::new(
                "the estimate and its interval",
                SeriesStyle::Line,
                sizes.map(|size| (size, self.dimension)),
            )
        });
        Curve {
            name: "dimension-by-scale".into(),
            title: "Dimension against scale".into(),
            x: Axis::log("points in the neighbourhood"),
            y: Axis::linear("dimension"),
            series,
            region: self.gap().map(|gap| [gap.neighbors / 2.0, gap.neighbors]),
        }
    }

    /// Where the local variances drop most plainly after the likeliest whole number, if they do.
    pub fn gap(&self) -> Option<Gap> {
        let (global, whole) = (&self.profile.global, self.likeliest.value as usize);
        let summary = Summary::of(&self.profile.views[self.likeliest.view], global.rank);
        let level = summary.clearest(whole, |_| {
            self.likeliest.kind == Kind::Whole && whole < global.rank
        })?;
        let next = typical(
            level
                .scale
                .spectra
                .iter()
                .filter_map(|it| it.0.get(whole).copied()),
        );
        (level.drops.prominence(whole, global.rank) > 0.5).then(|| Gap {
            neighbors: level.scale.neighbors,
            residual: (f64::from(next) - global.log_variance).exp(),
        })
    }

    /// The greatest variance of the noise in one direction, as a share of the total, where noise
    /// makes the finest scale read well above a whole dimension.
    pub fn noise(&self) -> Option<f64> {
        let (global, finest) = (
            &self.profile.global,
            Summary::of(&self.profile.views[0], 1).ratio_estimate_among(16.0),
        );
        let floor = global.signal.map(|axes| global.shares[axes]);
        let is_inflated = self.likeliest.kind == Kind::Whole && finest > 1.3 * self.dimension;
        floor
            .or(self.gap().map(|gap| gap.residual))
            .filter(|_| is_inflated)
    }
}

/// A drop in the local variances.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Gap {
    /// The size of the neighbourhoods that show it.
    pub neighbors: f64,
    /// The variance of the next direction, as a share of the whole cloud's.
    pub residual: f64,
}

/// Whether an interval says enough to be called reliable: it is no wider than 1, or than 30%.
pub fn is_narrow([low, high]: [f64; 2]) -> bool {
    high - low <= (0.3 * low).max(1.0)
}

/// The least interval that holds both.
pub fn hull(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}
