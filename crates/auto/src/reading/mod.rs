//! From evidence to a dimension.
//!
//! A gap bounds the dimension from above, since the data lies within that many directions. Growth
//! says whether the data also fills them. The answer is the smallest whole number that passes both
//! tests, and growth alone where none does. Equations that the whole cloud obeys can lower it.
//! A reading is reliable only if its interval is narrow, after every doubt has widened it.

mod by_equations;
mod by_growth;
mod fill;
mod noise;
mod solid;
mod whole_number;

use conedim_core::Verdict;

use crate::evidence::{Codimension, Evidence, Gap, Growth, Whole};

/// What a dimension rests on.
#[derive(Debug, Clone, Copy)]
pub enum Basis {
    /// A gap that growth agrees with.
    Gap(Gap),
    /// A gap with a floor of noise beneath it, which inflates growth at smaller scales.
    Noise(Gap),
    /// The cloud fills all the directions that it spans.
    Span,
    /// Quadratic equations that the cloud obeys within the directions that it spans.
    Equations { span: usize },
    /// The fourth moments of a cloud that is a shell in the directions that it spans.
    Shell { span: usize },
    /// Growth alone, at this step of its curve.
    Growth(usize),
}

/// A dimension with its doubts.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    pub dimension: f64,
    pub interval: [f64; 2],
    pub verdict: Verdict,
    pub basis: Basis,
}

impl Reading {
    /// Whether the interval is narrow enough to be called reliable.
    fn is_narrow(&self) -> bool {
        let [low, high] = self.interval;
        high - low <= (0.3 * low.ceil()).max(1.0)
    }
}

/// Weighs the evidence, strongest kind first. `codimension` looks for equations within a number of
/// axes that could lower a dimension. That is costly, so it is called only where they could matter.
pub fn read(
    evidence: &Evidence,
    codimension: impl FnOnce(usize, f64) -> Option<Codimension>,
) -> Reading {
    let Evidence {
        growth,
        gaps,
        whole,
        ..
    } = evidence;
    let step = growth.level();
    let judge = Judge {
        growth,
        gaps,
        whole,
        step,
        level: growth.steps[step].corrected,
    };

    let whole_number = judge.clear_gap().or_else(|| match judge.span() {
        Some(span) if span.verdict == Verdict::Reliable => Some(span),
        span => judge.faint_gap().or(span),
    });
    let mut reading = match whole_number {
        Some(reading) => judge.doubt_solid(reading),
        None => judge.uneven_solid(judge.slight_step(judge.by_growth())),
    };
    if let Some(span) = whole.span() {
        reading.dimension = reading.dimension.min(span as f64);
        reading.interval = reading.interval.map(|end| end.min(span as f64));
    }
    if reading.verdict == Verdict::Reliable && !reading.is_narrow() {
        reading.verdict = Verdict::ScaleDependent;
    }
    judge.by_equations(&reading, codimension).unwrap_or(reading)
}

struct Judge<'e> {
    growth: &'e Growth,
    gaps: &'e [Gap],
    whole: &'e Whole,
    /// The step of the growth curve that best shows the dimension.
    step: usize,
    /// The dimension that growth gives there.
    level: f64,
}

impl Judge<'_> {
    /// How far `dimension` is from the level of growth, on a logarithmic scale.
    fn mismatch(&self, dimension: usize) -> f64 {
        (dimension as f64 / self.level).ln().abs()
    }
}
