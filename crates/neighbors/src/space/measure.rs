//! Distances and lengths in a space, whichever way its rows are stored.

use super::sparse::{self, Weighted};
use super::{Kind, Space, wrapped};
use crate::Metric;
use crate::distance::{between, total_of_bytes, with_norm};
use crate::norm::{L2, Norm};
use crate::points::with_values;
use crate::simd::vectorized;

impl Space<'_> {
    /// The distance between two points, with the same bits that a search reports.
    pub fn distance(&self, a: usize, b: usize) -> f64 {
        let Some(metric) = self.metric() else {
            return if a == b {
                0.0
            } else {
                self.values.get(a.min(b), a.max(b))
            };
        };
        if metric == Metric::Hamming {
            let mut count = [0.0];
            self.mismatches((self, a), &[b as u32], &mut count);
            return count[0];
        }
        if !self.values.is_plain() {
            return self.distance_from(self.weighted(a), b);
        }
        let columns = self.values.columns();
        if let Some(bytes) = self.bytes() {
            let row = |point: usize| &bytes[point * columns..][..columns];
            return with_norm!(metric, |N| N::finish(vectorized(
                #[inline(always)]
                || total_of_bytes::<N>(row(a), row(b))
            )));
        }
        let working = with_values!(self.values, |values| with_norm!(metric, |N| between::<
            N,
            _,
            _,
        >(
            &values[a * columns..][..columns],
            self.weight(a),
            &values[b * columns..][..columns],
            self.weight(b),
        )));
        working * self.unit()
    }

    /// The distance to a sparse or wrapped point from one that is laid out alike.
    pub(crate) fn distance_from(&self, query: Weighted<'_>, point: usize) -> f64 {
        let point = self.weighted(point);
        self.unit()
            * with_norm!(self.metric().unwrap_or_default(), |N| N::finish(match self
                .values
                .periods()
            {
                Some(periods) => wrapped::total::<N>(query, point, periods),
                None => sparse::total::<N>(query, point),
            }))
    }

    /// The Euclidean length of a point times `weight`.
    pub(super) fn length(&self, point: usize, weight: f64) -> f64 {
        if self.values.is_sparse() {
            let [row, origin] = [weight, 0.0].map(|weight| Weighted {
                space: self,
                point,
                weight,
            });
            return sparse::total::<L2>(row, origin).sqrt();
        }
        with_values!(self.values, |values| {
            let row = &values[self.values.span(point)];
            between::<L2, _, _>(row, weight, row, 0.0)
        })
    }

    /// The size of the numbers that place a point, which its rounding error is relative to: its
    /// distance from the origin, or in a distance matrix from the first point.
    pub fn magnitude(&self, point: usize) -> f64 {
        match self.kind {
            Kind::Matrix => self.distance(point, 0),
            Kind::Directions { .. } => 1.0,
            Kind::Scaled { weight, .. } => self.length(point, weight) * self.unit(),
        }
    }
}
