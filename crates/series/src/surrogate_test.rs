//! Whether a series is more than filtered noise, seen through a monotone distortion.
//!
//! Of all series with one spectrum, the linear Gaussian one spreads its delay vectors most widely.
//! So the statistic is how near each point's neighbours are: the mean logarithm of their distance,
//! which is Kozachenko and Leonenko's estimate of the entropy but for its scale.

use conedim_core::local::{Mean, mean_log_ratio, median};
use conedim_core::{Axis, Curve, Result, Series, SeriesStyle, Settings};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::TimeSeries;
use crate::record::Record;
use crate::surrogates::Surrogates;

/// The smallest p value is one in this many plus one.
pub(crate) const SURROGATES: usize = 39;
/// The most values that are tested.
const TIMES: usize = 4096;
/// The number of points examined, and of the neighbours of each.
const SEARCH: (usize, usize) = (256, 6);
/// The test is made on points of this many coordinates: enough to unfold a flow, and few enough for
/// the surrogates to have neighbours.
const COORDINATES: [usize; 2] = [4, 8];
/// Surrogates imitate noise closely but not exactly, and a narrow spectrum shows the difference. An
/// attractor has its neighbours at less than this share of their distance in every surrogate.
const NEARER: f64 = 0.8;

/// The series and its surrogates at a few embedding dimensions, of which the last is the test.
#[derive(Debug, Clone)]
pub(crate) struct SurrogateTest {
    copies: Vec<usize>,
    own: Vec<Spread>,
    surrogates: Vec<Vec<Spread>>,
}

/// How the points of one embedding lie.
#[derive(Debug, Clone, Copy)]
struct Spread {
    /// The geometric mean of the distance to the last neighbour.
    radius: f64,
    /// Levina and Bickel's estimate.
    dimension: f64,
}

impl SurrogateTest {
    /// `None` if the series is too short. The test is made as near to `chosen` copies as it can be.
    pub fn run(
        series: &TimeSeries<'_>,
        chosen: usize,
        settings: &Settings,
    ) -> Result<Option<Self>> {
        let random = |stream: usize| {
            let mut random = ChaCha8Rng::seed_from_u64(settings.seed);
            random.set_stream(stream as u64);
            random
        };
        let record = Record::of(series, TIMES).normal_scores(&mut random(SURROGATES));
        let [least, most] = COORDINATES.map(|count| count.div_ceil(record.columns()).max(2));
        let last = chosen.clamp(least, most);
        let mut copies = vec![1, last.div_ceil(2).max(2), last];
        copies.dedup();
        let spreads = |record: &Record| -> Result<Option<Vec<Spread>>> {
            copies
                .iter()
                .map(|&copies| Spread::of(record, copies, settings))
                .collect()
        };

        let source = Surrogates::new(&record);
        let Some(own) = spreads(&source.original)? else {
            return Ok(None);
        };
        let surrogates: Result<Option<_>> = (0..SURROGATES)
            .into_par_iter()
            .map(|stream| spreads(&source.draw(&mut random(stream))))
            .collect();
        Ok(surrogates?.map(|surrogates| Self {
            copies,
            own,
            surrogates,
        }))
    }

    /// The radius in the last embedding, of the series and of each surrogate.
    fn radii(&self) -> (f64, impl Iterator<Item = f64>) {
        let last = self.copies.len() - 1;
        let surrogates = self
            .surrogates
            .iter()
            .map(move |spreads| spreads[last].radius);
        (self.own[last].radius, surrogates)
    }

    /// The chance that noise has neighbours as near as the series has, by rank.
    pub fn p_value(&self) -> f64 {
        let (own, surrogates) = self.radii();
        (1 + surrogates.filter(|&radius| radius <= own).count()) as f64 / (SURROGATES + 1) as f64
    }

    /// The distance of the series' neighbours as a share of a typical surrogate's.
    pub fn nearness(&self) -> f64 {
        let (own, surrogates) = self.radii();
        own / median(surrogates)
    }

    /// Whether the series lies outside all its surrogates, and well outside.
    pub fn rejects_noise(&self) -> bool {
        let (own, mut surrogates) = self.radii();
        surrogates.all(|radius| own < NEARER * radius)
    }

    /// The test as a chart.
    pub fn curve(&self) -> Curve {
        let own = self
            .copies
            .iter()
            .zip(&self.own)
            .map(|(&copies, own)| (copies as f64, own.radius));
        Curve {
            name: "surrogates".to_owned(),
            title: "The series against noise with its spectrum".to_owned(),
            x: Axis::linear("embedding dimension"),
            y: Axis::log("distance to neighbours"),
            series: vec![
                Series::new("series", SeriesStyle::Line, own),
                self.band("surrogates", |spread| spread.radius),
            ],
            region: None,
        }
    }

    /// The dimension of the surrogates, to draw beside the series' own.
    pub fn dimensions(&self) -> Series {
        self.band("surrogates", |spread| spread.dimension)
    }

    /// The median of the surrogates, in a band from their least value to their greatest.
    fn band(&self, label: &str, value: impl Fn(&Spread) -> f64) -> Series {
        let (mut points, mut band) = (Vec::new(), Vec::new());
        for (at, &copies) in self.copies.iter().enumerate() {
            let values = || self.surrogates.iter().map(|spreads| value(&spreads[at]));
            if values().all(f64::is_finite) {
                points.push((copies as f64, median(values())));
                band.push([
                    values().fold(f64::MAX, f64::min),
                    values().fold(0.0, f64::max),
                ]);
            }
        }
        Series {
            band: Some(band),
            ..Series::new(label, SeriesStyle::Line, points)
        }
    }
}

impl Spread {
    fn of(record: &Record, copies: usize, settings: &Settings) -> Result<Option<Self>> {
        let Some(found) = record.analogues(copies, 0, SEARCH, settings)? else {
            return Ok(None);
        };
        let mean = |of: fn(&[f64]) -> f64| {
            Mean::of(
                &found
                    .iter()
                    .map(|point| of(&point.distances))
                    .collect::<Vec<_>>(),
            )
            .value
        };
        Ok(Some(Self {
            radius: mean(|distances| distances.last().map_or(f64::NAN, |last| last.ln())).exp(),
            dimension: mean(mean_log_ratio).recip(),
        }))
    }
}
