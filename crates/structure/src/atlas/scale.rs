//! Choosing the size of a patch, from a sample of neighbourhoods of growing size.

use conedim_core::local::quantile;
use conedim_core::{Analysis, Neighborhood, Neighborhoods, Note, NoteCode, Request, Result};
use conedim_geometry::quadratic_terms;
use conedim_profile::Profile;

use crate::local::{Frame, Sheet, WHOLE_RATIO};

/// The number of centres that the choice rests on.
pub(super) const PILOT: usize = 128;
/// The neighbour whose distance says how near a crossing is near.
pub(crate) const REACH_RANK: usize = 20;
/// The usual size of a patch: enough for two quadratic surfaces.
const USUAL: usize = 48;
/// Neighbourhoods are examined in at most this many coordinates.
const WIDEST: usize = 10;
/// A sheet may be this thick, relative to the radius, before wider patches are tried.
const THIN: f64 = 0.04;

/// The scale at which the data looks most like smooth sheets.
#[derive(Debug, Clone)]
pub(crate) struct Scale {
    /// The neighbours in a patch.
    pub neighbors: usize,
    /// How many times more neighbours that is than clean data would need.
    pub widening: usize,
    /// The commonest dimension.
    pub dimension: usize,
    /// The coordinates that a patch is examined in.
    pub width: usize,
    /// The scatter of points about their sheets along one axis, in the data's units.
    pub noise: f64,
    /// The mean distance to the nearest neighbour.
    pub spacing: f64,
    /// The mean distance to the neighbour of rank [`REACH_RANK`].
    pub reach: f64,
    /// Whether neighbourhoods show tangents at all.
    pub has_tangents: bool,
    /// Why results at this scale cannot be trusted.
    pub doubt: Option<Note>,
}

/// What the pilot's neighbourhoods of one size look like.
struct Rung {
    neighbors: usize,
    /// The mean dimension by a strict test, which noise raises until the size outgrows it.
    strict_dimension: f64,
    /// Each neighbourhood's dimension by a lenient test, and its thickness at that dimension.
    sheets: Vec<(usize, f64)>,
}

impl Scale {
    /// The best scale for sheets of this `dimension` whose patches have at most `limit` neighbours.
    pub fn choose(analysis: &Analysis<'_>, dimension: usize, limit: usize) -> Result<Self> {
        let points = analysis.len();
        let least = (points / 10).clamp(Profile::FEWEST_POINTS / 2, USUAL);
        let most = (points / 8).clamp(least, limit);
        let pilot = analysis.neighborhoods(&Request::new(most).centres(analysis.sample(PILOT)))?;
        let sizes = (0..)
            .map(|doublings| least << doublings)
            .take_while(|&size| size <= most);
        let rungs = sizes
            .map(|size| Rung::new(&pilot, size))
            .collect::<Result<Vec<_>>>()?;
        let rung = best(&rungs, dimension);
        let has_tangents = dimension < WIDEST;
        let for_dimension = 8 * quadratic_terms(dimension.min(4));
        let neighbors = rung.neighbors.max(for_dimension.min(most));
        let width = (2 * dimension + 1).clamp(4, dimension + 4).min(2 * WIDEST);

        let near = Request::new(REACH_RANK.min(points - 1)).centres(analysis.sample(8 * PILOT));
        let near = analysis.neighborhoods(&near)?;
        let nearest = near.map(|around| around.prefix(1).radius())?;
        let scale = Self {
            neighbors,
            widening: rung.neighbors / least,
            dimension,
            width,
            noise: noise(&pilot, neighbors, width)?,
            spacing: capped_mean(&nearest),
            reach: capped_mean(&near.map(|around| around.radius())?),
            has_tangents,
            doubt: None,
        };
        Ok(Self {
            doubt: scale.find_doubt(points, rung.thickness(dimension, 0.3), &nearest),
            ..scale
        })
    }

    fn find_doubt(&self, points: usize, thickness: f64, nearest: &[f64]) -> Option<Note> {
        /// With fewer points along each direction, everything is near an edge.
        const ALONG_EACH: f64 = 4.0;
        const THICKEST: f64 = 0.1;
        let dimension = self.dimension;
        let needed = ALONG_EACH
            .powf(dimension as f64)
            .max((2 * USUAL * dimension) as f64);
        let (code, message) = if quantile(nearest.iter().copied(), 0.1) == 0.0 {
            let message = "Many points have copies, which crowd out their true neighbours. Merge \
                           the duplicates, as the default does.";
            (NoteCode::CoincidentNeighbors, message.to_owned())
        } else if (points as f64) < needed {
            let needed = if needed < 1e9 {
                format!("{needed:.0}")
            } else {
                "billions of".into()
            };
            let message = format!(
                "The sample is too sparse to show its shape: dimension {dimension} needs \
                 {needed} points or more, and it has {points}."
            );
            (NoteCode::TooSparse, message)
        } else if !self.has_tangents || thickness.is_nan() || thickness > THICKEST {
            let message = format!(
                "The sample is too sparse for its curvature and noise: no size of neighbourhood \
                 looks like a smooth sheet. The results assume dimension {dimension}."
            );
            (NoteCode::TooSparse, message)
        } else {
            return None;
        };
        Some(Note::new(code, message))
    }
}

