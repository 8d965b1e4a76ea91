//! Spectra of neighbourhoods whose size doubles from eight points to the whole cloud.

use conedim_core::Neighborhood;
use conedim_core::local::quantile;
use rayon::prelude::*;

use super::ball::Ball;
use super::growth::Growth;
use super::sample::{Sample, WIDEST};
use super::spectrum::Spectrum;
use super::whole::Whole;

/// Neighbourhood sizes, with how many of each are examined. Large ones vary less and cost more.
const LADDER: [(usize, usize); 6] = [
    (8, 48),
    (16, 96),
    (32, 64),
    (64, 32),
    (128, 16),
    (WIDEST, 6),
];
/// Wider neighbourhoods are taken among the centres: this many, thinned to this many points.
const WIDE: (usize, usize) = (8, 96);
/// A log drop of this size, where growth agrees, leaves wider neighbourhoods nothing to add.
const DECISIVE: f64 = 3.0;

/// The neighbourhoods of one size. Variances are in units of the cloud's squared radius.
#[derive(Debug)]
pub struct Scale {
    /// How many of the data's points such a neighbourhood covers.
    pub neighbors: usize,
    /// How many of them were used.
    pub points: usize,
    pub spectra: Vec<Spectrum>,
}

/// Examines the scales around `centres`, from the finest up to one that settles the dimension, and
/// then the whole cloud. `None` if the centres coincide.
pub fn survey(
    sample: &Sample<'_>,
    centres: &[Neighborhood<'_>],
    growth: &Growth,
) -> Option<(Vec<Scale>, Whole)> {
    let population = growth.population as usize;
    let hubs: Vec<Ball> = centres
        .par_iter()
        .take(WIDE.0)
        .with_min_len(sample.batch(centres.len() / 8))
        .map(|hub| Ball::among(sample, hub.centre, centres))
        .collect();
    let length = hubs.iter().map(Ball::radius).fold(f64::INFINITY, f64::min);
    let climb = || {
        let mut scales = Vec::new();
        let rungs = near_rungs(centres, population).chain(wide_rungs(&hubs, population));
        // A few clumps span few directions, whatever they lie on.
        for (neighbors, balls) in rungs.filter(|(neighbors, _)| *neighbors >= 32 * growth.clump) {
            scales.extend(Scale::of(sample, neighbors, &balls, length));
            if scales.last().is_some_and(|scale| scale.is_decisive(growth)) {
                break;
            }
        }
        scales
    };
    let (whole, mut scales) = if sample.batch(centres.len()) > 1 {
        (Whole::of(sample, &hubs), climb())
    } else {
        rayon::join(|| Whole::of(sample, &hubs), climb)
    };
    let whole = whole?;
    for spectrum in scales.iter_mut().flat_map(|scale| &mut scale.spectra) {
        spectrum.rescale(length / whole.radius);
    }
    if !whole.has_void && population >= 32 * growth.clump {
        scales.push(Scale {
            neighbors: population,
            points: whole.members.len(),
            spectra: vec![whole.spectrum.clone()],
        });
    }
    Some((scales, whole))
}

impl Scale {
    /// The spectra of `balls` in units of `length`. `None` if most are not in one piece.
    fn of(sample: &Sample<'_>, neighbors: usize, balls: &[Ball], length: f64) -> Option<Self> {
        let points = balls.first()?.members.len();
        let spectrum = |ball: &Ball| {
            let mut spectrum = Spectrum::of(&sample.components(&ball.members, ball.radius()));
            spectrum.rescale(ball.radius() / length);
            spectrum
        };
        let spectra: Vec<Spectrum> = balls
            .par_iter()
            .with_min_len(sample.batch(points))
            .filter(|ball| ball.radius() > 0.0 && !ball.has_void())
            .map(spectrum)
            .collect();
        (2 * spectra.len() > balls.len()).then_some(Self {
            neighbors,
            points,
            spectra,
        })
    }

    /// The median over the neighbourhoods.
    pub fn typical(&self, value: impl Fn(&Spectrum) -> f64) -> f64 {
        quantile(self.spectra.iter().map(value), 0.5)
    }

    /// The most directions that these neighbourhoods can show. Few points per direction make drops
    /// of their own.
    pub fn most_directions(&self) -> usize {
        if self.points < 16 { 1 } else { self.points / 4 }
    }

    /// Whether it has a sheer gap at the dimension that growth names. Growth that falls away later may
    /// come from noise, which only a wider neighbourhood can see past.
    fn is_decisive(&self, growth: &Growth) -> bool {
        let finest = growth.steps[0].corrected;
        let dimension = finest.round() as usize;
        (1..=self.most_directions()).contains(&dimension)
            && (dimension as f64 / finest).ln().abs() < 0.1 + growth.steps[0].error
            && growth
                .steps
                .iter()
                .all(|step| step.corrected > 0.8 * finest)
            && self.typical(|each| each.gap(dimension)) >= DECISIVE
    }
}

/// The neighbourhoods that the search found, by size.
fn near_rungs(
    centres: &[Neighborhood<'_>],
    population: usize,
) -> impl Iterator<Item = (usize, Vec<Ball>)> {
    let rung = move |(size, count): (usize, usize)| {
        let full = centres.iter().filter(|around| around.len() >= size);
        // Covering the data more than a few times over adds nothing.
        let enough = full.take(count.min(4 * population / size));
        (
            size,
            enough.map(|around| Ball::nearest(around, size)).collect(),
        )
    };
    LADDER
        .into_iter()
        .filter(move |(size, _)| 2 * size <= population)
        .map(rung)
}

/// Neighbourhoods too wide for the search, as shares of the centres.
fn wide_rungs(hubs: &[Ball], population: usize) -> impl Iterator<Item = (usize, Vec<Ball>)> {
    let centres = hubs[0].members.len();
    let rung = move |halvings| {
        let size = centres >> halvings;
        let balls = hubs.iter().map(|hub| hub.thinned(size, size.min(WIDE.1)));
        (population >> halvings, balls.collect())
    };
    (1..usize::BITS)
        .rev()
        .filter(move |halvings| {
            centres >> halvings >= 16 && population >> halvings > WIDEST * 4 / 3
        })
        .map(rung)
}
