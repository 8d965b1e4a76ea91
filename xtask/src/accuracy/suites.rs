//! The data that estimators are scored on.

use clap::ValueEnum;

use crate::simulation::shapes::{Family, NAMED, benchmark, held_out};
use crate::simulation::{Case, FITTED, Plan, Recording, SEALED, Sampling};

const SIZES: [usize; 5] = [500, 1000, 2500, 5000, 10_000];
/// The root mean square length of the noise vector, as a share of the cloud's radius.
const NOISES: [f64; 5] = [0.0, 0.05, 0.0, 0.1, 0.02];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Suite {
    /// Kinds of shape, sampling and recording that played no part in the design of the model
    Sealed,
    /// Public data of known dimension, from the folder that CONEDIM_TEST_DATA names
    Real,
    /// New draws of every combination of shape, sampling and recording that the model is fitted to
    Product,
    /// The 24 manifolds of scikit-dimension, at 2,500 points without noise
    Benchmark,
    /// The same with noise of a tenth of their radius
    NoisyBenchmark,
    /// New draws of the named smooth families that the model is fitted to
    Development,
    /// Smooth families that it is not fitted to
    HeldOut,
}

impl Suite {
    pub fn title(self) -> &'static str {
        match self {
            Self::Sealed => "Sealed kinds",
            Self::Real => "Real data",
            Self::Product => "Shapes, samplings and recordings",
            Self::Benchmark => "Benchmark manifolds",
            Self::NoisyBenchmark => "Benchmark manifolds with noise",
            Self::Development => "Development families",
            Self::HeldOut => "Held-out families",
        }
    }

    /// Its simulated cases, each with the group that it is reported in.
    pub fn cases(self) -> Vec<(&'static str, Case)> {
        match self {
            Self::Sealed => planned(SEALED, 1),
            Self::Real => Vec::new(),
            Self::Product => planned(FITTED, 80),
            Self::Benchmark => listed(&[benchmark::FAMILIES], |_| (2500, 0.0)),
            Self::NoisyBenchmark => listed(&[benchmark::FAMILIES], |_| (2500, 0.1)),
            Self::Development => listed(NAMED, rotating),
            Self::HeldOut => listed(&[held_out::FAMILIES], rotating),
        }
    }
}

fn planned(plans: &'static [Plan], divisor: usize) -> Vec<(&'static str, Case)> {
    plans
        .iter()
        .flat_map(|plan| plan.cases(divisor).map(|case| (plan.name, case)))
        .collect()
}

/// Sizes and noise rotate out of step, so every 25 cases hold every pairing.
fn rotating(index: usize) -> (usize, f64) {
    (
        SIZES[(index + index / 25) % 5],
        NOISES[(index + index / 5) % 5],
    )
}

/// Each family in each of its dimensions, with the size and noise that `setting` gives its index.
fn listed(
    groups: &[&'static [Family]],
    setting: fn(usize) -> (usize, f64),
) -> Vec<(&'static str, Case)> {
    let families = groups.iter().copied().flatten();
    let all = families.flat_map(|family| {
        family
            .dimensions
            .iter()
            .map(move |&dimension| (family, dimension))
    });
    let case = |(index, (family, dimension)): (usize, (&'static Family, usize))| {
        let (points, noise) = setting(index);
        let (sampling, recording) = (Sampling::Random, Recording::Even(noise));
        (
            family.kind,
            Case {
                family,
                dimension,
                points,
                sampling,
                recording,
                stream: index as u64,
            },
        )
    };
    all.enumerate().map(case).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_case_is_finite_and_has_room_for_its_dimension() {
        assert_eq!(Suite::Benchmark.cases().len(), 24);
        for (_, case) in [Suite::Benchmark, Suite::Development, Suite::HeldOut]
            .into_iter()
            .flat_map(Suite::cases)
        {
            let (points, _) = Case { points: 20, ..case }.draw(0);
            assert!(points.iter().all(|value| value.is_finite()), "{case}");
            assert!(
                points.nrows() == 20 && points.ncols() >= case.dimension,
                "{case}"
            );
        }
    }
}
