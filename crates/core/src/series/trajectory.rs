//! Trajectories recorded so finely that a point's neighbours are its own past and future.

use super::lags::{Lags, distance_at, forgetting_lag, unrelated_distance};
use crate::local::{Mean, median, quantile};
use crate::{Analysis, Centres, Neighborhood, Note, NoteCode, Request, Result, Space};

const PROBES: usize = 128;
const NEIGHBORS: usize = 8;
/// Data is oversampled when more than this share of neighbours are neighbours in time. A surface
/// scanned line by line on an even grid has a quarter.
const OVERSAMPLED_SHARE: f64 = 0.35;
/// Thinning goes on until the share is down to this.
const THINNED_SHARE: f64 = 0.2;
/// A diffusion forgets gradually, so its rows must be further apart before they are independent.
const DIFFUSED_SHARE: f64 = 0.08;
/// Fewer independent rows than this say nothing about the space that a motion explores.
const FEWEST_ROWS: usize = 40;
/// A smooth path that cannot be thinned to this many rows may just as well be a winding curve.
const WINDING_ROWS: usize = 150;
/// Parallel passes fill a surface, as a quasi-periodic orbit does, if thinning leaves this many
/// rows. With fewer they are the turns of a coil, which is a curve.
const FILLING_ROWS: usize = 1000;
/// Passes are evenly spaced when their wider gaps are less than this many times the narrower ones.
const EVEN_GAPS: f64 = 2.5;

/// What rows trace, when their neighbours in space are their neighbours in time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    /// A path that returns often enough to show the space that it explores.
    Exploring(Oversampling),
    /// A smooth path that returns a few times: a winding curve, or a short record of a motion.
    Winding(Oversampling),
    /// A curve: a path that hardly returns, or whose turns run side by side.
    Curve {
        /// About how many of the rows would be independent, if they were the record of a motion.
        independent: usize,
    },
    /// A path of independent steps that hardly returns, such as a random walk. It is no curve.
    Diffusing {
        /// About how many of the rows are independent.
        independent: usize,
    },
}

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

impl Motion {
    /// `None` unless neighbours are neighbours in time. Unordered data in memory is dismissed after
    /// a few thousand distances.
    pub fn of(analysis: &Analysis<'_>) -> Result<Option<Self>> {
        if analysis.len() < FEWEST_ROWS
            || (!analysis.is_streamed() && leaps(analysis.space()))
            || share_of_neighbors_in_time(analysis)? <= OVERSAMPLED_SHARE
        {
            return Ok(None);
        }
        let path = Path::of(analysis);
        let space = path.points.space();
        let forgetting = forgetting_lag(space);
        let (independent, diffuses) = (space.len() / (2 * forgetting), diffuses(space, forgetting));
        if diffuses && jumps(space) {
            return Ok(None);
        }
        let fewest = if diffuses { FEWEST_ROWS } else { WINDING_ROWS };
        let share = if diffuses {
            DIFFUSED_SHARE
        } else {
            THINNED_SHARE
        };
        let stride = match path.stride(fewest, share)? {
            None if !diffuses => path.stride(FEWEST_ROWS, share)?,
            stride => stride,
        };
        let Some(stride) = stride else {
            return Ok(Some(if diffuses {
                Self::Diffusing { independent }
            } else {
                Self::Curve { independent }
            }));
        };
        let theiler = match analysis.settings().theiler {
            0 => Lags::of(space).memory * path.spacing,
            given => given,
        };
        let (oversampling, kept) = (Oversampling { stride, theiler }, path.span / stride);
        let may_coil = !diffuses && kept < FILLING_ROWS;
        Ok(Some(
            if may_coil && passes_run_side_by_side(&path.points.with_theiler(theiler), forgetting)?
            {
                Self::Curve { independent }
            } else if kept < fewest {
                Self::Winding(oversampling)
            } else {
                Self::Exploring(oversampling)
            },
        ))
    }
}

impl Oversampling {
    /// The remedy for a [`Motion::Exploring`], and `None` for any other data.
    pub fn detect(analysis: &Analysis<'_>) -> Result<Option<Self>> {
        Ok(match Motion::of(analysis)? {
            Some(Motion::Exploring(oversampling)) => Some(oversampling),
            _ => None,
        })
    }

    /// The thinned trajectory under its Theiler window, with a note that says so. Streamed data is
    /// thinned from its sampled rows.
    pub fn thin(&self, analysis: &Analysis<'_>) -> Result<Analysis<'static>> {
        let thinned = Path::of(analysis).every(self.stride)?;
        let message = format!(
            "The rows follow a trajectory so closely that nearest neighbours are neighbours in time. One row \
             in {} was used, {} effectively independent rows in all, and rows up to {} apart were not compared.",
            analysis.population() / thinned.len(),
            thinned.len(),
            self.theiler
        );
        Ok(thinned
            .with_theiler(self.theiler)
            .with_note(Note::new(NoteCode::Oversampled, message)))
    }
}

/// The points that are a fair sample of the path, in time order.
struct Path<'a> {
    points: Analysis<'a>,
    /// The number of points on the whole path, which for streamed data are not all in memory.
    span: usize,
    /// How many of those there are to one of `points`.
    spacing: usize,
}

impl<'a> Path<'a> {
    fn of(analysis: &Analysis<'a>) -> Self {
        let points = analysis.fair_sample();
        Self {
            span: analysis.population(),
            spacing: analysis.population() / points.len(),
            points,
        }
    }

