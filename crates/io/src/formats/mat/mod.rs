//! MATLAB's MAT-file, level 5: what `save -v7`, `save -v6` and `scipy.io.savemat` write.

mod elements;

use std::fs::File;

use elements::{MatFile, Values};

use crate::array::{Entry, choose, describe};
use crate::error::{Result, bail, error};
use crate::{Dataset, PointsIn, ReadOptions};

/// With no more columns than this, and more rows, a matrix is a table of points in rows.
const MAX_PLAIN_COLUMNS: usize = 64;

/// An array this thin holds labels or parameters: a few for each point of another array.
const MAX_ANNOTATIONS: usize = 4;

pub(crate) fn read(file: File, options: &ReadOptions) -> Result<Dataset> {
    let mut file = MatFile::open(file)?;
    let (mut entries, mut variables) = (Vec::new(), Vec::new());
    let mut next = Some(elements::FIRST_VARIABLE);
    while let Some(offset) = next {
        next = file.visit(offset, false, &mut |entry, _| {
            entries.push(entry);
            variables.push(offset);
            Ok(())
        })?;
    }
    let index = choose(&entries, options.array.as_deref())?;
    let chosen = &entries[index];

    let mut dataset = None;
    file.visit(variables[index], true, &mut |entry, values| {
        if entry.name == chosen.name {
            dataset = Some(load(chosen, &entries, values, options)?);
        }
        Ok(())
    })?;
    dataset.ok_or_else(|| error!(Malformed, "the file changed while it was being read"))
}

fn load(
    chosen: &Entry,
    entries: &[Entry],
    values: Values,
    options: &ReadOptions,
) -> Result<Dataset> {
    let name = &chosen.name;
    let (layout, reader, available) = match values {
        Values::Numbers(layout, reader, available) => (layout, reader, available),
        Values::Other(what) => bail!(Unsupported, "{name} is {what}"),
    };
    let points_in = options
        .points_in
        .map_or_else(|| orientation(chosen, entries), Ok)?;
    let oriented = ReadOptions {
        points_in: Some(points_in),
        ..options.clone()
    };
    let mut dataset = layout.read(reader, Some(available), &oriented)?;
    if options.points_in.is_none() && points_in == PointsIn::Columns && chosen.shape[0] > 1 {
        let count = dataset.matrix.rows();
        dataset.notes.push(format!(
            "Read the {count} columns of {name} as the points; --points-in rows reads its rows."
        ));
    }
    Ok(dataset)
}

/// MATLAB users keep points in columns about as often as in rows, so this needs evidence.
fn orientation(chosen: &Entry, entries: &[Entry]) -> Result<PointsIn> {
    let [first, .., last] = chosen.shape[..] else {
        return Ok(PointsIn::Rows);
    };
    let is_matrix = chosen.shape.len() == 2;
    if is_matrix && (last == 1 || (last <= MAX_PLAIN_COLUMNS && first >= last)) {
        return Ok(PointsIn::Rows);
    }
    if is_matrix && (first == 1 || (first <= MAX_ANNOTATIONS && last > MAX_PLAIN_COLUMNS)) {
        return Ok(PointsIn::Columns);
    }
    let is_annotated = |len: usize, least: usize| {
        entries
            .iter()
            .filter(|entry| entry.name != chosen.name && entry.may_be_points)
            .any(|entry| match entry.shape[..] {
                [rows, columns] => {
                    rows.max(columns) == len
                        && (least..=MAX_ANNOTATIONS).contains(&rows.min(columns))
                }
                _ => false,
            })
    };
    // One value for each column may as well be the mean point, and so proves nothing.
    match (is_annotated(first, 1), is_annotated(last, 2)) {
        (true, false) if first != last && first > MAX_PLAIN_COLUMNS => Ok(PointsIn::Rows),
        (false, true) => Ok(PointsIn::Columns),
        _ => bail!(
            Ambiguous,
            "{} is {}, and MATLAB files hold points either way; read {first} points with --points-in rows, \
             or {last} with --points-in columns",
            chosen.name,
            describe(&chosen.shape)
        ),
    }
}
