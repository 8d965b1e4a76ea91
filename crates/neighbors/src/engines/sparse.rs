//! The engine for sparse rows.
//!
//! A total is the sum of both points' own terms, corrected in the columns that they share. One pass
//! over a point's entries gives its corrections for a whole batch of queries. Fuller rows meet the
//! batch as a dense panel of `f32`, a query to a SIMD lane. Emptier ones meet it sorted by column, so
//! that the work is the number of shared entries. Such totals are exact for counts. Otherwise they
//! only filter, and what may be among the answers is measured again.

use rayon::prelude::*;

use super::selection::Selection;
use super::{COUNTING, Context, SEARCHING};
use crate::buffer::aligned;
use crate::norm::{L1, L2, Norm};
use crate::pairs::Radii;
use crate::points::with_values;
use crate::search::Queries;
use crate::simd::{prefetch, vectorized};
use crate::space::sparse::Weighted;
use crate::{Element, Graph, Metric, Result, Search, Space};

/// The corrections of this many queries stay in the fastest cache.
const BATCH: usize = 1024;
/// The monitor hears from a batch after this many points.
const STRIDE: usize = 1024;

/// The sums of this many queries stay in registers.
const PANEL: usize = 64;
/// A panel pays once this share of the cells is filled.
const PANEL_FILL: f64 = 0.005;

/// What a point adds to a total by itself.
#[derive(Debug, Clone, Copy)]
struct Own {
    total: f64,
    is_whole: bool,
}

impl Own {
    fn of<N: Norm>(point: Weighted<'_>) -> Self {
        let (mut total, mut is_whole) = (0.0, true);
        point.for_each(|_, value| {
            total = N::step(total, value);
            is_whole &= value == value as i64 as f64;
        });
        Self { total, is_whole }
    }

    /// Whether its products neither overflow an `f32` nor lose much below its range.
    fn fits_panel(&self) -> bool {
        self.total == 0.0 || (1e-20..1e20).contains(&self.total)
    }
}

/// How well a way of finding corrections knows them.
#[derive(Clone, Copy)]
struct Rounding {
    /// The error of a total, as a share of the two points' own.
    share: f64,
    /// Whole points whose own totals stay below this have none, and distinct square roots.
    exact_below: f64,
}

impl Rounding {
    #[inline(always)]
    fn candidate(self, query: Own, own: Own, correction: f64, point: usize) -> Candidate {
        let both = query.total + own.total;
        let is_exact = query.is_whole & own.is_whole & (both < self.exact_below);
        let error = if is_exact {
            0.0
        } else {
            self.share * both + f64::MIN_POSITIVE
        };
        Candidate {
            low: both + correction - error,
            high: both + correction + error,
            point: point as u32,
        }
    }
}

/// What is known of every point beforehand.
#[derive(Debug)]
pub(crate) struct Sparse {
    points: Vec<Own>,
    /// The most entries in a row, if panels suit the data.
    panel_terms: Option<usize>,
}

/// A point whose total to some query lies between two values.
#[derive(Clone, Copy)]
struct Candidate {
    low: f64,
    high: f64,
    point: u32,
}

impl Sparse {
    /// The largest difference and the count of mismatches do not split into own terms.
    pub fn suits(space: &Space<'_>) -> bool {
        space.values().is_sparse()
            && space
                .metric()
                .is_some_and(|metric| !matches!(metric, Metric::Chebyshev | Metric::Hamming))
    }

    pub fn new(space: &Space<'_>) -> Self {
        let own = if space.metric() == Some(Metric::Manhattan) {
            Own::of::<L1>
        } else {
            Own::of::<L2>
        };
        let points: Vec<Own> = (0..space.len())
            .into_par_iter()
            .map(|point| own(space.weighted(point)))
            .collect();
        let lens = || (0..space.len()).map(|point| space.values().span(point).len());
        let fill = lens().sum::<usize>() as f64 / (space.len() * space.values().columns()) as f64;
        let suits = fill >= PANEL_FILL
            && space.metric() != Some(Metric::Manhattan)
            && points.iter().all(Own::fits_panel);
        // The bound on a sum's error holds while that stays far below 1.
        Self {
            points,
            panel_terms: lens().max().filter(|&terms| suits && terms <= 1 << 18),
        }
    }

    /// Starts a stage, and gives the size of batches that keep every thread busy.
    fn begin(&self, context: Context<'_>, stage: &'static str, queries: usize) -> usize {
        let batches = queries
            .div_ceil(BATCH)
            .next_multiple_of(rayon::current_num_threads());
        let size = self
            .panel_terms
            .map_or(queries.div_ceil(batches.max(1)).max(1), |_| PANEL);
        context.monitor.begin(
            stage,
            queries.div_ceil(size) * self.points.len().div_ceil(STRIDE),
        );
        size
    }

