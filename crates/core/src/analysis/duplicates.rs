//! Merging rows that coincide, exactly or nearly, into distinct points.

use conedim_neighbors::{Index, Search, Space};

use crate::local::median;
use crate::{Centres, Note, NoteCode, Result};

/// The point of a row that has none.
pub(super) const LEFT_OUT: u32 = u32::MAX;

/// How many points are probed for near-copies. Rarer ones than this finds barely move an estimate.
const PROBES: usize = 128;
/// A group of near-copies is seen as one only if it has at most this many members.
const LARGEST_GROUP: usize = 32;

/// The way from input rows to distinct points and back.
#[derive(Debug)]
pub(super) struct RowMap {
    /// Empty for a part of streamed data, whose rows are too many to list.
    pub point_of_row: Vec<u32>,
    /// The first row of each point, ascending.
    pub row_of_point: Vec<u32>,
    pub rows: usize,
}

impl RowMap {
    /// From each row's first copy. `None` if every row is its own.
    fn new(first_copies: &[u32]) -> Option<Self> {
        if first_copies
            .iter()
            .enumerate()
            .all(|(row, &first)| first as usize == row)
        {
            return None;
        }
        let mut map = Self {
            point_of_row: Vec::new(),
            row_of_point: Vec::new(),
            rows: first_copies.len(),
        };
        for (row, &first) in first_copies.iter().enumerate() {
            if first as usize == row {
                map.point_of_row.push(map.row_of_point.len() as u32);
                map.row_of_point.push(first);
            } else {
                map.point_of_row.push(map.point_of_row[first as usize]);
            }
        }
        Some(map)
    }

    /// This merge followed by another.
    fn then(self, next: &Self) -> Self {
        let through = |from: &[u32], to: &[u32]| from.iter().map(|&at| to[at as usize]).collect();
        Self {
            point_of_row: through(&self.point_of_row, &next.point_of_row),
            row_of_point: through(&next.row_of_point, &self.row_of_point),
            rows: self.rows,
        }
    }

    fn merged(&self) -> usize {
        self.point_of_row.len() - self.row_of_point.len()
    }
}

/// The index of the distinct points, the map to them if any rows were merged, and notes saying so.
pub(super) fn merge<'a>(
    mut space: Space<'a>,
    index_of: impl Fn(Space<'a>) -> Index<'a>,
) -> Result<(Index<'a>, Option<RowMap>, Vec<Note>)> {
    let mut notes = Vec::new();
    let exact = RowMap::new(&space.first_copies());
    if let Some(map) = &exact {
        let message = match map.merged() {
            1 => "1 row repeats an earlier row and was merged with it.".to_owned(),
            count => format!("{count} rows repeat earlier rows and were merged with them."),
        };
        notes.push(Note::new(NoteCode::Duplicates, message));
        space = space.select(&map.row_of_point);
    }
    let index = index_of(space);
    let Some(radius) = near_copy_radius(&index)? else {
        return Ok((index, exact, notes));
    };
    let Some(near) = RowMap::new(&first_near_copies(&index, radius)?) else {
        return Ok((index, exact, notes));
    };
    let message = format!(
        "Near-copies of earlier rows were merged with them: {} in all, each within {radius:.1e} of \
         its original and far closer than other neighbours.",
        near.merged()
    );
    notes.push(Note::new(NoteCode::NearDuplicates, message));
    let distinct = index.space().select(&near.row_of_point);
    drop(index);
    let map = match exact {
        Some(exact) => exact.then(&near),
        None => near,
    };
    Ok((index_of(distinct), Some(map), notes))
}

/// The distance below which points are copies of each other, if the data shows one.
///
/// Closeness alone proves nothing, since a dense curve has very close points too. Copies give
/// themselves away by an empty range of distances between them and all true neighbours.
pub(crate) fn near_copy_radius(index: &Index<'_>) -> Result<Option<f64>> {
    let points = index.space().len();
    if points < 4 {
        return Ok(None);
    }
    // A fixed seed: which points exist must not depend on the seed of the sample.
    let probes = Centres::sample(points, PROBES, 0);
    let search = Search::new(LARGEST_GROUP.min(points - 1));
    let graph = index.nearest(
        &probes
            .chosen()
            .map_or(search, |probes| search.queries(probes)),
    )?;
    let mut distances: Vec<f64> = graph
        .rows()
        .flat_map(|row| row.distances)
        .copied()
        .collect();
    let tiny = 1e-3 * median(distances.iter().copied());
    if distances.iter().all(|&distance| distance > tiny) {
        return Ok(None);
    }
    distances.sort_unstable_by(f64::total_cmp);
    distances.dedup();
    let gaps = distances
        .windows(2)
        .zip(1..)
        .take_while(|(pair, _)| pair[0] <= tiny);
    let radius = gaps.filter_map(|(pair, below)| {
        // On a curve, the worst case among manifolds, the chance of this gap is gap^-below.
        let gap = pair[1] / pair[0];
        (gap >= 100.0 && gap.powi(below) >= 1e6).then(|| (pair[1] / 20.0).min(10.0 * tiny))
    });
    Ok(radius.last())
}

fn first_near_copies(index: &Index<'_>, radius: f64) -> Result<Vec<u32>> {
    let k = LARGEST_GROUP.min(index.space().len() - 1);
    let graph = index.nearest(&Search::new(k).within(radius))?;
    let first = graph.rows().zip(0..).map(|(row, point)| {
        // A full row belongs to a dense cluster with a shape of its own, not to a few copies.
        let copies = if row.indices.len() < k {
            row.indices
        } else {
            &[]
        };
        copies.iter().copied().fold(point, u32::min)
    });
    Ok(first.collect())
}
