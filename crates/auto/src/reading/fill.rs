//! Whether the data fills a number of directions, or lies on something thinner within them.

use super::Judge;
use crate::evidence::{Gap, Reference};

/// How well the growth fits data that fills a number of directions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fill {
    /// It is too slow.
    Short,
    /// It is slow, but falls with scale as it does for a very uneven density.
    Uneven,
    /// It is what an even or Gaussian density gives.
    Full,
}

impl Judge<'_> {
    /// Compares the growth at `step` with that of a Gaussian which has the cloud's first variances.
    pub(super) fn fill(&self, dimension: usize, step: usize) -> Fill {
        let (steps, reference) = (&self.growth.steps, self.reference(dimension));
        // Two windows and an allowance beyond chance, since evenly spaced points make growth ripple.
        let pair = &steps[step..steps.len().min(step + 2)];
        let shares = pair
            .iter()
            .map(|each| each.raw / reference.growth(each.window, self.growth.population));
        let shortfall =
            1.0 - shares.sum::<f64>() / pair.len() as f64 - (2.0 * pair[0].error).max(0.03);
        // Edges and uneven density cost growth in proportion to the reach of the neighbourhoods,
        // so whatever they take at this step, they take more at the last.
        let reach = self.growth.reach(step, dimension as f64);
        let fall = (steps[self.step].raw / steps[steps.len() - 1].raw).ln();
        let keeps_falling =
            || fall >= 0.5 * shortfall && self.growth.fall(self.step, &reference) >= 0.7;
        if shortfall <= (0.5 * reach).min(0.13) {
            Fill::Full
        } else if shortfall <= 0.9 * reach && keeps_falling() {
            Fill::Uneven
        } else {
            Fill::Short
        }
    }

    /// Whether the growth at `step` allows the data to fill `dimension` directions.
    ///
    /// Growth cannot see directions much thinner than the spacing of the points. So the further the
    /// dimension lies beyond it, the sharper the `gap` must be, or the straighter the cloud.
    pub(super) fn fills(&self, dimension: usize, step: usize, gap: Option<&Gap>) -> bool {
        let excess = dimension as f64 / self.growth.steps[step].corrected;
        let fill = self.fill(dimension, step);
        if fill == Fill::Short {
            return false;
        }
        match gap {
            Some(gap) if gap.is_local => {
                excess <= 1.3 || (excess <= 1.9 && (gap.prominence() >= 2.0 || gap.drop >= 4.0))
            }
            Some(gap) if gap.prominence() < 1.0 => excess <= 1.25 && fill == Fill::Full,
            _ if excess > 1.12 && self.falls_behind(dimension) => false,
            _ => match (fill, self.whole.bend(dimension)) {
                (Fill::Full, ..=0.04) => excess <= 3.0,
                (_, ..=0.27) => excess <= 1.7,
                _ => excess <= 1.25 && fill == Fill::Full,
            },
        }
    }

    /// Whether growth keeps up with a Gaussian's at the finest scale but not beyond. An uneven
    /// density lags from the start, so this is noise filling directions that the data does not.
    fn falls_behind(&self, dimension: usize) -> bool {
        let mut shares = self.shares(dimension);
        shares
            .next()
            .is_some_and(|first| shares.any(|share| share < 0.91 * first.min(1.0)))
    }

    /// Whether growth lags a Gaussian's at the finest scale and less so beyond. That is how something
    /// thinner looks, which fills the directions only when seen from afar.
    pub(super) fn catches_up(&self, dimension: usize) -> bool {
        let mut shares = self.shares(dimension);
        let error = self.growth.steps[self.step].error;
        shares.next().is_some_and(|first| {
            first < 0.93 - 2.0 * error && shares.any(|share| share > 1.08 * first)
        })
    }

    /// The worst fill among the [`Judge::narrow_steps`].
    pub(super) fn least_fill(&self, dimension: usize) -> Fill {
        self.narrow_steps()
            .map(|step| self.fill(dimension, step))
            .min()
            .unwrap_or(Fill::Full)
    }

    /// The steps from the level of growth up to 64 neighbours.
    pub(super) fn narrow_steps(&self) -> impl Iterator<Item = usize> {
        (self.step..self.growth.steps.len())
            .take_while(|&step| self.growth.steps[step].window.outer() <= 64)
    }

    /// Growth as a share of a Gaussian's, from its level up to an eighth of the data.
    pub(super) fn shares(&self, dimension: usize) -> impl Iterator<Item = f64> {
        let (reference, population) = (self.reference(dimension), self.growth.population);
        self.growth.steps[self.step..]
            .iter()
            .take_while(move |step| 8.0 * step.window.outer() as f64 <= population)
            .map(move |step| step.raw / reference.growth(step.window, population))
    }

    fn reference(&self, dimension: usize) -> Reference {
        let variances = &self.whole.variances;
        Reference::with_variances(&variances[..dimension.min(variances.len())])
    }
}
