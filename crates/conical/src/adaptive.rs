//! Choosing the neighbourhood from the data.
//!
//! On a manifold seen at the right scale, nearly every point has the same cdim. Too few
//! neighbours, curvature and noise each make points disagree, so both choices maximise agreement
//! on a sample of centres.

use conedim_core::local::quantile;
use conedim_core::{Analysis, Request, Result};

use crate::limits::saturation;
use crate::survey::{Extent, FEWEST_NEIGHBORS, Selection, Survey};

const SAMPLE: usize = 512;
/// This many neighbours resolve 6 dimensions. Few samples are dense enough for more to help.
const MOST_NEIGHBORS: usize = 160;
/// A larger neighbourhood must raise the share of points that agree by this much.
const WORTHWHILE: f64 = 0.005;

/// Doubles k until cdim is no longer saturated, and then for as long as agreement improves. If
/// every k is saturated, the one that gives the highest lower bound.
pub(crate) fn k(analysis: &Analysis<'_>, epsilon: f64) -> Result<usize> {
    analysis.require_points(FEWEST_NEIGHBORS + 1, "k = auto")?;
    let most = (analysis.len() / 4).clamp(FEWEST_NEIGHBORS, MOST_NEIGHBORS);
    let mut highest_bound = (FEWEST_NEIGHBORS, 0.0);
    let mut best_resolved: Option<(usize, f64)> = None;
    for k in (0..)
        .map(|doublings| FEWEST_NEIGHBORS << doublings)
        .take_while(|&k| k <= most)
    {
        let survey = trial(analysis, Extent::Count(k), epsilon)?;
        let (_, agreement) = survey.mode();
        if best_resolved.is_some_and(|(_, best)| agreement < best + WORTHWHILE) {
            break;
        } else if saturation(analysis, &survey).is_none() {
            best_resolved = Some((k, agreement));
        } else if survey.mean() > highest_bound.1 {
            highest_bound = (k, survey.mean());
        }
    }
    Ok(best_resolved.unwrap_or(highest_bound).0)
}

/// Noise adds dimensions, so this looks for the lowest dimension that most points agree on without
/// saturation, and then for the radius at which most do.
pub(crate) fn epsilon(analysis: &Analysis<'_>, extent: Extent) -> Result<f64> {
    const MAJORITY: f64 = 2.0 / 3.0;
    const WORTHWHILE: f64 = 0.02;
    let mut best: Option<(f64, u16, f64)> = None;
    for epsilon in std::iter::once(0.0).chain(radii(analysis)?) {
        let survey = trial(analysis, extent, epsilon)?;
        let (mode, agreement) = survey.mode();
        let is_better = best.is_none_or(|(_, best_mode, best_agreement)| {
            mode < best_mode || mode == best_mode && agreement > best_agreement + WORTHWHILE
        });
        if is_better && mode > 0 && agreement >= MAJORITY && saturation(analysis, &survey).is_none()
        {
            best = Some((epsilon, mode, agreement));
        }
    }
    Ok(best.map_or(0.0, |(epsilon, ..)| epsilon))
}

/// The median distances to the 4th, 8th, 16th, ... neighbour, up to a fifth of the data.
fn radii(analysis: &Analysis<'_>) -> Result<Vec<f64>> {
    const CENTRES: usize = 64;
    const FARTHEST_RANK: usize = 4096;
    let farthest = (analysis.len() / 5).clamp(1, FARTHEST_RANK);
    let request = Request::new(farthest).centres(analysis.sample(CENTRES));
    let neighborhoods = analysis.neighborhoods(&request)?;
    let ranks = (2..)
        .map(|power| 1 << power)
        .take_while(|&rank| rank < farthest);
    let medians = ranks.chain([farthest]).map(|rank| {
        let radii = neighborhoods.map(|around| around.prefix(rank).radius())?;
        // Just past the median, so that rounding cannot split a shell of a grid.
        Ok(quantile(radii, 0.5) * 1.001)
    });
    medians.collect()
}

fn trial(analysis: &Analysis<'_>, extent: Extent, epsilon: f64) -> Result<Survey> {
    Survey::new(
        analysis,
        Selection { extent, epsilon },
        analysis.sample(SAMPLE),
        false,
    )
}
