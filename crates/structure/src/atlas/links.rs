//! Which sheets of overlapping patches continue each other.
//!
//! The evidence is a log-likelihood ratio. If two sheets are one, a point that is seen on either is
//! on both, unless it was mislabelled. If they are not, that is a toss-up at best, as when one was
//! fitted to halves of two true sheets.

use std::collections::BTreeMap;

use conedim_core::JunctionKind;
use rayon::prelude::*;

use super::patch::{Content, SheetSummary};
use super::{Atlas, Patch};
use crate::groups::Groups;
use crate::local::{Junction, SEAM};
use crate::sampling::Sampling;

/// Two plain patches are one sheet, with no room for a crossing between them.
const CERTAIN: f64 = f64::INFINITY;
/// Sharing points is no evidence. It only settles which way a rough place is joined.
const TOUCH: f64 = 1e-3;

/// The log-likelihood ratio that two sheets are one, from the points on `both` and on `only_one`.
fn evidence(sheets: [SheetSummary; 2], both: usize, only_one: usize) -> f64 {
    let mislabelled = sheets[0].confusion.max(sheets[1].confusion);
    both as f64 * (2.0 * (1.0 - mislabelled)).ln() + only_one as f64 * (2.0 * mislabelled).ln()
}

/// The evidence on which sheets belong together. Sheets are numbered patch by patch.
#[derive(Debug)]
pub(crate) struct Links {
    /// Each patch's first sheet.
    first_sheets: Vec<u32>,
    /// The sheets that certainly belong together.
    certain: Groups,
    weighed: Vec<(u32, u32, f64)>,
    /// Whether a sheet can be followed far, as the accidents of a rough place cannot.
    anchored: Vec<bool>,
}

impl Links {
    pub fn new(atlas: &Atlas) -> Self {
        let mut first_sheets = Vec::with_capacity(atlas.patches.len());
        let mut count = 0;
        for patch in &atlas.patches {
            first_sheets.push(count as u32);
            count += patch.sheet_count();
        }
        let mut certain = Groups::new(count);
        let mut weighed = Vec::new();
        let patches = (0..atlas.patches.len()).into_par_iter();
        let all: Vec<Vec<_>> = patches
            .map(|patch| links_from(atlas, &first_sheets, patch))
            .collect();
        for link @ (a, b, weight) in all.into_iter().flatten() {
            if weight == CERTAIN {
                certain.join(a, b)
            } else {
                weighed.push(link)
            }
        }
        weighed.retain(|&(a, b, _)| certain.find(a) != certain.find(b));
        let mut links = Self {
            first_sheets,
            certain,
            weighed,
            anchored: Vec::new(),
        };
        links.anchored = links.find_anchored(atlas);
        links
    }

    /// A sheet is anchored if agreement links it to a patch that it has to itself, to a few exact
    /// sheets, or to many others.
    fn find_anchored(&self, atlas: &Atlas) -> Vec<bool> {
        /// Odds of twenty to one.
        const AGREEMENT: f64 = 3.0;
        let many = (atlas.patches.len() / 8).max(2);
        let mut groups = self.certain.clone();
        for &(a, b, _) in self.weighed.iter().filter(|link| link.2 >= AGREEMENT) {
            groups.join(a, b);
        }
        let groups = groups.into_labels();
        let mut support = vec![0; groups.len()];
        for (index, patch) in atlas.patches.iter().enumerate() {
            for sheet in 0..patch.sheet_count() {
                let weight = match (patch.is_lone_sheet(), patch.sheet(sheet).is_exact) {
                    (true, _) => many,
                    (_, true) => many.div_ceil(4),
                    _ => 1,
                };
                support[groups[self.number(index, sheet)] as usize] += weight;
            }
        }
        groups
            .iter()
            .map(|&group| support[group as usize] >= many)
            .collect()
    }

    /// The number of one sheet of a patch.
    pub fn number(&self, patch: usize, sheet: usize) -> usize {
        self.first_sheets[patch] as usize + sheet
    }

    /// The junctions in a patch whose sheets are both anchored.
    pub fn junctions<'a>(
        &self,
        atlas: &'a Atlas,
        patch: usize,
    ) -> impl Iterator<Item = &'a Junction> {
        let is_anchored = move |sheet: &usize| self.anchored[self.number(patch, *sheet)];
        atlas.patches[patch]
            .junctions()
            .iter()
            .filter(move |it| it.parts.iter().all(is_anchored))
    }

    /// The junctions, each with its patch, that the other patches around their seams bear out.
    /// Every place lies in several patches, so a seam that few of them see is an accident.
    pub fn confirmed<'a>(&self, atlas: &'a Atlas) -> Vec<(usize, &'a Junction)> {
        let all = (0..atlas.patches.len())
            .flat_map(|patch| self.junctions(atlas, patch).map(move |it| (patch, it)));
        let mut all: Vec<_> = all.collect();
        for kind in JunctionKind::ALL {
            // Among random points, sheets do not weave through each other by accident, as rows can.
            if kind == JunctionKind::Crossing && atlas.sampling == Sampling::Random {
                continue;
            }
            let alike: Vec<_> = all.extract_if(.., |it| it.1.kind == kind).collect();
            all.extend(borne_out(atlas, alike));
        }
        all
    }

    /// For each sheet, the number of a sheet that stands for its piece.
    pub fn pieces(&self, atlas: &Atlas) -> Vec<u32> {
        let meetings = (0..atlas.patches.len()).flat_map(|patch| {
            self.junctions(atlas, patch).map(move |junction| {
                let [a, b] = junction.parts.map(|sheet| self.number(patch, sheet) as u32);
                let patch = &atlas.patches[patch];
                let clear = |sheet: usize| {
                    let places = 0..patch.points.len();
                    places
                        .filter(|&at| patch.clear_label(at) == Some(sheet))
                        .count()
                };
                let [first, second] = junction.parts.map(clear);
                let sheets = junction.parts.map(|sheet| patch.sheet(sheet));
                (a, b, evidence(sheets, 0, first.min(second)))
            })
        });
        let mut groups = self.certain.clone();
        groups.join_by_evidence(self.weighed.iter().copied().chain(meetings));
        groups.into_labels()
    }
}

