//! Running several estimators on one analysis.

use super::series::is_lone_series;
use super::task::PerRow;
use super::{Column, ColumnKind, Dimensions, Finding, Outcome, Study};
use crate::auto::Scaling;
use crate::series::{Motion, review_motion};
use crate::{
    Analysis, Error, Estimate, Estimator, Note, NoteCode, Result, Subject, Verdict, neighbors,
};

/// The most points that an estimate examines when it only serves as a comparison.
pub(super) const COMPARISON_SAMPLE: usize = 2000;

/// Up to this many rows, a report gets a value for every one.
const DRAWN_IN_FULL: usize = 50_000;

const EMBEDDING_ADVICE: &str = "This single column looks like a time series, but was read as points on a line, \
    which have at most dimension 1. For the dimension of the system behind it, set the `embed` option, for example to 5.";

impl<'a> Study<'a> {
    pub(super) fn estimate(
        &self,
        asked: &[Box<dyn Estimator>],
        companions: &[Box<dyn Estimator>],
        per_row: PerRow,
    ) -> Result<Outcome> {
        self.analysis
            .prepare(asked.iter().map(|method| method.needs()))?;
        // One column has no other space to explore, and a series has a review of its own.
        let motion = match self.series.is_some() || self.analysis.space().columns() == Some(1) {
            true => None,
            false => Motion::of(&self.analysis)?,
        };
        let results: Vec<_> = asked
            .iter()
            .map(|method| self.run_asked(method.as_ref(), per_row, motion))
            .collect();
        // One method that cannot run does not cost the user the others' answers.
        let any_ran = results.iter().any(Result::is_ok);
        let mut estimates = Vec::new();
        for (method, result) in asked.iter().zip(results) {
            estimates.push(match result {
                Err(error) if any_ran && !matches!(error, Error::Usage(_)) => {
                    declined(method.as_ref(), error)?
                }
                result => result?,
            });
        }
        let columns = take_columns(&mut estimates);
        estimates.extend(self.run_companions(companions, &estimates[0], motion)?);

        let first = &estimates[0];
        let (verdict, notes) = (first.verdict, first.notes.clone());
        let dimensions = Dimensions {
            dimension: first.dimension,
            interval: first.interval,
            explanation: first.explanation.clone(),
            linear: estimates.iter().find_map(|estimate| estimate.linear),
            estimates,
            asked: asked.len(),
            queries: None,
        };
        Ok(self.outcome(Finding::Dimensions(dimensions), verdict, notes, columns))
    }

    fn run_asked(
        &self,
        method: &dyn Estimator,
        per_row: PerRow,
        motion: Option<Motion>,
    ) -> Result<Estimate> {
        let sample_suffices = per_row == PerRow::EnoughToDraw && self.input.rows > DRAWN_IN_FULL;
        let sample = self.input.sample.or(method
            .needs()
            .sample
            .filter(|&size| sample_suffices && size < self.input.rows));
        let analysis = self.analysis.with_sample(sample, per_row != PerRow::None);
        let mut estimate = analysis.run(method)?;
        if let (Scaling::Standard, Some(scale)) =
            (self.input.scale, estimate.parameters.get_mut("scale"))
        {
            *scale = "standard".into();
        }
        self.judge_order(method, true, motion, &analysis, &mut estimate)?;
        Ok(estimate)
    }

    /// Judges what `method` made of `analysis` by what the order of the rows shows.
    fn judge_order(
        &self,
        method: &dyn Estimator,
        asked: bool,
        motion: Option<Motion>,
        analysis: &Analysis<'_>,
        estimate: &mut Estimate,
    ) -> Result<()> {
        let analysis = analysis.with_sample(Some(self.comparison_sample()), false);
        if method.subject() != Subject::Graph
            && self.series.is_none()
            && is_lone_series(&self.analysis)
        {
            // A set well below dimension 1, such as a Cantor set, does fit on the line.
            let verdict = if estimate.dimension() < 0.8 {
                Verdict::Reliable
            } else {
                Verdict::LowerBound
            };
            estimate.doubt(verdict, Note::new(NoteCode::Series, EMBEDDING_ADVICE));
        }
        match (&self.series, motion) {
            (Some(embedded), _) => embedded.judge(method, asked, analysis.settings(), estimate),
            (None, Some(motion)) => review_motion(motion, &analysis, method, estimate),
            (None, None) => Ok(()),
        }
    }

