//! The Hamming distance, which compares values and so needs no working units.

use wide::u8x16;

use crate::points::with_values;
use crate::simd::vectorized;
use crate::{Element, Points, Space};

/// Bytes are compared this many at a time.
const WIDTH: usize = 16;

impl Space<'_> {
    /// Fills `out` with the number of columns in which `query` of `source` differs from each point.
    pub(crate) fn mismatches(
        &self,
        (source, query): (&Space<'_>, usize),
        points: &[u32],
        out: &mut [f64],
    ) {
        let (queries, values) = (source.values(), self.values());
        let pairs = out.iter_mut().zip(points.iter().map(|&it| it as usize));
        if values.is_sparse() {
            return pairs.for_each(|(out, point)| *out = of_sparse(queries, query, values, point));
        }
        let columns = values.columns();
        if let Some((own, bytes)) = source.bytes().zip(self.bytes()) {
            let own = &own[queries.span(query)];
            return vectorized(
                #[inline(always)]
                || {
                    for (out, point) in pairs {
                        *out = of_bytes(own, &bytes[point * columns..]).into();
                    }
                },
            );
        }
        with_values!(queries, |own| with_values!(values, |all| vectorized(
            #[inline(always)]
            || {
                for (out, point) in pairs {
                    *out = of_dense(&own[queries.span(query)], &all[point * columns..]).into();
                }
            }
        )));
    }
}

#[inline(always)]
fn of_dense(a: &[impl Element], b: &[impl Element]) -> u32 {
    let differs = |(&a, &b)| u32::from(Into::<f64>::into(a) != Into::<f64>::into(b));
    a.iter().zip(b).map(differs).sum()
}

/// As [`of_dense`]. `b` may run on into the next rows.
#[inline(always)]
fn of_bytes(a: &[u8], b: &[u8]) -> u32 {
    let Some(a_last) = a.last_chunk::<WIDTH>() else {
        return a.iter().zip(b).map(|(a, b)| u32::from(a != b)).sum();
    };
    let b = &b[..a.len()];
    let equal =
        |a: &[u8; WIDTH], b: &[u8; WIDTH]| u8x16::new(*a).simd_eq(u8x16::new(*b)).to_bitmask();
    // The columns left over are the last sixteen, less those that a whole block holds.
    let left_over =
        equal(a_last, b.last_chunk().expect("it is as long")) >> (WIDTH - a.len() % WIDTH);
    let mut same = left_over.count_ones();
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        same += equal(a, b).count_ones();
    }
    a.len() as u32 - same
}

fn of_sparse(a: &Points<'_>, a_row: usize, b: &Points<'_>, b_row: usize) -> f64 {
    let mut count = 0_u32;
    a.for_each_entry(a_row, 0..usize::MAX, |column, value| {
        count += u32::from(value != 0.0 && value != b.get(b_row, column));
    });
    b.for_each_entry(b_row, 0..usize::MAX, |column, value| {
        count += u32::from(value != 0.0 && a.get(a_row, column) == 0.0);
    });
    count.into()
}
