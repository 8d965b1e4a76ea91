//! The centres that a profile is measured around, and the hubs among them.

use conedim_core::local::quantile;
use conedim_core::{Analysis, Centres, Neighborhoods, Request, Result};

use crate::Effort;

/// The neighbours that are read around every centre.
const NEAREST: usize = 32;
/// The neighbours that say which points are hubs.
const LISTED: usize = 8;

/// A seeded sample of the points, as centres among all the points and as a data set of its own.
pub struct Sample<'s> {
    /// The whole data.
    pub analysis: &'s Analysis<'s>,
    /// The sampled points.
    pub centres: Centres,
    /// Those points alone, in the same order, unless they are all the points.
    alone: Option<Analysis<'static>>,
}

impl<'s> Sample<'s> {
    /// Draws the sample that `effort` reads.
    pub fn draw(analysis: &'s Analysis<'s>, effort: Effort) -> Self {
        let centres = Self::centres(analysis, effort);
        let alone = centres.chosen().map(|points| analysis.select(points));
        Self {
            analysis,
            centres,
            alone,
        }
    }

    /// The points that it would hold.
    pub fn centres(analysis: &Analysis<'_>, effort: Effort) -> Centres {
        analysis.sample(Self::size(analysis, effort))
    }

    /// Up to twice the usual number of centres, comparing all pairs is no more work, and leaves
    /// nothing to the seed.
    pub(crate) fn size(analysis: &Analysis<'_>, effort: Effort) -> usize {
        let most = 2 * effort.centres();
        match analysis
            .settings()
            .sample
            .filter(|_| effort == Effort::Full)
        {
            Some(chosen) => chosen.min(most),
            None if analysis.population() <= most => most,
            None => effort.centres(),
        }
    }

    /// The sampled points as a data set.
    pub fn alone(&self) -> &Analysis<'s> {
        self.alone.as_ref().unwrap_or(self.analysis)
    }

    /// The nearest neighbours of each centre among all the points.
    pub fn nearest(&self) -> Result<Neighborhoods<'s>> {
        let k = NEAREST.min(self.analysis.len() / 2);
        self.analysis
            .neighborhoods(&Request::new(k).centres(self.centres.clone()))
    }

    /// The nearest neighbours of each centre among the centres.
    pub fn among_themselves(&self) -> Result<Neighborhoods<'_>> {
        match &self.alone {
            None => self.nearest(),
            Some(alone) => alone.neighborhoods(&Request::new((2 * LISTED).min(alone.len() / 2))),
        }
    }

    /// The sample without its hubs, if it has any: central points that are everyone's neighbours, so
    /// that neighbourhoods show their shape and not that of the data (Radovanovic and others, 2010).
    pub(crate) fn without_hubs(&self) -> Result<Option<Analysis<'static>>> {
        // Taking hubs away lets the next most central points take their place.
        const ROUNDS: usize = 6;
        let mut rest: Option<Analysis<'static>> = None;
        for _ in 0..ROUNDS {
            let data = rest.as_ref().unwrap_or(self.alone());
            let kept = match &rest {
                None => ordinary(&self.among_themselves()?),
                Some(rest) => ordinary(&rest.neighborhoods(&Request::new(LISTED))?),
            };
            if kept.len() == data.len() || 2 * kept.len() < self.alone().len() {
                break;
            }
            rest = Some(data.select(&kept));
        }
        Ok(rest)
    }
}

/// The points that are no hubs. A hub is listed by an eighth of all points, or by many that are far
/// outside its own neighbourhood.
fn ordinary(graph: &Neighborhoods<'_>) -> Vec<u32> {
    let lists = || (0..graph.len()).map(|point| graph.get(point).prefix(LISTED));
    let radii: Vec<f64> = lists().map(|list| list.radius()).collect();
    let mut counts = vec![[0, 0]; graph.len()];
    for list in lists() {
        for (&point, &distance) in list.indices.iter().zip(list.distances) {
            counts[point as usize][0] += 1;
            counts[point as usize][1] += usize::from(distance > 2.0 * radii[point as usize]);
        }
    }
    let most = (graph.len() / 8).max(LISTED * LISTED);
    let far = (graph.len() / 50).max(4 * LISTED);
    let is_ordinary = |&point: &u32| {
        let [all, from_afar] = counts[point as usize];
        all < most && from_afar < far
    };
    (0..graph.len() as u32).filter(is_ordinary).collect()
}

/// The positions of the centres, without strays, so ordered that any prefix covers dense and sparse
/// places evenly. The order follows from the distances, and not from the order of the rows.
pub(crate) fn stratified(nearest: &Neighborhoods<'_>) -> Vec<u32> {
    const GOLDEN: u32 = 0x9E37_79B9;
    let mut ranked: Vec<(f64, f64, u32)> = (0..nearest.len())
        .map(|position| nearest.get(position))
        .filter(|around| 2 * around.len() > nearest.k().max(7) && around.radius() > 0.0)
        .map(|around| {
            (
                around.radius(),
                around.distances.iter().sum(),
                around.position as u32,
            )
        })
        .collect();
    // Tukey's outer fence, on the logarithm of the radius.
    let [low, high] = [0.25, 0.75].map(|share| quantile(ranked.iter().map(|it| it.0), share));
    ranked.retain(|it| it.0 <= high * (high / low).powi(3).max(2.0));
    // Two centres often share a radius, but seldom a sum.
    ranked.sort_unstable_by_key(|it| (it.1.to_bits(), it.2));
    let mut spread: Vec<(u32, u32)> = (1..)
        .zip(ranked)
        .map(|(rank, it): (u32, _)| (rank.wrapping_mul(GOLDEN), it.2))
        .collect();
    spread.sort_unstable();
    spread.into_iter().map(|(_, position)| position).collect()
}
