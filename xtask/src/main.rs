//! Project tasks, run as `cargo xtask NAME`.

mod accuracy;
mod bench;
mod download;
mod fit;
mod reproduce;
mod simulation;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Score every estimator on manifolds of known dimension
    Accuracy(accuracy::Options),
    /// Time conedim and its peers in one run, and check that their answers agree
    Bench(bench::Options),
    /// Fetch the public data sets of datasets/manifest.json
    Download(download::Options),
    /// Fit the model behind `auto` and every verdict to simulations
    Fit(fit::Options),
    /// Regenerate the tables and figures of the two papers
    Reproduce(reproduce::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Accuracy(options) => accuracy::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Download(options) => download::run(&options),
        Task::Fit(options) => fit::run(&options),
        Task::Reproduce(options) => reproduce::run(&options),
    }
}
