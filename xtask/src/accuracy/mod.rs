//! Every estimator's error on manifolds of known dimension.

mod score;
mod structure;
mod suites;

use anyhow::Result;
use clap::Args;
use conedim::{Analysis, Settings, registry};

use self::score::{Outcome, Score};
use self::suites::{Case, Suite};

#[derive(Args)]
pub struct Options {
    /// Only these suites [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    suite: Vec<Suite>,
    /// Only these estimators, each as NAME or NAME:KEY=VALUE [default: all]
    #[arg(short, long)]
    method: Vec<String>,
    /// The seed of the manifolds and their samples
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Also list every answer
    #[arg(long)]
    cases: bool,
}

/// Prints two Markdown tables for each suite: the scores, and the error by kind of data. A run
/// that is not narrowed to some suites or methods also scores the structure detectors.
pub fn run(options: &Options) -> Result<()> {
    let mut names = options.method.clone();
    if names.is_empty() {
        let estimators = registry::catalog()
            .into_iter()
            .filter(|entry| entry.command == "estimate");
        names.extend(estimators.map(|entry| entry.info.name.to_owned()));
    }
    let suites = if options.suite.is_empty() {
        &Suite::ALL[..]
    } else {
        &options.suite
    };
    for suite in suites {
        let cases = suite.cases();
        println!("## {} ({} cases)\n", suite.title(), cases.len());
        let mut outcomes = vec![Vec::new(); names.len()];
        for case in &cases {
            for ((name, outcome), all) in names
                .iter()
                .zip(attempt(case, &names, options.seed)?)
                .zip(&mut outcomes)
            {
                if options.cases {
                    println!("    {case}: {name} {outcome}");
                }
                all.push(outcome);
            }
        }
        print_tables(
            &cases,
            names.iter().map(String::as_str).zip(outcomes).collect(),
        );
    }
    if options.suite.is_empty() && options.method.is_empty() {
        println!("## Structure\n\n{}", structure::tables(options.seed)?);
    }
    Ok(())
}

/// Runs each method on one case, with shared searches.
fn attempt(case: &Case, names: &[String], seed: u64) -> Result<Vec<Outcome>> {
    let methods: Vec<_> = names
        .iter()
        .map(|name| registry::estimator(name))
        .collect::<Result<_, _>>()?;
    let settings = Settings {
        pointwise: false,
        ..Settings::default()
    };
    let analysis = Analysis::with_settings(case.draw(seed), settings)?;
    analysis.prepare(methods.iter().map(|method| method.needs()))?;
    let outcome =
        |estimate: conedim::Result<_>| Outcome::new(case.dimension as f64, estimate.ok().as_ref());
    Ok(methods
        .iter()
        .map(|method| outcome(analysis.run(method.as_ref())))
        .collect())
}

fn print_tables(cases: &[Case], mut methods: Vec<(&str, Vec<Outcome>)>) {
    methods.sort_by(|a, b| {
        Score::of(&a.1)
            .mean_error
            .total_cmp(&Score::of(&b.1).mean_error)
    });
    print_header(&[
        "Mean error",
        "Median error",
        "No answer",
        "Reliable",
        "Of those, covered",
    ]);
    for (name, outcomes) in &methods {
        let score = Score::of(outcomes);
        print_row(
            name,
            [
                score.mean_error,
                score.median_error,
                score.unanswered,
                score.reliable,
                score.covered,
            ],
        );
    }

    let mut groups: Vec<&str> = Vec::new();
    for group in (0..3).flat_map(|aspect| cases.iter().map(move |case| case.groups()[aspect])) {
        if !groups.contains(&group) {
            groups.push(group);
        }
    }
    let members = |group: &str| -> Vec<usize> {
        (0..cases.len())
            .filter(|&index| cases[index].groups().contains(&group))
            .collect()
    };
    groups.retain(|group| members(group).len() < cases.len());
    println!("\nMean error by kind of data:\n");
    print_header(&groups);
    for (name, outcomes) in &methods {
        let within = |group: &&str| {
            members(group)
                .iter()
                .map(|&index| outcomes[index])
                .collect::<Vec<_>>()
        };
        print_row(
            name,
            groups
                .iter()
                .map(|group| Score::of(&within(group)).mean_error),
        );
    }
    println!();
}

fn print_header(columns: &[&str]) {
    println!(
        "| Method | {} |\n| --- |{}",
        columns.join(" | "),
        " ---: |".repeat(columns.len())
    );
}

fn print_row(name: &str, shares: impl IntoIterator<Item = f64>) {
    let cell = |share: f64| {
        if share.is_nan() {
            "-".to_owned()
        } else {
            format!("{:.1}%", 100.0 * share)
        }
    };
    println!(
        "| `{name}` | {} |",
        shares.into_iter().map(cell).collect::<Vec<_>>().join(" | ")
    );
}
