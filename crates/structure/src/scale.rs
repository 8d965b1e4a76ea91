//! The size of a patch and the noise, from the profile's spectra of neighbourhoods of growing size.

use conedim_core::local::quantile;
use conedim_core::{Analysis, Neighborhood, Note, NoteCode, Request, Result};
use conedim_geometry::quadratic_terms;
use conedim_profile::{Profile, Spectrum};
use statrs::function::gamma::gamma;

use crate::local::WHOLE_RATIO;
use crate::sampling::Sampling;

/// The number of centres that the choice rests on.
pub(crate) const PILOT: usize = 128;
/// The neighbour whose distance says how near a crossing is near.
pub(crate) const RADIUS_RANK: usize = 20;
/// The usual size of a patch: enough for two quadratic surfaces.
const USUAL: usize = 48;
/// Neighbourhoods of this size show fewer dimensions than this.
const WIDEST: usize = 10;
/// A sheet may be this thick, relative to the radius, before wider patches are tried.
const THIN: f64 = 0.04;
/// A thicker one is no sheet.
const THICKEST: f64 = 0.1;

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
    /// The mean distance to the nearest neighbour, along the sheet.
    pub spacing: f64,
    /// The mean distance to the neighbour of rank [`RADIUS_RANK`].
    pub flag_radius: f64,
    /// How the points were placed.
    pub sampling: Sampling,
    /// Whether neighbourhoods show tangents at all.
    pub has_tangents: bool,
    /// Whether no size of neighbourhood looks like a smooth sheet.
    pub is_rough: bool,
    /// Why no result on these points can be trusted.
    pub diagnostic: Option<Note>,
}

/// The pilot's neighbourhoods of one size: the spectrum and the radius of each.
pub(crate) struct Rung {
    pub neighbors: usize,
    balls: Vec<(Spectrum, f64)>,
}

impl Scale {
    /// The best scale for sheets of this `dimension` whose patches have at most `limit` neighbours.
    pub fn choose(analysis: &Analysis<'_>, dimension: usize, limit: usize) -> Result<Self> {
        let points = analysis.len();
        let least = (points / 10).clamp(Profile::FEWEST_POINTS / 2, USUAL);
        let most = (points / 8).clamp(least, limit);
        let has_tangents = dimension < WIDEST;
        let rungs = Rung::climb(analysis, least, most, |rung| {
            !has_tangents
                || rung.excess(dimension) <= 0.15 && rung.thickness(dimension, 0.3) <= THIN
        })?;
        let rung = best(&rungs, dimension);
        let for_dimension = 8 * quadratic_terms(dimension.min(4));
        let neighbors = rung.neighbors.max(for_dimension.min(most));
        // Curvature and crossings only add to the thickness, and add less to smaller patches.
        let noises = [rung, &Rung::new(analysis, neighbors / 2)?].map(|it| it.noise(dimension));

        let near = Request::new(RADIUS_RANK.min(points - 1)).centres(analysis.sample(8 * PILOT));
        let near = analysis.neighborhoods(&near)?;
        let nearest = near.map(|around| around.prefix(1).radius())?;
        let thickness = rung.thickness(dimension, 0.3);
        let (sampling, mut spacing) = (Sampling::of(&near, dimension)?, capped_mean(&nearest));
        if sampling == Sampling::Random {
            // Noise across the sheet parts the nearest neighbours, but hardly widens a whole patch.
            spacing = spacing.min(rung.spacing(dimension));
        }
        let scale = Self {
            neighbors,
            widening: rung.neighbors / least,
            dimension,
            width: (2 * dimension + 1).clamp(4, dimension + 4).min(2 * WIDEST),
            noise: noises.into_iter().flatten().reduce(f64::min).unwrap_or(0.0),
            spacing,
            flag_radius: capped_mean(&near.map(|around| around.radius())?),
            sampling,
            has_tangents,
            is_rough: !has_tangents || thickness.is_nan() || thickness > THICKEST,
            diagnostic: None,
        };
        Ok(Self {
            diagnostic: scale.diagnose(points, &nearest),
            ..scale
        })
    }

    fn diagnose(&self, points: usize, nearest: &[f64]) -> Option<Note> {
        /// With fewer points along each direction, everything is near an edge.
        const ALONG_EACH: f64 = 4.0;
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
        } else {
            return None;
        };
        Some(Note::new(code, message))
    }
}

impl Rung {
    fn new(analysis: &Analysis<'_>, neighbors: usize) -> Result<Self> {
        let request = Request::new(neighbors).centres(analysis.sample(PILOT));
        let pilot = analysis.neighborhoods(&request)?;
        let all = (0..pilot.len()).map(|at| pilot.get(at));
        let balls: Vec<Neighborhood<'_>> = all.filter(|ball| ball.radius() > 0.0).collect();
        let measured = conedim_profile::Scale::measure(&balls, neighbors.min(USUAL), 1.0);
        let spectra = measured.into_iter().flat_map(|scale| scale.spectra);
        Ok(Self {
            neighbors,
            balls: spectra
                .zip(balls.iter().map(Neighborhood::radius))
                .collect(),
        })
    }

