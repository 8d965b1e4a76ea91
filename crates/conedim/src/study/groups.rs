//! One task on each group of rows.

use super::estimate::failure;
use super::{Column, Dimensions, Finding, Group, Input, Options, Outcome, Source, Study, Task};
use crate::{Error, Points, Result, Space, Verdict};

/// A label for each row.
#[derive(Debug, Clone)]
pub struct Grouping {
    /// The name of the column that the labels came from.
    pub column: String,
    /// The distinct labels.
    pub labels: Vec<String>,
    /// Each row's position in `labels`.
    pub of_row: Vec<usize>,
}

/// Runs `task` on each group as if its rows were all the data. A group on which the task cannot run
/// gets the reason in place of a result.
pub fn run_groups(
    points: &Points<'_>,
    grouping: &Grouping,
    source: &Source,
    options: &Options,
    task: &Task,
) -> Result<Outcome> {
    options.check()?;
    if options.window.is_some() {
        return Err(Error::Usage(
            "`window` cannot go with `group_by`; choose one".into(),
        ));
    }
    let members = grouping.labels.iter().zip(grouping.members(points.rows())?);
    let parts = members.map(|(label, rows)| Part {
        label: label.clone(),
        span: None,
        rows,
    });
    run_parts(points, (&grouping.column, parts), source, options, task)
}

/// A group or a window.
pub(super) struct Part {
    pub label: String,
    pub span: Option<[usize; 2]>,
    /// Its rows of the data, ascending.
    pub rows: Vec<u32>,
}

/// Runs `task` on each of the parts that the rows were split into by `group_by`.
pub(super) fn run_parts(
    points: &Points<'_>,
    (group_by, parts): (&str, impl Iterator<Item = Part>),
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
    let source = &source;
    // Checked as a whole, so that an error names a row of the input and not of a group.
    Space::new(points.view(), options.metric)?;
    let mut groups = Vec::new();
    let mut per_row = Vec::new();
    for Part { label, span, rows } in parts {
        let own = Source {
            names: source.names.clone(),
            ..Source::default()
        };
        let input = Input::new([rows.len(), points.columns()], &own, options);
        let members = rows.iter().map(|&row| row as usize);
        let options = &Options {
            timeline: options.embed.and_then(|_| source.timeline(members)),
            ..options.clone()
        };
        let mut outcome = match Study::new(points.select(&rows), own, options)
            .and_then(|study| study.run(task))
        {
            Ok(outcome) => outcome,
            Err(error @ Error::Usage(_)) => return Err(error),
            Err(error) => Outcome {
                finding: Finding::Dimensions(Dimensions::default()),
                verdict: Verdict::Unreliable,
                notes: vec![failure(error)?],
                input,
                per_row: Vec::new(),
            },
        };
        outcome.renumber_rows(|row| rows[row] as usize);
        for column in outcome.per_row.drain(..) {
            merge(&mut per_row, column, &rows, points.rows());
        }
        groups.push(Group {
            group: label,
            span,
            outcome,
        });
    }
    let mut outcome = Outcome {
        verdict: groups
            .iter()
            .map(|group| group.outcome.verdict)
            .max()
            .unwrap_or(Verdict::Unreliable),
        finding: Finding::Groups {
            group_by: group_by.to_owned(),
            groups,
        },
        notes: Vec::new(),
        input: Input::new([points.rows(), points.columns()], source, options),
        per_row,
    };
    outcome.add_source(source);
    Ok(outcome)
}

impl Grouping {
    /// The rows of each group.
    fn members(&self, rows: usize) -> Result<Vec<Vec<u32>>> {
        if self.of_row.len() != rows || self.of_row.iter().any(|&group| group >= self.labels.len())
        {
            return Err(Error::Usage(format!(
                "each of the {rows} rows needs one group label"
            )));
        }
        let mut members = vec![Vec::new(); self.labels.len()];
        for (&group, row) in self.of_row.iter().zip(0..) {
            members[group].push(row);
        }
        Ok(members)
    }
}

/// Puts a group's values at its `rows` in the column of the same name.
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
