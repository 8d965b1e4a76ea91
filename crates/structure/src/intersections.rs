//! The default intersection detector.

use std::collections::HashMap;

use conedim_core::{Analysis, Centres, Detection, Detector, Feature, JunctionKind, Result};

use crate::atlas::{Atlas, Links};
use crate::method::{FLAGGED, NOISE_BAND, closeness, detection, method};
use crate::scale::{RADIUS_RANK, Scale};
use crate::skeleton::{Node, Skeleton};
use crate::stability;
use crate::stage::Stage;
use crate::voronoi::stars;

method!(
    /// Flags the points near a place where smooth sheets cross or fork, and marks those on creases.
    ///
    /// Each patch of the data is split into quadratic sheets, and a crossing is two sheets that meet
    /// at an angle, with each carrying on beyond the other. With r the mean distance to the 20th
    /// neighbour, a point at distance t from a crossing or a fork scores r / (r + t), and is flagged
    /// within r. Points with neither nearby score 0.
    Intersections,
    "Points near a place where smooth sheets cross or fork"
);

impl Detector for Intersections {
    fn detect(&self, analysis: &Analysis<'_>) -> Result<Detection> {
        let stage = Stage::new(analysis, self.dimension)?;
        let (mut all, patches) = closenesses(&stage)?;
        if stage.is_scan {
            // The points of a scan or a mesh lie on the creases themselves.
            for (point, star) in all.iter_mut().zip(stars(stage.all(), &stage.scale)?) {
                point[JunctionKind::Crease as usize] = f64::from(star.is_crease);
            }
        }
        let score = |&[crossing, fork, _]: &Closeness| crossing.max(fork);
        let scores: Vec<f64> = all.iter().map(score).collect();
        let again = |half: &Stage<'_>| Ok(closenesses(half)?.0.iter().map(score).collect());
        let diagnostic = stability::of_flags(&stage, &scores, again)?;
        let kinds: Vec<_> = all.iter().map(kind).collect();
        Ok(Detection {
            kinds: Some(analysis.per_row(&Centres::All, &kinds, None)),
            ..detection(
                (self, Feature::Intersection),
                (analysis, &stage),
                &scores,
                diagnostic,
                patches,
            )
        })
    }
}

/// A point's [`closeness`] to each kind of junction.
type Closeness = [f64; 3];

fn kind(&[crossing, fork, crease]: &Closeness) -> Option<JunctionKind> {
    // Three of the arms of a crossing also make a fork, and two of them a crease.
    let score = crossing.max(fork);
    if score < FLAGGED {
        (crease >= FLAGGED && score == 0.0).then_some(JunctionKind::Crease)
    } else if crossing > 0.0 {
        Some(JunctionKind::Crossing)
    } else {
        Some(JunctionKind::Fork)
    }
}

/// Every point's closeness, and whether that was read from patches alone.
fn closenesses(stage: &Stage<'_>) -> Result<(Vec<Closeness>, bool)> {
    let scale = &stage.scale;
    let atlas = Atlas::new(stage.points(), scale)?;
    let mut all = stage.spread(of_sheets(stage, &atlas, &Links::new(&atlas)))?;
    let skeleton = forked(stage, &atlas, &all)?;
    for node in skeleton.iter().flat_map(|it| &it.nodes) {
        // So many points lie this close to the node as lie within the flag radius of a point on one arm.
        let rank = RADIUS_RANK * node.branches.len() / 2;
        // Noise moves both the point and the node.
        let limit = node.points[rank.min(node.points.len() - 1)].1.max(0.0) + 2.0 * node.noise;
        for &(point, distance) in &node.points {
            if node.kind == JunctionKind::Fork {
                all[point as usize][JunctionKind::Crossing as usize] = 0.0;
            }
            let score = &mut all[point as usize][node.kind as usize];
            *score = score.max(closeness(distance, limit));
        }
    }
    Ok((all, skeleton.is_none()))
}

