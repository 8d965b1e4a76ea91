//! From a fit and the scaling region to an estimate with an interval and a verdict.

use conedim_core::{Analysis, Error, Estimate, Method, Note, NoteCode, Result, Verdict};
use conedim_diagnostics::Claim;

use crate::{Fit, ScalingRegion, plots};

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

/// The estimate for `fit`, with the region's limits and its own. If the fit's radii were `chosen`
/// from the data, its interval also covers the region's, which allows for more than sampling error.
pub(super) fn judge(
    method: &impl Method,
    analysis: &Analysis<'_>,
    fit: &Fit,
    region: &OrReason<ScalingRegion>,
    chosen: bool,
) -> Result<Estimate> {
    let mut claim = Claim {
        interval: fit.interval,
        ..Claim::new(fit.dimension)
    };
    match region {
        Ok(region) => limit(&mut claim, fit, region, chosen),
        Err(reason) => claim.limit(Verdict::Unreliable, reason.clone()),
    }
    let mut estimate = match region {
        Ok(region) if stands_alone(region, analysis) => by_own_limits(claim, method),
        _ => claim.judge(method, analysis)?,
    };
    estimate
        .curves
        .splice(..0, region.iter().flat_map(plots::of_region));
    Ok(estimate)
}

/// Whether the sums are judged without the neighbourhoods. Those see only the noise or the rounding
/// where there is any, and a delay embedding has the surrogates and its sweep in their place.
pub(super) fn stands_alone(region: &ScalingRegion, analysis: &Analysis<'_>) -> bool {
    region.is_corrected()
        || analysis
            .notes()
            .iter()
            .any(|note| note.code == NoteCode::Embedded)
}

/// The estimate for a claim that the neighbourhoods cannot check.
pub(super) fn by_own_limits(claim: Claim, method: &impl Method) -> Estimate {
    Estimate {
        verdict: claim.best_verdict(),
        interval: claim.interval,
        notes: claim.limits.into_iter().map(|limit| limit.1).collect(),
        ..Estimate::new(method, claim.dimension)
    }
}

/// What the correlation sums themselves say against `fit`.
fn limit(claim: &mut Claim, fit: &Fit, region: &ScalingRegion, chosen: bool) {
    claim.limits.extend(region.diagnose());
    let (slope, [from, to]) = (region.line().slope, region.ends());
    let few_pairs = || {
        Note::new(
            NoteCode::FewPairs,
            "Too few pairs lie within the radii to pin the dimension down.",
        )
    };
    let (Some(own), Some([low, high])) = (fit.interval, region.interval()) else {
        claim.limit(Verdict::Unreliable, few_pairs());
        return;
    };
    let tolerance = (0.15 * slope).max(0.25);
    if !(low.min(slope - tolerance)..=high.max(slope + tolerance)).contains(&fit.dimension) {
        let message = format!(
            "This fit differs from the slope of {slope:.2} over the scaling region, from r = {from:.2e} to {to:.2e}."
        );
        claim.limit(
            Verdict::ScaleDependent,
            Note::new(NoteCode::OffScalingRegion, message),
        );
    }
    let widened = chosen || claim.best_verdict() == Verdict::ScaleDependent;
    let interval = if widened {
        [own[0].min(low), own[1].max(high)]
    } else {
        own
    };
    let highest = region.survey().ceiling().max(fit.dimension);
    claim.interval = Some([interval[0], interval[1].min(highest)]);
    // Another verdict already explains why the widened interval is wide.
    let [low, high] = if claim.best_verdict() == Verdict::Reliable {
        interval
    } else {
        own
    };
    if high - low > fit.dimension.max(2.0) {
        claim.limit(Verdict::Unreliable, few_pairs());
    }
}
