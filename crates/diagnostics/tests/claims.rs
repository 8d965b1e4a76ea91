//! The verdicts that values get, on data whose dimension is known.

use conedim_core::{
    Analysis, Argument, Estimate, Method, MethodInfo, Note, NoteCode, Parameters, Result, Verdict,
};
use conedim_diagnostics::Claim;
use conedim_synth::Recipe;

struct Guess;

impl Method for Guess {
    fn info(&self) -> &'static MethodInfo {
        &MethodInfo {
            name: "guess",
            summary: "",
            citation: "",
            parameters: &[],
            pointwise: false,
        }
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        Err(argument.unknown(self.info()))
    }

    fn parameters(&self) -> Parameters {
        Parameters::new()
    }
}

fn sphere(points: usize, noise: f64) -> Analysis<'static> {
    let recipe = Recipe::new("sphere:dimension=3")
        .unwrap()
        .points(points)
        .columns(30)
        .noise(noise);
    Analysis::new(recipe.generate().unwrap().points).unwrap()
}

fn judged(value: f64, analysis: &Analysis<'_>) -> Estimate {
    Claim::new(value).judge(&Guess, analysis).unwrap()
}

#[test]
fn nothing_is_reliable_until_it_is_judged() {
    assert_eq!(Estimate::new(&Guess, 3.0).verdict, Verdict::Unreliable);
    assert!(judged(3.0, &sphere(40, 0.0)).has_note(NoteCode::FewPoints));
}

#[test]
fn a_value_is_kept_and_its_verdict_follows_the_truth() {
    let analysis = sphere(2000, 0.0);
    for (value, verdict) in [
        (2.8, Verdict::Reliable),
        (3.2, Verdict::Reliable),
        (1.5, Verdict::LowerBound),
        (9.0, Verdict::Unreliable),
        (40.0, Verdict::Unreliable),
    ] {
        let estimate = judged(value, &analysis);
        assert_eq!(
            (estimate.dimension, estimate.verdict),
            (Some(value), verdict)
        );
        assert!(
            estimate
                .interval
                .is_none_or(|[low, high]| low <= value.min(3.0) && high >= value.max(3.0))
        );
    }
}

#[test]
fn a_value_that_noise_inflates_gets_the_range_of_its_chart() {
    let estimate = judged(8.0, &sphere(2000, 0.06));
    assert_eq!(estimate.verdict, Verdict::ScaleDependent);
    let [low, high] = estimate.interval.unwrap();
    let series = &estimate.curves[0].series;
    assert!(low <= 3.0 && series[0].y.iter().all(|value| (low..=high).contains(value)));
    assert_eq!(
        series.last().unwrap().band.as_ref().unwrap()[0],
        [low, high]
    );
}

#[test]
fn a_ceiling_makes_a_lower_bound_only_of_a_value_that_is_one() {
    let analysis = sphere(2000, 0.0);
    let verdict = |value| {
        let mut claim = Claim::new(value);
        claim.limit(Verdict::LowerBound, Note::new(NoteCode::Saturated, ""));
        claim.judge(&Guess, &analysis).unwrap().verdict
    };
    assert_eq!(
        [2.8, 3.1, 9.0].map(verdict),
        [Verdict::LowerBound, Verdict::Reliable, Verdict::Unreliable]
    );
}