/// The skeleton of a curve that has a fork, without the nodes at which `sheets` cross. A shallow
/// crossing looks to it like two forks that share a branch.
pub(crate) fn forked(
    stage: &Stage<'_>,
    atlas: &Atlas,
    sheets: &[Closeness],
) -> Result<Option<Skeleton>> {
    let is_smooth = || {
        atlas
            .patches
            .iter()
            .all(|patch| patch.mixture().is_none() && patch.sheet(0).dimension == 1)
    };
    if stage.scale.dimension > 1 || is_smooth() {
        return Ok(None);
    }
    let mut skeleton = Skeleton::new(stage.all())?;
    let is_crossed =
        |&(point, _): &(u32, f64)| sheets[point as usize][JunctionKind::Crossing as usize] > 0.0;
    let crossed: Vec<Node> = skeleton
        .nodes
        .extract_if(.., |node| node.points.iter().any(is_crossed))
        .collect();
    let mut ends = HashMap::<u32, usize>::new();
    for &branch in crossed.iter().flat_map(|node| &node.branches) {
        *ends.entry(branch).or_default() += 1;
    }
    // Three arms without a twin are a fork, whatever thick sheets make of them.
    let is_lone =
        |node: &Node| node.branches.len() == 3 && node.branches.iter().all(|it| ends[it] == 1);
    skeleton.nodes.extend(crossed.into_iter().filter(is_lone));
    Ok((!skeleton.nodes.is_empty()).then_some(skeleton))
}

/// A point's distance from a junction, and the distance within which it is flagged there.
#[derive(Debug, Clone, Copy)]
struct Sighting {
    distance: f64,
    limit: f64,
}

impl Sighting {
    fn score(self) -> f64 {
        closeness(self.distance, self.limit)
    }
}

/// How close each of the stage's points is to where the atlas's sheets meet.
pub(crate) fn of_sheets(stage: &Stage<'_>, atlas: &Atlas, links: &Links) -> Vec<Closeness> {
    let (scale, confirmed) = (&stage.scale, links.confirmed(atlas));
    let mut all = vec![[0.0; 3]; atlas.point_count()];
    for kind in JunctionKind::ALL {
        // The forks of curves are the skeleton's.
        if kind == JunctionKind::Fork && scale.dimension == 1 {
            continue;
        }
        let alike = confirmed.iter().filter(|it| it.1.kind == kind);
        let seen: Vec<_> = alike
            .map(|&(patch, junction)| (patch, &junction.distances[..]))
            .collect();
        let agreed = consensus(atlas, scale, &seen, kind);
        // On a dense piece the limit reaches past the patches that see the junction.
        let mut sightings = agreed.clone();
        for patch in atlas.patches.iter().chain(atlas.patches.iter().rev()) {
            let seen = sightings
                .get(&patch.points[0])
                .filter(|it| it.distance < it.limit);
            let Some(&Sighting { distance, limit }) = seen else {
                continue;
            };
            for &point in patch
                .points
                .iter()
                .filter(|point| !agreed.contains_key(point))
            {
                let distance = distance
                    + stage
                        .points()
                        .space()
                        .distance(patch.centre(), point as usize);
                let onward = Sighting { distance, limit };
                let kept = sightings.entry(point).or_insert(onward);
                if onward.score() > kept.score() {
                    *kept = onward;
                }
            }
        }
        for (point, sighting) in sightings {
            all[point as usize][kind as usize] = sighting.score();
        }
    }
    all
}

/// For each point that patches have `seen` near a junction, the median of the distances that they
/// give. It takes two of them, unless the sheets are exact.
fn consensus(
    atlas: &Atlas,
    scale: &Scale,
    seen: &[(usize, &[f64])],
    kind: JunctionKind,
) -> HashMap<u32, Sighting> {
    let mut all = Vec::new();
    for junctions in seen.chunk_by(|a, b| a.0 == b.0) {
        let patch = &atlas.patches[junctions[0].0];
        // The mean over all the data may be far off where the density is very uneven.
        let least = patch.radius * (RADIUS_RANK as f64 / patch.points.len() as f64).min(1.0) / 2.0;
        let band = match kind {
            JunctionKind::Crease => scale.spacing,
            _ => scale.flag_radius.clamp(least, 3.0 * patch.radius),
        };
        let limit = band + NOISE_BAND * scale.noise;
        let is_exact = (0..patch.sheet_count()).all(|sheet| patch.sheet(sheet).is_exact);
        for (place, &point) in patch.points.iter().enumerate() {
            let nearest = junctions
                .iter()
                .map(|it| it.1[place])
                .fold(f64::MAX, f64::min);
            let distance = nearest * patch.radius;
            all.push((point, Sighting { distance, limit }, is_exact));
        }
    }
    all.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.score().total_cmp(&b.1.score())));
    let by_point = all.chunk_by(|a, b| a.0 == b.0);
    by_point
        .filter(|seen| seen.len() > 1 || seen[0].2)
        .map(|seen| (seen[0].0, seen[seen.len() / 2].1))
        .collect()
}
