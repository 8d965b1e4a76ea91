//! Pair counts: the results, the radii, and the pairs that a Theiler window takes back out.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::error::{check_length, check_size};
use crate::{Error, Result, Space, Window};

/// The most radii in one count.
pub const MAX_RADII: usize = 1_000;

/// How many pairs of different points lie within each radius, those exactly on it included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PairCounts {
    /// The radii, in the order given.
    pub radii: Vec<f64>,
    /// The pairs `i < j` within each radius.
    pub pairs: Vec<u64>,
    /// The pairs at any distance, without those inside a Theiler window.
    pub total: u64,
}

impl PairCounts {
    /// The correlation integral C(r): the share of all pairs within each radius.
    pub fn integral(&self) -> Vec<f64> {
        self.pairs
            .iter()
            .map(|&pairs| pairs as f64 / self.total.max(1) as f64)
            .collect()
    }
}

/// How many other points lie within each radius of each centre.
#[derive(Debug, Clone, PartialEq)]
pub struct CentreCounts {
    /// The radii, in the order given.
    pub radii: Vec<f64>,
    /// One row per centre and one column per radius.
    pub counts: Array2<u32>,
    /// The points that each centre could pair with: all but itself and its Theiler window.
    pub partners: Vec<u32>,
}

impl CentreCounts {
    /// The correlation integral C(r). It is exact when every point is a centre.
    pub fn integral(&self) -> Vec<f64> {
        let total = self.total_partners().max(1.0);
        let sum = |counts: ndarray::ArrayView1<'_, u32>| {
            counts.iter().map(|&c| u64::from(c)).sum::<u64>()
        };
        self.counts
            .columns()
            .into_iter()
            .map(|counts| sum(counts) as f64 / total)
            .collect()
    }

    /// The standard error of [`integral`](Self::integral) that comes from having sampled the
    /// centres, without replacement, from `points` points.
    pub fn sampling_error(&self, points: usize) -> Vec<f64> {
        let centres = self.partners.len() as f64;
        let unsampled = (1.0 - centres / points as f64).max(0.0);
        let total = self.total_partners().max(1.0);
        let columns = self.counts.columns().into_iter().zip(self.integral());
        columns
            .map(|(counts, share)| {
                let residuals = counts.iter().zip(&self.partners);
                let squares: f64 = residuals
                    .map(|(&c, &p)| (f64::from(c) - share * f64::from(p)).powi(2))
                    .sum();
                (unsampled * squares * centres / (centres - 1.0).max(1.0)).sqrt() / total
            })
            .collect()
    }

    fn total_partners(&self) -> f64 {
        self.partners
            .iter()
            .map(|&partners| f64::from(partners))
            .sum()
    }
}

/// Checked radii in ascending order, without repeats.
pub(crate) struct Radii {
    pub ascending: Vec<f64>,
}

impl Radii {
    pub fn new(radii: &[f64]) -> Result<Self> {
        if radii.is_empty() {
            return Err(Error::Mismatch(
                "counting pairs needs at least one radius".into(),
            ));
        }
        check_size(
            "the number of radii",
            radii.len(),
            MAX_RADII,
            "use a coarser grid",
        )?;
        radii
            .iter()
            .try_for_each(|&radius| check_length("each radius", radius))?;
        // The absolute value is for -0, since engines compare lengths by their bits.
        let mut ascending: Vec<f64> = radii.iter().map(|radius| radius.abs()).collect();
        ascending.sort_by(f64::total_cmp);
        ascending.dedup();
        Ok(Self { ascending })
    }

    pub fn len(&self) -> usize {
        self.ascending.len()
    }

    /// The position of the smallest radius that holds `distance`, or `len` if none does.
    #[inline]
    pub fn first_holding(&self, distance: f64) -> usize {
        self.ascending.partition_point(|&radius| radius < distance)
    }

    /// How many of the other points in the window of `centre` lie within each
    /// radius, followed by how many there are in all. `later_only` leaves out the earlier points.
    pub fn excluded(
        &self,
        space: &Space<'_>,
        window: Window<'_>,
        centre: usize,
        later_only: bool,
    ) -> Vec<u64> {
        let covered = |&point: &usize| window.covers(centre, point);
        let earlier = (0..if later_only { 0 } else { centre })
            .rev()
            .take_while(covered);
        let points = earlier.chain((centre + 1..space.len()).take_while(covered));
        self.tally(points.map(|point| space.distance(centre, point)))
    }

    /// How many of the distances are within each radius, followed by how many there are in all.
    pub fn tally(&self, distances: impl Iterator<Item = f64>) -> Vec<u64> {
        let mut counts = vec![0; self.len() + 1];
        distances.for_each(|distance| counts[self.first_holding(distance)] += 1);
        (1..counts.len()).for_each(|radius| counts[radius] += counts[radius - 1]);
        counts
    }
}

/// Adds two lists of counts.
pub(crate) fn add_counts(mut sum: Vec<u64>, counts: Vec<u64>) -> Vec<u64> {
    sum.resize(sum.len().max(counts.len()), 0);
    sum.iter_mut()
        .zip(counts)
        .for_each(|(sum, count)| *sum += count);
    sum
}
