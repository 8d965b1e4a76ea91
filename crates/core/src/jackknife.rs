//! The sampling error of an estimate, by leaving out one group of rows at a time.
//!
//! A bootstrap would repeat rows, and a repeated row is a neighbour at distance 0. A formula's own
//! standard error would take overlapping neighbourhoods for independent ones.

use crate::local::Mean;
use crate::regression::t_quantile_95;
use crate::{Analysis, Estimate, Estimator, LocalFormula, Request, Result};

/// The number of groups that are left out in turn.
pub const GROUPS: usize = 20;

/// A statistic without each group in turn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Replicates([f64; GROUPS]);

impl Replicates {
    /// Makes a search that serves both `method` and its replicates.
    pub fn prepare(analysis: &Analysis<'_>, method: &dyn Estimator) -> Result<()> {
        let needs = method.needs();
        if needs.neighbors > 0 && method.info().pointwise {
            analysis.neighborhoods(&request(analysis, needs.neighbors, needs.sample))?;
        }
        Ok(())
    }

    /// The replicates of the `estimate` that `method` made of `analysis`. `group_of` takes an input
    /// row to a number below [`GROUPS`].
    pub fn of(
        analysis: &Analysis<'_>,
        method: &dyn Estimator,
        estimate: &Estimate,
        group_of: impl Fn(usize) -> usize,
    ) -> Result<Self> {
        let group_of_point = |point| group_of(analysis.row_of(point)) as u8;
        let groups: Vec<u8> = (0..analysis.len()).map(group_of_point).collect();
        match method.local(analysis, estimate)? {
            Some(formula) => Self::of_formula(analysis, &formula, method.needs().sample, &groups),
            None => Self::by_rerunning(analysis, method, &groups),
        }
    }

    /// A neighbourhood without a group is a wider one with that group struck out, so one search serves all.
    fn of_formula(
        analysis: &Analysis<'_>,
        formula: &LocalFormula,
        sample: Option<usize>,
        groups: &[u8],
    ) -> Result<Self> {
        let k = formula.neighbors();
        let wide = request(analysis, k, sample);
        let wide = formula.beyond().into_iter().fold(wide, Request::beyond);
        let buffers = <(Vec<u32>, Vec<f64>, Vec<f64>)>::default;
        let neighborhoods = analysis.neighborhoods(&wide)?;
        let values = neighborhoods.map_with(buffers, |(indices, distances, scratch), around| {
            let mut without = [formula.at(around, scratch); GROUPS];
            let own = groups[around.centre];
            without[usize::from(own)] = f64::NAN;
            let mut done = 1_u32 << own;
            for &neighbor in around.prefix(k).indices {
                let group = groups[neighbor as usize];
                if done & 1 << group == 0 {
                    done |= 1 << group;
                    let is_kept = |point: u32| groups[point as usize] != group;
                    let rest = around.filtered(is_kept, indices, distances);
                    without[usize::from(group)] = formula.at(rest, scratch);
                }
            }
            without
        })?;
        Ok(Self(std::array::from_fn(|group| {
            formula.average(values.iter().map(|without| without[group]).collect())
        })))
    }

    fn by_rerunning(
        analysis: &Analysis<'_>,
        method: &dyn Estimator,
        groups: &[u8],
    ) -> Result<Self> {
        let mut replicates = [f64::NAN; GROUPS];
        for (group, replicate) in (0..).zip(&mut replicates) {
            let points = 0..analysis.len() as u32;
            let rest: Vec<u32> = points.filter(|&it| groups[it as usize] != group).collect();
            if !rest.is_empty() {
                *replicate = method.estimate(&analysis.subset(&rest)?)?.dimension();
            }
        }
        Ok(Self(replicates))
    }

    /// The replicates of this statistic less `other`. What the two have in common through their
    /// groups cancels.
    pub fn minus(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|group| self.0[group] - other.0[group]))
    }

    /// The standard error of the statistic, if it has a value without each group.
    pub fn standard_error(&self) -> Option<f64> {
        let mean = Mean::of(&self.0);
        (mean.count == GROUPS).then_some((GROUPS - 1) as f64 * mean.standard_error)
    }

    /// A 95% interval around the statistic's `value` on all the rows.
    pub fn interval(&self, value: f64) -> Option<[f64; 2]> {
        let margin = t_quantile_95(GROUPS - 1) * self.standard_error()?;
        Some([value - margin, value + margin])
    }
}

/// Enough neighbours that `k` are left without any one group, at all but one centre in millions.
fn request(analysis: &Analysis<'_>, k: usize, sample: Option<usize>) -> Request {
    let most = (analysis.len() - 1).min(conedim_neighbors::MAX_K);
    Request::new((k + k / 8 + 8).min(most).max(k)).centres(analysis.centres(sample))
}
