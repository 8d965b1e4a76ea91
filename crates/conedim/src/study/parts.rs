//! One task on each of the groups or windows that the rows were split into.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::compare::{Profiler, Resampling, Terms, embedding_alike};
use super::estimate::{chose_standardizing, failure};
use super::task::Job;
use super::{
    Column, Comparison, Dimensions, Finding, Group, Input, Options, Outcome, Source, Study, Task,
};
use crate::auto::Scaling;
use crate::{Error, Note, Points, Result, Space, Subject, Verdict};

/// Parts of up to this many rows cannot keep several threads busy, so they run side by side.
const SMALL_PART: usize = 4000;
/// How many results wait at a time for their values per row to be merged.
const BATCH: usize = 256;

/// A group or a window.
pub(super) struct Part {
    pub label: String,
    pub span: Option<[usize; 2]>,
    pub rows: Rows,
}

/// A part's rows of the data, ascending.
pub(super) enum Rows {
    Listed(Vec<u32>),
    Run(std::ops::Range<u32>),
}

impl Rows {
    fn to_vec(&self) -> Vec<u32> {
        match self {
            Self::Listed(rows) => rows.clone(),
            Self::Run(rows) => rows.clone().collect(),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Listed(rows) => rows.len(),
            Self::Run(rows) => rows.len(),
        }
    }
}

/// The data that the parts are taken from, with its columns settled.
struct Whole<'w> {
    points: &'w Points<'w>,
    source: &'w Source,
    options: &'w Options,
}

/// Runs `task` on each of the `parts` that the rows were split into by `group_by`.
pub(super) fn run_parts(
    points: &Points<'_>,
    (group_by, parts): (&str, Vec<Part>),
    source: &Source,
    options: &Options,
    task: &Task,
) -> Result<Outcome> {
    if options.distances {
        return Err(Error::Usage(
            "a distance matrix cannot be split into groups or windows".into(),
        ));
    }
    let mut source = source.clone();
    let (points, options) = &options.settle_columns(points.view(), &mut source)?;
    // Checked as a whole, so that an error names a row of the input and not of a group.
    Space::new(points.view(), options.metric)?;
    let whole = Whole {
        points,
        source: &source,
        options,
    };
    let (mut groups, mut per_row) = (Vec::new(), Vec::new());
    for batch in parts.chunks(BATCH) {
        let outcomes = map_parts(&Vec::from_iter(batch), |part| whole.run(part, task))?;
        for (part, mut outcome) in batch.iter().zip(outcomes) {
            let rows = part.rows.to_vec();
            outcome.renumber_rows(|row| rows[row] as usize);
            for column in outcome.per_row.drain(..) {
                merge(&mut per_row, column, &rows, points.rows());
            }
            groups.push(Group {
                group: part.label.clone(),
                span: part.span,
                outcome,
            });
        }
    }
    let (comparison, notes) = whole.compare(&parts, &groups, task)?.unzip();
    let verdicts = groups.iter().map(|group| group.outcome.verdict);
    let mut outcome = Outcome {
        verdict: verdicts.max().unwrap_or(Verdict::Unreliable),
        finding: Finding::Groups {
            group_by: group_by.to_owned(),
            groups,
            comparison,
        },
        notes: notes.unwrap_or_default(),
        input: Input::new([points.rows(), points.columns()], &source, options),
        per_row,
    };
    outcome.add_source(&source);
    Ok(outcome)
}

/// The results in order, or the first part's error, on any number of threads.
fn map_parts<T: Send>(parts: &[&Part], each: impl Fn(&Part) -> Result<T> + Sync) -> Result<Vec<T>> {
    let mut results = Vec::new();
    for run in parts.chunk_by(|a, b| a.rows.len().max(b.rows.len()) <= SMALL_PART) {
        let done: Vec<Result<T>> = run.par_iter().map(|part| each(part)).collect();
        results.extend(done.into_iter().collect::<Result<Vec<T>>>()?);
    }
    Ok(results)
}

