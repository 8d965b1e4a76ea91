//! The range of radii over which C(r) follows a power law, and how far that law can be trusted.

mod diagnostics;
mod survey;
mod typical;

use std::ops::Range;
use std::sync::Arc;

use conedim_core::{Analysis, CentreCounts, Error, Metric, Result};
pub(crate) use diagnostics::EDGE_BIAS;
pub(crate) use survey::reduced;
pub(crate) use typical::TypicalSlope;

use self::survey::FEWEST_PAIRS;
use crate::CorrelationIntegral;
use crate::line::Line;
use crate::log_curve::LogCurve;
use crate::noise::Noise;
use crate::rounding::rounding_step;

/// The fewest points whose closest quarter of pairs spans a factor of ten above [`FEWEST_PAIRS`].
const FEWEST_POINTS: usize = 40;
/// Below this many rounding steps, C(r) is a staircase that shows the lattice and not the set.
const STEPS_ABOVE_ROUNDING: f64 = 2.5;

/// The stretch of ln C against ln r that is straightest for its length.
#[derive(Debug, Clone)]
pub struct ScalingRegion {
    /// Every surveyed radius that holds enough pairs.
    survey: CorrelationIntegral,
    curve: LogCurve,
    window: Range<usize>,
    /// ln C against ln r inside the window.
    line: Line,
    /// The slope at this scale with every point weighted alike.
    typical: Option<TypicalSlope>,
    /// The noise that `survey` was corrected for.
    noise: Option<Noise>,
    /// Whether the radii below the window show a lattice of rounded values.
    is_rounded: bool,
    /// The counts around each centre that the survey was summed from, if it was.
    counts: Option<Arc<CentreCounts>>,
}

impl ScalingRegion {
    /// Counts pairs from the closest up to a quarter of all, and picks the region.
    ///
    /// Data whose distances take too few values to draw a curve is an [`Error::Data`].
    pub fn find(analysis: &Analysis<'_>) -> Result<Self> {
        Self::above(analysis, rounding_step(analysis), 0.0)
    }

    /// As [`find`](Self::find), for values that are known to be rounded to `step`, or not at all.
    /// Radii that hold less than `share` of the pairs are left out.
    pub(crate) fn above(analysis: &Analysis<'_>, step: Option<f64>, share: f64) -> Result<Self> {
        analysis.require_points(FEWEST_POINTS, "finding a scaling region")?;
        let lowest = step.map_or(0.0, |step| STEPS_ABOVE_ROUNDING * step);
        let survey = survey::survey(analysis, lowest)?;
        let pairs = share * (analysis.len() as f64).powi(2) / 2.0;
        let held = survey.select(survey.holding(pairs.max(FEWEST_PAIRS)));
        let region = match Self::above_noise(analysis, &held) {
            Some(region) => region,
            None => Self::within(&held)?,
        };
        // The survey has left these counts in the cache.
        let around = analysis.counts_around(survey.radii(), &analysis.centres(None))?;
        let mut typical = TypicalSlope::of_counts(&around, region.radii());
        if let Some(noise) = &region.noise {
            typical = typical.lowered(noise.added_slope(region.ends()));
        }
        Ok(Self {
            is_rounded: step.is_some(),
            counts: Some(around),
            ..region.with_typical(typical)
        })
    }

    /// The region of the integral without noise, if noise explains how the smallest radii fall short.
    ///
    /// Only in a series is the fine scatter known to be noise. In a cloud it may be a thickness.
    fn above_noise(analysis: &Analysis<'_>, survey: &CorrelationIntegral) -> Option<Self> {
        let space = analysis.space();
        if analysis.settings().theiler == 0 || space.metric() != Some(Metric::Euclidean) {
            return None;
        }
        let noise = Noise::fit(&LogCurve::of(survey), space.columns()?)?;
        let first = survey
            .radii()
            .partition_point(|&radius| radius < noise.floor());
        let above = survey.select(first..survey.radii().len());
        let region = |noise: Noise| {
            let region = Self::within(&noise.removed_from(above.clone())).ok()?;
            Some(Self {
                noise: Some(noise),
                ..region
            })
        };
        // The correction depends a little on the dimension, which the region measures best.
        region(noise.on_dimension(region(noise)?.line.slope))
    }

    /// The standard deviation of the noise on each column, if the counts were corrected for any.
    pub fn noise_level(&self) -> Option<f64> {
        self.noise.map(|noise| noise.level())
    }

    /// Whether the region lies above noise or rounding, which is all that nearest neighbours then see.
    pub(crate) fn is_corrected(&self) -> bool {
        self.noise.is_some() || self.is_rounded
    }

    pub(crate) fn counts(&self) -> Option<&Arc<CentreCounts>> {
        self.counts.as_ref()
    }

    pub(crate) fn noise(&self) -> Option<&Noise> {
        self.noise.as_ref()
    }

    pub(crate) fn with_typical(self, typical: TypicalSlope) -> Self {
        Self {
            typical: Some(typical),
            ..self
        }
    }

    /// Picks the region among the ascending radii of `integral`.
    pub(crate) fn within(integral: &CorrelationIntegral) -> Result<Self> {
        let survey = integral.select(integral.holding(FEWEST_PAIRS));
        let curve = LogCurve::of(&survey);
        let window = curve.straightest().ok_or_else(|| {
            Error::Data("there is no scaling region: the close pairs are too few, or tied at a few distances".into())
        })?;
        let line = curve.line(window.clone());
        let mut region = Self {
            survey,
            curve,
            window,
            line,
            typical: None,
            noise: None,
            is_rounded: false,
            counts: None,
        };
        // Noise has a fine power law of its own, but what it blurs is the data's shape.
        if let Some(plateau) = region.lower_plateau() {
            (region.line, region.window) = (region.curve.line(plateau.clone()), plateau);
        }
        Ok(region)
    }

    /// The radii of the region, ascending in equal ratios.
    pub fn radii(&self) -> &[f64] {
        &self.survey.radii()[self.window.clone()]
    }

    /// The radius at which the region's power law, extended, would hold every pair. In this unit of
    /// length the law is exactly `C = r^d`.
    pub fn unit(&self) -> f64 {
        self.line.root().exp().max(1.01 * self.ends()[1])
    }

    /// The smallest and the largest of the radii.
    pub fn ends(&self) -> [f64; 2] {
        [self.window.start, self.window.end - 1].map(|position| self.survey.radii()[position])
    }

    pub(crate) fn line(&self) -> Line {
        self.line
    }

    pub(crate) fn survey(&self) -> &CorrelationIntegral {
        &self.survey
    }

    /// C(r) at [`radii`](Self::radii), which needs no new count.
    pub(crate) fn integral(&self) -> CorrelationIntegral {
        self.survey.select(self.window.clone())
    }
}
