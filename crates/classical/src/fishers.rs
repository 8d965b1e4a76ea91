//! Fisher separability.

use std::f64::consts::TAU;
use std::ops::Range;

use conedim_core::neighbors::Index;
use conedim_core::{
    Analysis, Argument, Axis, Curve, Estimate, Estimator, Method, MethodInfo, Metric, Note,
    NoteCode, Parameter, Parameters, Result, Series, SeriesStyle, Space, parameters,
};
use conedim_geometry::Origin;
use conedim_profile::Cloud;
use ndarray::Array2;

use crate::shared::measured::Measured;
use crate::shared::whole::whole_sample;
use crate::shared::{FEWEST_POINTS, require};

static INFO: MethodInfo = MethodInfo {
    name: "fishers",
    summary: "How often one point cannot be cut off from another by a Fisher discriminant",
    citation: "Albergante, Bac and Zinovyev (2019), Estimating the effective dimension of large \
               biological datasets using Fisher separability analysis",
    parameters: &[Parameter {
        name: "condition",
        help: "Components whose variance is this many times below the largest are dropped",
    }],
    pointwise: false,
};

/// The thresholds on the cosine are the multiples of 1 / `STEPS` below 1.
const STEPS: u32 = 50;
/// Thresholds below this step matter only in high dimension, and cost the most to count.
const USUAL_LOWEST: u32 = 30;
/// The dimension is read at this share of the highest threshold that some pair exceeds.
const READ_AT: f64 = 0.9;

/// The estimator of Albergante, Bac and Zinovyev (2019).
///
/// The leading principal components are whitened and projected on the unit sphere. If a share p of
/// the pairs has a cosine above a, then with Lambert's W and `w = -ln(1 - a^2)`,
///
/// ```text
/// d = W(w / (2 pi p^2 a^2 (1 - a^2))) / w
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct FisherS {
    condition: f64,
}

impl Default for FisherS {
    fn default() -> Self {
        Self { condition: 10.0 }
    }
}

impl FisherS {
    /// Sets the largest ratio between the variances of kept components. The default is 10.
    pub fn condition(self, condition: f64) -> Self {
        Self { condition }
    }

    /// The points along the leading components at unit variance, less any at the very centre.
    fn whitened(&self, analysis: &Analysis<'_>) -> Array2<f64> {
        let components = Cloud::new(analysis.space(), &whole_sample(analysis))
            .components(Origin::Mean, &mut Vec::new());
        let variances = &components.variances;
        let kept = variances.partition_point(|each| each * self.condition > variances[0]);
        let mut values = Vec::new();
        for row in components.scores.rows() {
            let row = row.iter().zip(&variances[..kept]);
            let row = row.map(|(score, variance)| score / variance.sqrt());
            if row.clone().any(|value| value.abs() > 1e-9) {
                values.extend(row);
            }
        }
        Array2::from_shape_vec((values.len() / kept.max(1), kept), values).expect("whole rows")
    }
}

/// The step and the dimension at each of these steps that some pair exceeds.
fn profile(sphere: &Index<'_>, steps: Range<u32>) -> Result<Vec<(u32, f64)>> {
    let chord = |step| (2.0 - 2.0 * threshold(step)).sqrt();
    let radii: Vec<f64> = steps.clone().map(chord).collect();
    let shares = steps.zip(sphere.count_pairs(&radii, None)?.integral());
    let exceeded = shares.filter(|&(_, share)| share > 0.0);
    Ok(exceeded
        .map(|(step, share)| (step, dimension(threshold(step), share)))
        .collect())
}

fn threshold(step: u32) -> f64 {
    f64::from(step) / f64::from(STEPS)
}

fn dimension(threshold: f64, share: f64) -> f64 {
    let rest = 1.0 - threshold * threshold;
    let w = -rest.ln();
    lambert_w(w / (TAU * (share * threshold).powi(2) * rest)) / w
}

/// The w with `w e^w = x`, for positive x, by Newton's steps on `w + ln w = ln x`.
fn lambert_w(x: f64) -> f64 {
    (0..8).fold(x.ln_1p(), |w, _| w * (1.0 + (x / w).ln()) / (1.0 + w))
}

/// The step at which the dimension is read.
fn chosen_step(profile: &[(u32, f64)]) -> Option<u32> {
    let &(highest, _) = profile.last()?;
    Some((READ_AT * f64::from(highest)).round() as u32)
}

fn is_ratio(condition: &f64) -> bool {
    1.0 < *condition && *condition <= 1e12
}

impl Method for FisherS {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "condition" => self.condition = argument.parse("above 1 and at most 1e12", is_ratio)?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([("condition", self.condition.into())])
    }
}

impl Estimator for FisherS {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        require(
            is_ratio(&self.condition),
            "fishers needs a condition above 1 and at most 1e12",
        )?;
        analysis.require_points(FEWEST_POINTS, "fishers")?;
        let whitened = self.whitened(analysis);
        if whitened.is_empty() {
            return Measured::of_directions(f64::NAN).judge(self, analysis);
        }
        let sphere = Index::new(Space::new(whitened, Metric::Cosine)?)
            .monitor(analysis.settings().monitor.clone());
        let mut values = profile(&sphere, USUAL_LOWEST..STEPS)?;
        if chosen_step(&values).is_none_or(|step| step < USUAL_LOWEST) {
            values.splice(..0, profile(&sphere, 1..USUAL_LOWEST)?);
        }
        let chosen = chosen_step(&values);
        let Some(&(_, dimension)) = values.iter().find(|(step, _)| Some(*step) == chosen) else {
            let message = "Every point is separable from every other, so the dimension is too \
                           high for this many points to show.";
            return Ok(Estimate::declined(
                self,
                Note::new(NoteCode::Separable, message),
            ));
        };

        let mut estimate = Measured::of_directions(dimension).judge(self, analysis)?;
        let values = values.iter().map(|&(step, value)| (threshold(step), value));
        estimate.curves.push(Curve {
            name: "dimension-by-threshold".into(),
            title: "Dimension against the separability threshold".into(),
            x: Axis::linear("threshold on the cosine"),
            y: Axis::linear("dimension"),
            series: vec![Series::new("fishers", SeriesStyle::Line, values)],
            region: None,
        });
        Ok(estimate)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn lambert_w_inverts_w_exp_w() {
        for w in [1e-6_f64, 0.3, 1.0, 7.0, 60.0] {
            assert!((super::lambert_w(w * w.exp()) / w - 1.0).abs() < 1e-13);
        }
    }
}
