//! Simulated data sets, as the model sees them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use conedim::Analysis;
use conedim::diagnostics::model::{Candidate, Kind, features};
use conedim::profile::{Effort, Profile};
use ndarray::{Array1, Array2};
use rayon::prelude::*;

use crate::simulation::{Case, FITTED, Truth};

/// The accuracy suites use small seeds, so they share no data with the fit.
const SEED: u64 = 1 << 40;

/// One profile with its right answer.
pub struct Example {
    pub plan: &'static str,
    /// Which of the plan's cases it comes from.
    pub case: usize,
    /// One row for each candidate.
    pub features: Array2<f32>,
    /// How right each candidate is, from 0 to 1.
    pub credit: Array1<f32>,
}

type Measured = (Truth, Vec<Profile>);

/// An example for each effort on each case.
pub fn simulate(folder: Option<&Path>) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for plan in FITTED {
        let (cases, start): (Vec<Case>, _) = (plan.cases(1).collect(), std::time::Instant::now());
        let file = folder.map(|folder| folder.join(plan.name));
        let mut measured: Vec<Measured> = match file.as_ref().filter(|file| file.exists()) {
            Some(file) => postcard::from_bytes(&fs::read(file)?)?,
            None => Vec::new(),
        };
        if let Some(missing @ [_, ..]) = cases.get(measured.len()..) {
            measured.extend(
                missing
                    .par_iter()
                    .map(measure)
                    .collect::<Result<Vec<_>>>()?,
            );
            if let Some(file) = file {
                fs::write(file, postcard::to_stdvec(&measured)?)?;
            }
        }
        let each = measured[..cases.len()]
            .par_iter()
            .enumerate()
            .flat_map_iter(|(case, (truth, profiles))| {
                profiles.iter().map(move |profile| {
                    let candidates = Candidate::all(profile);
                    Example {
                        plan: plan.name,
                        case,
                        features: features(profile, &candidates),
                        credit: credit(&candidates, *truth),
                    }
                })
            });
        examples.par_extend(each);
        eprintln!(
            "{}: {} cases in {:.0?}",
            plan.name,
            cases.len(),
            start.elapsed()
        );
    }
    Ok(examples)
}

fn measure(case: &Case) -> Result<Measured> {
    let (points, truth) = case.draw(SEED);
    let analysis = Analysis::new(points).with_context(|| case.to_string())?;
    let profiles = [
        Profile::of(&analysis, Effort::Full)?,
        Profile::of(&analysis, Effort::Quick)?,
    ];
    Ok((
        truth,
        profiles
            .into_iter()
            .flatten()
            .map(|profile| (*profile).clone())
            .collect(),
    ))
}

fn credit(candidates: &[Candidate], truth: Truth) -> Array1<f32> {
    let closeness = |value: f64, truth: f64, width: f64| {
        (-0.5 * ((value - truth) / width).powi(2)).exp() as f32
    };
    let is_offered = |whole: usize| {
        candidates
            .iter()
            .any(|it| it.kind == Kind::Whole && it.value == whole as f64)
    };
    let one = |candidate: &Candidate| match (truth, candidate.kind) {
        (Truth::Whole(whole), Kind::Whole) => f32::from(candidate.value == whole as f64),
        (Truth::Whole(whole), Kind::Unresolved) => f32::from(!is_offered(whole)),
        (Truth::Fractal(truth), Kind::Whole) => f32::from((candidate.value - truth).abs() < 0.1),
        (Truth::Fractal(truth), Kind::Fractal(_)) => {
            closeness(candidate.value, truth, 0.035 * truth)
        }
        // A fractal that no window reads well has no dimension that the data shows.
        (Truth::Fractal(_), Kind::Varying) => 0.02,
        (Truth::Varying, Kind::Varying) => 1.0,
        _ => 0.0,
    };
    candidates.iter().map(one).collect()
}
