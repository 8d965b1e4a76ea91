//! What the curve inside and outside a window says against its slope.

use std::ops::Range;

use conedim_core::regression::Regression;
use conedim_core::{Note, NoteCode, Verdict};

use super::{ScalingRegion, TypicalSlope};
use crate::line::{Line, logarithms};
use crate::model::interval_around;

/// Slopes that differ by less than this share are the same dimension.
const SAME_SLOPE: f64 = 0.15;
/// On a plateau the radius grows at least this many times, and the slopes of its halves differ by
/// less than [`LEVEL`]. The fall towards the data's outline is never that even for that long.
const PLATEAU_SPAN: f64 = 3.0;
const LEVEL: f64 = 0.08;
/// Slopes at two scales must differ by this share to be two dimensions. Edges alone do less.
const OTHER_SLOPE: f64 = 0.2;
/// A curve whose scatter about its line exceeds this share of its rise is no power law.
const ROUGH: f64 = 0.05;
/// The share of the slope that edges may take away at a radius as large as the data. A cube of any
/// dimension loses about a quarter.
pub(crate) const EDGE_BIAS: f64 = 0.3;
/// A bend counts when its coefficient has this t value, which a staircase of ties does not reach.
const SMOOTH_BEND: f64 = 4.0;
/// Up to this many pairs per point, a radius describes neighbourhoods and not the shape as a whole.
const LOCAL_PAIRS: f64 = 20.0;
/// Around a typical point the slope may be this share higher before the difference counts. A
/// chaotic attractor's natural unevenness gives less.
const UNEVEN: f64 = 0.05;

type Limit = (Verdict, Note);

impl ScalingRegion {
    /// An interval for the dimension. It covers sampling error, ripples, the loss at edges, the
    /// slope that the window's bend points to, a higher slope around typical points, and the slope
    /// at any scale that disagrees.
    pub(crate) fn interval(&self) -> Option<[f64; 2]> {
        let slope = self.line.slope;
        // Ripples that are part of the set tilt the line too, and no resampling shows that.
        let [from, to] = self.ends();
        let ripples = 3.0 * self.line.scatter / (to / from).ln();
        let sampling = self.integral().margin(|values| self.slope_of(values));
        let [low, high] = interval_around(slope, sampling + ripples)?;
        let values = &self.curve.y[self.window.clone()];
        let share_of_extent =
            values.iter().map(|y| (y / slope).exp()).sum::<f64>() / values.len() as f64;
        let high = self
            .steeper_typical()
            .map_or(high, |typical| high.max(typical.interval[1] + ripples));
        let edges = [low, high + EDGE_BIAS * slope * share_of_extent];
        let at_zero = self
            .bend(&self.integral().values())
            .map(|bend| bend.terms[1].estimate.max(0.0));
        let others = self
            .other_scales()
            .map(|window| self.curve.line(window).slope);
        Some(others.chain(at_zero).fold(edges, |[low, high], other| {
            [low.min(other), high.max(other)]
        }))
    }

    /// The gravest limit on the slope's verdict.
    pub(crate) fn diagnose(&self) -> Option<Limit> {
        self.rough()
            .or_else(|| self.scale_dependent())
            .or_else(|| self.bent())
            .or_else(|| self.too_few_points())
            .or_else(|| self.uneven())
    }

    /// The slope around a typical point, if it exceeds the region's by more than chance.
    fn steeper_typical(&self) -> Option<TypicalSlope> {
        self.typical.filter(|typical| {
            let [low, high] = typical.interval;
            low > self.line.slope && high.is_finite()
        })
    }

    fn slope_of(&self, values: &[f64]) -> f64 {
        Line::through(&self.curve.x[self.window.clone()], &logarithms(values)).slope
    }

    /// `ln C = a + b ln r + c r`. Edges take away a share of pairs that is proportional to r, so b is
    /// the slope without their effect: less biased than the plain slope, and far noisier.
    fn bend(&self, values: &[f64]) -> Option<Regression> {
        let radii = self.radii();
        let columns = [
            ("a", vec![1.0; radii.len()]),
            ("b", logarithms(radii)),
            ("c", radii.to_vec()),
        ];
        Regression::fit(&columns, &logarithms(values)).ok()
    }

    /// The stretches outside the window that have a slope of their own.
    fn other_scales(&self) -> impl Iterator<Item = Range<usize>> {
        let (first, last) = (self.window.start, self.window.end - 1);
        let smaller = (0..if self.is_rounded { 0 } else { first })
            .find(|&at| self.departure(at, first).abs() > 0.0)
            .map(|at| at..first + 1);
        // Evenly spaced points lack close pairs, which gives a slope too steep to be any dimension.
        let possible = (1.0 + OTHER_SLOPE) * self.survey.ceiling();
        let smaller = smaller.filter(|window| self.curve.line(window.clone()).slope <= possible);
        // Further out, a higher slope is no objection: folding and curvature give any manifold one.
        let local = self
            .survey
            .holding(LOCAL_PAIRS * self.survey.points() as f64)
            .start;
        let steeper = (last + 1..local)
            .find(|&at| self.departure(at, last) > 0.0)
            .map(|at| at.midpoint(last)..local);
        [smaller, steeper, self.lower_plateau()]
            .into_iter()
            .flatten()
    }

