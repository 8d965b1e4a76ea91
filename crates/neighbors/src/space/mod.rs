//! Validated points with a metric, or a validated distance matrix.

mod duplicates;
mod hamming;
mod measure;
pub(crate) mod sparse;
mod validate;
mod wrapped;

use std::ops::Range;

pub use self::validate::MAX_POINTS;
use crate::distance::NARROW_COLUMNS;
use crate::points::{Values, with_values};
use crate::simd::Level;
use crate::{Error, Metric, Points, Result};

/// Finite data together with the way its distances are measured.
///
/// Engines work in *working units*: each row times its weight. The weight makes a row a unit vector
/// for the cosine metric, and otherwise is a power of two that keeps squares inside the range of
/// `f64`. It is 1 for all ordinary data.
#[derive(Debug, Clone)]
pub struct Space<'a> {
    values: Points<'a>,
    kind: Kind,
    precision: f64,
    /// No value is larger in size.
    largest: f64,
}

#[derive(Debug, Clone)]
enum Kind {
    Scaled { metric: Metric, weight: f64 },
    Directions { weights: Vec<f64> },
    Matrix,
}

impl<'a> Space<'a> {
    /// Checks that `points` has rows and columns and only finite values.
    pub fn new(points: impl Into<Points<'a>>, metric: Metric) -> Result<Self> {
        Level::check()?;
        let mut values = points.into();
        let survey = validate::survey(&values)?;
        let suits_bytes = values.columns() > NARROW_COLUMNS || metric == Metric::Hamming;
        if survey.fits_bytes() && values.is_plain() && suits_bytes {
            values = values.into_bytes();
        }
        let kind = match metric {
            Metric::Cosine if values.periods().is_some() => {
                return Err(Error::Mismatch(
                    "columns that wrap have no direction, so they cannot go with the cosine metric"
                        .into(),
                ));
            }
            Metric::Hamming if values.periods().is_some() => {
                return Err(Error::Mismatch(
                    "categories have no order, so columns cannot wrap under the Hamming metric"
                        .into(),
                ));
            }
            Metric::Cosine => {
                let space = Space::unchecked(values.view(), Metric::Euclidean);
                Kind::Directions {
                    weights: validate::inverse_lengths(&values, |point, weight| {
                        space.length(point, weight)
                    })?,
                }
            }
            _ if (2.0 * values.columns() as f64 * survey.largest).is_infinite() => {
                return Err(Error::Overflow {
                    largest: survey.largest,
                });
            }
            _ => {
                let weight = survey.weight();
                if weight != 1.0 {
                    validate::resolution(&values, survey)?;
                }
                Kind::Scaled { metric, weight }
            }
        };
        Ok(Self {
            values,
            kind,
            precision: survey.precision(),
            largest: survey.largest,
        })
    }