    pub fn nearest(&self, context: Context<'_>, search: &Search<'_>) -> Result<Graph> {
        let queries = search.queries.count(context.space);
        let mut graph = Graph::empty(search.k, (0..queries as u32).collect())?;
        let size = self.begin(context, SEARCHING, queries);
        graph.batches(size).try_for_each(|mut batch| {
            let sweep = Sweep {
                context,
                engine: self,
                queries: search.queries,
                first: batch.queries[0] as usize,
                len: batch.queries.len(),
            };
            let floor = search
                .beyond
                .map_or(-1.0, |distance| sweep.total_above(distance));
            let mut bounds: Vec<f64> = (0..sweep.len)
                .map(|row| sweep.total_above(search.ceiling(sweep.first + row)))
                .collect();
            let mut lists = vec![(Vec::new(), 2 * search.k); sweep.len];
            sweep.run(|row, candidate| {
                if candidate.low <= bounds[row]
                    && search.allows(sweep.first + row, candidate.point as usize)
                {
                    let (list, full) = &mut lists[row];
                    list.push(candidate);
                    if list.len() >= *full {
                        bounds[row] = prune(list, search.k, floor, bounds[row]);
                        *full = 2 * list.len().max(search.k);
                    }
                }
            })?;
            let mut selection = Selection::new(context.level);
            for (row, (mut list, _)) in lists.into_iter().enumerate() {
                prune(&mut list, search.k, floor, bounds[row]);
                selection.start(search, sweep.first + row);
                list.iter().for_each(|&candidate| {
                    selection.offer(sweep.distance(row, candidate), candidate.point)
                });
                batch.set(row, selection.sorted());
            }
            Ok(())
        })?;
        Ok(graph)
    }

    /// Fills row `i` of `counts` with the points within each radius of centre `i`, itself included.
    pub fn count_around(
        &self,
        context: Context<'_>,
        centres: Queries<'_>,
        radii: &Radii,
        counts: &mut [u32],
    ) -> Result<()> {
        let size = self.begin(context, COUNTING, centres.count(context.space));
        counts
            .par_chunks_mut(size * radii.len())
            .enumerate()
            .try_for_each(|(batch, counts)| {
                let sweep = Sweep {
                    context,
                    engine: self,
                    queries: centres,
                    first: batch * size,
                    len: counts.len() / radii.len(),
                };
                let farthest = sweep.total_above(radii.ascending[radii.len() - 1]);
                sweep.run(|row, candidate| {
                    if candidate.low > farthest {
                        return;
                    }
                    let mut first = radii.first_holding(sweep.finish(candidate.low));
                    if radii
                        .ascending
                        .get(first)
                        .is_some_and(|&radius| radius < sweep.finish(candidate.high))
                    {
                        first = radii.first_holding(sweep.distance(row, candidate));
                    }
                    if first < radii.len() {
                        counts[row * radii.len() + first] += 1;
                    }
                })?;
                for counts in counts.chunks_mut(radii.len()) {
                    (1..counts.len()).for_each(|radius| counts[radius] += counts[radius - 1]);
                }
                Ok(())
            })
    }

    /// The number of pairs of different points within each radius.
    pub fn count_pairs(&self, context: Context<'_>, radii: &Radii) -> Result<Vec<u64>> {
        let mut counts = vec![0; self.points.len() * radii.len()];
        self.count_around(context, Queries::All, radii, &mut counts)?;
        let others = |radius: usize| {
            counts[radius..]
                .iter()
                .step_by(radii.len())
                .map(|&count| u64::from(count - 1))
                .sum::<u64>()
        };
        Ok((0..radii.len()).map(|radius| others(radius) / 2).collect())
    }
}

/// Drops the candidates that `k` others are sure to beat, and gives the lowered `bound`. Only those
/// above `floor` are sure to be allowed.
fn prune(list: &mut Vec<Candidate>, k: usize, floor: f64, mut bound: f64) -> f64 {
    let mut highs: Vec<f64> = list
        .iter()
        .filter(|candidate| candidate.low > floor)
        .map(|candidate| candidate.high)
        .collect();
    if highs.len() >= k {
        bound = bound.min(*highs.select_nth_unstable_by(k - 1, f64::total_cmp).1);
    }
    // Points come in order, so of those that are exactly on the bound only the first can win.
    let mut tied = 0;
    list.retain(|candidate| {
        let is_tied = candidate.low == bound && candidate.high == bound && candidate.low > floor;
        tied += usize::from(is_tied);
        candidate.low <= bound && !(is_tied && tied > k)
    });
    bound
}

/// A batch of consecutive queries against all the points.
struct Sweep<'s> {
    context: Context<'s>,
    engine: &'s Sparse,
    queries: Queries<'s>,
    first: usize,
    len: usize,
}