    /// The longest plateau beyond the window with a lower slope.
    pub(super) fn lower_plateau(&self) -> Option<Range<usize>> {
        let (curve, last) = (&self.curve, self.window.end - 1);
        let is_plateau = |window: &Range<usize>| {
            let middle = window.start.midpoint(window.end);
            let [whole, lower, upper] =
                [window.clone(), window.start..middle + 1, middle..window.end]
                    .map(|part| curve.line(part).slope);
            curve.x[window.end - 1] - curve.x[window.start] >= PLATEAU_SPAN.ln()
                && (upper - lower).abs() < LEVEL * whole
                && whole < (1.0 - OTHER_SLOPE) * self.line.slope
        };
        let departs = |window: &Range<usize>| self.departure(window.end - 1, last) < 0.0;
        curve
            .windows(last)
            .filter(is_plateau)
            .filter(departs)
            .max_by_key(Range::len)
    }

    /// How far the curve at `at` lies above the line, or 0 if a like slope from the window's `end`,
    /// counting noise and the curve's own roughness can explain it.
    fn departure(&self, at: usize, end: usize) -> f64 {
        let curve = &self.curve;
        let steps = || {
            curve.y[..=at.max(end)]
                .windows(2)
                .map(|pair| pair[1] - pair[0])
        };
        // Tied distances, as in rounded data, make a staircase, whose corners lie off any line.
        let stair = if steps().any(|step| step == 0.0) {
            steps().fold(0.0, f64::max)
        } else {
            0.0
        };
        let allowed = OTHER_SLOPE * self.line.slope * (curve.x[end] - curve.x[at]).abs()
            + 3.0 * (self.line.scatter + curve.noise(at))
            + stair;
        Some(curve.y[at] - self.line.at(curve.x[at]))
            .filter(|excess| excess.abs() > allowed)
            .unwrap_or(0.0)
    }

    fn rough(&self) -> Option<Limit> {
        let message =
            "There is no scaling region: ln C(r) is not straight over any range of radii.";
        (self.line.scatter > ROUGH * self.curve.rise(&self.window)).then(|| {
            (
                Verdict::Unreliable,
                Note::new(NoteCode::NoScalingRegion, message),
            )
        })
    }

    fn scale_dependent(&self) -> Option<Limit> {
        let describe = |window: Range<usize>| {
            let [from, to] = [window.start, window.end - 1].map(|at| self.survey.radii()[at]);
            format!(
                "{:.2} from r = {from:.2e} to {to:.2e}",
                self.curve.line(window).slope
            )
        };
        let others = self
            .other_scales()
            .map(describe)
            .reduce(|all, next| format!("{all} and {next}"))?;
        let message = format!(
            "The slope is {}, but {others}.",
            describe(self.window.clone())
        );
        Some((
            Verdict::ScaleDependent,
            Note::new(NoteCode::ScaleDependent, message),
        ))
    }

    fn bent(&self) -> Option<Limit> {
        let inside = self.integral();
        let bend = self
            .bend(&inside.values())
            .filter(|bend| bend.terms[2].t_value.abs() > SMOOTH_BEND)?;
        let at_zero = bend.terms[1].estimate;
        let gain = |values: &[f64]| {
            self.bend(values).map_or(f64::NAN, |bend| {
                bend.terms[1].estimate - self.slope_of(values)
            })
        };
        if (at_zero - self.line.slope).abs()
            <= inside.margin(gain).max(SAME_SLOPE * self.line.slope)
        {
            return None;
        }
        let (verdict, trend) = if at_zero > self.line.slope {
            (Verdict::LowerBound, "rising")
        } else {
            (Verdict::ScaleDependent, "falling")
        };
        let message = format!(
            "Even where ln C(r) is straightest, its slope keeps {trend} as the radius shrinks, towards about {:.1}.",
            at_zero.max(0.0)
        );
        Some((verdict, Note::new(NoteCode::NoPlateau, message)))
    }

    /// The correlation dimension never exceeds the dimension around a typical point.
    fn uneven(&self) -> Option<Limit> {
        let typical = self.steeper_typical()?.value.min(self.survey.ceiling());
        (typical > (1.0 + UNEVEN) * self.line.slope).then(|| {
            let message = format!(
                "The density is uneven, and the most crowded places hold the slope down to {:.2}. \
                 Around a typical point it is {typical:.2}.",
                self.line.slope
            );
            (
                Verdict::LowerBound,
                Note::new(NoteCode::UnevenDensity, message),
            )
        })
    }

    /// Eckmann and Ruelle's limit: n points cannot show a slope above 2 log10 n over a decade of radii.
    fn too_few_points(&self) -> Option<Limit> {
        let points = self.survey.points();
        let ceiling = 2.0 * (points as f64).log10();
        (self.line.slope > ceiling).then(|| {
            let message = format!(
                "Pairs among {points} points can measure a dimension up to about {ceiling:.1}; above that the \
                 slope falls short."
            );
            (Verdict::LowerBound, Note::new(NoteCode::Saturated, message))
        })
    }
}
