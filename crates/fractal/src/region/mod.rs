//! The range of radii over which C(r) follows a power law, and how far that law can be trusted.

mod doubts;
mod survey;
mod typical;
mod window;

use std::ops::Range;

use conedim_core::{Analysis, Error, Result};
pub(crate) use survey::reduced;
pub(crate) use typical::TypicalSlope;

use self::window::LogCurve;
use crate::CorrelationIntegral;
use crate::line::Line;

/// No fit uses a radius that holds fewer pairs.
const FEWEST_PAIRS: f64 = 10.0;
/// The fewest points whose closest quarter of pairs spans a factor of ten above [`FEWEST_PAIRS`].
const FEWEST_POINTS: usize = 40;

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
}

impl ScalingRegion {
    /// Counts pairs from the closest up to a quarter of all, and picks the region.
    ///
    /// Data whose distances take too few values to draw a curve is an [`Error::Data`].
    pub fn find(analysis: &Analysis<'_>) -> Result<Self> {
        analysis.require_points(FEWEST_POINTS, "finding a scaling region")?;
        let survey = survey::survey(analysis)?;
        let region = Self::within(&survey)?;
        // The survey has left these counts in the cache.
        let around = analysis.counts_around(survey.radii(), &analysis.centres(None))?;
        let typical = TypicalSlope::of_counts(&around, region.radii());
        Ok(region.with_typical(typical))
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
