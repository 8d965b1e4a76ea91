//! The boundary of a surface whose points were placed by design.

use std::collections::BTreeMap;

use conedim_core::{Analysis, Note, NoteCode, Result};

use super::edge::Edge;
use super::rims::{Rim, trace};
use crate::sampling::Sampling;
use crate::scale::Scale;
use crate::voronoi::{Gap, HOLE, NOTCH, Star, stars};

/// The next point on a rim is within this many sizes of a cell.
const LINK_LENGTH: f64 = 4.0;
/// The rim of the smallest hole has about this many points.
const FEWEST: usize = 10;

/// The points beside holes, their rims, and any diagnostic against them.
///
/// Half of a scan is no scan, so the check is another one: the boundary of a surface has no ends.
pub(super) fn boundary(
    analysis: &Analysis<'_>,
    scale: &Scale,
) -> Result<(Vec<Edge>, Vec<Rim>, Option<Note>)> {
    /// The share of the flags that must lie on closed rims.
    const CLOSED: f64 = 0.9;
    let stars = stars(analysis, scale)?;
    let mut rims = trace(analysis, &edges(analysis, &stars)?, true)?;
    let flags = |rim: &Rim| rim.edges.iter().filter(|edge| edge.is_flagged()).count();
    // Where the data is mostly no sheet, what ends is a thin body: a spike, a fin or a blade.
    let thick = |rim: &Rim| {
        rim.edges
            .iter()
            .filter(|it| stars[it.point as usize].is_thick)
            .count()
    };
    rims.retain(|rim| flags(rim) >= FEWEST && 2 * thick(rim) < rim.edges.len());

    let all: usize = rims.iter().map(flags).sum();
    let closed: usize = rims.iter().filter(|rim| rim.is_closed).map(flags).sum();
    let diagnostic = ((closed as f64) < CLOSED * all as f64).then(|| {
        let message = format!(
            "{} of the flagged points lie on stretches that do not close into a loop. They may be \
             thin folds, or parts of rims that the sample is too coarse to show.",
            all - closed
        );
        Note::new(NoteCode::OpenRim, message)
    });
    let diagnostic = diagnostic.or((scale.sampling == Sampling::Irregular).then(|| {
        let message = "The spacing changes so abruptly, as in a coarse mesh, that a hole cannot be \
                       told from a large facet. Sample the surface more evenly.";
        Note::new(NoteCode::UnevenDensity, message)
    }));
    let edges = rims.iter().flat_map(|rim| &rim.edges).copied().collect();
    Ok((edges, rims, diagnostic))
}

/// The points on and beside the rims of holes, ascending.
fn edges(analysis: &Analysis<'_>, stars: &[Star]) -> Result<Vec<Edge>> {
    /// A hole is followed this many triangles into its notches and narrow ends.
    const STEPS: usize = 2;
    let mut edges = BTreeMap::<u32, Edge>::new();
    let edge = |point, score, from: u32| Edge {
        point,
        score,
        link_length: LINK_LENGTH * stars[from as usize].size,
    };
    for (seed, gap) in on_holes(analysis, stars)? {
        for &(point, score) in [(seed, 1.0)].iter().chain(&gap.beside) {
            let kept = edges.entry(point).or_insert(edge(point, score, seed));
            kept.score = kept.score.max(score);
        }
    }
    for _ in 0..STEPS {
        let is_on_rim = |point: &u32| edges.get(point).is_some_and(Edge::is_flagged);
        let notches = gaps(stars, NOTCH)
            .filter(|(_, gap)| gap.flanks.len() == 2 && gap.flanks.iter().all(is_on_rim));
        let notches: Vec<_> = notches
            .map(|(point, _)| (point, edge(point, 1.0, point)))
            .collect();
        edges.extend(notches);
    }
    Ok(edges.into_values().collect())
}

/// The gaps that are `ratio` times as wide as the cells of all the points that they touch. Where the
/// spacing merely grows, the points across a gap have large cells themselves.
fn gaps(stars: &[Star], ratio: f64) -> impl Iterator<Item = (u32, &Gap)> {
    stars.iter().zip(0..).filter_map(move |(star, point)| {
        let gap = star.gap.as_deref()?;
        let sizes = gap.flanks.iter().map(|&other| stars[other as usize].size);
        (gap.radius > ratio * sizes.fold(star.size, f64::max)).then_some((point, gap))
    })
}

/// The points that touch a hole.
fn on_holes<'s>(analysis: &Analysis<'_>, stars: &'s [Star]) -> Result<Vec<(u32, &'s Gap)>> {
    /// Sizes that differ by less than this factor are alike.
    const MARGIN: f64 = 1.25;
    let size = |point: u32| stars[point as usize].size;
    let mut seeds: Vec<_> = gaps(stars, HOLE).collect();

    // A dense part nearby may have hidden the far side of a gap from the search. So the coarser
    // points, in classes whose sizes double, are asked whether their own cells reach back.
    let unit = seeds.first().map_or(1.0, |seed| size(seed.0));
    let mut classes = BTreeMap::<i32, Vec<u32>>::new();
    let sized = (0..stars.len() as u32).filter(|&point| stars[point as usize].is_bounded);
    sized.for_each(|point| {
        classes
            .entry((size(point) / unit).log2().floor() as i32)
            .or_default()
            .push(point)
    });
    for class in classes.values() {
        let largest = class.iter().map(|&point| size(point)).fold(0.0, f64::max);
        let is_finer = |point: u32, than: f64| MARGIN * size(point) < than;
        let finer: Vec<_> = seeds
            .extract_if(.., |seed| is_finer(seed.0, largest))
            .collect();
        if finer.is_empty() {
            continue;
        }
        let centres: Vec<u32> = finer.iter().map(|seed| seed.0).collect();
        let nearest = analysis.neighbors_among(class, Some(&centres), 1)?;
        let distance = |a: u32, b: u32| analysis.space().distance(a as usize, b as usize);
        let unreached = finer
            .into_iter()
            .zip(nearest)
            .filter(|&((point, gap), at)| {
                let other = class[at as usize];
                let width = distance(point, other);
                let is_across =
                    distance(gap.behind, other) > width + distance(gap.behind, point) / 2.0;
                !(is_across && is_finer(point, size(other)) && width <= 2.0 * MARGIN * size(other))
            });
        seeds.extend(unreached.map(|(seed, _)| seed));
    }
    Ok(seeds)
}
