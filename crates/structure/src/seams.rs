//! Whether the data bears out the seams along which one piece was parted from another.
//!
//! A sheet cannot be followed round a fold that is tighter than the spacing of the points, so one
//! surface may come out as several. Joining whatever touches is no remedy, since it would also join
//! close layers and shallow crossings.

use std::collections::BTreeSet;

use conedim_core::{Note, NoteCode, Space};

use crate::atlas::{Atlas, Links};
use crate::pieces::Pieces;
use crate::stage::Stage;

/// A reason to think that some of the pieces belong together.
pub(crate) fn diagnose(
    stage: &Stage<'_>,
    atlas: &Atlas,
    links: &Links,
    pieces: &Pieces,
) -> Option<Note> {
    let (mut seam, mut near_junction) = (Vec::new(), vec![false; atlas.point_count()]);
    for (index, patch) in atlas.patches.iter().enumerate() {
        // A patch that got a wider look counts at the usual size, so that all weigh the same.
        let points = &patch.points[..patch.points.len().min(stage.scale.neighbors + 1)];
        if is_on_seam(points, pieces) {
            seam.push(points);
        }
        if links.junctions(atlas, index).next().is_some() {
            for &point in points {
                near_junction[point as usize] = true;
            }
        }
    }
    let evidence = if seam.is_empty() {
        return None;
    } else if ends_without_cause(stage.points().space(), &seam, &near_junction, pieces) {
        "One ends against another where neither a crossing nor a crease shows, as at a tight fold."
    } else if crosses_itself(&seam, pieces) {
        "One crosses itself, so a crossing with another does not show that the two are apart."
    } else {
        return None;
    };
    let message = format!("Some of the pieces may be parts of one. {evidence}");
    Some(Note::new(NoteCode::UnclearSeam, message))
}

/// Whether another piece of the centre's dimension comes close to it. Here and below, a patch is
/// its centre and then its neighbours from the nearest.
fn is_on_seam(patch: &[u32], pieces: &Pieces) -> bool {
    let centre = patch[0] as usize;
    let close = patch[..=patch.len() / 3].iter();
    let foreign = close.map(|&point| point as usize).filter(|&point| {
        pieces.labels[point] != pieces.labels[centre]
            && pieces.dimension_at(point) == pieces.dimension_at(centre)
    });
    foreign.count() >= 2
}

/// Whether pieces stop at the seam, away from any junction, in more than the odd place. Where a
/// crossing is merely too shallow to be seen, both carry on.
fn ends_without_cause(
    space: &Space<'_>,
    seam: &[&[u32]],
    near_junction: &[bool],
    pieces: &Pieces,
) -> bool {
    /// The mean of a half disc lies 0.42 radii from its centre.
    const ONE_SIDED: f64 = 0.28;
    /// The rims of the data also end the pieces, but along less of a seam than this.
    const SHARE: f64 = 0.08;
    const FEWEST: f64 = 4.0;
    let mut gram = Vec::new();
    let ends = seam.iter().filter(|patch| {
        let centre = patch[0] as usize;
        let radius = space.distance(centre, patch[patch.len() - 1] as usize);
        if near_junction[centre] || radius == 0.0 {
            return false;
        }
        let mut own = patch.to_vec();
        own.retain(|&point| pieces.labels[point as usize] == pieces.labels[centre]);
        // The dot products add up to the squared length of the vectors' sum.
        space.gram(centre, &own, radius, &mut gram);
        gram.iter().sum::<f64>() > (ONE_SIDED * own.len() as f64).powi(2)
    });
    ends.count() as f64 >= FEWEST.max(SHARE * seam.len() as f64)
}

/// Whether more than a stray few of the crossings lie within one of the pieces at the seam.
fn crosses_itself(seam: &[&[u32]], pieces: &Pieces) -> bool {
    const SHARE: f64 = 0.1;
    const FEWEST: f64 = 3.0;
    let at_seam: BTreeSet<u32> = seam
        .iter()
        .map(|it| pieces.labels[it[0] as usize])
        .collect();
    let crossings = pieces.crossings.iter();
    let within = crossings.filter(|[a, b]| a == b && at_seam.contains(a));
    within.count() as f64 >= FEWEST.max(SHARE * pieces.crossings.len() as f64)
}
