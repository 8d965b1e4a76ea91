//! What the estimators share: the data to count on, its scaling region, and the radii for a model.

use conedim_core::{Analysis, Error, Estimate, Method, NoteCode, Result};

use super::verdict::{OrReason, judge, or_reason};
use crate::region::reduced;
use crate::rounding::weighted;
use crate::{CorrelationIntegral, Model, Radii, ScalingRegion, Spacing, plots};

/// One run of an estimator. Every fit is judged against the scaling region, wherever its own radii lie.
pub(super) struct Study<'s> {
    radii: &'s Radii,
    /// The data that the fit counts on.
    analysis: Analysis<'s>,
    region: OrReason<ScalingRegion>,
}

impl<'s> Study<'s> {
    pub fn new(analysis: &Analysis<'s>, radii: &'s Radii) -> Result<Self> {
        Self::above_share(analysis, radii, 0.0)
    }

    /// A study whose scaling region starts where C(r) reaches `share`, or later.
    pub fn above_share(analysis: &Analysis<'s>, radii: &'s Radii, share: f64) -> Result<Self> {
        analysis.require_points(10, "the correlation dimension")?;
        let settings = analysis.settings();
        let mut whole = match radii {
            Radii::Published => analysis.standardized()?,
            _ => analysis.with_sample(settings.sample, settings.pointwise),
        };
        let mut step = None;
        if *radii != Radii::Published {
            (whole, step) = weighted(whole);
        }
        let reduced = reduced(&whole)?;
        let region = match ScalingRegion::above(reduced.as_ref().unwrap_or(&whole), step, share) {
            Err(error @ Error::TooFewPoints { .. }) if *radii == Radii::Auto => return Err(error),
            region => or_reason(region, NoteCode::NoScalingRegion)?,
        };
        let mut analysis = reduced.filter(|_| *radii == Radii::Auto).unwrap_or(whole);
        if let (Radii::Auto, Ok(Some(noise))) = (radii, region.as_ref().map(ScalingRegion::noise)) {
            analysis = analysis.with_note(noise.note());
        }
        Ok(Self {
            radii,
            analysis,
            region,
        })
    }

    /// The scaling region, or why there is none.
    pub fn region(&self) -> &OrReason<ScalingRegion> {
        &self.region
    }

    /// The scaling region, if the radii come from it.
    pub fn chosen_region(&self) -> Option<&ScalingRegion> {
        self.region
            .as_ref()
            .ok()
            .filter(|_| *self.radii == Radii::Auto)
    }

    /// The data that the fit counts on.
    pub fn analysis(&self) -> &Analysis<'s> {
        &self.analysis
    }

    /// Counts at the radii that suit `model`, fits it, and judges the result.
    pub fn estimate(&self, method: &impl Method, model: Model) -> Result<Estimate> {
        self.radii.check()?;
        let from_zero = matches!(model, Model::Polynomial { .. });
        let spacing = if matches!(model, Model::Slope | Model::Takens) {
            Spacing::Geometric
        } else {
            Spacing::Equal
        };
        let radii = match (self.radii, &self.region) {
            (Radii::Auto, Err(reason)) => return Ok(Estimate::declined(method, reason.clone())),
            (Radii::Auto, Ok(region)) if spacing == Spacing::Geometric => {
                return self.estimate_from(method, model, &region.integral());
            }
            (Radii::Auto, Ok(region)) => spacing.grid(
                if from_zero { 0.0 } else { region.ends()[0] },
                region.ends()[1],
            ),
            (Radii::Published, _) => model.published_radii(),
            (Radii::Range(low, high), _) => spacing.grid(*low, *high),
            (Radii::List(radii), _) => radii.clone(),
        };
        if !from_zero && !radii[0].is_normal() {
            return Err(Error::Usage(format!(
                "{} takes ln r, so its radii must lie above 0",
                method.info().name
            )));
        }
        let widest = radii.iter().copied().fold(0.0, f64::max);
        let (centres, sampled) = self.analysis.affordable_centres(widest)?;
        let sample = Some(centres.count(self.analysis.len()));
        let examined = self.analysis.with_sample(sample, false);
        let mut integral = CorrelationIntegral::count(&examined, &radii)?;
        if let (Some(noise), false) = (
            self.chosen_region().and_then(ScalingRegion::noise),
            from_zero,
        ) {
            integral = noise.removed_from(integral);
        }
        let mut estimate = self.estimate_from(method, model, &integral)?;
        estimate.notes.extend(sampled);
        Ok(estimate)
    }

    /// Fits `model` to `integral` and judges the result.
    pub fn estimate_from(
        &self,
        method: &impl Method,
        model: Model,
        integral: &CorrelationIntegral,
    ) -> Result<Estimate> {
        let fit = match or_reason(model.fit(integral), NoteCode::NoFit)? {
            Ok(fit) => fit,
            Err(reason) => return Ok(Estimate::declined(method, reason)),
        };
        let mut estimate = judge(
            method,
            &self.analysis,
            &fit,
            &self.region,
            self.chosen_region().is_some(),
        )?;
        if let Some(regression) = &fit.regression {
            estimate
                .curves
                .push(plots::of_regression(model, integral, regression));
            estimate
                .tables
                .push(regression.to_table(plots::labels(model)[0]));
        }
        self.analysis.add_notes(&mut estimate.notes);
        Ok(estimate)
    }
}