impl Whole<'_> {
    fn own_source(&self) -> Source {
        Source {
            names: self.source.names.clone(),
            ..Source::default()
        }
    }

    fn study(&self, part: &Part, options: &Options) -> Result<Study<'static>> {
        let rows = part.rows.to_vec();
        let members = rows.iter().map(|&row| row as usize);
        let options = Options {
            timeline: options.embed.and_then(|_| self.source.timeline(members)),
            ..options.clone()
        };
        Study::new(self.points.select(&rows), self.own_source(), &options)
    }

    /// A part on which the task cannot run gets the reason in place of a result.
    fn run(&self, part: &Part, task: &Task) -> Result<Outcome> {
        match self.study(part, self.options).and_then(|it| it.run(task)) {
            Ok(outcome) => Ok(outcome),
            Err(error @ Error::Usage(_)) => Err(error),
            Err(error) => Ok(Outcome {
                finding: Finding::Dimensions(Dimensions::default()),
                verdict: Verdict::Unreliable,
                notes: vec![failure(error)?],
                input: Input::new(
                    [part.rows.len(), self.points.columns()],
                    &self.own_source(),
                    self.options,
                ),
                per_row: Vec::new(),
            }),
        }
    }

    /// The parts once more, on the same terms, with notes on those. `groups` are their own results.
    fn compare(
        &self,
        parts: &[Part],
        groups: &[Group],
        task: &Task,
    ) -> Result<Option<(Comparison, Vec<Note>)>> {
        let Job::Estimate(methods) = &task.job else {
            return Ok(None);
        };
        // The graph of a series has no neighbourhoods to hold to one scale.
        if methods.subject() == Subject::Graph {
            return Ok(None);
        }
        let size = |group: &Group| group.outcome.input.points.unwrap_or(0);
        let (mut parts, groups): (Vec<&Part>, Vec<&Group>) = parts
            .iter()
            .zip(groups)
            .filter(|(_, group)| size(group) >= Terms::FEWEST_POINTS)
            .unzip();
        let embedding = groups.first().and_then(|it| it.outcome.input.embedding);
        let options = embedding_alike(self.options.clone(), embedding);
        let sizes: Vec<usize> = match embedding {
            // Another embedding makes another number of points.
            Some(_) => map_parts(&parts, |part| {
                let study = unless_unfit(self.study(part, &options))?;
                Ok(study.map_or(0, |it| it.analysis.len()))
            })?,
            None => groups.iter().map(|group| size(group)).collect(),
        };
        let first_estimates = groups
            .iter()
            .filter_map(|it| it.outcome.estimates().first());
        let standardize = options.scale == Scaling::Auto
            && 2 * first_estimates.filter(|it| chose_standardizing(it)).count() > groups.len();
        let longest = parts.iter().map(|part| part.rows.len()).max().unwrap_or(0);
        let Some(terms) = Terms::new(sizes.into_iter(), longest, standardize, options.seed) else {
            return Ok(None);
        };

        let numbers: Option<Vec<f64>> = parts.iter().map(|it| it.label.parse().ok()).collect();
        parts.sort_by(|a, b| natural_order(&a.label, &b.label, numbers.is_some()));
        // The error of a method with no local formula would cost twenty times the parts' own results.
        let (first, default) = (methods.asked(Scaling::None)[0].as_ref(), terms.method());
        let is_local = first.subject() == Subject::Points && first.info().pointwise;
        let method = if is_local { first } else { &default };
        let profiler = Profiler::new(method, &terms, parts.len());
        let measured = map_parts(&parts, |part| {
            let resampling = match part.span {
                Some([first_row, _]) => Resampling::Stretches {
                    first_row,
                    rows: longest,
                },
                None => Resampling::of(&options, part.rows.len()),
            };
            unless_unfit(self.study(part, &options).and_then(|study| {
                study
                    .analysis
                    .require_points(terms.points, "a comparison")?;
                let study = terms.impose(&study, terms.default_sample().filter(|_| !is_local))?;
                profiler.prepare(&study)?;
                let estimate = study.analysis.run(method)?;
                profiler.measure(&part.label, &study, &estimate, resampling)
            }))
        })?;
        let measured: Vec<_> = measured.into_iter().flatten().collect();
        Ok((measured.len() >= 2).then(|| (profiler.comparison(measured), terms.notes().collect())))
    }
}

/// `None` for a part that cannot be read on the common terms. Only cancellation stays an error.
fn unless_unfit<T>(result: Result<T>) -> Result<Option<T>> {
    result
        .map(Some)
        .or_else(|error| failure(error).map(|_| None))
}

/// `-1` before `0.5` if all the labels are numbers, and otherwise `layer2` before `layer10`.
fn natural_order(a: &str, b: &str, are_numbers: bool) -> Ordering {
    match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) if are_numbers => a.total_cmp(&b),
        _ => natord::compare(a, b),
    }
}

/// Puts a part's values at its `rows` in the column of the same name.
fn merge(columns: &mut Vec<Column>, part: Column, rows: &[u32], total_rows: usize) {
    let position = columns
        .iter()
        .position(|column| column.name == part.name)
        .unwrap_or_else(|| {
            columns.push(Column::new(
                &part.name,
                part.kind,
                vec![f64::NAN; total_rows],
            ));
            columns.len() - 1
        });
    for (&row, value) in rows.iter().zip(part.values) {
        if !value.is_nan() {
            columns[position].values[row as usize] = value;
        }
    }
}
