//! From a fit and the scaling region to an estimate with an interval and a verdict.

use conedim_core::{Error, Estimate, Method, Note, NoteCode, Result, Verdict};

use crate::{Fit, ScalingRegion, exhibits};

/// What a step gave, or why the data does not support it.
pub(super) type OrReason<T> = std::result::Result<T, Note>;

/// Turns the data's failure to support a step into a note, and passes other errors on.
pub(super) fn or_reason<T>(result: Result<T>, code: NoteCode) -> Result<OrReason<T>> {
    match result {
        Err(error @ (Error::Data(_) | Error::TooFewPoints { .. })) => {
            let message = error.to_string();
            let (first, rest) =
                message.split_at(usize::from(message.starts_with(|c: char| c.is_ascii())));
            Ok(Err(Note::new(
                code,
                format!("{}{rest}.", first.to_uppercase()),
            )))
        }
        result => result.map(Ok),
    }
}

/// The estimate for `fit`, with the region's doubts and its own. If the fit's radii were `chosen`
/// from the data, its interval also covers the region's, which allows for more than sampling error.
pub(super) fn judge(
    method: &impl Method,
    fit: &Fit,
    region: &OrReason<ScalingRegion>,
    chosen: bool,
) -> Estimate {
    let mut estimate = Estimate::new(method, fit.dimension);
    estimate.interval = fit.interval;
    let region = match region {
        Ok(region) => region,
        Err(reason) => {
            estimate.doubt(Verdict::Unreliable, reason.clone());
            return estimate;
        }
    };
    estimate.curves.extend(exhibits::of_region(region));
    if let Some((verdict, reason)) = region.doubt() {
        estimate.doubt(verdict, reason);
    }

    let (slope, [from, to]) = (region.line().slope, region.ends());
    let few_pairs = || {
        Note::new(
            NoteCode::FewPairs,
            "Too few pairs lie within the radii to pin the dimension down.",
        )
    };
    let (Some(own), Some([low, high])) = (fit.interval, region.interval()) else {
        estimate.doubt(Verdict::Unreliable, few_pairs());
        return estimate;
    };
    let tolerance = (0.15 * slope).max(0.25);
    if !(low.min(slope - tolerance)..=high.max(slope + tolerance)).contains(&fit.dimension) {
        let message = format!(
            "This fit differs from the slope of {slope:.2} over the scaling region, from r = {from:.2e} to {to:.2e}."
        );
        estimate.doubt(
            Verdict::ScaleDependent,
            Note::new(NoteCode::OffScalingRegion, message),
        );
    }
    let widened = chosen || estimate.verdict == Verdict::ScaleDependent;
    let interval = if widened {
        [own[0].min(low), own[1].max(high)]
    } else {
        own
    };
    let highest = region.survey().ceiling().max(fit.dimension);
    estimate.interval = Some([interval[0], interval[1].min(highest)]);
    // Another verdict already explains why the widened interval is wide.
    let [low, high] = if estimate.verdict == Verdict::Reliable {
        interval
    } else {
        own
    };
    if high - low > fit.dimension.max(2.0) {
        estimate.doubt(Verdict::Unreliable, few_pairs());
    }
    estimate
}
