//! The dimension from growth alone, for data that is flat at no scale.

use conedim_core::Verdict;

use super::by_equations::MOST_INFLATION;
use super::{Basis, Judge, Reading};
use crate::evidence::SHEER;

/// Neighbourhoods of a greater reach are too wide for growth to be trusted alone.
const LOCAL_REACH: f64 = 0.35;
/// Below this reach, the bias of growth is no greater than its error.
const TINY_REACH: f64 = 0.1;
/// A cloud is crumpled if its breadth is this many times its dimension.
pub(super) const CRUMPLED: f64 = 1.25;

impl Judge<'_> {
    pub(super) fn by_growth(&self) -> Reading {
        let (growth, steps) = (self.growth, &self.growth.steps);
        let values: Vec<f64> = (0..steps.len())
            .map(|step| growth.steps[step].corrected)
            .collect();
        // Curvature lifts the curve without end. One that rises far and soon levels off has clumps
        // at its small scales.
        let keeps_rising = values[values.len() - 1] > 1.6 * self.level;
        let levels_off = |&step: &usize| {
            keeps_rising && step + 2 < steps.len() && growth.change_after(step) < 0.2
        };
        let step = Some(growth.flattest_until(2))
            .filter(levels_off)
            .unwrap_or(self.step);
        let reach = growth.reach(step, values[step]);

        let continues = |&next: &usize| {
            growth.reach(next, values[step]) < TINY_REACH
                && (values[next] / values[step]).ln().abs() < 0.1
        };
        let plateau = &values[step..=step + (step + 1..steps.len()).take_while(continues).count()];
        let dimension = plateau.iter().sum::<f64>() / plateau.len() as f64;
        // Without a plateau, noise and curvature may both be at work.
        let least_margin = if plateau.len() < 3 {
            (0.2 * dimension).min(0.45)
        } else {
            0.0
        };
        let margin = least_margin.max(dimension * (2.0 * steps[step].error + 0.3 * reach));
        let [least, most] = extent(plateau);
        // Points more even than random draws shift growth off the dimension of the sheets they lie on.
        let sheets = self
            .gaps
            .iter()
            .filter(|gap| gap.is_local && gap.drop > SHEER)
            .map(|gap| gap.dimension as f64);
        let near: Vec<f64> = sheets
            .filter(|sheet| (sheet - dimension).abs() < 0.5)
            .chain([least - margin, most + margin])
            .collect();
        let [low, high] = extent(&near);

        // The growth of a fractal ripples, but only at a tiny reach can that be told from a trend.
        let is_level = growth.change_after(step) < if reach < TINY_REACH { 0.15 } else { 0.08 }
            && steps.len() >= 3
            && reach < LOCAL_REACH;
        let lowest = steps
            .iter()
            .map(|step| step.raw)
            .fold(f64::INFINITY, f64::min);
        let highest = extent(&values)[1];
        // A cloud that spreads evenly over many more directions than it has must bend within a wide
        // neighbourhood, which makes growth read high. In any other, it reads low.
        let is_wide = reach > LOCAL_REACH;
        let breadth = self
            .whole
            .span()
            .map_or(dimension, |_| self.whole.breadth());
        let is_crumpled = is_wide && breadth > CRUMPLED * dimension;
        let (verdict, [mut low, high]) = if keeps_rising {
            (
                Verdict::ScaleDependent,
                [lowest * (1.0 - 2.0 * steps[0].error), 1.05 * highest],
            )
        } else if is_level && high - low <= (0.3 * dimension).max(1.0) {
            (Verdict::Reliable, [low, high])
        } else if is_wide && !is_crumpled && dimension > 1.2 * steps[step].raw {
            (Verdict::LowerBound, [steps[step].raw, 1.5 * dimension])
        } else {
            let unseen = if is_wide && !is_crumpled {
                1.45 * dimension
            } else {
                high
            };
            (
                Verdict::ScaleDependent,
                [low.min(lowest), high.max(highest).max(unseen)],
            )
        };
        if is_crumpled {
            low = low.min(dimension / (breadth / dimension).min(MOST_INFLATION));
        }
        // A sample of n points spans at most n - 1 directions.
        let ceiling = growth.population - 1.0;
        Reading {
            dimension: dimension.min(ceiling),
            interval: [low.clamp(0.0, ceiling), high],
            verdict,
            basis: Basis::Growth(step),
        }
    }

    /// Whether growth stays between `dimension` and the next whole number over many small scales.
    /// Such a set has a gap, as it is made of strands or sheets, but they are infinitely many.
    pub(super) fn is_fractal_above(&self, dimension: usize) -> bool {
        let small = (0..self.growth.steps.len())
            .take_while(|&step| self.growth.reach(step, self.level) < 1.5 * TINY_REACH);
        let values: Vec<f64> = small.map(|step| self.growth.steps[step].raw).collect();
        let [low, high] = extent(&values);
        let is_between = low > dimension as f64 + 0.1 && high < dimension as f64 + 0.85;
        values.len() >= 4 && high < 1.2 * low && is_between
    }
}

fn extent(values: &[f64]) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], &value: &f64| [low.min(value), high.max(value)];
    values
        .iter()
        .fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}
