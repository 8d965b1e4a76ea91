//! Distances and offsets between sparse rows.

use std::cell::RefCell;

use ndarray::Array2;

use crate::distance::{NARROW_COLUMNS, RUN, narrow_total, wide_total};
use crate::norm::Norm;
use crate::simd::{Isa, Level, with_isa};
use crate::{Metric, Space};

thread_local! {
    /// One run of differences. It is all zeros between uses.
    static DIFFERENCES: RefCell<[f64; 2 * RUN]> = const { RefCell::new([0.0; 2 * RUN]) };
}

/// A point of some space, and the weight that takes it to working units.
#[derive(Clone, Copy)]
pub(crate) struct Weighted<'s> {
    pub space: &'s Space<'s>,
    pub point: usize,
    pub weight: f64,
}

impl Weighted<'_> {
    /// Calls `each` with the column and working value of every entry, in order.
    #[inline(always)]
    pub fn for_each(self, mut each: impl FnMut(usize, f64)) {
        self.space
            .values()
            .for_each_entry(self.point, 0..usize::MAX, |column, value| {
                each(column, value * self.weight)
            });
    }
}

/// The total between two sparse points, with the bits that the same rows have when dense: each run
/// of columns that is not empty is laid out and summed by the dense routine.
pub(crate) fn total<N: Norm>(a: Weighted<'_>, b: Weighted<'_>) -> f64 {
    let columns = a.space.values().columns();
    let last_run = (columns / RUN).max(1) - 1;
    let rows = [a, b].map(|row| row.space.values().stored_columns(row.point));
    DIFFERENCES.with_borrow_mut(|differences| {
        let (mut sum, mut done) = (0.0, [0, 0]);
        while let Some(&next) = [0, 1]
            .iter()
            .filter_map(|&side| rows[side].get(done[side]))
            .min()
        {
            let run = (next as usize / RUN).min(last_run);
            let (first, end) = (
                run * RUN,
                if run < last_run {
                    (run + 1) * RUN
                } else {
                    columns
                },
            );
            let part = &mut differences[..end - first];
            for (side, (row, sign)) in [(a, 1.0), (b, -1.0)].into_iter().enumerate() {
                let len = rows[side][done[side]..]
                    .iter()
                    .take_while(|&&column| (column as usize) < end)
                    .count();
                let entries = done[side]..done[side] + len;
                row.space
                    .values()
                    .for_each_entry(row.point, entries, |column, value| {
                        part[column - first] += sign * (value * row.weight)
                    });
                done[side] += len;
            }
            sum = N::merge(
                sum,
                match columns {
                    ..=NARROW_COLUMNS => narrow_total::<N, _, _>(part, 1.0, part, 0.0),
                    _ => with_isa!(Level::best(), |isa| run_of::<N, _>(isa, part)),
                },
            );
            part.fill(0.0);
        }
        sum
    })
}

#[inline(always)]
fn run_of<N: Norm, I: Isa>(isa: I, differences: &[f64]) -> f64 {
    wide_total::<N, I, _, _>(
        isa,
        differences,
        differences,
        #[inline(always)]
        |difference, _| difference,
    )
}

impl Space<'_> {
    /// A point in this space's own working units.
    #[inline(always)]
    pub(crate) fn weighted(&self, point: usize) -> Weighted<'_> {
        Weighted {
            space: self,
            point,
            weight: self.weight(point),
        }
    }

    /// Adds the offsets of sparse rows, times `scale`, to the zeros in `out`.
    pub(crate) fn sparse_offsets(
        &self,
        centre: usize,
        neighbors: &[u32],
        scale: f64,
        out: &mut [f64],
    ) {
        for (row, &neighbor) in out.chunks_exact_mut(self.values().columns()).zip(neighbors) {
            self.weighted(neighbor as usize)
                .for_each(|column, value| row[column] = value);
            self.weighted(centre)
                .for_each(|column, value| row[column] -= value);
            row.iter_mut().for_each(|offset| *offset *= scale);
        }
    }

    /// The offsets are dense in the centre's own columns, and elsewhere they are the neighbours'
    /// entries. Multiplying the two parts apart avoids the cancellation of the law of cosines.
    pub(crate) fn sparse_gram(
        &self,
        centre: usize,
        neighbors: &[u32],
        scale: f64,
        out: &mut Vec<f64>,
    ) {
        const ELSEWHERE: u32 = u32::MAX;
        let (k, own) = (neighbors.len(), self.values().stored_columns(centre));
        let mut places = vec![ELSEWHERE; self.values().columns()];
        own.iter()
            .zip(0..)
            .for_each(|(&column, place)| places[column as usize] = place);
        let mut shared = Array2::zeros((k + 1, own.len().max(1)));
        let mut starts = vec![0_u32; places.len() + 1];
        for (mut row, &point) in shared
            .rows_mut()
            .into_iter()
            .zip([centre as u32].iter().chain(neighbors))
        {
            self.weighted(point as usize)
                .for_each(|column, value| match places[column] {
                    ELSEWHERE => starts[column + 1] += 1,
                    place => row[place as usize] = value,
                });
        }
        let others: Vec<u32> = (1..=k as u32).collect();
        Space::unchecked(shared.into(), Metric::Euclidean).gram(0, &others, 1.0 / scale, out);

        (1..starts.len()).for_each(|column| starts[column] += starts[column - 1]);
        let mut entries = vec![(0_u32, 0.0); starts[places.len()] as usize];
        let mut ends = starts.clone();
        for (row, &neighbor) in neighbors.iter().enumerate() {
            let products = &mut out[row * k..][..k];
            self.weighted(neighbor as usize).for_each(|column, value| {
                if places[column] == ELSEWHERE {
                    let value = value * scale;
                    entries[ends[column] as usize] = (row as u32, value);
                    ends[column] += 1;
                    for &(earlier, other) in
                        &entries[starts[column] as usize..ends[column] as usize]
                    {
                        products[earlier as usize] += value * other;
                    }
                }
            });
        }
        for row in 1..k {
            (0..row).for_each(|column| out[column * k + row] = out[row * k + column]);
        }
    }
}