/// Those of the junctions that lie on a seam which enough of the patches along it have `seen`.
fn borne_out<'a>(
    atlas: &Atlas,
    mut seen: Vec<(usize, &'a Junction)>,
) -> Vec<(usize, &'a Junction)> {
    /// The search misses a true seam in up to half of the patches.
    const ENOUGH: f64 = 0.4;
    if seen.is_empty() {
        return seen;
    }
    let seam = |&(patch, junction): &(usize, &'a Junction)| {
        let nearest = junction.distances.iter().copied().fold(f64::MAX, f64::min);
        let points = atlas.patches[patch].points.iter().zip(&junction.distances);
        Vec::from_iter(points.filter(|it| *it.1 <= nearest + SEAM).map(|it| *it.0))
    };
    let mut seams = Groups::new(atlas.point_count());
    let mut is_on_seam = vec![false; atlas.point_count()];
    for points in seen.iter().map(seam) {
        for &point in &points {
            seams.join(point, points[0]);
            is_on_seam[point as usize] = true;
        }
    }
    let mut margins = BTreeMap::<u32, f64>::new();
    for (index, patch) in atlas.patches.iter().enumerate() {
        let nearer_half = patch.points[..patch.points.len() / 2].iter();
        for &point in nearer_half.filter(|&&point| is_on_seam[point as usize]) {
            let sees = seen.binary_search_by_key(&index, |it| it.0).is_ok();
            *margins.entry(seams.find(point)).or_default() += f64::from(sees) - ENOUGH;
        }
    }
    let mut margin = |point: &u32| margins.get(&seams.find(*point)).copied();
    seen.retain(|it| seam(it).first().and_then(&mut margin) > Some(0.0));
    seen
}

fn links_from(atlas: &Atlas, first_sheets: &[u32], index: usize) -> Vec<(u32, u32, f64)> {
    let patch = &atlas.patches[index];
    let mut links = Vec::new();
    for other_index in atlas.overlapping(index) {
        let other = &atlas.patches[other_index];
        let link = |(a, b, weight): (usize, usize, f64)| {
            (
                first_sheets[index] + a as u32,
                first_sheets[other_index] + b as u32,
                weight,
            )
        };
        match (&patch.content, &other.content) {
            (Content::Plain(own), Content::Plain(theirs)) if own == theirs => {
                // Patches on two sheets can share the points at a crossing, but not a centre.
                let weight = if patch.points.contains(&other.points[0]) {
                    CERTAIN
                } else {
                    TOUCH
                };
                links.push(link((0, 0, weight)));
            }
            _ => links.extend(compare(patch, other).map(link)),
        }
    }
    links
}

/// The evidence that a sheet of one patch and a sheet of the other are the same.
fn compare(first: &Patch, second: &Patch) -> impl Iterator<Item = (usize, usize, f64)> {
    // Shared points by their sheet in each patch. The last row and column count strays.
    const STRAY: usize = 3;
    let mut shared = [[0; STRAY + 1]; STRAY + 1];
    let slot = |patch: &Patch, place| {
        patch
            .label(place)
            .map_or(Some(STRAY), |_| patch.clear_label(place))
    };
    for (place, point) in first.points.iter().enumerate() {
        let other_place = second.points.iter().position(|other| other == point);
        if let (Some(a), Some(b)) = (
            slot(first, place),
            other_place.and_then(|at| slot(second, at)),
        ) {
            shared[a][b] += 1;
        }
    }
    let pairs =
        (0..first.sheet_count()).flat_map(|a| (0..second.sheet_count()).map(move |b| (a, b)));
    pairs.filter_map(move |(a, b)| {
        let (sheets, both) = ([first.sheet(a), second.sheet(b)], shared[a][b]);
        let either =
            shared[a].iter().sum::<usize>() + shared.iter().map(|row| row[b]).sum::<usize>() - both;
        // Disagreement may also come from a failed fit, so only a junction counts against.
        let weight = match sheets.iter().all(|it| it.is_thin) {
            true => evidence(sheets, both, either - both).max(TOUCH),
            false => TOUCH,
        };
        (both > 0 && sheets[0].dimension == sheets[1].dimension).then_some((a, b, weight))
    })
}
