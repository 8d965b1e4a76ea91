//! Pair counts, with sixteen centres in the lanes.
//!
//! On the way down, the boxes settle more and more radii for a whole node. Only the radii that cut
//! through a leaf are compared with its distances.

use std::ops::Range;

use rayon::prelude::*;

use super::nodes::{Node, Span, Tree, greatest_total, least_total, load_panel, span_of};
use crate::Result;
use crate::buffer::{Aligned, aligned};
use crate::distance::with_norm;
use crate::engines::{COUNTING, Context};
use crate::norm::Norm;
use crate::pairs::{Radii, add_counts};
use crate::search::Queries;
use crate::simd::{F64s, Isa, LANES, U64s, with_isa};

impl Tree {
    /// The number of pairs of different points within each radius.
    pub fn count_pairs(&self, context: Context<'_>, radii: &Radii) -> Result<Vec<u64>> {
        let (limits, leaves) = (limits(context, radii), self.root().end);
        context.monitor.begin(COUNTING, leaves);
        // Early leaves have the most later ones to pair with, so each job takes some from all over.
        let jobs = leaves.div_ceil(16);
        let counts = (0..jobs).into_par_iter().map(|job| {
            let mut counter = Counter::new(self, &limits);
            let mut pairs = vec![0; limits.len()];
            for leaf in (job..leaves).step_by(jobs) {
                let size = self.size(Node::leaf(leaf));
                let sum = |counts: U64s| counts[..size].iter().sum::<u64>();
                counter.centres.copy_from_slice(self.leaf(leaf));
                counter.run(context, leaf..leaf + 1);
                for (pairs, counts) in pairs.iter_mut().zip(counter.counts()) {
                    *pairs += (sum(counts) - size as u64) / 2;
                }
                counter.run(context, leaf + 1..leaves);
                pairs
                    .iter_mut()
                    .zip(counter.counts())
                    .for_each(|(pairs, counts)| *pairs += sum(counts));
                context.monitor.advance(1)?;
            }
            Ok(pairs)
        });
        counts.try_reduce(Vec::new, |sum, pairs| Ok(add_counts(sum, pairs)))
    }

    /// Fills row `i` of `counts` with the points within each radius of centre `order[i]`, itself
    /// included, and returns `order`.
    pub fn count_around(
        &self,
        context: Context<'_>,
        centres: Queries<'_>,
        radii: &Radii,
        counts: &mut [u32],
    ) -> Result<Vec<u32>> {
        let limits = limits(context, radii);
        let order = self.query_order(context, centres);
        context.monitor.begin(COUNTING, order.len());
        let panels = counts
            .par_chunks_mut(LANES * limits.len())
            .zip(order.par_chunks(LANES));
        panels.try_for_each(|(rows, members)| {
            let mut counter = Counter::new(self, &limits);
            let own_point =
                |&centre: &u32| centres.own_point(centre as usize).map(|point| point as u32);
            let points: Vec<u32> = members.iter().filter_map(own_point).collect();
            load_panel(context.space, &points, &mut counter.centres);
            counter.run(context, 0..self.root().end);
            for (radius, counts) in counter.counts().enumerate() {
                for (row, count) in rows.chunks_mut(limits.len()).zip(counts) {
                    row[radius] = count as u32;
                }
            }
            context.monitor.advance(members.len())
        })?;
        Ok(order)
    }
}

/// For each radius, the greatest total whose distance is within it.
fn limits(context: Context<'_>, radii: &Radii) -> Vec<f64> {
    fn limit<N: Norm>(radius: f64, unit: f64) -> f64 {
        // Floats that are not negative are ordered as their bits are.
        let (mut within, mut beyond) = (0, f64::INFINITY.to_bits());
        while beyond - within > 1 {
            let middle = within.midpoint(beyond);
            let holds = N::finish(f64::from_bits(middle)) * unit <= radius;
            *(if holds { &mut within } else { &mut beyond }) = middle;
        }
        f64::from_bits(within)
    }
    let (metric, unit) = (
        context.space.metric().unwrap_or_default(),
        context.space.unit(),
    );
    radii
        .ascending
        .iter()
        .map(|&radius| with_norm!(metric, |N| limit::<N>(radius, unit)))
        .collect()
}