impl Rung {
    fn new(pilot: &Neighborhoods<'_>, neighbors: usize) -> Result<Self> {
        /// Stricter than for one patch, so that a narrow strip is not taken for a noisy curve.
        const RATIO: f64 = 0.2;
        let fits = pilot.map_with(Probe::default, |probe, around| {
            probe.load(around.prefix(neighbors), WIDEST);
            probe.sheet.bend_lowest(&probe.weights, RATIO);
            let strict = probe.sheet.dimension() as f64;
            probe.sheet.bend_lowest(&probe.weights, WHOLE_RATIO);
            (
                strict,
                (probe.sheet.dimension(), probe.sheet.worst_thickness()),
            )
        })?;
        Ok(Self {
            neighbors,
            strict_dimension: fits.iter().map(|fit| fit.0).sum::<f64>() / fits.len() as f64,
            sheets: fits.into_iter().map(|fit| fit.1).collect(),
        })
    }

    /// A quantile of the thickness of the sheets of one dimension, or NaN if there are none.
    fn thickness(&self, dimension: usize, share: f64) -> f64 {
        let alike = self.sheets.iter().filter(|sheet| sheet.0 == dimension);
        quantile(alike.map(|sheet| sheet.1), share)
    }
}

/// The size to work at. It takes the smallest size that sees past the noise's
/// extra dimensions, and then larger ones for as long as the sheets are thick and getting thinner.
fn best(rungs: &[Rung], dimension: usize) -> &Rung {
    let lowest = rungs
        .iter()
        .map(|rung| rung.strict_dimension)
        .fold(f64::INFINITY, f64::min);
    let mut at = rungs
        .iter()
        .position(|rung| rung.strict_dimension <= lowest + 0.15)
        .unwrap_or(0);
    // Wider neighbourhoods hold more crossings, so only the thinnest show what the noise does.
    let thinnest = |rung: &Rung| rung.thickness(dimension, 0.1);
    while let [rung, next, ..] = &rungs[at..]
        && rung.thickness(dimension, 0.3) > THIN
        && thinnest(next) < 0.9 * thinnest(rung)
    {
        at += 1;
    }
    &rungs[at]
}

/// The thickness of the thinner patches. Curvature and crossings only add to it, and add less to
/// smaller patches, so the smaller of two sizes' values is taken.
fn noise(pilot: &Neighborhoods<'_>, neighbors: usize, width: usize) -> Result<f64> {
    /// The lower quartile of an estimate from a few dozen residuals is this share of the truth.
    const LOWER_QUARTILE: f64 = 0.9;
    let mut least = f64::INFINITY;
    for size in [neighbors, neighbors / 2] {
        let thicknesses = pilot.map_with(Probe::default, |probe, around| {
            let around = around.prefix(size);
            probe.load(around, width);
            probe.sheet.bend_lowest(&probe.weights, WHOLE_RATIO);
            let is_sheet = probe.sheet.dimension() < probe.frame.width();
            is_sheet.then(|| probe.sheet.worst_thickness() * around.radius())
        })?;
        // A few patches of a solid look like sheets by chance.
        if 4 * thicknesses.iter().flatten().count() >= thicknesses.len() {
            least = least.min(quantile(thicknesses.into_iter().flatten(), 0.25) / LOWER_QUARTILE);
        }
    }
    Ok(if least.is_finite() { least } else { 0.0 })
}

/// The mean, with far outliers counted as merely large.
fn capped_mean(values: &[f64]) -> f64 {
    let most = 10.0 * quantile(values.iter().copied(), 0.75);
    values.iter().map(|value| value.min(most)).sum::<f64>() / values.len() as f64
}

#[derive(Default)]
struct Probe {
    frame: Frame,
    sheet: Sheet,
    weights: Vec<f64>,
}

impl Probe {
    /// Aligns an even selection of the neighbours, so that every size costs the same.
    fn load(&mut self, around: Neighborhood<'_>, width: usize) {
        let stride = (around.len() / USUAL).max(1);
        let selection: Vec<u32> = around.indices.iter().copied().step_by(stride).collect();
        self.frame.load(
            around.space(),
            around.centre,
            &selection,
            around.radius(),
            width,
        );
        self.weights = vec![1.0; self.frame.len()];
        self.sheet.align(&self.frame, &self.weights);
    }
}
