//! A user's data after the table rules, with the options that go with it.

use conedim::{Grouping, LeftOut, Metric, Options, Points, Source};
use conedim_io::{Content, Dataset, Groups, Plan, ReadOptions, Reason};
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;

use crate::arrays::Array;
use crate::failure::{Failure, Result};
use crate::json::to_json;
use crate::outcome::{Outcome, Report};
use crate::study::{Study, Task};
use crate::work::{Runner, configure};

/// The columns to load, the column of group labels, and the other columns with their reasons.
type Planned = (Vec<usize>, Option<usize>, Vec<(String, String)>);

/// The indices, the distances, and the recall unless they are exact.
type Graph<'py> = (
    Bound<'py, PyArray2<i64>>,
    Bound<'py, PyArray2<f64>>,
    Option<f64>,
);

/// The words for what a column holds. Any other word is for text.
const KINDS: [(&str, Content); 7] = [
    ("number", Content::Number),
    ("vector", Content::Vector),
    ("date", Content::Other(Reason::Date)),
    ("label", Content::Other(Reason::Label)),
    ("index", Content::Other(Reason::Counter)),
    ("nested", Content::Other(Reason::Nested)),
    ("empty", Content::Other(Reason::Empty)),
];

/// The kinds of the columns that an Arrow schema's metadata rules out. Either text may be empty.
#[pyfunction]
pub fn declared_kinds(pandas: &str, huggingface: &str) -> Vec<(String, &'static str)> {
    let word = |reason| {
        KINDS
            .iter()
            .find(|&&(_, content)| content == Content::Other(reason))
            .map_or("text", |(word, _)| word)
    };
    let declared = conedim_io::declared_columns(Some(pandas), Some(huggingface));
    declared
        .into_iter()
        .map(|(name, reason)| (name, word(reason)))
        .collect()
}

/// Chooses columns from their names and kinds, as the command does for a file.
#[pyfunction]
pub fn plan_columns(
    names: Vec<String>,
    kinds: Vec<String>,
    columns: Vec<String>,
    group_by: Option<String>,
) -> Result<Planned> {
    let content = |kind: &String| {
        KINDS
            .iter()
            .find(|(word, _)| word == kind)
            .map_or(Content::Other(Reason::Text), |&(_, content)| content)
    };
    let options = ReadOptions {
        columns,
        group_by,
        ..ReadOptions::default()
    };
    let plan = Plan::new(
        &names,
        &kinds.iter().map(content).collect::<Vec<_>>(),
        &options,
    )?;
    Ok((
        plan.data,
        plan.group,
        plan.left_out.into_iter().map(described).collect(),
    ))
}

fn described(out: conedim_io::LeftOut) -> (String, String) {
    (out.column, out.reason.to_string())
}

/// The source that leaves out these columns for these reasons.
pub fn source(left_out: Vec<(String, String)>) -> Source {
    let left_out = left_out
        .into_iter()
        .map(|(column, reason)| LeftOut { column, reason });
    Source {
        left_out: left_out.collect(),
        ..Source::default()
    }
}

/// `conedim._tables.Table`: the planned columns as one array, and what is known about them.
#[derive(FromPyObject)]
struct Table {
    values: Py<PyAny>,
    names: Option<Vec<String>>,
    left_out: Vec<(String, String)>,
    /// Whether all the columns are coordinates, whatever the table rules would say.
    exact: bool,
    drop_incomplete: bool,
    /// The name of the column of labels, the distinct labels, and each row's.
    groups: Option<(String, Vec<String>, Vec<usize>)>,
}

fn owned(points: &Points<'_>) -> Points<'static> {
    points.select(&Vec::from_iter(0..points.rows() as u32))
}

enum Values {
    /// The user's own array, borrowed anew for each call.
    Shared(Py<PyAny>),
    Copied(Points<'static>),
}

/// The values of a [`Data`], held so that they can be read without the GIL.
pub enum Held<'d, 'py> {
    Shared(Array<'py>),
    Copied(&'d Points<'static>),
}

impl Held<'_, '_> {
    pub fn points(&self) -> Result<Points<'_>> {
        Ok(match self {
            Self::Shared(array) => array.view()?.points(),
            Self::Copied(points) => points.view(),
        })
    }
}

/// Data that is ready to be studied.
#[pyclass(frozen, module = "conedim._native")]
pub struct Data {
    values: Values,
    pub source: Source,
    grouping: Option<Grouping>,
    pub options: Options,
    pub runner: Runner,
}

impl Data {
    pub fn hold<'py>(&self, py: Python<'py>) -> Result<Held<'_, 'py>> {
        Ok(match &self.values {
            Values::Shared(array) => Held::Shared(array.extract(py)?),
            Values::Copied(points) => Held::Copied(points),
        })
    }

    fn with_points<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Points<'_>) -> Result<T> + Send,
    ) -> Result<T> {
        match &self.values {
            Values::Copied(points) => self.runner.run(py, || work(points.view())),
            Values::Shared(array) => {
                let array: Array<'_> = array.extract(py)?;
                let view = array.view()?;
                self.runner.run(py, || work(view.points()))
            }
        }
    }

    fn study_of<'a>(&self, points: Points<'a>) -> Result<conedim::Study<'a>> {
        Ok(conedim::Study::new(
            points,
            self.source.clone(),
            &self.options,
        )?)
    }
}

