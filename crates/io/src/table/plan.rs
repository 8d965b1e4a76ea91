//! Decides from names and types alone which columns a reader has to load.

use crate::error::{Result, bail, listing};
use crate::groups::GroupsBuilder;
use crate::{Dataset, LeftOut, Matrix, ReadOptions, Reason, columns};

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// One number in each row.
    Number,
    /// A list of numbers in each row, such as an embedding.
    Vector,
    /// Anything else, with the reason to leave it out.
    Other(Reason),
}

/// Which columns of a table to load. Public so that data frames get the same choice as files.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The columns to load as numbers, in the file's order.
    pub data: Vec<usize>,
    /// The column that holds the group labels.
    pub group: Option<usize>,
    /// The columns that their type rules out.
    pub left_out: Vec<LeftOut>,
}

impl Plan {
    pub(crate) fn for_array(
        names: Option<&[String]>,
        width: usize,
        options: &ReadOptions,
    ) -> Result<Self> {
        let names = names.map_or_else(|| columns::positions(width), <[_]>::to_vec);
        Self::new(&names, &vec![Content::Number; width], options)
    }

    /// The data set that `matrix` makes, which holds the planned ones of the columns `names`.
    pub(crate) fn dataset(
        &self,
        matrix: Matrix,
        names: &[String],
        groups: GroupsBuilder,
    ) -> Dataset {
        Dataset {
            names: Some(
                self.data
                    .iter()
                    .map(|&column| names[column].clone())
                    .collect(),
            ),
            left_out: self.left_out.clone(),
            groups: self.group.map(|_| groups.groups),
            ..Dataset::new(matrix)
        }
    }

    /// Plans a table with one name and one content for each column.
    ///
    /// Columns that the options name are planned as data whatever they hold, so that the reader
    /// can point to the cell that is not a number.
    pub fn new(names: &[String], contents: &[Content], options: &ReadOptions) -> Result<Self> {
        let group = options
            .group_by
            .as_deref()
            .map(|name| find(names, name))
            .transpose()?;
        let mut plan = Self {
            data: Vec::new(),
            group,
            left_out: Vec::new(),
        };
        let has_vectors = contents.contains(&Content::Vector);
        if options.columns.is_empty() {
            for (column, &content) in contents
                .iter()
                .enumerate()
                .filter(|&(column, _)| Some(column) != group)
            {
                let reason = match content {
                    Content::Other(reason) => reason,
                    Content::Number if has_vectors => Reason::BesideVectors,
                    Content::Number | Content::Vector => {
                        plan.data.push(column);
                        continue;
                    }
                };
                plan.left_out.push(LeftOut {
                    column: columns::label(Some(names), column),
                    reason,
                });
            }
            if has_vectors && plan.data.len() > 1 {
                let vectors = listing(plan.data.iter().map(|&column| &names[column]));
                bail!(
                    Ambiguous,
                    "several columns hold vectors: {vectors}; pick one, as in --columns {}",
                    names[plan.data[0]]
                );
            }
        }
        for entry in &options.columns {
            match entry.split_once("..").filter(|_| !names.contains(entry)) {
                Some((first, last)) => {
                    let (first, last) = (find(names, first)?, find(names, last)?);
                    plan.data.extend(first.min(last)..=first.max(last));
                }
                None => plan.data.push(find(names, entry)?),
            }
        }
        plan.data.sort_unstable();
        plan.data.dedup();
        if plan.data.is_empty() {
            return Err(no_numbers(&plan.left_out));
        }
        Ok(plan)
    }
}

pub(crate) fn no_numbers(left_out: &[LeftOut]) -> crate::Error {
    let found = if left_out.is_empty() {
        String::new()
    } else {
        format!("; there is only {}", listing(left_out.iter()))
    };
    crate::error::error!(Unsupported, "no column of numbers was found{found}")
}

/// The column of a file of labels: `wanted`, or the only one besides the row labels of pandas or R.
pub(crate) fn label_column(names: &[String], wanted: Option<&str>) -> Result<usize> {
    match (wanted, names) {
        (Some(wanted), _) => find(names, wanted),
        (None, [_]) => Ok(0),
        (None, [first, _]) if first.is_empty() => Ok(1),
        _ => bail!(
            Ambiguous,
            "the file has the columns {}; name the one with the labels with --group-by",
            listing(names.iter())
        ),
    }
}

/// A name comes first, then a position, then a name in another case.
pub(crate) fn find(names: &[String], wanted: &str) -> Result<usize> {
    let wanted = wanted.trim();
    let matching = |same: fn(&str, &str) -> bool| -> Vec<usize> {
        (0..names.len())
            .filter(|&column| same(&names[column], wanted))
            .collect()
    };
    let mut found = matching(|a, b| a == b);
    if found.is_empty() {
        found = match wanted.parse() {
            Ok(position) if position < names.len() => vec![position],
            _ => matching(str::eq_ignore_ascii_case),
        };
    }
    match found[..] {
        [column] => Ok(column),
        [] => {
            let all = listing((0..names.len()).map(|column| columns::label(Some(names), column)));
            bail!(
                BadOption,
                "there is no column {wanted:?}; the columns are {all}"
            )
        }
        _ => bail!(
            Ambiguous,
            "columns {} are all named {wanted:?}; give a position, counting from 0",
            listing(found.iter())
        ),
    }
}
