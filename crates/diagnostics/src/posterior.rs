//! The model's probabilities for one profile, and their summaries.

use conedim_profile::Profile;

use crate::model::{Candidate, Kind, Model, features};

/// Candidates support each other if their values are within about this share.
const NEAR: f64 = 0.12;
/// A candidate that is less likely than this plays no part in a summary.
pub const NEGLIGIBLE: f64 = 0.002;
/// An estimate within this share of the likeliest candidate is that candidate.
pub const UNNOTICED: f64 = 0.02;
/// What is added to the probability that there is no one dimension.
const BENEFIT: f64 = 0.15;

/// Candidates with their probabilities.
pub struct Posterior(pub Vec<(Candidate, f64)>);

impl Posterior {
    pub fn of(profile: &Profile, candidates: Vec<Candidate>, model: &Model) -> Self {
        let probabilities = model.probabilities(features(profile, &candidates).view());
        let mut all: Vec<(Candidate, f64)> = candidates
            .into_iter()
            .zip(probabilities.mapv(f64::from))
            .collect();
        // Two views that name the same number are one answer, which the likelier stands for.
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut merged: Vec<(Candidate, f64)> = Vec::new();
        for (candidate, probability) in all {
            match merged
                .iter_mut()
                .find(|it| (it.0.kind, it.0.value) == (candidate.kind, candidate.value))
            {
                Some(same) => same.1 += probability,
                None => merged.push((candidate, probability)),
            }
        }
        Self(merged)
    }

    pub fn chance(&self, filter: impl Fn(&Candidate) -> bool) -> f64 {
        self.0
            .iter()
            .filter(|it| filter(&it.0))
            .map(|it| it.1)
            .sum()
    }

    /// Each candidate with its weight in the estimate. Candidates of nearly one value support each
    /// other, and where none has much support, the curve is all that the data shows.
    fn weighted(&self) -> impl Iterator<Item = (Candidate, f64)> {
        let raised = |it: &(Candidate, f64)| {
            (
                it.0,
                it.1 + if it.0.kind == Kind::Varying {
                    BENEFIT
                } else {
                    0.0
                },
            )
        };
        let likely = move || self.0.iter().map(raised).filter(|it| it.1 > NEGLIGIBLE);
        likely().map(move |(candidate, probability)| {
            let nearness =
                |other: &Candidate| (-((other.value / candidate.value).ln() / NEAR).powi(2)).exp();
            let support: f64 = likely().map(|other| other.1 * nearness(&other.0)).sum();
            (candidate, probability * support.powi(3))
        })
    }

    pub fn likeliest(&self) -> Candidate {
        let best = self.weighted().max_by(|a, b| a.1.total_cmp(&b.1));
        best.expect("there are candidates").0
    }

    /// The weighted geometric mean, drawn to the likeliest candidate as that comes to outweigh the
    /// rest twofold. It moves smoothly when one candidate overtakes another.
    pub fn estimate(&self) -> f64 {
        let (total, sum, best) = self.weighted().fold(
            (0.0, 0.0, 0.0),
            |(total, sum, best), (candidate, weight)| {
                (
                    total + weight,
                    sum + weight * candidate.value.ln(),
                    f64::max(best, weight),
                )
            },
        );
        let (likeliest, uncertainty) = (
            self.likeliest().value,
            ((0.7 - best / total) / 0.3).clamp(0.0, 1.0),
        );
        let shift = uncertainty * (sum / total - likeliest.ln());
        if shift.abs() < UNNOTICED {
            likeliest
        } else {
            likeliest * shift.exp()
        }
    }

    /// The quantile at `share`, if each candidate's probability lies at its `place`.
    pub fn quantile(&self, share: f64, place: impl Fn(&Candidate) -> f64) -> f64 {
        let mut ends: Vec<(f64, f64)> = self.0.iter().map(|it| (place(&it.0), it.1)).collect();
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut below = 0.0;
        let reached = ends.iter().find(|it| {
            below += it.1;
            below >= share
        });
        reached.unwrap_or(&ends[ends.len() - 1]).0
    }
}