    /// The first point in each stretch of `stride`.
    fn every(&self, stride: usize) -> Result<Analysis<'static>> {
        let stretch = |&point: &u32| match self.points.len() < self.span {
            true => self.points.row_of(point as usize) / stride,
            false => point as usize / stride,
        };
        let mut kept: Vec<u32> = (0..self.points.len() as u32).collect();
        kept.dedup_by_key(|point| stretch(point));
        self.points.subset(&kept)
    }

    /// The shortest stride that brings the neighbours in time down to `share` and keeps `fewest` points.
    fn stride(&self, fewest: usize, share: f64) -> Result<Option<usize>> {
        let longest = self.span / fewest;
        let strides = std::iter::successors(Some(self.spacing.max(2)), |&stride| {
            (stride < longest).then(|| (stride + stride / 2).min(longest))
        });
        for stride in strides.take_while(|&stride| stride <= longest) {
            // The last stride is worth taking if it merely ends the oversampling.
            let enough = if stride == longest {
                OVERSAMPLED_SHARE
            } else {
                share
            };
            let thinned = self.every(stride)?;
            if thinned.len() > NEIGHBORS && share_of_neighbors_in_time(&thinned)? <= enough {
                return Ok(Some(stride));
            }
        }
        Ok(None)
    }
}

/// Whether one step in twenty is so long that it keeps an autocorrelation of under a half. Runs of
/// repeated measurements have short steps too, but leap from one run to the next.
fn leaps(space: &Space<'_>) -> bool {
    step(space, 0.95) >= 0.5_f64.sqrt() * unrelated_distance(space)
}

/// Whether the longest steps are too long for a diffusion, whose 95th percentile is at most 2.9 times
/// its median. The vertices of a mesh wander in much the same way, but jump from patch to patch.
fn jumps(space: &Space<'_>) -> bool {
    step(space, 0.95) > 3.2 * step(space, 0.5)
}

/// The length that this `share` of the steps from one row to the next are below.
fn step(space: &Space<'_>, share: f64) -> f64 {
    let starts = Centres::sample(space.len() - 1, 8 * PROBES, 0);
    let points = (0..starts.count(space.len() - 1)).map(|position| starts.point(position));
    quantile(points.map(|point| space.distance(point, point + 1)), share)
}

/// The share of neighbours that are on their centre's own pass, beyond what chance gives.
fn share_of_neighbors_in_time(analysis: &Analysis<'_>) -> Result<f64> {
    let unwindowed = match analysis.settings().theiler {
        0 => analysis.with_sample(None, false),
        _ => analysis.with_theiler(0),
    };
    let time = |point: usize| match analysis.is_streamed() {
        true => analysis.row_of(point),
        false => point,
    };
    let on_own_pass = |around: Neighborhood<'_>| {
        let adjacent = |&&point: &&u32| {
            // The next line of a narrow grid is near in time too, but the way there leads far off.
            let halfway = around.centre.midpoint(point as usize);
            time(around.centre).abs_diff(time(point as usize)) <= NEIGHBORS
                && around.space().distance(around.centre, halfway) <= 1.25 * around.radius()
        };
        around.indices.iter().filter(adjacent).count()
    };
    let request = Request::new(NEIGHBORS).centres(unwindowed.sample(PROBES));
    let in_time = unwindowed.neighborhoods(&request)?.map(on_own_pass)?;
    let share = in_time.iter().sum::<usize>() as f64 / (in_time.len() * NEIGHBORS) as f64;
    let chance = (NEIGHBORS as f64 / analysis.population() as f64).min(0.5);
    Ok((share - chance) / (1.0 - chance))
}

/// Whether the steps are independent of each other, in direction and in length. A video of a moving
/// object is as rough as a diffusion, but it keeps its pace from one step to the next.
fn diffuses(space: &Space<'_>, forgetting: usize) -> bool {
    let lag = (forgetting / 16).min(space.len() / PROBES).max(1);
    // Differences of squares, because noise adds the same to each. Doubling the lag doubles them on
    // a diffusion, and makes them four times as large on a smooth path.
    let unit = distance_at(space, lag);
    let [double, fourfold] = [2, 4].map(|times| (distance_at(space, times * lag) / unit).powi(2));
    let is_rough = double > 1.25 && fourfold - double < 8_f64.sqrt() * (double - 1.0);

    let starts = (0..space.len() - lag).step_by(lag).take(8 * PROBES);
    let steps: Vec<f64> = starts
        .map(|at| space.distance(at, at + lag) / unit)
        .collect();
    let mean = Mean::of(&steps).value;
    let covariance = |apart: usize| -> f64 {
        let pairs = steps.iter().zip(&steps[apart..]);
        pairs.map(|(a, b)| (a - mean) * (b - mean)).sum()
    };
    is_rough && covariance(1) <= 0.3 * covariance(0)
}

/// Whether the gap to the nearest other pass is much the same everywhere, and the two passes stay
/// together. Chaos brings some passes far closer than others, and a random motion parts them again.
fn passes_run_side_by_side(windowed: &Analysis<'_>, forgetting: usize) -> Result<bool> {
    let (space, request) = (
        windowed.space(),
        Request::new(1).centres(windowed.sample(PROBES)),
    );
    let gaps = windowed.neighborhoods(&request)?.map(|around| {
        let (own, other) = (around.centre, *around.indices.first()? as usize);
        let later = (2 * forgetting).min(space.len() - 1 - own.max(other));
        Some([around.radius(), space.distance(own + later, other + later)])
    })?;
    let at = |moment: usize| gaps.iter().flatten().map(move |gap| gap[moment]);
    let [narrow, usual, wide] = [0.1, 0.5, 0.9].map(|share| quantile(at(0), share));
    Ok(wide < EVEN_GAPS * narrow && median(at(1)) < usual.midpoint(unrelated_distance(space)))
}
