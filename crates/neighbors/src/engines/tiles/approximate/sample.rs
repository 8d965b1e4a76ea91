//! How good the lists are, on points whose true neighbours are known.

use rayon::prelude::*;

use super::lists::Lists;
use super::partition::scramble;
use super::ranker::Ranker;
use crate::engines::Context;
use crate::{Graph, Result, Search};

const SIZE: u64 = 1024;

pub(super) struct Sample<'s> {
    context: Context<'s>,
    points: Vec<u32>,
    exact: Graph,
}

#[derive(Clone, Copy)]
pub(super) struct Score {
    /// The share of the true neighbours that were found. A tie with the last counts.
    pub recall: f64,
    error: f64,
    /// By what share the mean logarithm of the distance ratios is off, and with it any dimension.
    distortion: f64,
}

impl<'s> Sample<'s> {
    pub fn new(
        context: Context<'s>,
        search: &Search<'_>,
        exact: impl Fn(&Search<'_>) -> Result<Graph>,
    ) -> Result<Self> {
        let count = context.space.len() as u64;
        let draw =
            |at: u64| ((at * count + u64::from(scramble(at as u32, 0)) % count) / SIZE) as u32;
        let points: Vec<u32> = (0..SIZE).map(draw).collect();
        Ok(Self {
            context,
            exact: exact(&search.queries(&points))?,
            points,
        })
    }

    pub fn score(&self, lists: &Lists<'_>) -> Score {
        let log_ratios = |distances: &[f64]| -> f64 {
            let logs = distances
                .iter()
                .map(|near| (distances[distances.len() - 1] / near).ln());
            // A few near-copies must not outweigh all the other neighbours.
            logs.filter(|log| log.is_finite())
                .map(|log| log.min(1.0))
                .sum()
        };
        let each = self.points.par_iter().enumerate().map_init(
            || Ranker::new(self.context, self.exact.k()),
            |ranker, (at, &point)| {
                let (found, exact) = (
                    ranker.rank(lists, point).distances,
                    self.exact.row(at).distances,
                );
                let radius = exact.last().copied().unwrap_or(0.0);
                let missed = exact
                    .len()
                    .saturating_sub(found.partition_point(|&it| it <= radius));
                let share = 1.0 - missed as f64 / exact.len().max(1) as f64;
                [share, share * share, log_ratios(found), log_ratios(exact)]
            },
        );
        let each: Vec<[f64; 4]> = each.collect();
        let [recall, square, found, exact] =
            [0, 1, 2, 3].map(|at| each.iter().map(|it| it[at]).sum::<f64>() / SIZE as f64);
        Score {
            recall,
            error: ((square - recall * recall).max(0.0) / SIZE as f64).sqrt(),
            distortion: (found - exact).abs() / exact.max(f64::MIN_POSITIVE),
        }
    }
}

impl Score {
    pub fn missed(self) -> f64 {
        1.0 - self.recall
    }

    /// Whether the recall of all points is at least `wanted`, beyond sampling error. The farthest
    /// neighbours are missed most, which lowers every estimate, so that is bounded too.
    pub fn meets(self, wanted: f64) -> bool {
        self.recall - 2.0 * self.error >= wanted && self.distortion <= (1.0 - wanted) / 3.0
    }
}