    fn run_companions(
        &self,
        companions: &[Box<dyn Estimator>],
        first: &Estimate,
        motion: Option<Motion>,
    ) -> Result<Vec<Estimate>> {
        let analysis = self
            .seen_by(first)?
            .with_sample(Some(self.comparison_sample()), false);
        let possible = companions
            .iter()
            .filter(|method| method.needs().streams || !analysis.is_streamed());
        possible
            .map(|method| {
                let mut estimate = match analysis.run(method.as_ref()) {
                    Ok(estimate) => estimate,
                    Err(error) => return declined(method.as_ref(), error),
                };
                self.judge_order(method.as_ref(), false, motion, &analysis, &mut estimate)?;
                Ok(estimate)
            })
            .collect()
    }

    /// The data as `estimate` saw it: standardised if its method chose that.
    pub(super) fn seen_by(&self, estimate: &Estimate) -> Result<Analysis<'a>> {
        if self.was_standardized_for(estimate) {
            return self.analysis.standardized();
        }
        Ok(self.analysis.with_sample(self.input.sample, false))
    }

    pub(super) fn was_standardized_for(&self, estimate: &Estimate) -> bool {
        chose_standardizing(estimate)
            && self.input.scale == Scaling::Auto
            && !self.analysis.is_streamed()
    }

    fn comparison_sample(&self) -> usize {
        self.input
            .sample
            .unwrap_or(usize::MAX)
            .min(COMPARISON_SAMPLE)
    }
}

pub(super) fn chose_standardizing(estimate: &Estimate) -> bool {
    let scale = estimate.parameters.get("scale");
    scale.is_some_and(|scale| scale == "standard")
}

/// A method's failure as its estimate, unless the user cancelled the work.
fn declined(method: &dyn Estimator, error: Error) -> Result<Estimate> {
    Ok(Estimate::declined(method, failure(error)?))
}

/// An error as the note `failed`, unless the user cancelled the work.
pub(super) fn failure(error: Error) -> Result<Note> {
    if error == Error::Neighbors(neighbors::Error::Cancelled) {
        return Err(error);
    }
    let mut message = format!("{error}.");
    if let Some(first) = message.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    Ok(Note::new(NoteCode::Failed, message))
}

/// The name of each estimate's column: `mle`, then `mle_2` if it was asked for twice.
pub(super) fn column_names(estimates: &[Estimate]) -> Vec<String> {
    let name = |(position, Estimate { method, .. }): (usize, &Estimate)| {
        let earlier = estimates[..position].iter();
        match earlier.filter(|it| it.method == *method).count() {
            0 => method.clone(),
            earlier => format!("{method}_{}", earlier + 1),
        }
    };
    estimates.iter().enumerate().map(name).collect()
}

/// Moves each estimate's values per row into a column.
fn take_columns(estimates: &mut [Estimate]) -> Vec<Column> {
    let mut columns = Vec::new();
    for (name, estimate) in column_names(estimates).iter().zip(estimates) {
        let Some(values) = estimate.pointwise.take() else {
            continue;
        };
        columns.push(Column::new(name, ColumnKind::Dimension, values));
        if let Some(values) = estimate.persistence.take() {
            let name = name.replacen(&estimate.method, "persistence", 1);
            columns.push(Column::new(&name, ColumnKind::Persistence, values));
        }
    }
    columns
}
