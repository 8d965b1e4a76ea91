//! One tile of a search: from totals, through the filter, to the collectors.

use bytemuck::{cast, cast_slice};

use super::candidates::candidate;
use super::collector::{Collector, Tools};
use super::format::MARGIN;
use super::format::{BLOCK, PANELS};
use super::product::Strip;
use super::sieve::Task;
use crate::simd::{F32s, Isa, LANES, U32s, set_bits, with_isa};

/// The words of 32 pairs in a strip.
const WORDS: usize = PANELS * LANES / 2;

pub(super) struct Sweeper<'s> {
    task: Task<'s>,
    /// By panel, how many copies of each point come earlier. See [`super::copies::earlier_copies`].
    earlier_copies: &'s [U32s],
    strip: Strip,
    /// For the rows' queries and for the columns', one bit for each pair of the strip that passed.
    passed: Box<[Passed; 2]>,
    /// The words of those bits that are not 0, each with the place of its first pair.
    hits: [(u32, u16); WORDS],
    pub tools: Tools<'s>,
}

#[repr(align(64))]
#[derive(Clone, Copy)]
struct Passed([[u16; LANES]; PANELS]);

/// Which strip is being swept.
#[derive(Clone, Copy)]
struct Place {
    /// The rows' panel within their block, and among all panels.
    panel: usize,
    at: usize,
    /// The first of the columns' panels, and their number.
    first_column: usize,
    columns: usize,
}

impl<'s> Sweeper<'s> {
    pub fn new(task: Task<'s>, earlier_copies: &'s [U32s]) -> Self {
        Self {
            task,
            earlier_copies,
            strip: Strip::new(task.context),
            passed: Box::new([Passed([[0; LANES]; PANELS]); 2]),
            hits: [(0, 0); WORDS],
            tools: Tools::new(task),
        }
    }

    /// Offers the points of block `other` to the queries of block `own`.
    pub fn one_way(&mut self, collector: &mut Collector<'_>, own: usize, other: usize) {
        let (
            Task {
                queries, points, ..
            },
            is_first,
        ) = (self.task, collector.is_new());
        collector.expect(points.positions(other).len());
        if !is_first {
            let panels = self.panels_in_reach(collector, own, other);
            return self.tile(collector, own, panels, None, other);
        }
        for (panel, at) in queries.panels(own).enumerate() {
            self.strip
                .compute(queries, at, points, points.panels(other));
            collector.start(
                panel,
                self.strip.totals(),
                &points.tags[points.positions(other)],
                &mut self.tools,
            );
        }
    }

    /// Offers the points of two blocks to each other.
    pub fn both_ways(
        &mut self,
        first: &mut Collector<'_>,
        a: usize,
        second: &mut Collector<'_>,
        b: usize,
    ) {
        first.expect(self.task.points.positions(b).len());
        second.expect(self.task.points.positions(a).len());
        let (of_a, of_b) = (
            self.panels_in_reach(first, a, b),
            self.panels_in_reach(second, b, a),
        );
        if of_a.count_ones() + of_b.count_ones() > self.all_panels(a).count_ones() {
            self.tile(first, a, self.all_panels(a), Some(second), b);
        } else {
            self.tile(first, a, of_a, None, b);
            self.tile(second, b, of_b, None, a);
        }
    }

    fn all_panels(&self, own: usize) -> u64 {
        (1 << self.task.queries.panels(own).len()) - 1
    }

    /// One bit for each panel of block `own` that could have a neighbour in block `other`.
    fn panels_in_reach(&self, collector: &Collector<'_>, own: usize, other: usize) -> u64 {
        let Some(bounds) = self.task.points.bounds.get(other) else {
            return self.all_panels(own);
        };
        if bounds.farther_than(&self.task.queries.bounds[own], collector.greatest_limit()) {
            return 0;
        }
        let mut panels = 0;
        with_isa!(self.task.context.level, |isa| {
            for (panel, header) in self.task.queries.headers[self.task.queries.panels(own)]
                .iter()
                .enumerate()
            {
                let reaches = isa.add(collector.limits(panel), header.errors);
                panels |= u64::from(bounds.within_reach(isa, header, reaches)) << panel;
            }
        });
        panels
    }

    /// Sweeps the given panels of block `own` against block `other`, which `mirror` collects for.
    fn tile(
        &mut self,
        collector: &mut Collector<'_>,
        own: usize,
        panels: u64,
        mut mirror: Option<&mut Collector<'_>>,
        other: usize,
    ) {
        let columns = self.task.points.panels(other);
        for panel in set_bits(panels) {
            let at = self.task.queries.panels(own).start + panel;
            let place = Place {
                panel,
                at,
                first_column: columns.start,
                columns: columns.len(),
            };
            self.strip
                .compute(self.task.queries, at, self.task.points, columns.clone());
            // The product has given the waiting lists time to arrive.
            self.catch_up(collector, mirror.as_deref_mut());
            with_isa!(self.task.context.level, |isa| {
                if self.task.points.format.squares() {
                    self.filter::<_, true>(isa, place, collector, mirror.as_deref());
                } else {
                    self.filter::<_, false>(isa, place, collector, mirror.as_deref());
                }
            });
            with_isa!(self.task.context.level, |isa| {
                self.hand_over::<_, false>(isa, place, collector);
                if let Some(mirror) = mirror.as_deref_mut() {
                    self.hand_over::<_, true>(isa, place, mirror);
                }
            });
        }
        self.catch_up(collector, mirror);
    }

