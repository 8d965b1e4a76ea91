//! One function for each subcommand.

mod compare;
mod methods;
mod queries;
mod raw;
mod results;
mod study;
mod synth;

use clap::CommandFactory;
use conedim::{Feature, Task};

use crate::arguments::{Cli, Command};
use crate::failure::{Failure, Result};
use crate::output::Destination;

pub fn run(Cli { command, run }: Cli) -> Result {
    if let Some(threads) = run.threads {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build_global();
        pool.map_err(|error| Failure::Usage(format!("cannot start {threads} threads: {error}")))?;
    }
    match command {
        Command::Estimate {
            methods,
            queries,
            study,
        } => {
            let task = Task::estimate(&methods)?;
            match queries {
                Some(queries) => queries::run(&task, &queries, &study, &run),
                None => study::run(task, &study, &run),
            }
        }
        Command::Compare(arguments) => compare::run(&arguments, &run),
        Command::Boundary {
            method,
            dimension,
            study,
        } => {
            let task = Task::detect(Feature::Boundary, &with_dimension(method, dimension))?;
            study::run(task, &study, &run)
        }
        Command::Intersections {
            method,
            dimension,
            study,
        } => {
            let task = Task::detect(Feature::Intersection, &with_dimension(method, dimension))?;
            study::run(task, &study, &run)
        }
        Command::Separate {
            method,
            dimension,
            study,
        } => study::run(
            Task::separate(&with_dimension(method, dimension))?,
            &study,
            &run,
        ),
        Command::Neighbors(arguments) => raw::neighbors(&arguments, &run),
        Command::Pairs(arguments) => raw::pairs(&arguments, &run),
        Command::Synth(arguments) => synth::run(&arguments, run.seed),
        Command::Methods { name, json } => methods::run(name.as_deref(), json),
        Command::Completions { shell } => {
            // The generator panics when a write fails, so it is not given the pipe itself.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "conedim", &mut script);
            Destination::Stdout.write(|out| out.write_all(&script))
        }
    }
}

/// `--dimension` is the method's parameter of that name.
fn with_dimension(method: String, dimension: Option<usize>) -> String {
    let separator = if method.contains(':') { ',' } else { ':' };
    match dimension {
        Some(dimension) => format!("{method}{separator}dimension={dimension}"),
        None => method,
    }
}
