//! How answers are marked against the truth.

use std::fmt;

use conedim::{Estimate, Verdict};

/// The interval score is that of intervals which may miss this often.
const MISSES: f64 = 0.05;

/// One method's answer to one case.
#[derive(Debug, Clone, Copy)]
pub struct Outcome {
    truth: f64,
    dimension: Option<f64>,
    interval: Option<[f64; 2]>,
    verdict: Verdict,
}

impl Outcome {
    /// `estimate` is `None` if the method failed.
    pub fn new(truth: f64, estimate: Option<&Estimate>) -> Self {
        Self {
            truth,
            dimension: estimate.and_then(|estimate| estimate.dimension),
            interval: estimate.and_then(|estimate| estimate.interval),
            verdict: estimate.map_or(Verdict::Unreliable, |estimate| estimate.verdict),
        }
    }

    /// The relative error. Giving no number counts as 100%, so that declining gains nothing.
    fn error(&self) -> f64 {
        self.dimension
            .map_or(1.0, |dimension| (dimension / self.truth - 1.0).abs())
    }

    fn is_covered(&self) -> bool {
        self.interval
            .is_some_and(|[low, high]| (low..=high).contains(&self.truth))
    }

    /// The interval score of Gneiting and Raftery (2007) on the logarithm of the dimension: the width,
    /// plus a penalty for a miss. It is proper, so neither widening nor narrowing an honest interval
    /// gains. No interval counts as the claim that the dimension is from 1/2 to 1,000.
    fn interval_score(&self) -> f64 {
        let [low, high] = self
            .interval
            .unwrap_or([0.5, 1000.0])
            .map(|end| (end.max(0.1) / self.truth).ln());
        high - low + 2.0 / MISSES * (low.max(0.0) - high.min(0.0))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(dimension) = self.dimension {
            write!(f, "{dimension:.2} ")?;
        }
        if let Some([low, high]) = self.interval {
            write!(f, "({low:.2} to {high:.2}) ")?;
        }
        let miss = if self.is_covered() { "" } else { ", missed" };
        write!(
            f,
            "{} for {:.2}, off by {:.0}%{miss}",
            self.verdict,
            self.truth,
            100.0 * self.error()
        )
    }
}

/// Marks over several answers. A share of none is NaN.
#[derive(Debug, PartialEq)]
pub struct Score {
    pub count: usize,
    pub mean_error: f64,
    pub interval_score: f64,
    /// The share of all intervals that hold the truth.
    pub covered: f64,
    pub reliable: f64,
    /// The share of the reliable intervals that hold the truth.
    pub reliable_covered: f64,
    pub lower_bounds: f64,
    /// The share of the lower bounds that are not above the truth.
    pub lower_bounds_true: f64,
}

impl Score {
    pub const HEADINGS: &str = "Answers | Mean error | Interval score | Covered | Reliable | Of those, covered | Lower bounds | Of those, true";

    pub fn of(outcomes: &[Outcome]) -> Self {
        let mean = |verdict: Option<Verdict>, mark: &dyn Fn(&Outcome) -> f64| {
            let chosen = outcomes
                .iter()
                .filter(|outcome| verdict.is_none_or(|verdict| outcome.verdict == verdict));
            chosen.clone().map(mark).sum::<f64>() / chosen.count() as f64
        };
        Self {
            count: outcomes.len(),
            mean_error: mean(None, &Outcome::error),
            interval_score: mean(None, &Outcome::interval_score),
            covered: mean(None, &|it| it.is_covered().into()),
            reliable: mean(None, &|it| (it.verdict == Verdict::Reliable).into()),
            reliable_covered: mean(Some(Verdict::Reliable), &|it| it.is_covered().into()),
            lower_bounds: mean(None, &|it| (it.verdict == Verdict::LowerBound).into()),
            lower_bounds_true: mean(Some(Verdict::LowerBound), &|it| {
                (it.dimension <= Some(it.truth)).into()
            }),
        }
    }
}

/// The cells of a Markdown row, under [`Score::HEADINGS`].
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |share: f64| {
            if share.is_nan() {
                "-".to_owned()
            } else {
                format!("{:.1}%", 100.0 * share.abs())
            }
        };
        let shares = [
            self.covered,
            self.reliable,
            self.reliable_covered,
            self.lower_bounds,
            self.lower_bounds_true,
        ];
        write!(
            f,
            "{} | {} | {:.2} | {}",
            self.count,
            percent(self.mean_error),
            self.interval_score,
            shares.map(percent).join(" | ")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(dimension: f64, interval: [f64; 2], verdict: Verdict) -> Outcome {
        Outcome {
            truth: 10.0,
            dimension: Some(dimension),
            interval: Some(interval),
            verdict,
        }
    }

    #[test]
    fn widening_missing_and_declining_all_cost() {
        let [tight, wide, missed] = [[9.0, 11.0], [5.0, 20.0], [11.0, 12.0]]
            .map(|ends| answer(10.0, ends, Verdict::Reliable).interval_score());
        assert!(
            (wide - 4_f64.ln()).abs() < 1e-12
                && (missed - (12.0_f64 / 11.0).ln() - 40.0 * 1.1_f64.ln()).abs() < 1e-12
        );
        assert!(
            tight < wide && wide < missed && missed < Outcome::new(10.0, None).interval_score()
        );
    }

    #[test]
    fn each_verdict_is_held_to_its_own_promise() {
        let score = Score::of(&[
            answer(10.0, [9.0, 11.0], Verdict::Reliable),
            answer(15.0, [14.0, 16.0], Verdict::Reliable),
            answer(15.0, [5.0, 20.0], Verdict::LowerBound),
            Outcome::new(10.0, None),
        ]);
        let shares = [
            score.mean_error,
            score.covered,
            score.reliable,
            score.reliable_covered,
            score.lower_bounds_true,
        ];
        assert_eq!(shares, [0.5, 0.5, 0.5, 0.5, 0.0]);
    }
}