    fn catch_up(&mut self, collector: &mut Collector<'_>, mirror: Option<&mut Collector<'_>>) {
        collector.catch_up(&mut self.tools);
        if let Some(mirror) = mirror {
            mirror.catch_up(&mut self.tools);
        }
    }

    /// Marks the pairs of the strip whose bracket reaches below a query's limit.
    #[inline(always)]
    fn filter<I: Isa, const SQUARED: bool>(
        &mut self,
        isa: I,
        place: Place,

        collector: &Collector<'_>,
        mirror: Option<&Collector<'_>>,
    ) {
        const WIDER: F32s = [1.0 + MARGIN; LANES];
        let Task {
            queries, points, ..
        } = self.task;
        let row_reaches = isa.mul(
            isa.add(
                collector.limits(place.panel),
                queries.headers[place.at].errors,
            ),
            WIDER,
        );
        let row_errors = isa.mul(
            self.errors_as_neighbors(isa, mirror.map_or(0, |_| place.at)),
            WIDER,
        );
        for panel in 0..place.columns {
            let (at, totals) = (place.first_column + panel, &self.strip.totals()[panel]);
            let errors = isa.mul(self.errors_as_neighbors(isa, at), WIDER);
            mark::<I, SQUARED>(
                isa,
                totals,
                &row_reaches,
                errors,
                &mut self.passed[0].0[panel],
            );
            if let Some(mirror) = mirror {
                let reaches = isa.mul(
                    isa.add(mirror.limits(panel), points.headers[at].errors),
                    WIDER,
                );
                mark::<I, SQUARED>(
                    isa,
                    totals,
                    &row_errors,
                    reaches,
                    &mut self.passed[1].0[panel],
                );
            }
        }
    }

    /// The errors of a panel of points. Those with too many earlier copies to be anyone's
    /// neighbour get NaN, which passes no filter.
    #[inline(always)]
    fn errors_as_neighbors<I: Isa>(&self, isa: I, panel: usize) -> F32s {
        let errors = self.task.points.headers[panel].errors;
        let Some(&copies) = self.earlier_copies.get(panel) else {
            return errors;
        };
        let most = [self.task.search.k as u32; LANES];
        cast(isa.if_less(most, copies, cast([f32::NAN; LANES]), cast(errors)))
    }

    /// Offers the marked pairs to the rows' queries, or to the columns'.
    #[inline(always)]
    fn hand_over<I: Isa, const TO_COLUMNS: bool>(
        &mut self,
        isa: I,
        place: Place,

        collector: &mut Collector<'_>,
    ) {
        let passed = &self.passed[usize::from(TO_COLUMNS)].0;
        let vectors: &[U32s] = cast_slice(passed);
        let mut marked = 0_u128;
        for (at, &words) in vectors.iter().enumerate() {
            marked |= u128::from(isa.nonzero(words)) << (at * LANES);
        }
        marked &= u128::MAX >> (WORDS - place.columns * LANES / 2);
        let mut open = 0;
        while marked != 0 {
            let word = marked.trailing_zeros() as usize;
            let rows = &passed.as_flattened()[2 * word..][..2];
            self.hits[open % WORDS] = (
                u32::from(rows[0]) | u32::from(rows[1]) << LANES,
                (32 * word) as u16,
            );
            (open, marked) = (open + 1, marked & (marked - 1));
        }

        let totals = self.strip.totals().as_flattened().as_flattened();
        let first_tag = LANES
            * if TO_COLUMNS {
                place.at
            } else {
                place.first_column
            };
        let tags: &[_; BLOCK] = self.task.points.tags[first_tag..]
            .first_chunk()
            .expect("tags are padded");
        // Each pass takes one pair from every word, so that no loop's length is a coin toss.
        while open > 0 {
            for at in 0..std::mem::take(&mut open) {
                let (bits, first) = self.hits[at % WORDS];
                let rest = bits & bits.wrapping_sub(1);
                self.hits[open % WORDS] = (rest, first);
                open += usize::from(rest != 0);

                let pair = usize::from(first) + bits.trailing_zeros() as usize;
                let (row, column) = (
                    pair / LANES % LANES,
                    pair / (LANES * LANES) * LANES + pair % LANES,
                );
                let (query, point) = if TO_COLUMNS {
                    (column, row)
                } else {
                    (place.panel * LANES + row, column)
                };
                collector.offer(
                    query,
                    candidate(tags[point % BLOCK], totals[pair % totals.len()]),
                    &mut self.tools,
                );
            }
        }
    }
}

/// Sets a bit for each of sixteen by sixteen pairs that is within its row's length plus its column's.
#[inline(always)]
fn mark<I: Isa, const SQUARED: bool>(
    isa: I,
    totals: &[F32s; LANES],
    rows: &F32s,
    columns: F32s,
    bits: &mut [u16; LANES],
) {
    for row in 0..LANES {
        let reach = isa.add([rows[row]; LANES], columns);
        bits[row] = isa.at_most(
            totals[row],
            if SQUARED {
                isa.mul(reach, reach)
            } else {
                reach
            },
        );
    }
}