struct Counter<'c> {
    tree: &'c Tree,
    limits: &'c [f64],
    centres: Aligned<F64s>,
    own_box: Vec<Span>,
    /// The counts from leaves that a radius cuts through.
    compared: Aligned<U64s>,
    /// How the number of points in whole nodes changes from one radius to the next.
    whole: Vec<i64>,
    totals: Aligned<F64s>,
    /// Nodes still to open, each with the radii that its parent left unsettled.
    stack: Vec<(Node, Range<usize>)>,
}

impl<'c> Counter<'c> {
    fn new(tree: &'c Tree, limits: &'c [f64]) -> Self {
        Self {
            tree,
            limits,
            centres: aligned(tree.columns),
            own_box: Vec::new(),
            compared: aligned(limits.len()),
            whole: vec![0; limits.len() + 1],
            totals: aligned(LANES),
            stack: Vec::new(),
        }
    }

    /// The result of the last run, radius by radius.
    fn counts(&self) -> impl Iterator<Item = U64s> {
        self.compared
            .iter()
            .zip(&self.whole)
            .scan(0, |whole, (compared, change)| {
                *whole += change;
                Some(compared.map(|count| count + *whole as u64))
            })
    }

    /// Counts the points of these leaves around the centres.
    fn run(&mut self, context: Context<'_>, leaves: Range<usize>) {
        self.compared.fill([0; LANES]);
        self.whole.fill(0);
        self.own_box.clear();
        self.own_box.extend(self.centres.iter().map(span_of));
        let metric = context.space.metric().unwrap_or_default();
        with_norm!(metric, |N| with_isa!(context.level, |isa| self
            .walk::<N, _>(isa, &leaves)));
    }

    #[inline(always)]
    fn walk<N: Norm, I: Isa>(&mut self, isa: I, leaves: &Range<usize>) {
        self.stack.push((self.tree.root(), 0..self.limits.len()));
        while let Some((node, mut open)) = self.stack.pop() {
            if node.end <= leaves.start || leaves.end <= node.first {
                continue;
            }
            if leaves.start <= node.first && node.end <= leaves.end {
                let (own, spans) = (self.own_box.iter().copied(), self.tree.spans(node));
                let least = least_total::<N>(own.clone(), spans);
                let greatest = greatest_total::<N>(own, spans);
                let limits = &self.limits[open.clone()];
                let below =
                    |total: f64| open.start + limits.iter().filter(|&&limit| limit < total).count();
                let cutting = below(least)..below(greatest);
                let size = self.tree.size(node) as i64;
                self.whole[cutting.end] += size;
                self.whole[open.end] -= size;
                open = cutting;
            }
            if open.is_empty() {
            } else if node.is_leaf() {
                self.compare::<N, I>(isa, node, open);
            } else {
                self.stack
                    .extend(node.children().map(|child| (child, open.clone())));
            }
        }
    }

    #[inline(always)]
    fn compare<N: Norm, I: Isa>(&mut self, isa: I, leaf: Node, radii: Range<usize>) {
        let totals = &mut self.totals[..LANES];
        let together = if I::WIDE { 8 } else { 2 };
        for first in (0..LANES).step_by(together) {
            let mut running = [[0.0; LANES]; 8];
            for (&centres, column) in self.centres.iter().zip(self.tree.leaf(leaf.first)) {
                for at in 0..together {
                    let difference = isa.sub_f64(centres, [column[first + at]; LANES]);
                    running[at] = isa.step_f64::<N>(running[at], difference);
                }
            }
            totals[first..][..together].copy_from_slice(&running[..together]);
        }
        totals[self.tree.size(leaf)..].fill([f64::INFINITY; LANES]);

        for (counts, &limit) in self.compared[radii.clone()]
            .iter_mut()
            .zip(&self.limits[radii])
        {
            let (mut even, mut odd) = (*counts, [0; LANES]);
            for pair in totals.as_chunks::<2>().0 {
                even = isa.count_at_most(even, pair[0], [limit; LANES]);
                odd = isa.count_at_most(odd, pair[1], [limit; LANES]);
            }
            *counts = isa.add_u64(even, odd);
        }
    }
}
