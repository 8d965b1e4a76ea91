//! Exact distances from one query to many points at a time.

use std::ops::Range;

use crate::buffer::{Aligned, aligned};
use crate::distance::{NARROW_COLUMNS, narrow_total, total_of_bytes, wide_total, with_norm};
use crate::engines::Context;
use crate::norm::Norm;
use crate::points::with_values;
use crate::search::Queries;
use crate::simd::{Isa, LANES, Level, prefetch, vectorized, with_isa};
use crate::{Element, Metric, Space};

/// Measures with the bits of [`Space::distance`], but chooses its kernel once for a whole list.
pub(crate) struct Ruler<'r> {
    space: &'r Space<'r>,
    level: Level,
    queries: Queries<'r>,
    loaded: Aligned<f64>,
    distances: Vec<f64>,
}

impl<'r> Ruler<'r> {
    pub fn new(context: Context<'r>, queries: Queries<'r>) -> Self {
        Self {
            space: context.space,
            level: context.level,
            queries,
            loaded: aligned(0),
            distances: Vec::new(),
        }
    }

    /// The distance from a query to each of `points`, in the user's units.
    pub fn distances(&mut self, query: usize, points: &[u32]) -> &[f64] {
        let (space, mut out) = (self.space, std::mem::take(&mut self.distances));
        out.resize(points.len(), 0.0);
        if space.metric() == Some(Metric::Hamming) {
            space.mismatches(self.queries.locate(space, query), points, &mut out);
        } else if !space.values().is_plain() {
            let query = self.queries.weighted(space, query);
            for (out, &point) in out.iter_mut().zip(points) {
                *out = space.distance_from(query, point as usize);
            }
        } else if let Some(metric) = space.metric() {
            self.totals(query, 0..space.values().columns(), points, &mut out);
            let unit = space.unit();
            with_norm!(metric, |N| vectorized(
                #[inline(always)]
                || {
                    for total in &mut out {
                        *total = N::finish(*total) * unit;
                    }
                }
            ));
        } else {
            let (_, own) = self.queries.locate(space, query);
            for (out, &point) in out.iter_mut().zip(points) {
                *out = space.distance(own, point as usize);
            }
        }
        self.distances = out;
        &self.distances
    }

    /// The totals, in working units, over all the columns or one of their
    /// [runs](crate::distance::runs).
    pub fn totals(&mut self, query: usize, columns: Range<usize>, points: &[u32], out: &mut [f64]) {
        if self.loaded.len() < columns.len() {
            self.loaded = aligned(columns.len());
        }
        let rows = Rows {
            stride: self.space.values().columns(),
            columns,
            points,
        };
        with_norm!(self.space.metric().unwrap_or_default(), |N| self
            .totals_by::<N>(query, &rows, out));
    }

    fn totals_by<N: Norm>(&mut self, query: usize, rows: &Rows<'_>, out: &mut [f64]) {
        let (space, queries) = (self.space, self.queries);
        let (source, own) = queries.locate(space, query);
        if let Some((own_bytes, bytes)) = source.bytes().zip(space.bytes()) {
            let own = rows.of(own_bytes, own);
            return vectorized(
                #[inline(always)]
                || {
                    rows.map(
                        bytes,
                        out,
                        #[inline(always)]
                        |_, row| total_of_bytes::<N>(own, row),
                    );
                },
            );
        }
        let loaded = &mut self.loaded[..rows.columns.len()];
        with_values!(space.values(), |values| with_isa!(self.level, |isa| {
            queries.load(space, query, rows.columns.start, loaded);
            rows.measure::<N, _, _>(isa, space, loaded, values, out);
        }));
    }
}

/// Some columns of some points.
struct Rows<'r> {
    stride: usize,
    columns: Range<usize>,
    points: &'r [u32],
}

impl Rows<'_> {
    #[inline(always)]
    fn of<'v, T>(&self, values: &'v [T], point: usize) -> &'v [T] {
        &values[point * self.stride + self.columns.start..][..self.columns.len()]
    }

    #[inline(always)]
    fn measure<N: Norm, I: Isa, T: Element>(
        &self,
        isa: I,
        space: &Space<'_>,
        query: &[f64],
        values: &[T],
        out: &mut [f64],
    ) {
        if query.len() <= NARROW_COLUMNS {
            self.map(
                values,
                out,
                #[inline(always)]
                |point, row| narrow_total::<N, _, _>(query, 1.0, row, space.weight(point)),
            );
        } else if I::FUSED && space.unit() == 1.0 && space.metric() != Some(Metric::Cosine) {
            // This has the bits of a subtraction, but leaves the adders to the rest of the work.
            // The compiler would turn it back into one if it saw the constant.
            let minus_one = [std::hint::black_box(-1.0); LANES];
            self.map(
                values,
                out,
                #[inline(always)]
                |_, row| {
                    wide_total::<N, _, _, _>(
                        isa,
                        query,
                        row,
                        #[inline(always)]
                        |a, b| isa.fused_f64(b, minus_one, a),
                    )
                },
            );
        } else {
            self.map(
                values,
                out,
                #[inline(always)]
                |point, row| {
                    let weight = [space.weight(point); LANES];
                    wide_total::<N, _, _, _>(
                        isa,
                        query,
                        row,
                        #[inline(always)]
                        |a, b| isa.sub_f64(a, isa.mul_f64(b, weight)),
                    )
                },
            );
        }
    }

    #[inline(always)]
    fn map<T: Element>(&self, values: &[T], out: &mut [f64], each: impl Fn(usize, &[T]) -> f64) {
        // A copy stays in registers.
        let rows = Rows {
            columns: self.columns.clone(),
            ..*self
        };
        // The points lie all over memory, so about 2 kB are asked for in advance.
        let ahead = (2048 / (rows.columns.len() * size_of::<T>())).clamp(1, 16);
        for &point in rows.points.iter().take(ahead) {
            prefetch(rows.of(values, point as usize));
        }
        for (at, (out, &point)) in out.iter_mut().zip(rows.points).enumerate() {
            if let Some(&later) = rows.points.get(at + ahead) {
                prefetch(rows.of(values, later as usize));
            }
            *out = each(point as usize, rows.of(values, point as usize));
        }
    }
}
