//! A graph that holds a stated share of the true neighbours, in nearly linear time.
//!
//! All the work is one step: compare some points with each other in a tile, and keep for each its
//! nearest so far. [`partition`] chooses those points from random leaders, and [`descent`] from
//! neighbours of neighbours. A sample that the exact engine has searched says when to stop.

mod descent;
mod join;
mod lists;
mod partition;
mod ranker;
mod sample;

use rayon::prelude::*;

use self::join::Joiner;
use self::lists::Lists;
use self::ranker::Ranker;
use self::sample::Sample;
use super::Tiles;
use super::format::BLOCK;
use super::rows::Rows;
use crate::engines::{Context, SEARCHING};
use crate::{Graph, Result, Search};

/// How many leaders each point joins at first. Each further partition adds as many.
const FAN_OUT: usize = 6;
/// A round of descent is worth repeating while it leaves at most this share of the misses.
const PROGRESS: f64 = 0.7;

/// The pairs that the exact engine compares in the time that one point takes here, at least.
const LEAST_WORK: usize = 15_000;

/// The same for `k` neighbours.
fn least_work(k: usize) -> f64 {
    LEAST_WORK as f64 + 15.0 * (k * k) as f64
}

impl Tiles {
    pub const FEWEST_APPROXIMATED: usize = 2 * LEAST_WORK;

    /// Whether an approximate graph of `k` neighbours is likely to be quicker than the exact one.
    pub fn suit_approximating(&self, k: usize) -> bool {
        self.pairs_in_reach() > least_work(k) * self.points.order.len() as f64
    }

    /// About how many pairs the exact engine compares.
    fn pairs_in_reach(&self) -> f64 {
        const PROBES: usize = 16;
        let (boxes, all) = (
            &self.points.bounds,
            (self.points.order.len() as f64).powi(2) / 2.0,
        );
        let probes = boxes.iter().step_by(boxes.len().div_ceil(PROBES).max(1));
        let shares = probes.map(|own| {
            let near = boxes
                .iter()
                .filter(|other| !own.farther_than(other, self.coder.radius));
            near.count() as f64 / boxes.len() as f64
        });
        match shares.len() {
            0 => all,
            count => all * shares.sum::<f64>() / count as f64,
        }
    }

    /// A graph of all points with at least this `recall`. It is the exact one if that proves quicker.
    pub fn approximate(
        &self,
        context: Context<'_>,
        search: &Search<'_>,
        recall: f64,
    ) -> Result<Graph> {
        let sample = Sample::new(context, search, |search| self.nearest(context, search))?;
        let rows = Rows::new(context, &self.coder)?;
        let joiner = Joiner::new(context, search, &rows);
        // Spare places make up for the codes' rounding, and give the descent more to go on.
        let length = (search.k + search.k / 4 + 4).next_multiple_of(8);
        let mut storage = Lists::storage(context.space.len(), length)?;
        let lists = Lists::new(&mut storage, length);

        for attempt in 1.. {
            let before = (joiner.work(), sample.score(&lists));
            let order = partition::run(&joiner, &lists, attempt * FAN_OUT, attempt as u64)?;
            let mut score = sample.score(&lists);
            let mut is_progressing = true;
            while is_progressing && !score.meets(recall) {
                descent::run(&joiner, &lists, &order, || {
                    sample.score(&lists).meets(recall)
                })?;
                let earlier = std::mem::replace(&mut score, sample.score(&lists));
                is_progressing = score.missed() < PROGRESS * earlier.missed();
            }
            if score.meets(recall) {
                drop(rows);
                let mut graph = self.measure(context, search, &lists, order)?;
                graph.set_recall(score.recall);
                return Ok(graph);
            }
            // Each attempt costs more than the last, and removes about the same share of the misses.
            let attempts =
                ((1.0 - recall) / score.missed()).ln() / (score.missed() / before.1.missed()).ln();
            let to_come = (joiner.work() - before.0) * attempts.abs().max(1.0) * 2.0;
            if to_come.is_nan() || joiner.work() + to_come > self.pairs_in_reach() {
                break;
            }
        }
        drop((rows, lists));
        drop(storage);
        self.nearest(context, search)
    }

    /// The graph of the listed points, by their exact distances.
    fn measure(
        &self,
        context: Context<'_>,
        search: &Search<'_>,
        lists: &Lists<'_>,
        order: Vec<u32>,
    ) -> Result<Graph> {
        let mut graph = Graph::empty(search.k, order)?;
        context.monitor.begin(SEARCHING, graph.len());
        graph.batches(BLOCK).try_for_each_init(
            || Ranker::new(context, search.k),
            |ranker, mut batch| {
                for (row, &point) in batch.queries.iter().enumerate() {
                    batch.set(row, ranker.rank(lists, point));
                }
                context.monitor.advance(batch.queries.len())
            },
        )?;
        let short = (0..graph.len()).filter(|&slot| graph.stored(slot).indices.len() < search.k);
        let short: Vec<u32> = short.map(|slot| graph.order()[slot]).collect();
        if !short.is_empty() {
            let exact = self.nearest(context, &search.queries(&short))?;
            for (&point, row) in short.iter().zip(exact.rows()) {
                graph.replace(point as usize, row);
            }
        }
        Ok(graph)
    }
}
