//! One task on each group of rows.

use super::parts::{Part, Rows, run_parts};
use super::{Options, Outcome, Source, Task};
use crate::{Error, Points, Result};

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
        rows: Rows::Listed(rows),
    });
    run_parts(
        points,
        (&grouping.column, parts.collect()),
        source,
        options,
        task,
    )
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
