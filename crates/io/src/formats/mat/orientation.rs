//! Whether a MATLAB array has its points in rows or in columns.

use crate::array::{Entry, describe};
use crate::error::{Result, bail};
use crate::{Dataset, PointsIn, ReadOptions};

/// With no more columns than this, and more rows, a matrix is a table of points in rows.
const MAX_PLAIN_COLUMNS: usize = 64;

/// An array this thin holds labels or parameters: a few for each point of another array.
const MAX_ANNOTATIONS: usize = 4;

/// Calls `read` with options that say which way `chosen`, one of `entries`, lies.
pub(crate) fn oriented(
    chosen: &Entry,
    entries: &[Entry],
    options: &ReadOptions,
    read: impl FnOnce(&ReadOptions) -> Result<Dataset>,
) -> Result<Dataset> {
    let points_in = options
        .points_in
        .map_or_else(|| orientation(chosen, entries), Ok)?;
    let mut dataset = read(&ReadOptions {
        points_in: Some(points_in),
        ..options.clone()
    })?;
    if options.points_in.is_none() && points_in == PointsIn::Columns && chosen.shape[0] > 1 {
        let (count, name) = (dataset.matrix.rows(), &chosen.name);
        dataset.notes.push(format!(
            "Read the {count} columns of {name} as the points; `points_in = rows` reads its rows."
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
            "{} is {}, and MATLAB files hold points either way; read {first} points with `points_in = rows`, \
             or {last} with `points_in = columns`",
            chosen.name,
            describe(&chosen.shape)
        ),
    }
}
