//! From the sheets of an atlas to a piece for each point.

use conedim_core::JunctionKind;

use crate::atlas::{Atlas, Links, Patch};
use crate::scale::Scale;

/// Each point's piece. The pieces' numbers have gaps.
pub(crate) struct Pieces {
    pub labels: Vec<u32>,
    pub dimensions: Vec<usize>,
    /// The two pieces at each crossing that a patch sees. Both the pairs and the list are sorted.
    pub crossings: Vec<[u32; 2]>,
    /// The piece of each of the atlas's sheets.
    pub of_sheets: Vec<u32>,
}

const UNLABELLED: u32 = u32::MAX;

/// The group of every sheet in an atlas.
struct Grouping<'l> {
    links: &'l Links,
    groups: Vec<u32>,
}

impl Grouping<'_> {
    /// One more than the highest group.
    fn bound(&self) -> usize {
        self.groups.len()
    }

    fn crossings(&self, atlas: &Atlas) -> Vec<[u32; 2]> {
        let pairs = (0..atlas.patches.len()).flat_map(|patch| {
            let crossings = self
                .links
                .junctions(atlas, patch)
                .filter(|it| it.kind == JunctionKind::Crossing);
            crossings.map(move |junction| junction.parts.map(|sheet| self.group(patch, sheet)))
        });
        let mut pairs: Vec<_> = pairs.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        pairs.sort_unstable();
        pairs
    }

    fn group(&self, patch: usize, sheet: usize) -> u32 {
        self.groups[self.links.number(patch, sheet)]
    }
}

impl Pieces {
    pub fn dimension_at(&self, point: usize) -> usize {
        self.dimensions[self.labels[point] as usize]
    }

    /// Whether two points are on one piece, or on pieces that could join up at a crease.
    pub fn may_continue(&self, a: usize, b: usize) -> bool {
        let mut pair = [a, b].map(|point| self.labels[point]);
        pair.sort_unstable();
        pair[0] == pair[1]
            || self.dimension_at(a) == self.dimension_at(b)
                && self.crossings.binary_search(&pair).is_err()
    }

    pub fn new(atlas: &Atlas, links: &Links, scale: &Scale) -> Self {
        let groups = links.pieces(atlas);
        let grouping = Grouping { links, groups };
        let mut dimensions = vec![scale.dimension; grouping.bound()];
        let mut usual = Tally::default();
        let mut tallies = vec![Tally::default(); grouping.bound()];
        for (index, patch) in atlas.patches.iter().enumerate() {
            for sheet in 0..patch.sheet_count() {
                let group = grouping.group(index, sheet) as usize;
                dimensions[group] = patch.sheet(sheet).dimension;
                tallies[group].add(patch);
                if dimensions[group] == scale.dimension {
                    usual.add(patch);
                }
            }
        }

        let every_group = vote(atlas, &grouping, |_| true);
        let sizes = sizes(&every_group, grouping.bound());
        let mut real: Vec<bool> = (0..sizes.len())
            .map(|at| tallies[at].is_piece(sizes[at], dimensions[at], usual, scale))
            .collect();
        if !real.contains(&true) {
            let largest = sizes.iter().max();
            real = sizes.iter().map(|size| Some(size) == largest).collect();
        }
        let is_piece = |group: u32| real[group as usize];
        let mut labels = if (0..sizes.len()).all(|it| sizes[it] == 0 || is_piece(it as u32)) {
            every_group
        } else {
            vote(atlas, &grouping, is_piece)
        };
        spread(atlas, &grouping, &mut labels);
        Self {
            labels,
            dimensions,
            crossings: grouping.crossings(atlas),
            of_sheets: grouping.groups,
        }
    }
}

/// What the patches of one group add up to.
#[derive(Clone, Copy, Default)]
struct Tally {
    patches: u32,
    log_ratios: f64,
    has_lone_sheet: bool,
}

impl Tally {
    fn add(&mut self, patch: &Patch) {
        self.patches += 1;
        self.log_ratios += patch.log_ratio;
        self.has_lone_sheet |= patch.is_lone_sheet();
    }

    /// The dimension that the distances within its patches suggest.
    fn by_distances(self) -> f64 {
        f64::from(self.patches) / self.log_ratios
    }

    /// Rough places leave small groups behind, and groups that only seem to have more dimensions.
    /// The distances between their points do not bear those dimensions out.
    fn is_piece(self, size: usize, dimension: usize, usual: Self, scale: &Scale) -> bool {
        let least = if self.has_lone_sheet {
            scale.neighbors / 2
        } else {
            scale.neighbors
        };
        let is_fuller =
            self.by_distances() >= (dimension as f64 - 0.6).max(usual.by_distances() + 0.5);
        size >= least && (dimension <= scale.dimension || is_fuller)
    }
}

/// The number of points with each label below `bound`.
pub(crate) fn sizes(labels: &[u32], bound: usize) -> Vec<usize> {
    let mut sizes = vec![0; bound];
    labels
        .iter()
        .filter(|&&label| label != UNLABELLED)
        .for_each(|&label| sizes[label as usize] += 1);
    sizes
}

/// Gives each point the `eligible` group that most of its patches put it in. A running majority
/// vote needs only the leader and its lead.
fn vote(atlas: &Atlas, grouping: &Grouping<'_>, eligible: impl Fn(u32) -> bool) -> Vec<u32> {
    let mut leaders = vec![(UNLABELLED, 0i32); atlas.point_count()];
    for (index, patch) in atlas.patches.iter().enumerate() {
        for (place, &point) in patch.points.iter().enumerate() {
            let Some(sheet) = patch.label(place) else {
                continue;
            };
            let group = grouping.group(index, sheet);
            if !eligible(group) {
                continue;
            }
            let weight = if patch.sheet(sheet).is_thin { 8 } else { 1 };
            let (leader, lead) = &mut leaders[point as usize];
            *lead += if *leader == group { weight } else { -weight };
            if *lead < 0 {
                (*leader, *lead) = (group, -*lead);
            }
        }
    }
    leaders.into_iter().map(|(leader, _)| leader).collect()
}

/// Passes labels on to the points that have none, through the patches that they lie in. A cluster
/// that no label reaches becomes a piece of its own.
fn spread(atlas: &Atlas, grouping: &Grouping<'_>, labels: &mut [u32]) {
    let is_open = |patch: &Patch, labels: &[u32]| {
        patch
            .points
            .iter()
            .any(|&at| labels[at as usize] == UNLABELLED)
    };
    let mut open: Vec<usize> = (0..atlas.patches.len())
        .filter(|&at| is_open(&atlas.patches[at], labels))
        .collect();
    while let Some(&first) = open.first() {
        let before = open.len();
        open.retain(|&index| {
            let points = || {
                atlas.patches[index]
                    .points
                    .iter()
                    .map(|&point| point as usize)
            };
            let Some(label) = points().map(|at| labels[at]).find(|&it| it != UNLABELLED) else {
                return true;
            };
            for point in points() {
                if labels[point] == UNLABELLED {
                    labels[point] = label;
                }
            }
            false
        });
        if open.len() == before {
            labels[atlas.patches[first].centre()] = grouping.group(first, 0);
        }
    }
}
