//! The full correlation integral.

use conedim_core::{
    Analysis, Argument, Axis, Curve, Estimate, Estimator, Method, MethodInfo, Note, NoteCode,
    Parameters, Result, Series, SeriesStyle, Verdict,
};
use conedim_geometry::dot;
use conedim_profile::{Cloud, centre_gram};
use ndarray::Array1;
use statrs::function::beta::beta_reg;

use crate::shared::FEWEST_POINTS;
use crate::shared::measured::Measured;
use crate::shared::whole::tabled_sample;

static INFO: MethodInfo = MethodInfo {
    name: "fci",
    summary: "A sphere fitted to all the distances, for flat data with few points",
    citation: "Erba, Gherardi and Rotondo (2019), Intrinsic dimension estimation for locally \
               undersampled data",
    parameters: &[],
    pointwise: false,
};

/// The points that stand for larger data. Their pairs fix the dimension to a fraction of 1%.
const SAMPLE: usize = 1_000;
/// The integral is fitted at this many evenly spaced heights.
const HEIGHTS: usize = 100;
/// The authors' program rejects a fit whose radius is further than this from 1.
const RADIUS_TOLERANCE: f64 = 0.1;

/// FCI of Erba, Gherardi and Rotondo (2019). The points are centred and scaled to unit length.
/// The share of their pairs within r is then fitted, by least squares in d and the radius s, to
/// that on a sphere in d dimensions. With I the regularised incomplete beta function, this is
///
/// ```text
/// C(r) = I((r / 2s)^2; (d - 1) / 2, (d - 1) / 2)
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Fci;

/// The squared distances between the centred and scaled points, less any at the very centre.
fn squared_chords(analysis: &Analysis<'_>) -> Vec<f32> {
    /// A squared length this small, in units of the extent, is rounding error.
    const CENTRAL: f64 = 1e-14;
    let points = tabled_sample(analysis, analysis.settings().sample.unwrap_or(SAMPLE));
    let (cloud, count) = (Cloud::new(analysis.space(), &points), points.len());
    let mut gram = Vec::new();
    cloud
        .space
        .gram(cloud.origin, &points, cloud.length, &mut gram);
    centre_gram(&mut gram, count);
    let squares = gram.iter().step_by(count + 1).enumerate();
    let scales: Vec<(usize, f64)> = squares
        .filter(|(_, square)| **square > CENTRAL)
        .map(|(point, square)| (point, square.sqrt().recip()))
        .collect();
    let mut chords = Vec::with_capacity(count * count / 2);
    for (at, &(a, a_scale)) in scales.iter().enumerate() {
        let cosines = scales[..at]
            .iter()
            .map(|&(b, scale)| gram[a * count + b] * a_scale * scale);
        chords.extend(cosines.map(|cosine| (2.0 - 2.0 * cosine).clamp(0.0, 4.0) as f32));
    }
    chords
}

/// The squared distance at evenly spaced heights of the integral, each with its height.
fn integral(mut chords: Vec<f32>) -> Vec<(f64, f64)> {
    // They are not negative, so their bits sort as they do.
    chords.sort_unstable_by_key(|chord| chord.to_bits());
    let (pairs, heights) = (chords.len(), HEIGHTS.min(chords.len()));
    let ranks = (0..heights).map(|height| (2 * height + 1) * pairs / (2 * heights));
    ranks
        .map(|rank| (chords[rank].into(), (rank as f64 + 0.5) / pairs as f64))
        .collect()
}

/// A sphere, by the logarithms of its own dimension and of its radius, which keeps both positive.
#[derive(Clone, Copy)]
struct Sphere([f64; 2]);

impl Sphere {
    fn within(self, square: f64) -> f64 {
        let [dimension, radius] = self.0.map(f64::exp);
        let share = (square / (4.0 * radius * radius)).min(1.0);
        beta_reg(dimension / 2.0, dimension / 2.0, share)
    }

    fn misses(self, integral: &[(f64, f64)]) -> Vec<f64> {
        let miss = |&(square, height)| height - self.within(square);
        integral.iter().map(miss).collect()
    }

