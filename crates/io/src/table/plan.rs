//! Decides from names and types alone which columns a reader has to load.

use crate::error::{Error, Result, bail, error, listing};
use crate::groups::GroupsBuilder;
use crate::{Dataset, LeftOut, Matrix, ReadOptions, Reason, columns};

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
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
#[non_exhaustive]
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
            names: Some(self.data.iter().map(|&at| names[at].clone()).collect()),
            left_out: self.left_out.clone(),
            groups: self.group.map(|_| groups.finish()),
            ..Dataset::new(matrix)
        }
    }

    /// Plans a table with one name and one content for each column.
    ///
    /// Columns that the options name are planned as data whatever they hold, so that the reader
    /// can point to the cell that is not a number.
    pub fn new(names: &[String], contents: &[Content], options: &ReadOptions) -> Result<Self> {
        let group = options.group_by.as_deref().map(|name| find(names, name));
        let (group, mut data, mut left_out) = (group.transpose()?, Vec::new(), Vec::new());
        let has_vectors = contents.contains(&Content::Vector);
        let is_open = |&column: &usize| options.columns.is_empty() && Some(column) != group;
        for column in (0..contents.len()).filter(is_open) {
            let name = || columns::label(Some(names), column);
            match contents[column] {
                Content::Other(reason) => left_out.push(reason.of(name())),
                Content::Number if has_vectors => left_out.push(Reason::BesideVectors.of(name())),
                Content::Number | Content::Vector => data.push(column),
            }
        }
        if has_vectors && data.len() > 1 {
            let (all, first) = (listing(data.iter().map(|&at| &names[at])), &names[data[0]]);
            bail!(
                Ambiguous,
                "several columns hold vectors: {all}; pick one, as in `columns = {first}`"
            );
        }
        for entry in &options.columns {
            let range = entry.split_once("..").filter(|_| !names.contains(entry));
            let (first, last) = range.unwrap_or((entry, entry));
            let (first, last) = (find(names, first)?, find(names, last)?);
            data.extend(first.min(last)..=first.max(last));
        }
        data.sort_unstable();
        data.dedup();
        if data.is_empty() {
            return Err(no_numbers(&left_out));
        }
        Ok(Self {
            data,
            group,
            left_out,
        })
    }
}

pub(crate) fn no_numbers(left_out: &[LeftOut]) -> Error {
    let found = match left_out {
        [] => String::new(),
        _ => format!("; there is only {}", listing(left_out.iter())),
    };
    error!(Unsupported, "no column of numbers was found{found}")
}

/// The column of a file of labels: `wanted`, or the only one besides the row labels of pandas or R.
pub(crate) fn label_column(names: &[String], wanted: Option<&str>) -> Result<usize> {
    match (wanted, names) {
        (Some(wanted), _) => find(names, wanted),
        (None, [_]) => Ok(0),
        (None, [first, _]) if first.is_empty() => Ok(1),
        _ => bail!(
            Ambiguous,
            "the file has the columns {}; name the one with the labels with `group_by`",
            listing(names.iter())
        ),
    }
}

/// A name comes first, then a position, then a name in another case.
pub(crate) fn find(names: &[String], wanted: &str) -> Result<usize> {
    let (wanted, all) = (wanted.trim(), || 0..names.len());
    let mut found = Vec::from_iter(all().filter(|&column| names[column] == wanted));
    match wanted.parse() {
        _ if !found.is_empty() => {}
        Ok(position) if position < names.len() => found.push(position),
        _ => found.extend(all().filter(|&column| names[column].eq_ignore_ascii_case(wanted))),
    }
    match found[..] {
        [column] => Ok(column),
        [] => bail!(
            BadOption,
            "there is no column {wanted:?}; the columns are {}",
            listing(all().map(|column| columns::label(Some(names), column)))
        ),
        _ => bail!(
            Ambiguous,
            "columns {} are all named {wanted:?}; give a position, counting from 0",
            listing(found.iter())
        ),
    }
}
