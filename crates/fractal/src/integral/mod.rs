//! The second step: the correlation integral, kept in parts so that any fit gets a jackknife.

mod nearby;

use std::ops::Range;

use conedim_core::regression::t_quantile_95;
use conedim_core::{Analysis, CentreCounts, Centres, Error, Result};
use ndarray::{Array1, Array2, Axis};

/// The number of groups that the jackknife leaves out in turn.
const GROUPS: usize = 20;

/// C(r), the share of pairs within each radius, outside the Theiler window.
#[derive(Debug, Clone, PartialEq)]
pub struct CorrelationIntegral {
    radii: Vec<f64>,
    /// For each group of centres and each radius, the points that close to those centres. A pair
    /// of centres is counted from both ends.
    counts: Array2<f64>,
    /// For each group, the same count at an infinite radius.
    partners: Array1<f64>,
    /// The share of points that are centres.
    sampled: f64,
    points: usize,
    columns: Option<usize>,
}

impl CorrelationIntegral {
    /// Counts every pair, or those around the centres of [`Settings::sample`](conedim_core::Settings).
    pub fn count(analysis: &Analysis<'_>, radii: &[f64]) -> Result<Self> {
        let centres = analysis.centres(None);
        let around = analysis.counts_around(radii, &centres)?;
        let mut integral = Self::empty(analysis, radii, &centres)?;
        integral.add(&around, |position| {
            group_of(analysis, centres.point(position))
        });
        Ok(integral)
    }

    /// Everything but the counts.
    fn empty(analysis: &Analysis<'_>, radii: &[f64], centres: &Centres) -> Result<Self> {
        let (points, theiler) = (analysis.len(), analysis.settings().theiler);
        let times: Vec<usize> = (0..points).map(|point| analysis.row_of(point)).collect();
        let mut partners = Array1::zeros(GROUPS);
        for point in (0..centres.count(points)).map(|position| centres.point(position)) {
            let earlier =
                times.partition_point(|&time| time.saturating_add(theiler) < times[point]);
            let later = points
                - times.partition_point(|&time| time <= times[point].saturating_add(theiler));
            partners[group_of(analysis, point)] += (earlier + later) as f64;
        }
        if partners.sum() == 0.0 {
            analysis.require_points(2, "the correlation integral")?;
            return Err(Error::Data(format!(
                "a Theiler window of {theiler} leaves no pairs; use a shorter one"
            )));
        }
        Ok(Self {
            radii: radii.to_vec(),
            counts: Array2::zeros((GROUPS, radii.len())),
            partners,
            sampled: centres.count(points) as f64 / points as f64,
            points,
            columns: analysis.space().columns(),
        })
    }

    fn add(&mut self, around: &CentreCounts, group: impl Fn(usize) -> usize) {
        for (position, counts) in around.counts.rows().into_iter().enumerate() {
            self.counts
                .row_mut(group(position))
                .zip_mut_with(&counts, |sum, &count| *sum += f64::from(count));
        }
    }

    /// The radii.
    pub fn radii(&self) -> &[f64] {
        &self.radii
    }

    /// C(r) at each radius.
    pub fn values(&self) -> Vec<f64> {
        (self.counts.sum_axis(Axis(0)) / self.partners.sum()).to_vec()
    }

    /// About how many different pairs each value rests on; exactly so when every point is a centre.
    pub(crate) fn pairs(&self) -> Vec<f64> {
        (self.counts.sum_axis(Axis(0)) * (1.0 - self.sampled / 2.0)).to_vec()
    }

    /// The number of points that pairs were drawn from.
    pub(crate) fn points(&self) -> usize {
        self.points
    }

    /// The highest dimension that the points could have.
    pub(crate) fn ceiling(&self) -> f64 {
        self.columns.map_or(f64::INFINITY, |columns| columns as f64)
    }

    /// The integral at some of its radii.
    pub(crate) fn select(&self, positions: impl IntoIterator<Item = usize>) -> Self {
        let positions: Vec<usize> = positions.into_iter().collect();
        Self {
            radii: positions
                .iter()
                .map(|&position| self.radii[position])
                .collect(),
            counts: self.counts.select(Axis(1), &positions),
            partners: self.partners.clone(),
            ..*self
        }
    }

    /// The integral with each radius's counts multiplied by its `factor`.
    pub(crate) fn scaled(mut self, factor: impl Fn(f64) -> f64) -> Self {
        for (mut counts, &radius) in self.counts.columns_mut().into_iter().zip(&self.radii) {
            counts *= factor(radius);
        }
        self
    }

    /// The positions of the radii that hold at least `pairs` pairs, which must ascend.
    pub(crate) fn holding(&self, pairs: f64) -> Range<usize> {
        self.pairs().partition_point(|&held| held < pairs)..self.radii.len()
    }

    /// Half the width of a 95% interval for `statistic`, a function of C(r). It is not finite when
    /// the statistic fails without some group.
    pub(crate) fn margin(&self, statistic: impl Fn(&[f64]) -> f64) -> f64 {
        let groups = self
            .partners
            .iter()
            .filter(|&&partners| partners > 0.0)
            .count();
        if groups < 2 {
            f64::NAN
        } else {
            t_quantile_95(groups - 1) * self.variance(statistic).sqrt()
        }
    }

    /// The variance of `statistic`, by leaving out one group of centres at a time.
    pub(crate) fn variance(&self, statistic: impl Fn(&[f64]) -> f64) -> f64 {
        let (counts, partners) = (self.counts.sum_axis(Axis(0)), self.partners.sum());
        let replicates: Array1<f64> = (self.counts.rows().into_iter().zip(&self.partners))
            .filter(|&(_, &own_partners)| own_partners > 0.0)
            .map(|(own, own_partners)| {
                statistic(&((&counts - &own) / (partners - own_partners)).to_vec())
            })
            .collect();
        // The replicates drop a point as a centre but keep it as a partner. With every point a centre
        // it acts equally in both roles, so the true variance is four times theirs.
        let both_roles = 1.0 + 3.0 * self.sampled;
        both_roles * (replicates.len() - 1) as f64 * replicates.var(0.0)
    }
}

/// Groups are runs of rows. In a series those are stretches of time, which are nearly independent
/// where single rows are not; in unordered data they are as good as random.
fn group_of(analysis: &Analysis<'_>, point: usize) -> usize {
    point * GROUPS / analysis.len()
}