    /// Gauss-Newton steps from this sphere, each halved until it improves the fit.
    fn fitted(mut self, integral: &[(f64, f64)]) -> Self {
        const NUDGE: f64 = 1e-6;
        const SETTLED: f64 = 1e-6;
        let mut misses = self.misses(integral);
        for _ in 0..50 {
            let moved = |by: [f64; 2]| Self([self.0[0] + by[0], self.0[1] + by[1]]);
            let [a, b] = [[NUDGE, 0.0], [0.0, NUDGE]].map(|by| {
                let nudged = moved(by).misses(integral);
                Vec::from_iter(
                    misses
                        .iter()
                        .zip(nudged)
                        .map(|(old, new)| (old - new) / NUDGE),
                )
            });
            let (aa, ab, bb) = (dot(&a, &a), dot(&a, &b), dot(&b, &b));
            let (along_a, along_b) = (dot(&a, &misses), dot(&b, &misses));
            let step = [bb * along_a - ab * along_b, aa * along_b - ab * along_a]
                .map(|part| part / (aa * bb - ab * ab));
            let length = step[0].hypot(step[1]);
            let lengths = std::iter::successors(Some(length.min(1.0)), |it| Some(it / 2.0));
            let better = lengths
                .take_while(|&it| length.is_finite() && it > SETTLED)
                .map(|it| moved(step.map(|part| part * it / length)))
                .map(|sphere| (sphere, sphere.misses(integral)))
                .find(|(_, new)| dot(new, new) < dot(&misses, &misses));
            let Some(better) = better else { break };
            (self, misses) = better;
        }
        self
    }
}

fn chart(integral: &[(f64, f64)], sphere: Sphere) -> Curve {
    let measured = integral
        .iter()
        .map(|&(square, height)| (square.sqrt(), height));
    let fitted = integral
        .iter()
        .map(|&(square, _)| (square.sqrt(), sphere.within(square)));
    Curve {
        name: "full-correlation-integral".into(),
        title: "The correlation integral of the centred unit vectors".into(),
        x: Axis::linear("distance"),
        y: Axis::linear("share of the pairs"),
        series: vec![
            Series::new("data", SeriesStyle::Points, measured),
            Series::new("sphere", SeriesStyle::Line, fitted),
        ],
        region: None,
    }
}

impl Method for Fci {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        Err(argument.unknown(&INFO))
    }

    fn parameters(&self) -> Parameters {
        Parameters::new()
    }
}

impl Estimator for Fci {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        /// With no more spread than this, the cosines are all equal.
        const TIED: f64 = 1e-10;
        /// Cosines this close to 1 and -1 are those of a line, whose sphere is two points.
        const STRAIGHT: f64 = 1e-4;
        analysis.require_points(FEWEST_POINTS, "fci")?;
        let integral = integral(squared_chords(analysis));
        let cosines = Array1::from_iter(integral.iter().map(|(square, _)| 1.0 - square / 2.0));
        if cosines.is_empty() || cosines.var(0.0) < TIED {
            let message = "All the pairs are equally far apart, which fits no sphere.";
            return Ok(Estimate::declined(self, Note::new(NoteCode::Ties, message)));
        }
        if cosines.iter().all(|cosine| cosine.abs() > 1.0 - STRAIGHT) {
            return Measured::of_directions(1.0).judge(self, analysis);
        }
        // In d dimensions a cosine has the variance 1 / d.
        let guess = (cosines.var(0.0).recip() - 1.0).max(0.1);
        let radius = (1.0 - cosines[cosines.len() / 2]).sqrt().max(0.5);
        let sphere = Sphere([guess.ln(), radius.ln()]).fitted(&integral);

        let [own_dimension, radius] = sphere.0.map(f64::exp);
        let mut claim = Measured::of_directions(own_dimension + 1.0).claim(analysis)?;
        if (radius - 1.0).abs() > RADIUS_TOLERANCE {
            let message = format!(
                "The best sphere has radius {radius:.2} and not 1, so the points do not lie evenly \
                 around their mean."
            );
            claim.limit(Verdict::Unreliable, Note::new(NoteCode::NoFit, message));
        }
        let mut estimate = claim.judge(self, analysis)?;
        estimate.curves.push(chart(&integral, sphere));
        Ok(estimate)
    }
}
