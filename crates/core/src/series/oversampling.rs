//! Trajectories recorded so finely that a point's neighbours are its own past and future.

use super::lags::{Lags, moves_in_small_steps};
use crate::local::quantile;
use crate::{Analysis, Note, NoteCode, Request, Result};

const PROBES: usize = 128;
const NEIGHBORS: usize = 8;
/// Data is oversampled when more than this share of neighbours are neighbours in time. A surface
/// scanned line by line on an even grid has a quarter.
const OVERSAMPLED_SHARE: f64 = 0.35;
/// Thinning goes on until the share is down to this.
const THINNED_SHARE: f64 = 0.2;
/// A trajectory that cannot be thinned to this many points hardly returns: it is just a curve.
const FEWEST_POINTS: usize = 150;
/// Evenly spaced passes fill a surface, as a quasi-periodic orbit does, if thinning leaves this many
/// points. With fewer they are the turns of a coil, which is a curve.
const FILLING_POINTS: usize = 1000;
/// Passes are evenly spaced when their wider gaps are less than this many times the narrower ones.
const EVEN_GAPS: f64 = 2.5;

/// The remedy for a trajectory whose samples lie closer to each other than its passes do.
///
/// Such data looks one-dimensional at small scales. A Theiler window alone is not enough, because
/// the nearest points outside it all lie on one other pass, at almost equal distances.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Oversampling {
    /// One point in this many is kept.
    pub stride: usize,
    /// The Theiler window, in input rows.
    pub theiler: usize,
}

impl Oversampling {
    /// Looks for oversampling. Unordered data is dismissed after a few thousand distances, and so is
    /// streamed data. A curve given in order is not oversampled, even if it is a coil.
    pub fn detect(analysis: &Analysis<'_>) -> Result<Option<Self>> {
        let longest_stride = analysis.len() / FEWEST_POINTS;
        if longest_stride < 2
            || analysis.is_streamed()
            || !moves_in_small_steps(analysis.space())
            || share_of_neighbors_in_time(analysis)? <= OVERSAMPLED_SHARE
        {
            return Ok(None);
        }
        let strides = std::iter::successors(Some(2), |&stride| {
            (stride < longest_stride).then(|| (stride + stride / 2).min(longest_stride))
        });
        for stride in strides {
            // The last stride is worth taking if it merely ends the oversampling.
            let enough = if stride == longest_stride {
                OVERSAMPLED_SHARE
            } else {
                THINNED_SHARE
            };
            if share_of_neighbors_in_time(&every(stride, analysis)?)? <= enough {
                let theiler = match analysis.settings().theiler {
                    0 => Lags::of(analysis.space()).memory,
                    given => given,
                };
                let few = analysis.len() / stride < FILLING_POINTS;
                let coil = few && passes_keep_their_distance(&analysis.with_theiler(theiler))?;
                return Ok((!coil).then_some(Self { stride, theiler }));
            }
        }
        Ok(None)
    }

    /// The thinned trajectory under its Theiler window, with a note that says so.
    pub fn thin(&self, analysis: &Analysis<'_>) -> Result<Analysis<'static>> {
        let Self { stride, theiler } = *self;
        let message = format!(
            "The rows follow a trajectory so closely that nearest neighbours are neighbours in time. One row \
             in {stride} was used, and rows up to {theiler} apart were not compared."
        );
        Ok(every(stride, analysis)?
            .with_theiler(theiler)
            .with_note(Note::new(NoteCode::Oversampled, message)))
    }
}

fn every(stride: usize, analysis: &Analysis<'_>) -> Result<Analysis<'static>> {
    analysis.subset(
        &(0..analysis.len() as u32)
            .step_by(stride)
            .collect::<Vec<_>>(),
    )
}

fn share_of_neighbors_in_time(analysis: &Analysis<'_>) -> Result<f64> {
    let unwindowed = analysis.with_theiler(0);
    let request = Request::new(NEIGHBORS).centres(unwindowed.sample(PROBES));
    let in_time = unwindowed.neighborhoods(&request)?.map(|around| {
        let adjacent = |&&point: &&u32| around.centre.abs_diff(point as usize) <= NEIGHBORS;
        around.indices.iter().filter(adjacent).count()
    })?;
    Ok(in_time.iter().sum::<usize>() as f64 / (in_time.len() * NEIGHBORS) as f64)
}

/// Whether the gap to the nearest other pass is much the same everywhere. Chaos brings some passes
/// far closer than others.
fn passes_keep_their_distance(windowed: &Analysis<'_>) -> Result<bool> {
    let request = Request::new(1).centres(windowed.sample(PROBES));
    let gaps = windowed
        .neighborhoods(&request)?
        .map(|around| around.radius())?;
    let [narrow, wide] = [0.1, 0.9].map(|share| quantile(gaps.iter().copied(), share));
    Ok(wide < EVEN_GAPS * narrow)
}
