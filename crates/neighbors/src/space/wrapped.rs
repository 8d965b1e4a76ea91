//! Columns that wrap, such as angles: a difference is taken the shorter way round.

use ndarray::Array2;

use super::sparse::Weighted;
use crate::norm::Norm;
use crate::points::with_values;
use crate::{Element, Metric, Space};

/// The difference of least size that is equal to `difference`, given the column's period.
#[inline(always)]
fn shortest(difference: f64, period: Option<f64>) -> f64 {
    match period {
        None => difference,
        // Values within one period of each other, as nearly all are, need no division.
        Some(period) if difference.abs() <= period => {
            let around = difference - period.copysign(difference);
            if around.abs() < difference.abs() {
                around
            } else {
                difference
            }
        }
        Some(period) => shortest_of_many_turns(difference, period),
    }
}

#[cold]
fn shortest_of_many_turns(difference: f64, period: f64) -> f64 {
    shortest(difference % period, Some(period))
}

/// The total between two points, in the working units of `b`.
#[inline]
pub(crate) fn total<N: Norm>(a: Weighted<'_>, b: Weighted<'_>, periods: &[Option<f64>]) -> f64 {
    #[inline(always)]
    fn of_rows<N: Norm>(
        a: &[impl Element],
        b: &[impl Element],
        periods: &[Option<f64>],
        weight: f64,
    ) -> f64 {
        let columns = a.iter().zip(b).zip(periods);
        columns.fold(0.0, |total, ((&a, &b), &period)| {
            N::step(total, shortest(a.into() - b.into(), period) * weight)
        })
    }
    let row = |point: usize| point * periods.len()..(point + 1) * periods.len();
    with_values!(a.space.values(), |first| with_values!(
        b.space.values(),
        |second| of_rows::<N>(
            &first[row(a.point)],
            &second[row(b.point)],
            periods,
            b.weight
        )
    ))
}

impl Space<'_> {
    /// Fills `out` with the shortest offsets, times `scale`.
    pub(crate) fn wrapped_offsets(
        &self,
        centre: usize,
        neighbors: &[u32],
        scale: f64,
        periods: &[Option<f64>],
        out: &mut [f64],
    ) {
        let mut origin = vec![0.0; periods.len()];
        self.values().read_row(centre, &mut origin);
        for (row, &neighbor) in out.chunks_exact_mut(periods.len()).zip(neighbors) {
            self.values().read_row(neighbor as usize, row);
            for ((value, origin), &period) in row.iter_mut().zip(&origin).zip(periods) {
                *value = shortest(*value - origin, period) * self.weight(centre) * scale;
            }
        }
    }

    pub(crate) fn wrapped_gram(
        &self,
        centre: usize,
        neighbors: &[u32],
        scale: f64,
        periods: &[Option<f64>],
        out: &mut Vec<f64>,
    ) {
        // The first row stays at the origin.
        let mut offsets = Array2::zeros((neighbors.len() + 1, periods.len()));
        let rest = &mut offsets.as_slice_mut().expect("a new array is row-major")[periods.len()..];
        self.wrapped_offsets(centre, neighbors, scale, periods, rest);
        let others: Vec<u32> = (1..=neighbors.len() as u32).collect();
        Space::unchecked(offsets.into(), Metric::Euclidean).gram(0, &others, 1.0, out);
    }
}
