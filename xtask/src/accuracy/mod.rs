//! Every estimator's error, and how well its verdicts keep their promises, on data of known dimension.

mod real;
mod score;
mod structure;
mod suites;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use conedim::{Analysis, Settings, Subject, registry};
use rayon::prelude::*;

use self::score::{Outcome, Score};
use self::suites::Suite;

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
    /// Score `auto` and one method of each family on a third of the cases, and fail on a regression
    #[arg(long, conflicts_with_all = ["suite", "method"])]
    check: bool,
    /// Score only the boundary, the intersections and the pieces
    #[arg(long, conflicts_with_all = ["suite", "method", "check"])]
    structure: bool,
}

/// One case with each method's answer.
struct Row {
    group: &'static str,
    name: String,
    outcomes: Vec<Outcome>,
}

/// Prints two Markdown tables for each suite: the scores of each method, and those of the first by
/// kind of data. A run that is not narrowed to some suites or methods also scores the detectors.
pub fn run(options: &Options) -> Result<()> {
    if options.check {
        return check(options.seed);
    }
    if options.structure {
        println!("{}", structure::tables(options.seed)?);
        return Ok(());
    }
    let mut names = options.method.clone();
    if names.is_empty() {
        // No suite is a lattice, or knows the dimension of a series' graph.
        let is_of_points = |name: &&str| {
            registry::estimator(name)
                .is_ok_and(|it| matches!(it.subject(), Subject::Points | Subject::Set))
        };
        let estimators = registry::catalog()
            .into_iter()
            .filter(|entry| entry.command == "estimate");
        names.extend(
            estimators
                .map(|entry| entry.info.name)
                .filter(is_of_points)
                .map(String::from),
        );
    }
    let suites = if options.suite.is_empty() {
        Suite::value_variants()
    } else {
        &options.suite
    };
    let mut all = Vec::new();
    for &suite in suites {
        let rows = attempt(suite, &names, options.seed, 1)?;
        println!("## {}\n", suite.title());
        for row in rows.iter().filter(|_| options.cases) {
            names
                .iter()
                .zip(&row.outcomes)
                .for_each(|(name, outcome)| println!("    {}: {name} {outcome}", row.name));
        }
        print_methods(&names, &rows);
        let mut groups: Vec<&str> = rows.iter().map(|row| row.group).collect();
        groups.sort_unstable();
        groups.dedup();
        let of_group = |group| score(rows.iter().filter(|row| row.group == group), 0..1);
        print_table(
            &format!("`{}` on", names[0]),
            groups
                .iter()
                .map(|&group| (group.to_owned(), of_group(group))),
        );
        all.extend(rows);
    }
    if suites.len() > 1 {
        println!("## All suites\n");
        print_methods(&names, &all);
    }
    if options.suite.is_empty() && options.method.is_empty() {
        println!("## Structure\n\n{}", structure::tables(options.seed)?);
    }
    Ok(())
}

/// The quick part. Its bars are the promises of the verdicts, and a little above today's errors.
fn check(seed: u64) -> Result<()> {
    let names = ["auto", "mle", "cdim", "slope"].map(String::from);
    for (suites, most_error, most_score) in [
        (&[Suite::Benchmark, Suite::HeldOut][..], 0.03, 0.5),
        (&[Suite::Product, Suite::Real][..], 0.08, 1.0),
    ] {
        let rows = suites
            .iter()
            .map(|&suite| attempt(suite, &names, seed, 3))
            .collect::<Result<Vec<_>>>()?;
        let rows: Vec<Row> = rows.into_iter().flatten().collect();
        print_methods(&names, &rows);
        let (auto, others) = (score(&rows, 0..1), score(&rows, 1..names.len()));
        ensure!(
            auto.mean_error <= most_error && auto.interval_score <= most_score,
            "`auto` has become less accurate"
        );
        ensure!(
            auto.reliable >= 0.7,
            "`auto` calls too few answers reliable"
        );
        ensure!(
            auto.reliable_covered >= 0.97 && others.reliable_covered >= 0.95,
            "too many reliable intervals miss"
        );
        ensure!(
            others.lower_bounds_true >= 0.95,
            "too many lower bounds are false"
        );
    }
    Ok(())
}

/// Runs each method on one in `stride` of the cases that have a dimension.
fn attempt(suite: Suite, names: &[String], seed: u64, stride: usize) -> Result<Vec<Row>> {
    let methods: Vec<_> = names
        .iter()
        .map(|name| registry::estimator(name))
        .collect::<Result<_, _>>()?;
    let row = |group, name, analysis: Analysis<'_>, truth| {
        analysis.prepare(methods.iter().map(|method| method.needs()))?;
        let outcomes = methods
            .iter()
            .map(|method| Outcome::new(truth, analysis.run(method.as_ref()).ok().as_ref()));
        Ok(Row {
            group,
            name,
            outcomes: outcomes.collect(),
        })
    };
    if let Some(folder) = real::folder().filter(|_| suite == Suite::Real) {
        let real = |case: real::Real| {
            let name = case.array.clone().unwrap_or(case.file.into());
            row(
                case.group,
                name,
                case.load(&folder, Settings::default())?,
                case.truth,
            )
        };
        return real::cases()
            .into_par_iter()
            .step_by(stride)
            .map(real)
            .collect();
    }
    let simulated = suite
        .cases()
        .into_par_iter()
        .step_by(stride)
        .filter_map(|(group, case)| {
            let (points, truth) = case.draw(seed);
            let run = |truth| {
                row(
                    group,
                    case.to_string(),
                    Analysis::with_settings(points, Settings::default())?,
                    truth,
                )
            };
            truth.value().map(run)
        });
    simulated.collect()
}

/// The score of some of the methods together.
fn score<'r>(rows: impl IntoIterator<Item = &'r Row>, methods: std::ops::Range<usize>) -> Score {
    let outcomes = rows
        .into_iter()
        .flat_map(|row| row.outcomes[methods.clone()].to_vec());
    Score::of(&outcomes.collect::<Vec<_>>())
}

fn print_methods(names: &[String], rows: &[Row]) {
    let each = names
        .iter()
        .enumerate()
        .map(|(at, name)| (format!("`{name}`"), score(rows, at..at + 1)));
    let mut scores: Vec<(String, Score)> = each.collect();
    scores.sort_by(|a, b| a.1.mean_error.total_cmp(&b.1.mean_error));
    scores.extend((names.len() > 2).then(|| {
        (
            format!("All but `{}`", names[0]),
            score(rows, 1..names.len()),
        )
    }));
    print_table("Method", scores);
}

fn print_table(heading: &str, rows: impl IntoIterator<Item = (String, Score)>) {
    let rules = " ---: |".repeat(Score::HEADINGS.split('|').count());
    println!("| {heading} | {} |\n| --- |{rules}", Score::HEADINGS);
    rows.into_iter()
        .for_each(|(name, score)| println!("| {name} | {score} |"));
    println!();
}