impl Sweep<'_> {
    fn is_squared(&self) -> bool {
        self.context.space.metric() != Some(Metric::Manhattan)
    }

    fn query(&self, row: usize) -> Weighted<'_> {
        self.queries.weighted(self.context.space, self.first + row)
    }

    fn finish(&self, total: f64) -> f64 {
        let total = total.max(0.0);
        self.context.space.unit()
            * if self.is_squared() {
                total.sqrt()
            } else {
                total
            }
    }

    /// A total that no pair within `distance` exceeds.
    fn total_above(&self, distance: f64) -> f64 {
        let length = distance / self.context.space.unit();
        (if self.is_squared() {
            length * length
        } else {
            length
        }) * (1.0 + 8.0 * f64::EPSILON)
            + f64::MIN_POSITIVE
    }

    fn distance(&self, row: usize, candidate: Candidate) -> f64 {
        if candidate.low == candidate.high {
            return self.finish(candidate.low);
        }
        self.context
            .space
            .distance_from(self.query(row), candidate.point as usize)
    }

    /// Shows `visit` every pair of a query, by its row in the batch, and a point.
    fn run(&self, visit: impl FnMut(usize, Candidate)) -> Result<()> {
        let own = if self.is_squared() {
            Own::of::<L2>
        } else {
            Own::of::<L1>
        };
        let queries: Vec<Own> = (0..self.len).map(|row| own(self.query(row))).collect();
        // No sum, here or in the exact routine, has more terms than there are columns.
        let share = 8.0 * (self.context.space.values().columns() + 16) as f64 * f64::EPSILON;
        let wide = Rounding {
            share,
            exact_below: 2_f64.powi(47),
        };
        match self.engine.panel_terms {
            Some(terms) if queries.iter().all(Own::fits_panel) => {
                let share = share + (terms + 4) as f64 * f64::from(f32::EPSILON);
                self.by_panel(
                    &queries,
                    Rounding {
                        share,
                        exact_below: 2_f64.powi(24),
                    },
                    visit,
                )
            }
            _ if self.is_squared() => self.by_column::<L2>(&queries, wide, visit),
            _ => self.by_column::<L1>(&queries, wide, visit),
        }
    }

    fn by_panel(
        &self,
        queries: &[Own],
        rounding: Rounding,
        mut visit: impl FnMut(usize, Candidate),
    ) -> Result<()> {
        let Context { space, monitor, .. } = self.context;
        let mut lanes = aligned::<f32>(space.values().columns() * PANEL);
        let panel = lanes.as_chunks_mut::<PANEL>().0;
        (0..self.len).for_each(|row| {
            self.query(row)
                .for_each(|column, value| panel[column][row] = value as f32)
        });
        for (point, &own) in self.engine.points.iter().enumerate() {
            if point % STRIDE == 0 {
                monitor.advance(1)?;
            }
            let products = with_values!(space.values(), |values| products(
                panel,
                space.values().stored_columns(point),
                &values[space.values().span(point)],
                space.weight(point)
            ));
            for (row, (&query, product)) in queries.iter().zip(products).enumerate() {
                visit(
                    row,
                    rounding.candidate(query, own, -2.0 * f64::from(product), point),
                );
            }
        }
        Ok(())
    }

    fn by_column<N: Norm>(
        &self,
        queries: &[Own],
        rounding: Rounding,
        mut visit: impl FnMut(usize, Candidate),
    ) -> Result<()> {
        let Context { space, monitor, .. } = self.context;
        let mut starts = vec![0; space.values().columns() + 2];
        (0..self.len).for_each(|row| {
            self.query(row)
                .for_each(|column, _| starts[column + 2] += 1)
        });
        (1..starts.len()).for_each(|column| starts[column] += starts[column - 1]);
        let count = starts[starts.len() - 1];
        let (mut rows, mut values) = (vec![0_u16; count], vec![0.0; count]);
        for row in 0..self.len {
            // Each column's start moves on to the next one's.
            self.query(row).for_each(|column, value| {
                let at = &mut starts[column + 1];
                (rows[*at], values[*at]) = (row as u16, value);
                *at += 1;
            });
        }

        let mut corrections = [0.0; BATCH];
        for (point, &own) in self.engine.points.iter().enumerate() {
            if point % STRIDE == 0 {
                monitor.advance(1)?;
            }
            space.weighted(point).for_each(
                #[inline(always)]
                |column, value| {
                    let shared = starts[column]..starts[column + 1];
                    for (&row, &other) in rows[shared.clone()].iter().zip(&values[shared]) {
                        corrections[usize::from(row) % BATCH] += if N::SQUARED {
                            -2.0 * value * other
                        } else {
                            (value - other).abs() - value.abs() - other.abs()
                        };
                    }
                },
            );
            for (row, (&query, correction)) in queries.iter().zip(&mut corrections).enumerate() {
                visit(
                    row,
                    rounding.candidate(query, own, std::mem::take(correction), point),
                );
            }
        }
        Ok(())
    }
}

/// The dot products of a sparse row, times `weight`, with each query of a panel.
fn products<T: Element>(
    panel: &[[f32; PANEL]],
    columns: &[u32],
    values: &[T],
    weight: f64,
) -> [f32; PANEL] {
    /// A panel outgrows the nearer caches, and its columns are read in no pattern.
    const AHEAD: usize = 16;
    vectorized(
        #[inline(always)]
        || {
            let mut sums = [0.0; PANEL];
            for (at, (&column, &value)) in columns.iter().zip(values).enumerate() {
                if let Some(&later) = columns.get(at + AHEAD) {
                    prefetch(&panel[later as usize]);
                }
                let (value, queries) = ((value.into() * weight) as f32, &panel[column as usize]);
                for lane in 0..PANEL {
                    sums[lane] += value * queries[lane];
                }
            }
            sums
        },
    )
}