    /// The same coordinates under another metric. A distance matrix stays as it is.
    pub fn with_metric(&self, metric: Metric) -> Result<Space<'_>> {
        match &self.kind {
            Kind::Matrix => Ok(Space {
                values: self.values.view(),
                kind: Kind::Matrix,
                ..*self
            }),
            _ => Space::new(self.values.view(), metric),
        }
    }

    /// A space of values that are known to be finite and of ordinary size.
    pub(crate) fn unchecked(values: Points<'a>, metric: Metric) -> Self {
        Self {
            values,
            kind: Kind::Scaled {
                metric,
                weight: 1.0,
            },
            precision: f64::EPSILON,
            largest: 0.0,
        }
    }

    /// Checks that `matrix` is square, finite, not negative, 0 on the diagonal, and symmetric to
    /// within rounding. The upper triangle is the one that is used.
    pub fn from_distances(matrix: impl Into<Points<'a>>) -> Result<Self> {
        let values = matrix.into();
        if !values.is_plain() {
            return Err(Error::Mismatch(
                "a distance matrix must be dense, as an absent entry would be a distance of 0"
                    .into(),
            ));
        }
        let survey = validate::survey(&values)?;
        validate::distance_matrix(&values, survey.largest)?;
        Ok(Self {
            values,
            kind: Kind::Matrix,
            precision: survey.precision(),
            largest: survey.largest,
        })
    }

    /// The number of points, which is at least 1.
    #[inline]
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.values.rows()
    }

    /// The coordinates, or `None` for a distance matrix and for sparse rows, which could be too
    /// many to hold as dense ones.
    #[inline]
    pub fn points(&self) -> Option<&Points<'a>> {
        self.metric()
            .and(Some(&self.values))
            .filter(|values| !values.is_sparse())
    }

    /// The number of coordinates, or `None` for a distance matrix.
    #[inline]
    pub fn columns(&self) -> Option<usize> {
        self.metric().map(|_| self.values.columns())
    }

    /// The metric, or `None` for a distance matrix.
    #[inline]
    pub fn metric(&self) -> Option<Metric> {
        match self.kind {
            Kind::Scaled { metric, .. } => Some(metric),
            Kind::Directions { .. } => Some(Metric::Cosine),
            Kind::Matrix => None,
        }
    }

    /// The relative rounding error of the stored values. It is read from the values, not from their
    /// type: `f32::EPSILON` if all fit an `f32` and some have a fraction, else `f64::EPSILON`.
    pub fn precision(&self) -> f64 {
        self.precision
    }

    /// A copy that holds only the given points, in the given order.
    ///
    /// # Panics
    /// If `points` is empty or names a point that does not exist.
    pub fn select(&self, points: &[u32]) -> Space<'static> {
        assert!(!points.is_empty(), "a space needs at least one point");
        let (values, kind) = match &self.kind {
            Kind::Matrix => (self.values.select_square(points), Kind::Matrix),
            Kind::Directions { weights } => {
                let weights = points
                    .iter()
                    .map(|&point| weights[point as usize])
                    .collect();
                (self.values.select(points), Kind::Directions { weights })
            }
            scaled => (self.values.select(points), scaled.clone()),
        };
        Space {
            values,
            kind,
            precision: self.precision,
            largest: self.largest,
        }
    }

    /// Fails if the distances from outside `queries` would overflow this space's working units.
    pub(crate) fn check_reaches(&self, queries: &Space<'_>) -> Result<()> {
        match self.kind {
            Kind::Scaled { weight, .. } if queries.largest * weight > validate::HUGE => {
                Err(Error::Overflow {
                    largest: queries.largest,
                })
            }
            _ => Ok(()),
        }
    }

    /// One point of `queries`, followed by these `points` of this space, as a dense space of its own.
    ///
    /// # Panics
    /// Unless both spaces have coordinates.
    pub fn around_query(
        &self,
        queries: &Space<'_>,
        query: usize,
        points: &[u32],
    ) -> Space<'static> {
        let columns = self.columns().expect("outside queries need coordinates");
        let mut values = vec![0.0; (1 + points.len()) * columns];
        let own = points.iter().map(|&point| (self, point as usize));
        let rows = std::iter::once((queries, query)).chain(own);
        for ((space, point), row) in rows.clone().zip(values.chunks_mut(columns)) {
            space.values.read_row(point, row);
        }
        let kind = match self.kind {
            Kind::Directions { .. } => Kind::Directions {
                weights: rows.map(|(space, point)| space.weight(point)).collect(),
            },
            ref scaled => scaled.clone(),
        };
        Space {
            values: self.values.with_values(values),
            kind,
            precision: self.precision.max(queries.precision),
            largest: self.largest.max(queries.largest),
        }
    }

    /// The coordinates, if they are bytes that need no weight, so that integer arithmetic is exact.
    #[inline]
    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        match (&self.values.values, &self.kind) {
            (Values::U8(bytes), Kind::Scaled { .. }) if self.values.is_plain() => Some(bytes),
            _ => None,
        }
    }

    /// Starts loading some columns of a point into the cache.
    #[inline(always)]
    pub(crate) fn prefetch(&self, point: usize, columns: Range<usize>) {
        let start = point * self.values.columns();
        with_values!(self.values, |values| crate::simd::prefetch(
            &values[start..][columns]
        ));
    }

    /// The stored matrix, whether of coordinates or distances.
    #[inline]
    pub(crate) fn values(&self) -> &Points<'a> {
        &self.values
    }

    #[inline]
    pub(crate) fn weight(&self, point: usize) -> f64 {
        match &self.kind {
            Kind::Scaled { weight, .. } => *weight,
            Kind::Directions { weights } => weights[point],
            Kind::Matrix => 1.0,
        }
    }

    /// The length of one working unit: a power of two, so converting is exact.
    #[inline]
    pub(crate) fn unit(&self) -> f64 {
        match self.kind {
            Kind::Scaled { weight, .. } if weight != 1.0 => 1.0 / weight,
            _ => 1.0,
        }
    }

    /// What takes a point of `source`, which may be this space, to this space's working units.
    #[inline(always)]
    pub(crate) fn weight_for(&self, source: &Space<'_>, point: usize) -> f64 {
        match self.kind {
            Kind::Scaled { weight, .. } => weight,
            _ => source.weight(point),
        }
    }

    /// Writes a point in working units.
    #[inline(always)]
    pub(crate) fn load(&self, point: usize, out: &mut [f64]) {
        self.values.read_weighted(point, 0, self.weight(point), out);
    }
}
