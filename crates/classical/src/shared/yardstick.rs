//! The growth of neighbour distances around a few hundred points. Its bias is known, and it also
//! shows ties and changes with scale.

use conedim_core::local::{Mean, mean_log_ratio};
use conedim_core::{
    Analysis, Centres, Estimate, Neighborhood, Note, NoteCode, Request, Result, Verdict,
};

/// The neighbours and the centres of the yardstick.
const K: usize = 20;
const PROBES: usize = 400;
/// The ranks between which the dimension at a small and at a large scale is read.
const SCALES: [(usize, usize); 2] = [(1, 4), (8, K)];
/// Standard errors on each side. It exceeds 1.96 because neighbourhoods overlap.
pub const ERRORS: f64 = 2.5;
/// Two dimensions disagree when one exceeds the other by more than this factor.
const DISAGREEMENT: f64 = 1.2;
/// Below this many points no verdict can be checked.
pub const ENOUGH_POINTS: usize = 50;

/// A few hundred of the centres that the user allows.
pub fn probes(analysis: &Analysis<'_>) -> Centres {
    analysis.sample(PROBES.min(analysis.settings().sample.unwrap_or(PROBES)))
}

pub fn hull(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// What the distances around the probes say.
pub struct Yardstick {
    /// The inverse dimension over all ranks, and at each of the [`SCALES`].
    overall: Mean,
    scales: [Mean; 2],
    /// The share of successive neighbours that are tied, and of nearest pairs.
    pub tied_share: f64,
    pub nearest_tied_share: f64,
}

impl Yardstick {
    pub fn measure(analysis: &Analysis<'_>) -> Result<Self> {
        let request = Request::new(K.min(analysis.len() - 1)).centres(probes(analysis));
        let neighborhoods = analysis.neighborhoods(&request)?;
        let mean = |statistic: &dyn Fn(Neighborhood<'_>) -> f64| {
            let at = |position| statistic(neighborhoods.get(position));
            Mean::of(&(0..neighborhoods.len()).map(at).collect::<Vec<_>>())
        };
        Ok(Self {
            overall: mean(&|around| mean_log_ratio(around.distances)),
            scales: SCALES.map(|ranks| mean(&|around| growth(around.distances, ranks))),
            tied_share: mean(&|around| tied_share(around, K)).value,
            nearest_tied_share: mean(&|around| tied_share(around, 2)).value,
        })
    }

    pub fn is_tied(&self) -> bool {
        self.tied_share > 0.25
    }

    /// The log ratio of the dimensions at the two scales, less what chance can explain.
    fn change(&self) -> f64 {
        let [small, large] = &self.scales;
        let chance = ERRORS * relative_error(small).hypot(relative_error(large));
        (small.value / large.value).ln().abs() - chance
    }

    /// Whether the dimension rises with scale, as it does where the data curves.
    fn rises(&self) -> bool {
        self.change() > 0.0 && self.scales[0].value > self.scales[1].value
    }

    /// The dimension that noise and curvature inflate least. Curvature's bias grows with the square
    /// of the radius, so where it shows, the two scales are extended to a radius of 0.
    fn least_inflated(&self) -> f64 {
        let [small, large] = self.scales.map(|scale| scale.value.recip());
        if !self.rises() {
            return small.min(large);
        }
        let [inner, outer] = SCALES.map(|(a, b)| ((a * b) as f64).powf(self.overall.value));
        small * (small / large).powf(inner / (outer - inner))
    }

    /// Lowers the verdict where the distances give reason, and returns the range that they allow.
    pub fn judge(&self, estimate: &mut Estimate, analysis: &Analysis<'_>) -> Result<[f64; 2]> {
        let (value, ratios) = (estimate.dimension(), self.overall.value.recip());
        let [low, high] = self.range(analysis);
        let [small, large] = self.scales.map(|scale| scale.value.recip());

        // Edges make the dimension fall a little with scale on any data, but they never raise it.
        if self.rises() || self.change() > DISAGREEMENT.ln() {
            let message = format!(
                "Distances grow as in {small:.1} dimensions among the 4 nearest neighbours and as \
                 in {large:.1} out to the {K}th. Noise or curvature does this; `auto` tells them apart."
            );
            estimate.doubt(Verdict::ScaleDependent, Note::new(NoteCode::Scale, message));
            return Ok(hull([low, high], [small.min(large), small.max(large)]));
        }
        if let Some([far_low, far_high]) = Self::range_from_afar(analysis)?
            && far_high < low
        {
            let message = format!(
                "Distances grow as in {ratios:.1} dimensions among the {K} nearest neighbours, \
                     but as in at most {far_high:.1} farther out. Noise does this; `auto` sees past it."
            );
            estimate.doubt(Verdict::ScaleDependent, Note::new(NoteCode::Scale, message));
            return Ok([far_low, high]);
        }
        // An estimate may pass the number of columns by chance.
        let is_capped = analysis.space().columns() == Some(high as usize);
        let slack = if is_capped { 1.1 } else { 1.0 };
        if value > (ratios * DISAGREEMENT).max(slack * high) {
            let message = format!(
                "Neighbour distances allow only {low:.1} to {high:.1} dimensions. This method \
                 reads more where the data curves within its neighbourhoods, or k is small."
            );
            estimate.doubt(Verdict::Unreliable, Note::new(NoteCode::Overshoot, message));
        } else if high > (value * DISAGREEMENT).max(value + 1.5) {
            let message = format!(
                "With {} points this method may fall short in so many dimensions: the truth may \
                 be as high as {high:.1}.",
                analysis.population()
            );
            estimate.doubt(
                Verdict::LowerBound,
                Note::new(NoteCode::DownwardBias, message),
            );
        }
        Ok([low, high])
    }

    /// The range among the probes alone, which are too far apart to be misled by noise that fills
    /// a neighbourhood. `None` unless they are a small part of the data.
    fn range_from_afar(analysis: &Analysis<'_>) -> Result<Option<[f64; 2]>> {
        let probes = probes(analysis);
        let Some(points) = probes
            .chosen()
            .filter(|points| (ENOUGH_POINTS..=analysis.population() / 2).contains(&points.len()))
        else {
            return Ok(None);
        };
        let sparse = analysis.select(points);
        let yardstick = Self::measure(&sparse)?;
        Ok((!yardstick.is_tied()).then(|| yardstick.range(&sparse)))
    }

    /// The dimensions that could have given these distances.
    ///
    /// The bias follows `reach`, a neighbourhood's width relative to the data's. Edges lower the
    /// estimate, and the allowance for them covers a uniform cube, which is mostly edge. Curvature
    /// and uneven density raise it, by less, and least at the small scale.
    fn range(&self, analysis: &Analysis<'_>) -> [f64; 2] {
        let reach = (K as f64 / analysis.population() as f64).powf(self.overall.value);
        let chance = ERRORS * relative_error(&self.overall);
        let low = (1.0 - chance - 0.15 * reach) * self.least_inflated();
        let high = (1.0 + chance + 0.4 * reach / (1.0 - reach).sqrt()) / self.overall.value;
        let columns = analysis.space().columns();
        [low, high].map(|end| columns.map_or(end, |columns| end.min(columns as f64)))
    }
}

fn relative_error(mean: &Mean) -> f64 {
    mean.standard_error / mean.value
}

/// An unbiased estimate of 1 / d: the mean of `ln(r_b / r_a)` is the sum of `1 / (j d)` over a..b.
fn growth(distances: &[f64], (a, b): (usize, usize)) -> f64 {
    let harmonic: f64 = (a..b).map(|rank| 1.0 / rank as f64).sum();
    let far = distances.get(b - 1);
    far.map_or(f64::NAN, |far| (far / distances[a - 1]).ln() / harmonic)
}

/// The share of the gaps among the `k` nearest neighbours that are only rounding.
fn tied_share(around: Neighborhood<'_>, k: usize) -> f64 {
    let tolerance = around.rounding() * around.radius();
    let gaps = around.prefix(k).distances.windows(2);
    let count = gaps.len() as f64;
    gaps.filter(|pair| pair[1] - pair[0] <= tolerance).count() as f64 / count
}