    /// Doubles the size from `least`, until one `is_enough` or the next would exceed `most`.
    pub fn climb(
        analysis: &Analysis<'_>,
        least: usize,
        most: usize,
        is_enough: impl Fn(&Self) -> bool,
    ) -> Result<Vec<Self>> {
        let mut rungs = vec![Self::new(analysis, least)?];
        while let Some(last) = rungs
            .last()
            .filter(|it| 2 * it.neighbors <= most && !is_enough(it))
        {
            rungs.push(Self::new(analysis, 2 * last.neighbors)?);
        }
        Ok(rungs)
    }

    /// The mean distance to the nearest neighbour among random points that fill these radii.
    fn spacing(&self, dimension: usize) -> f64 {
        let radii: Vec<f64> = self.balls.iter().map(|ball| ball.1).collect();
        let power = (dimension as f64).recip();
        gamma(1.0 + power) * capped_mean(&radii) / (self.neighbors as f64).powf(power)
    }

    /// The median spread along the second direction, over that along the first.
    pub fn roundness(&self) -> f64 {
        quantile(self.balls.iter().map(|ball| ratio_after(&ball.0, 1)), 0.5)
    }

    /// The mean number of directions beyond `dimension`, which noise raises until the size outgrows
    /// it. It is infinite where nearly all have fewer, as within the lines of a scan.
    fn excess(&self, dimension: usize) -> f64 {
        /// Stricter than for one patch, so that a narrow strip is not taken for a noisy curve.
        const RATIO: f64 = 0.2;
        let all = || {
            self.balls
                .iter()
                .map(|ball| directions(&ball.0, RATIO) as f64)
        };
        if quantile(all(), 0.7) < dimension as f64 {
            return f64::INFINITY;
        }
        let beyond = all().map(|directions| (directions - dimension as f64).max(0.0));
        beyond.sum::<f64>() / self.balls.len() as f64
    }

    /// The dimension, the thickness and the radius of each neighbourhood.
    fn sheets(&self) -> impl Iterator<Item = (usize, f64, f64)> {
        self.balls.iter().map(|(spectrum, radius)| {
            let dimension = directions(spectrum, WHOLE_RATIO);
            let next = spectrum
                .0
                .get(dimension)
                .map_or(f64::NAN, |&log| f64::from(log));
            (dimension, (next / 2.0).exp(), *radius)
        })
    }

    /// A quantile of the relative thickness of the sheets of one dimension, or NaN if there are none.
    fn thickness(&self, dimension: usize, share: f64) -> f64 {
        let alike = self.sheets().filter(|sheet| sheet.0 == dimension);
        quantile(
            alike.map(|(_, thickness, radius)| thickness / radius),
            share,
        )
    }

    /// The thickness of the thinner sheets of up to `dimension`, unless there are only a few. A
    /// neighbourhood that the noise fills has more dimensions.
    fn noise(&self, dimension: usize) -> Option<f64> {
        /// The lower quartile of an estimate from a few dozen residuals is this share of the truth.
        const LOWER_QUARTILE: f64 = 0.9;
        let sheets = || {
            self.sheets()
                .filter(|it| it.0 <= dimension && it.1.is_finite())
        };
        (4 * sheets().count() > self.balls.len())
            .then(|| quantile(sheets().map(|sheet| sheet.1), 0.25) / LOWER_QUARTILE)
    }
}

/// The spread along the next direction, over that along the last of `dimension`.
fn ratio_after(spectrum: &Spectrum, dimension: usize) -> f64 {
    (-f64::from(spectrum.drop_after(dimension)) / 2.0).exp()
}

/// The fewest directions after which the spread falls to `ratio` or less.
fn directions(spectrum: &Spectrum, ratio: f64) -> usize {
    let all = spectrum.0.len();
    (1..all)
        .find(|&count| ratio_after(spectrum, count) <= ratio)
        .unwrap_or(all)
}

/// The size to work at. It takes the smallest size that sees past the noise's
/// extra dimensions, and then larger ones for as long as the sheets are thick and getting thinner.
fn best(rungs: &[Rung], dimension: usize) -> &Rung {
    let excesses = || rungs.iter().map(|rung| rung.excess(dimension));
    let lowest = excesses().fold(f64::INFINITY, f64::min);
    let mut at = excesses()
        .position(|excess| excess <= lowest + 0.15)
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

/// The mean, with far outliers counted as merely large.
fn capped_mean(values: &[f64]) -> f64 {
    let most = 10.0 * quantile(values.iter().copied(), 0.75);
    values.iter().map(|value| value.min(most)).sum::<f64>() / values.len() as f64
}
