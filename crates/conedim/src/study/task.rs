//! What to do with the data.

use crate::auto::Scaling;
use crate::classical::Mle;
use crate::structure::Separate;
use crate::{
    Argument, Detector, Duplicates, Estimator, Feature, Method, Needs, Options, Result, Subject,
    registry,
};

/// Shown beside `auto` when the user names no method: the conical paper's three estimators.
const COMPANIONS: [&str; 3] = ["cdim", "mle", "slope"];

/// A job with its methods. It is checked when it is made, before any data is read.
pub struct Task {
    pub(super) job: Job,
    pub(super) per_row: PerRow,
}

pub(super) enum Job {
    Estimate(Estimators),
    Detect(Box<dyn Detector>),
    Separate(Separate),
}

/// Which rows get a value in the outcome.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PerRow {
    None,
    EnoughToDraw,
    All,
}

pub(super) struct Estimators {
    /// At least one. The first gives the answer.
    asked: Vec<Box<dyn Estimator>>,
    /// The same methods for data whose scale the user has chosen, which none of them may change.
    unscaled: Vec<Box<dyn Estimator>>,
    /// Run on a sample, for comparison only.
    pub companions: Vec<Box<dyn Estimator>>,
    /// Gives a profile across data sets where the first method cannot.
    at_one_scale: Mle,
}

impl Estimators {
    fn new<S: AsRef<str>>(asked: &[S], companions: &[S]) -> Result<Self> {
        let all = |methods: &[S]| -> Result<Vec<_>> {
            methods
                .iter()
                .map(|method| registry::estimator(method.as_ref()))
                .collect()
        };
        let mut unscaled = all(asked)?;
        for method in &mut unscaled {
            if method
                .parameters()
                .get("scale")
                .is_some_and(|scale| scale == "auto")
            {
                method.set(Argument {
                    key: "scale",
                    value: "none",
                })?;
            }
        }
        Ok(Self {
            asked: all(asked)?,
            unscaled,
            companions: all(companions)?,
            at_one_scale: Mle::default(),
        })
    }

    /// The methods for a comparison, and whether the user left the columns' units to it. One that
    /// chooses its own scale for each data set cannot come first.
    pub fn comparable<S: AsRef<str>>(methods: &[S]) -> Result<(Self, bool)> {
        let mut names: Vec<&str> = methods.iter().map(AsRef::as_ref).collect();
        let Some(first) = names.first() else {
            return Ok((Self::new(&["mle"], &["auto:scale=none"])?, true));
        };
        let is_adaptive = registry::estimator(first)?.subject() == Subject::Set;
        if is_adaptive {
            names.insert(0, "mle");
        }
        Ok((Self::new(&names, &[])?, is_adaptive))
    }

    /// The method for a profile across groups or windows, which must not cost many times their own
    /// results. The graph of a series has no neighbours, and so no profile.
    pub fn for_profile(&self) -> Option<&dyn Estimator> {
        let first = self.asked[0].as_ref();
        match first.subject() {
            Subject::Graph => None,
            Subject::Points if first.info().pointwise => Some(first),
            _ => Some(&self.at_one_scale),
        }
    }

    pub fn asked(&self, scale: Scaling) -> &[Box<dyn Estimator>] {
        if scale == Scaling::Auto {
            &self.asked
        } else {
            &self.unscaled
        }
    }
}

impl Task {
    fn new(job: Job) -> Self {
        Self {
            job,
            per_row: PerRow::None,
        }
    }

    /// Estimates the dimension with each `name:key=value,...`. With none, it uses `auto` and adds
    /// cdim, the MLE and the correlation slope for comparison.
    pub fn estimate<S: AsRef<str>>(methods: &[S]) -> Result<Self> {
        let estimators = if methods.is_empty() {
            Estimators::new(&["auto"], &COMPANIONS)
        } else {
            Estimators::new(methods, &[])
        };
        Ok(Self::new(Job::Estimate(estimators?)))
    }

    /// Flags the rows that have `feature`.
    pub fn detect(feature: Feature, method: &str) -> Result<Self> {
        Ok(Self::new(Job::Detect(registry::detector(feature, method)?)))
    }

    /// Labels each row with the smooth piece that it lies on.
    pub fn separate(method: &str) -> Result<Self> {
        Ok(Self::new(Job::Separate(registry::separator(method)?)))
    }

    /// Sets whether the outcome has [values for each row](crate::Outcome::per_row). Off by default.
    pub fn per_row(self, per_row: bool) -> Self {
        let per_row = if per_row { PerRow::All } else { PerRow::None };
        Self { per_row, ..self }
    }

    /// Asks for enough values per row to draw a report. On large data, a method that examines a
    /// sample then gives values for that sample alone, which costs next to nothing.
    pub fn for_report(self) -> Self {
        Self {
            per_row: PerRow::EnoughToDraw,
            ..self
        }
    }

    /// Whether any method that was asked for gives a value for each row.
    pub fn is_pointwise(&self) -> bool {
        match &self.job {
            Job::Estimate(methods) => methods.asked.iter().any(|method| method.info().pointwise),
            _ => true,
        }
    }

    /// `options` without the work that this task has no use for: a graph has no duplicates to merge.
    pub fn trim(&self, options: &Options) -> Options {
        let reads_graph = |method: &dyn Estimator| method.subject() == Subject::Graph;
        match &self.job {
            Job::Estimate(methods) if methods.asked.iter().all(|it| reads_graph(it.as_ref())) => {
                Options {
                    duplicates: Duplicates::Keep,
                    ..options.clone()
                }
            }
            _ => options.clone(),
        }
    }

    /// Whether every method that was asked for can run without all the data in memory.
    pub fn can_stream(&self) -> bool {
        self.needs().iter().all(|needs| needs.streams)
    }

    /// The most points that a method examines by default, or `None` if one examines them all.
    pub fn default_sample(&self) -> Option<usize> {
        self.needs()
            .iter()
            .try_fold(0, |most, needs| Some(needs.sample?.max(most)))
    }

    /// What each method that was asked for needs.
    pub(super) fn needs(&self) -> Vec<Needs> {
        match &self.job {
            Job::Estimate(methods) => methods.asked.iter().map(|method| method.needs()).collect(),
            Job::Detect(detector) => vec![detector.needs()],
            Job::Separate(method) => vec![method.needs()],
        }
    }
}
