//! A cover of the data by overlapping patches, each split into smooth sheets.

mod links;
mod patch;

use conedim_core::{Analysis, Neighborhood, Request, Result};

pub(crate) use self::links::Links;
use self::patch::Examiner;
pub(crate) use self::patch::Patch;
use crate::sampling::Sampling;
use crate::scale::{PILOT, Scale};

/// A patch owns the nearest third of its points, so that neighbouring patches overlap widely.
const OWNED_SHARE: usize = 3;
const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
const NO_OWNER: u32 = u32::MAX;

/// The patches that the three methods read.
#[derive(Debug)]
pub(crate) struct Atlas {
    pub patches: Vec<Patch>,
    /// For each point, a patch that it is near the centre of.
    owners: Vec<u32>,
    sampling: Sampling,
}

impl Atlas {
    pub fn new(analysis: &Analysis<'_>, scale: &Scale) -> Result<Self> {
        let usual = usual_dimensions(analysis, scale)?;
        let owned = scale.neighbors / OWNED_SHARE;
        let mut atlas = Self {
            patches: Vec::new(),
            owners: vec![NO_OWNER; analysis.len()],
            sampling: scale.sampling,
        };

        // Each round draws centres from the points still without an owner, ever more densely.
        let mut stride = 2 * owned;
        while stride > 0 {
            let open = (0..analysis.len() as u32).filter(|&point| {
                atlas.owners[point as usize] == NO_OWNER && scramble(point).is_multiple_of(stride)
            });
            let centres: Vec<u32> = open.collect();
            for patch in examine(analysis, scale, &usual, &centres)? {
                atlas.add(patch, owned);
            }
            stride = if stride == 1 { 0 } else { stride.div_ceil(3) };
        }
        Ok(atlas)
    }

    pub fn point_count(&self) -> usize {
        self.owners.len()
    }

    fn add(&mut self, patch: Patch, owned: usize) {
        let index = self.patches.len() as u32;
        self.owners[patch.centre()] = index;
        for &point in patch.points.iter().take(owned + 1) {
            let owner = &mut self.owners[point as usize];
            *owner = index.min(*owner);
        }
        self.patches.push(patch);
    }

    /// The other patches that own some of this one's points.
    fn overlapping(&self, patch: usize) -> impl Iterator<Item = usize> {
        // Gathering the owners first lets their cache misses overlap.
        let points = self.patches[patch].points.iter();
        let mut owners: Vec<u32> = points.map(|&point| self.owners[point as usize]).collect();
        owners.sort_unstable();
        owners.dedup();
        owners
            .into_iter()
            .map(|owner| owner as usize)
            .filter(move |&owner| owner != patch)
    }
}

/// Applies `each` to the `k` nearest neighbours of each of `centres`, a batch at a time so that
/// memory stays small.
pub(crate) fn visit<S, T: Send>(
    analysis: &Analysis<'_>,
    centres: &[u32],
    k: usize,
    scratch: impl Fn() -> S + Sync + Send,
    each: impl Fn(&mut S, Neighborhood<'_>) -> T + Sync,
) -> Result<Vec<T>> {
    const ENTRIES: usize = 4 << 20;
    let mut results = Vec::with_capacity(centres.len());
    for batch in centres.chunks(ENTRIES / k) {
        let request = Request::new(k).centres(batch.to_vec().into());
        results.extend(
            analysis
                .neighborhoods(&request)?
                .map_with(&scratch, &each)?,
        );
    }
    Ok(results)
}

/// The patches around `centres`. Those that leave something unexplained get a wider look.
fn examine(
    analysis: &Analysis<'_>,
    scale: &Scale,
    usual: &[usize],
    centres: &[u32],
) -> Result<Vec<Patch>> {
    let examiner = || Examiner::new(scale, usual, analysis.settings().seed);
    let mut patches = visit(
        analysis,
        centres,
        scale.neighbors,
        examiner,
        Examiner::examine,
    )?;
    let wider = (3 * scale.neighbors).min(analysis.len() / 4);
    let is_unsettled =
        |patch: &&mut Patch| wider > scale.neighbors && patch.may_hide_more(scale.noise);
    let unsettled: Vec<&mut Patch> = patches.iter_mut().filter(is_unsettled).collect();
    let centres: Vec<u32> = unsettled.iter().map(|patch| patch.points[0]).collect();
    let second_looks = visit(analysis, &centres, wider, examiner, Examiner::examine)?;
    for (patch, wide) in unsettled.into_iter().zip(second_looks) {
        if wide.sheet_count() > 1 && (0..wide.sheet_count()).all(|at| wide.sheet(at).is_thin) {
            *patch = wide;
        }
    }
    Ok(patches)
}

/// The dimensions at which a full search usually finds just one sheet. Elsewhere it can be skipped
/// whenever one such sheet fits, which is what makes large data fast.
fn usual_dimensions(analysis: &Analysis<'_>, scale: &Scale) -> Result<Vec<usize>> {
    // The rows of a grid and the lines of a scan are no sheets of their own.
    if scale.sampling == Sampling::Regular {
        return Ok(vec![scale.dimension]);
    }
    let sample = analysis.sample(PILOT / 2);
    let centres: Vec<u32> = (0..sample.count(analysis.len()))
        .map(|at| sample.point(at) as u32)
        .collect();
    let patches = examine(analysis, scale, &[], &centres)?;
    let sheets = || {
        patches
            .iter()
            .flat_map(|it| (0..it.sheet_count()).map(|at| it.sheet(at)))
    };
    let is_common = |&dimension: &usize| {
        6 * sheets()
            .filter(|sheet| sheet.dimension == dimension)
            .count()
            >= sheets().count()
    };
    let lowest = (1..scale.dimension)
        .find(is_common)
        .unwrap_or(scale.dimension);
    let several = patches
        .iter()
        .filter(|patch| patch.sheet_count() > 1)
        .count();
    let is_usual = |&dimension: &usize| {
        let alone = patches
            .iter()
            .filter(|it| it.sheet_count() == 1 && it.sheet(0).dimension == dimension);
        // Crossings that the search missed also look like one sheet, of a higher dimension.
        let missed = if dimension > lowest { several } else { 0 };
        alone.count() > missed.max(patches.len() / 32)
    };
    Ok((1..=scale.width).filter(is_usual).collect())
}

/// A fixed pseudo-random number for a point, so that sorted input still gives scattered centres.
fn scramble(point: u32) -> usize {
    (u64::from(point).wrapping_mul(GOLDEN) >> 40) as usize
}

/// The same without the regular pattern that it leaves along a run of points, such as a scan line.
pub(crate) fn scramble_twice(point: u32) -> usize {
    let once = u64::from(point).wrapping_mul(GOLDEN);
    ((once ^ once >> 32).wrapping_mul(GOLDEN) >> 40) as usize
}
