//! Several data sets, read on the same terms so that their dimensions can be set side by side.

mod profile;
mod terms;

pub(super) use profile::Profiler;
pub(super) use terms::{Resampling, Terms};

use super::task::{Estimators, PerRow};
use super::{Compared, Finding, Input, Options, Outcome, Source, Study};
use crate::auto::{Scaling, has_mixed_units};
use crate::periods::Periods;
use crate::series::{Embed, Embedding};
use crate::{Error, Note, NoteCode, Points, Result, Subject, Verdict, neighbors};

/// One of the inputs of [`compare`].
#[derive(Debug, Clone)]
pub struct DataSet<'a> {
    /// What the results call it.
    pub name: String,
    /// Its points, one per row.
    pub points: Points<'a>,
    /// What its reader knows.
    pub source: Source,
}

/// Estimates the dimension of each of `sets` at one scale, and the change from each to the next.
///
/// The first of `methods` gives the values. `auto` picks a scale for each data set, so with it, or
/// with no method, `mle` gives them and `auto` stands beside it. Rows at the same position are left
/// out together, which makes a difference sharper where they correspond and does no harm elsewhere.
pub fn compare<S: AsRef<str>>(
    sets: Vec<DataSet<'_>>,
    methods: &[S],
    options: &Options,
) -> Result<Outcome> {
    let methods = Estimators::compared(methods)?;
    let is_adaptive = methods.subject() == Subject::Set;
    if sets.len() < 2 {
        let message = "a comparison needs at least two data sets";
        return Err(Error::Usage(message.into()));
    }
    let rows_of = |set: &DataSet<'_>| set.points.rows() + set.source.dropped_rows.len();
    let longest = sets.iter().map(rows_of).max().unwrap_or(0);
    let mut notes = Vec::new();
    let mut options = wrapping_alike(&sets, options, &mut notes)?;
    let mut studies = Vec::new();
    for DataSet {
        name,
        points,
        source,
    } in sets
    {
        let study = Study::new(points, source, &options).and_then(|study| {
            let fewest = Terms::FEWEST_POINTS;
            study.analysis.require_points(fewest, "a comparison")?;
            Ok(study)
        });
        let study = study.map_err(|error| about(&name, error))?;
        options = embedding_alike(options, study.input.embedding);
        studies.push((name, study));
    }

    let is_mixed = |(_, study): &&(String, Study<'_>)| has_mixed_units(&study.analysis);
    let standardize = is_adaptive
        && options.scale == Scaling::Auto
        && 2 * studies.iter().filter(is_mixed).count() > studies.len();
    let sizes = studies.iter().map(|(_, study)| study.analysis.len());
    let terms = Terms::new(sizes, longest, standardize, options.seed)
        .expect("each data set has enough points");
    notes.extend(terms.notes());
    let resampling = Resampling::of(&options, longest);
    let first = is_adaptive.then(|| Box::new(terms.method()) as _);
    let [asked, companions] = methods.into_unscaled(first);
    let profiler = Profiler::new(asked[0].as_ref(), &terms, studies.len());
    let (mut results, mut profile) = (Vec::new(), Vec::new());
    for (name, study) in studies {
        let read = || {
            let study = terms.impose(&study, terms.default_sample().filter(|_| is_adaptive))?;
            profiler.prepare(&study)?;
            let mut outcome = study.estimate(&asked, &companions, PerRow::None)?;
            outcome.add_source(&study.source);
            let estimate = &outcome.estimates()[0];
            Ok((
                profiler.measure(&name, &study, estimate, resampling)?,
                outcome,
            ))
        };
        let (measured, outcome) = read().map_err(|error| about(&name, error))?;
        results.push(Compared {
            name,
            standard_error: measured.standard_error(),
            outcome,
        });
        profile.push(measured);
    }

    let inputs = || results.iter().map(|result| &result.outcome.input);
    let shape = [
        inputs().map(|input| input.rows).sum(),
        inputs().map(|input| input.columns).max().unwrap_or(0),
    ];
    let verdicts = results.iter().map(|result| result.outcome.verdict);
    Ok(Outcome {
        verdict: verdicts.max().unwrap_or(Verdict::Unreliable),
        notes,
        input: Input::new(shape, &Source::default(), &options),
        finding: Finding::Comparison {
            results,
            comparison: profiler.comparison(profile),
        },
        per_row: Vec::new(),
    })
}

/// `options` without the guess at which columns wrap, unless it comes out the same for all `sets`.
fn wrapping_alike(
    sets: &[DataSet<'_>],
    options: &Options,
    notes: &mut Vec<Note>,
) -> Result<Options> {
    options.check()?;
    let mut options = options.clone();
    if options.period == Periods::Auto {
        let wrapped = |set: &DataSet<'_>| -> Result<Vec<(usize, f64)>> {
            let periods = options.periods(&set.points, set.source.names.as_deref())?;
            let numbered = periods.into_iter().enumerate();
            Ok(numbered.filter_map(|(at, it)| Some((at, it?))).collect())
        };
        let all = sets.iter().map(wrapped).collect::<Result<Vec<_>>>()?;
        let differ = all.iter().any(|it| *it != all[0]);
        if differ {
            let message = "Some columns look like angles in only some of the data sets, so none \
                           was wrapped. Set `period` if they are.";
            notes.push(Note::new(NoteCode::Reading, message));
        }
        if differ || all[0].is_empty() {
            options.period = Periods::None;
        }
    }
    Ok(options)
}

/// `options` with whatever they left open about an embedding settled as in `embedding`.
pub(super) fn embedding_alike(options: Options, embedding: Option<Embedding>) -> Options {
    match embedding {
        None => options,
        Some(embedding) => Options {
            embed: Some(Embed::Dimension(embedding.dimension)),
            delay: Some(embedding.delay),
            theiler: Some(embedding.theiler),
            ..options
        },
    }
}

/// Says which data set a complaint about the data is about.
fn about(name: &str, error: Error) -> Error {
    match error {
        Error::Usage(_) | Error::Neighbors(neighbors::Error::Cancelled) => error,
        _ => Error::Data(format!("{name}: {error}")),
    }
}
