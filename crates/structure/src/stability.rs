//! Whether half of the data gives the same answer. The half's random search is also another one.

use std::collections::{BTreeMap, BTreeSet};

use conedim_core::{Centres, Note, NoteCode, Result};
use conedim_profile::Profile;

use crate::atlas::visit;
use crate::method::FLAGGED;
use crate::stage::{Stage, sorted_sample};

/// The share of the flags or labels that must stay.
const LEAST_KEPT: f64 = 0.8;
/// So many flags are followed up, which bounds the cost.
const FLAGS: usize = 256;
/// On large data they come from this many regions, each of so many patches.
const REGIONS: usize = 8;
const PATCHES: usize = 40;

/// A diagnostic if too few of the flags in `scores` have one within a patch of them in half of the data.
pub(crate) fn of_flags(
    stage: &Stage<'_>,
    scores: &[f64],
    score: impl Fn(&Stage<'_>) -> Result<Vec<f64>>,
) -> Result<Option<Note>> {
    let all = stage.all();
    let is_flagged = |point: &u32| scores[*point as usize] >= FLAGGED;
    let mut flagged: Vec<u32> = (0..all.len() as u32).filter(is_flagged).collect();
    if flagged.is_empty() || !can_halve(stage) {
        return Ok(None);
    }
    let some = |points: &[u32], count| -> Vec<u32> {
        let sample = Centres::sample(points.len(), count, all.settings().seed);
        (0..sample.count(points.len()))
            .map(|at| points[sample.point(at)])
            .collect()
    };
    let neighbors =
        |centres: &[u32], k| visit(all, centres, k, || (), |(), it| it.indices.to_vec());
    let patch = (stage.scale.neighbors * all.len() / stage.points().len()).min(all.len() - 1);
    let mut half = sorted_sample(all, all.len() / 2);
    if REGIONS * PATCHES * patch < all.len() {
        let regions = neighbors(&some(&flagged, REGIONS), PATCHES * patch)?;
        let within: BTreeSet<u32> = regions.iter().flatten().copied().collect();
        half.retain(|point| within.contains(point));
        // Only the middle of a region is clear of the edge that cutting it out makes.
        let middles = regions
            .iter()
            .flat_map(|region| &region[..region.len() / 4]);
        flagged = middles.copied().filter(is_flagged).collect();
    }
    let again = score(&stage.alike(&all.select(&half))?)?;
    let is_found = |point: &u32| {
        half.binary_search(point)
            .is_ok_and(|at| again[at] >= FLAGGED)
    };
    let tested = neighbors(&some(&flagged, FLAGS), patch)?;
    let kept = tested.iter().filter(|around| around.iter().any(is_found));
    Ok(diagnose(kept.count(), tested.len(), "flags"))
}

/// A diagnostic if the pieces of half of the data do not match `labels`.
pub(crate) fn of_labels(
    stage: &Stage<'_>,
    labels: &[u32],
    label: impl Fn(&Stage<'_>) -> Result<Vec<u32>>,
) -> Result<Option<Note>> {
    /// Pieces cannot be judged by regions, and half of more points than this costs too much.
    const MOST_POINTS: usize = 1 << 16;
    let all = stage.all();
    if all.len() > MOST_POINTS || !can_halve(stage) || labels.iter().all(|&it| it == labels[0]) {
        return Ok(None);
    }
    let half = sorted_sample(all, all.len() / 2);
    let again = label(&stage.alike(&all.select(&half))?)?;
    let mut shared = BTreeMap::<(u32, u32), usize>::new();
    for (&point, other) in half.iter().zip(again) {
        *shared.entry((labels[point as usize], other)).or_default() += 1;
    }
    // Pieces are paired off, from the two that share the most points down.
    let mut shared = Vec::from_iter(shared);
    shared.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut taken = [BTreeSet::new(), BTreeSet::new()];
    shared.retain(|((a, b), _)| {
        !taken[0].contains(a) && !taken[1].contains(b) && taken[0].insert(*a) & taken[1].insert(*b)
    });
    Ok(diagnose(
        shared.iter().map(|pair| pair.1).sum(),
        half.len(),
        "labels",
    ))
}

/// A result that is unreliable already needs no second look.
fn can_halve(stage: &Stage<'_>) -> bool {
    stage.scale.diagnostic.is_none() && stage.all().len() >= 2 * Profile::FEWEST_POINTS
}

fn diagnose(kept: usize, all: usize, what: &str) -> Option<Note> {
    let share = kept as f64 / all as f64;
    (share < LEAST_KEPT).then(|| {
        let message = format!(
            "Only {:.0}% of the {what} are found again in half of the data. More points would \
             settle them.",
            100.0 * share
        );
        Note::new(NoteCode::Unstable, message)
    })
}