#[pymethods]
impl Data {
    #[new]
    #[pyo3(signature = (table, options, threads, clock=None, settle=true))]
    fn new(
        py: Python<'_>,
        table: Table,
        options: &str,
        threads: Option<i64>,
        clock: Option<Vec<String>>,
        settle: bool,
    ) -> Result<Self> {
        let (options, runner) = configure(options, threads)?;
        let Table {
            values,
            mut names,
            mut left_out,
            exact,
            drop_incomplete,
            groups,
        } = table;
        let (group_column, mut groups) = groups
            .map(|(column, labels, of_row)| (column, Groups { labels, of_row }))
            .unzip();
        let array: Array<'_> = values.extract(py)?;
        let view = array.view()?;

        let mut dropped_rows = Vec::new();
        let rules = ReadOptions {
            // Any choice of columns turns the table rules off.
            columns: Vec::from_iter(exact.then(String::new)),
            drop_incomplete,
            keep_gaps: options.fill_gaps,
            keep_constant: options.metric == Metric::Cosine,
            is_series: options.embed.is_some(),
            ..ReadOptions::default()
        };
        // The common array needs nothing removed, and so no copy.
        let is_clean = py.detach(|| {
            view.is_finite() && view.left_out_columns(names.as_deref(), &rules).is_empty()
        });
        let clean = || {
            let dataset =
                Dataset::from_matrix(view.to_matrix(), names.take(), groups.take(), &rules)?;
            left_out.extend(dataset.left_out.into_iter().map(described));
            (names, groups, dropped_rows) = (dataset.names, dataset.groups, dataset.dropped_rows);
            Ok(dataset.matrix.convert())
        };
        let values = if is_clean {
            Values::Shared(values)
        } else {
            Values::Copied(runner.run(py, clean)?)
        };

        let clock = clock.and_then(|cells| {
            let kept = cells
                .iter()
                .enumerate()
                .filter(|(row, _)| dropped_rows.binary_search(row).is_err());
            conedim::series::Timeline::readings(kept.map(|(_, cell)| cell.as_str()))
        });
        let grouping = |(column, Groups { labels, of_row })| Grouping {
            column,
            labels,
            of_row,
        };
        let mut data = Self {
            values,
            source: Source::default(),
            grouping: group_column.zip(groups).map(grouping),
            options,
            runner,
        };
        let mut source = Source {
            names,
            dropped_rows,
            clock,
            ..source(left_out)
        };
        // The columns of queries and of compared data sets are settled together with others'.
        if !settle {
            return Ok(Self { source, ..data });
        }
        let (changed, options) = data.with_points(py, |points| {
            let (points, options) = data.options.settle_columns(points, &mut source)?;
            let is_changed = points.periods().is_some() || (data.options.fill_gaps && !is_clean);
            Ok((is_changed.then(|| owned(&points)), options))
        })?;
        (data.source, data.options) = (source, options);
        if let Some(points) = changed {
            data.values = Values::Copied(points);
        }
        Ok(data)
    }

    /// The first column that was left out as a date or a time.
    fn time_column(&self) -> Option<String> {
        let is_time = |it: &&LeftOut| it.reason == Reason::Date.to_string();
        let found = self.source.left_out.iter().find(is_time);
        found.map(|it| it.column.clone())
    }

    /// What the table rules did, in sentences.
    fn notes(&self) -> Vec<String> {
        self.source
            .to_notes()
            .into_iter()
            .map(|note| note.message)
            .collect()
    }

    fn run(&self, py: Python<'_>, task: &Task, per_row: bool) -> Result<Outcome> {
        let task = task.build()?.per_row(per_row);
        let options = task.trim(&self.options);
        self.with_points(py, |points| {
            Ok(Outcome(match &self.grouping {
                Some(groups) => {
                    conedim::run_groups(&points, groups, &self.source, &options, &task)?
                }
                None if options.window.is_some() => {
                    conedim::run_windows(&points, &self.source, &options, &task)?
                }
                None => conedim::Study::new(points, self.source.clone(), &options)?.run(&task)?,
            }))
        })
    }

    /// The report on an outcome of [`run`](Self::run), with a picture of the points.
    fn report(&self, py: Python<'_>, outcome: &Outcome, call: &str) -> Result<Report> {
        if self.grouping.is_some() || self.options.window.is_some() {
            return Ok(outcome.report(call, None));
        }
        self.with_points(py, |points| {
            Ok(outcome.report(call, Some(&self.study_of(points)?)))
        })
    }

    /// A study of a copy of the points, so that its caches outlast changes to the user's array.
    fn study(&self, py: Python<'_>) -> Result<Study> {
        if self.grouping.is_some() {
            return Err(Failure::value(
                "an Analysis holds one data set, so it takes no group_by",
            ));
        }
        let study = self.with_points(py, |points| self.study_of(owned(&points)))?;
        Ok(Study::new(study, self.runner.clone()))
    }

    /// The neighbours of every row, or of each of `queries`.
    fn neighbors<'py>(
        &self,
        py: Python<'py>,
        k: usize,
        queries: Option<&Self>,
    ) -> Result<Graph<'py>> {
        let held = queries.map(|it| it.hold(py)).transpose()?;
        let rows = held.as_ref().map(Held::points).transpose()?;
        let queries = rows.zip(queries.map(|it| &it.source));
        let (indices, distances, recall) = self.with_points(py, |points| {
            let options = self.options.timed(&self.source, points.rows());
            let graph = match queries {
                Some(queries) => conedim::query_graph((points, &self.source), queries, k, &options),
                None => conedim::neighbor_graph(points, k, &options),
            }?;
            let all = 0..graph.len();
            Ok((
                graph.indices(all.clone()),
                graph.distances(all),
                graph.recall(),
            ))
        })?;
        Ok((indices.into_pyarray(py), distances.into_pyarray(py), recall))
    }

    fn pairs(&self, py: Python<'_>, radii: Vec<f64>) -> Result<String> {
        self.with_points(py, |points| {
            let options = self.options.timed(&self.source, points.rows());
            Ok(to_json(&conedim::pairs(points, &radii, &options)?))
        })
    }
}
