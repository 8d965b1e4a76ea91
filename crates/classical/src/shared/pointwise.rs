//! From a dimension at each point to one estimate.

use conedim_core::local::{Mean, median};
use conedim_core::{Analysis, Estimate, LocalFormula, Method, Result};

use super::measured::{Evidence, Measured};
use super::{Choice, neighborhoods};

/// How the dimensions at the points become one number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Average {
    /// The inverse of the mean inverse.
    Harmonic,
    /// The arithmetic mean.
    Mean,
    /// The median.
    Median,
}

impl Choice for Average {
    const WORDS: &'static [(&'static str, Self)] = &[
        ("harmonic", Self::Harmonic),
        ("mean", Self::Mean),
        ("median", Self::Median),
    ];
}

impl Average {
    /// The average of the values that are not NaN.
    pub(crate) fn of(self, mut values: Vec<f64>) -> Mean {
        if self == Self::Harmonic {
            values.iter_mut().for_each(|value| *value = value.recip());
        }
        let mut mean = Mean::of(&values);
        if self == Self::Harmonic {
            mean.value = mean.value.recip();
            mean.standard_error *= mean.value * mean.value;
        } else if self == Self::Median {
            mean.value = median(values.into_iter().filter(|value| value.is_finite()));
            mean.standard_error *= std::f64::consts::FRAC_PI_2.sqrt();
        }
        mean
    }
}

/// The frame of a method that has a formula for the dimension at one point.
pub struct Pointwise {
    pub evidence: Evidence,
    pub average: Average,
}

impl Pointwise {
    /// The mean of a formula on distances.
    pub const DISTANCES: Self = Self {
        evidence: Evidence::Distances,
        average: Average::Mean,
    };
    /// The mean of a formula on directions.
    pub const DIRECTIONS: Self = Self {
        evidence: Evidence::Directions,
        average: Average::Mean,
    };

    /// Applies `formula` to each neighbourhood that `method` needs.
    pub fn estimate(
        self,
        method: &impl Method,
        analysis: &Analysis<'_>,
        formula: &LocalFormula,
    ) -> Result<Estimate> {
        let neighborhoods = neighborhoods(analysis, method.needs())?;
        let values =
            neighborhoods.map_with(Vec::new, |scratch, around| formula.at(around, scratch))?;
        let pointwise = analysis.pointwise(neighborhoods.centres(), &values);
        let average = self.average.of(values);
        let measured = Measured {
            dimension: average.value,
            standard_error: average.standard_error,
            defined_share: average.count as f64 / neighborhoods.len() as f64,
            evidence: self.evidence,
        };
        let mut estimate = measured.judge(method, analysis)?;
        estimate.pointwise = pointwise;
        Ok(estimate)
    }
}

/// Writes the [`Estimator`](conedim_core::Estimator) of a method that is its `formula()` in a frame.
macro_rules! pointwise_estimator {
    ($method:ty, $frame:expr) => {
        impl conedim_core::Estimator for $method {
            fn estimate(
                &self,
                analysis: &conedim_core::Analysis<'_>,
            ) -> conedim_core::Result<conedim_core::Estimate> {
                $frame.estimate(self, analysis, &self.formula()?)
            }

            fn local(
                &self,
                _: &conedim_core::Analysis<'_>,
                _: &conedim_core::Estimate,
            ) -> conedim_core::Result<Option<conedim_core::LocalFormula>> {
                self.formula().map(Some)
            }
        }
    };
}
pub(crate) use pointwise_estimator;
