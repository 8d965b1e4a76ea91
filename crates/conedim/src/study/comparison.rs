//! The dimensions of several data sets at one scale.

use serde::Serialize;

use crate::{Curve, Parameters};

/// Data sets that were read by one method at one number of points.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The method's name.
    pub method: String,
    /// Its settings.
    pub parameters: Parameters,
    /// The number of distinct points that each data set was read at.
    pub points: usize,
    /// The value for each data set, in order.
    pub profile: Vec<ProfileEntry>,
    /// The change from each data set to the next.
    pub differences: Vec<Difference>,
    /// The profile, and the dimension of every data set against scale.
    pub curves: Vec<Curve>,
}

/// One data set of a [`Comparison`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ProfileEntry {
    /// Its name.
    pub name: String,
    /// Its dimension at the common scale, if there is one.
    pub dimension: Option<f64>,
    /// How far another sample of as many points would move that.
    pub standard_error: Option<f64>,
}

/// The change between two consecutive data sets of a [`Comparison`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The earlier one's name.
    pub from: String,
    /// The later one's.
    pub to: String,
    /// The later dimension less the earlier.
    pub difference: Option<f64>,
    /// A 95% interval for it, from sampling error alone.
    pub interval: Option<[f64; 2]>,
}

impl Difference {
    /// Whether the interval leaves out 0.
    pub fn is_significant(&self) -> bool {
        self.interval
            .is_some_and(|[low, high]| low > 0.0 || high < 0.0)
    }
}
