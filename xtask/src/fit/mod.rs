//! Fitting the model of `conedim-diagnostics` to simulations.

mod descent;
mod examples;

use std::path::Path;

use anyhow::{Result, ensure};
use clap::Args;
use conedim::diagnostics::model::Model;
use rayon::prelude::*;

use self::examples::Example;

/// The networks that are averaged.
const NETWORKS: u64 = 6;
/// One case in this many is kept out of the fit, to calibrate and to check it.
const KEPT_OUT: usize = 12;
/// Fits differ a little between processors, which round differently.
const TOLERANCE: f64 = 1.05;

#[derive(Args)]
pub struct Options {
    /// Write nothing, and fail unless the new fit is as good as the committed one and no better
    #[arg(long)]
    check: bool,
    /// The passes over them
    #[arg(long, default_value_t = 32)]
    epochs: usize,
    /// Keep the profiles in this folder, and use those already there. Only for work on the features
    #[arg(long)]
    profiles: Option<std::path::PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let examples = examples::simulate(options.profiles.as_deref())?;
    let (kept_out, fitted): (Vec<&Example>, Vec<&Example>) =
        examples.iter().partition(|it| it.case % KEPT_OUT == 0);
    let networks = (0..NETWORKS)
        .into_par_iter()
        .map(|seed| descent::fit(&fitted, options.epochs, seed));
    let model = calibrated(Model(networks.collect()), &kept_out);

    println!("| Simulations | Log loss, fitted | Log loss, kept out |\n| --- | ---: | ---: |");
    for plan in crate::simulation::FITTED {
        let [fitted, kept_out] = [&fitted, &kept_out].map(|examples| {
            let own: Vec<&Example> = examples
                .iter()
                .copied()
                .filter(|it| it.plan == plan.name)
                .take(1000)
                .collect();
            loss(&model, &own)
        });
        println!("| {} | {fitted:.3} | {kept_out:.3} |", plan.name);
    }
    let new = loss(&model, &kept_out);
    println!("| all | | {new:.3} |");
    if options.check {
        let old = loss(Model::fitted(), &kept_out);
        ensure!(
            (new / old).max(old / new) < TOLERANCE,
            "the committed model has a loss of {old:.3}; run `cargo xtask fit`"
        );
    } else {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../crates/diagnostics/src/model/weights.bin");
        std::fs::write(path, model.to_bytes())?;
    }
    Ok(())
}

/// The mean negative log of the probability that `model` gives to the truth.
fn loss(model: &Model, examples: &[&Example]) -> f64 {
    let one = |example: &&Example| {
        -f64::from(
            model
                .probabilities(example.features.view())
                .dot(&example.credit)
                .max(1e-9),
        )
        .ln()
    };
    examples
        .par_iter()
        .map(one)
        .collect::<Vec<_>>()
        .iter()
        .sum::<f64>()
        / examples.len() as f64
}

/// `model` with its scores scaled to do best on examples that it was not fitted to (Guo and others, 2017).
fn calibrated(model: Model, kept_out: &[&Example]) -> Model {
    let scaled = |tenths: u8| {
        let mut scaled = model.clone();
        for network in &mut scaled.0 {
            network.0.last_mut().expect("a network has layers").weights *= f32::from(tenths) / 10.0;
        }
        (loss(&scaled, kept_out), scaled)
    };
    (5..=10)
        .map(scaled)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("some scales")
        .1
}
