//! The checks that input passes once, on its way into a space.

use rayon::prelude::*;

use crate::distance::between;
use crate::error::check_size;
use crate::norm::LInf;
use crate::points::{Values, with_values};
use crate::simd::vectorized;
use crate::{Element, Error, Points, Result};

/// The most points that a [`Space`](crate::Space) holds.
pub const MAX_POINTS: usize = 2_000_000_000;

/// Values per parallel job: enough that a small input stays on the calling thread.
const CHUNK: usize = 1 << 16;

/// In working units, values between these have differences whose squares are exact.
const TINY: f64 = 1e-130;
pub(super) const HUGE: f64 = 1e140;

/// Data with no larger value, and none that is tiny, is used as it is.
const LARGEST_ORDINARY: f64 = 1e50;

/// What one pass over all values finds.
#[derive(Clone, Copy, Default)]
pub(super) struct Survey {
    /// The largest magnitude, which is not finite if any value is not.
    pub largest: f64,
    /// Whether some value is so small that the square of a difference of such could underflow.
    tiny: bool,
    fractions: bool,
    beyond_f32: bool,
    negatives: bool,
}

impl Survey {
    fn of<T: Element>(values: &[T]) -> Self {
        vectorized(
            #[inline(always)]
            || {
                // As integers, magnitudes keep their order and NaN sorts last.
                let [
                    mut largest,
                    mut fractions,
                    mut beyond_f32,
                    mut signs,
                    mut tiny,
                ] = [0_u64; 5];
                for &value in values {
                    let bits = value.into().to_bits();
                    signs |= bits;
                    largest = largest.max(bits & u64::MAX >> 1);
                    fractions |= bits ^ value.into().trunc().to_bits();
                    if size_of::<T>() > size_of::<f32>() {
                        tiny |= u64::from((bits & u64::MAX >> 1).wrapping_sub(1) < TINY.to_bits());
                        beyond_f32 |= bits ^ f64::from(value.into() as f32).to_bits();
                    }
                }
                Self {
                    largest: f64::from_bits(largest),
                    tiny: tiny != 0,
                    fractions: fractions != 0,
                    beyond_f32: beyond_f32 != 0,
                    negatives: signs >> 63 != 0,
                }
            },
        )
    }

    fn merge(self, other: Self) -> Self {
        Self {
            largest: f64::from_bits(self.largest.to_bits().max(other.largest.to_bits())),
            tiny: self.tiny || other.tiny,
            fractions: self.fractions || other.fractions,
            beyond_f32: self.beyond_f32 || other.beyond_f32,
            negatives: self.negatives || other.negatives,
        }
    }

    pub fn fits_bytes(self) -> bool {
        !self.fractions && !self.negatives && self.largest <= 255.0
    }

    pub fn precision(self) -> f64 {
        if self.fractions && !self.beyond_f32 {
            f32::EPSILON.into()
        } else {
            f64::EPSILON
        }
    }

    /// A power of two that leaves as much room as it can below the largest value.
    pub fn weight(self) -> f64 {
        /// Outside queries may be this many times larger than any point.
        const HEADROOM: f64 = 1e20;
        if self.largest < LARGEST_ORDINARY && !self.tiny {
            return 1.0;
        }
        2f64.powi((((HUGE / HEADROOM).log2() - self.largest.log2()) as i32).min(1000))
    }
}

/// Fails if one far value has left typical points closer than the working units can resolve.
pub(super) fn resolution(points: &Points<'_>, survey: Survey) -> Result<()> {
    const PAIRS: usize = 31;
    let (weight, largest) = (survey.weight(), survey.largest);
    let (rows, columns) = (points.rows(), points.columns());
    let gap = |at: usize| {
        let [a, b] = [2 * at, 2 * at + 1].map(|it| it * rows / (2 * PAIRS));
        let gaps = (0..columns)
            .map(|column| points.get(a, column) - points.get(b.max(a + 1) % rows, column));
        gaps.fold(0.0, |most, gap| gap.abs().max(most))
    };
    let gaps: Vec<f64> = (0..PAIRS).map(gap).filter(|&gap| gap > 0.0).collect();
    // Among ordinary values, a few rows may differ by next to nothing, as probabilities do.
    let tolerated = if largest < LARGEST_ORDINARY {
        gaps.len() / 2
    } else {
        0
    };
    if gaps.iter().filter(|&&gap| gap * weight < TINY).count() <= tolerated {
        return Ok(());
    }
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let size = |&(row, column): &(usize, usize)| points.get(row, column).abs().to_bits();
    let (row, column) = cells.max_by_key(size).expect("there are values");
    Err(Error::TooFar {
        row,
        column,
        value: points.get(row, column),
    })
}

/// A power of two that brings numbers up to `largest` to where their squares are safe.
fn safe_weight(largest: f64) -> f64 {
    if largest == 0.0 || (1e-50..1e50).contains(&largest) {
        return 1.0;
    }
    2f64.powi((-largest.log2() as i32).clamp(-1000, 1000))
}

pub(super) fn survey(points: &Points<'_>) -> Result<Survey> {
    let (rows, columns) = (points.rows(), points.columns());
    if rows == 0 || columns == 0 {
        return Err(Error::Empty { rows, columns });
    }
    check_size(
        "the number of points",
        rows,
        MAX_POINTS,
        "split the data into shards",
    )?;
    if let Values::U8(_) = points.values {
        return Ok(Survey {
            largest: 255.0,
            ..Survey::default()
        });
    }
    let survey = with_values!(points, |values| {
        values
            .par_chunks(CHUNK)
            .map(Survey::of)
            .reduce(Survey::default, Survey::merge)
    });
    if survey.largest.is_finite() {
        return Ok(survey);
    }
    let mut cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let (row, column) = cells
        .find(|&(row, column)| !points.get(row, column).is_finite())
        .expect("the survey met a value that is not finite");
    Err(Error::NotFinite {
        row,
        column,
        value: points.get(row, column),
    })
}

/// One over the length of each row, from what `length` gives for the row times a weight.
pub(super) fn inverse_lengths(
    points: &Points<'_>,
    length: impl Fn(usize, f64) -> f64 + Sync,
) -> Result<Vec<f64>> {
    let columns = points.columns();
    let weights: Vec<f64> = with_values!(points, |values| {
        let rows = (0..points.rows())
            .into_par_iter()
            .with_min_len(CHUNK.div_ceil(columns));
        let inverse_length = |point: usize| {
            let row = &values[points.span(point)];
            let weight = safe_weight(between::<LInf, _, _>(row, 1.0, row, 0.0));
            weight / length(point, weight)
        };
        rows.map(inverse_length).collect()
    });
    match weights.iter().position(|weight| !weight.is_finite()) {
        Some(row) => Err(Error::ZeroVector { row }),
        None => Ok(weights),
    }
}

pub(super) fn distance_matrix(matrix: &Points<'_>, largest: f64) -> Result<()> {
    let (rows, columns) = (matrix.rows(), matrix.columns());
    if rows != columns {
        return Err(Error::NotSquare { rows, columns });
    }
    // Matrices made from an f32 product, or printed with six digits, are this far from exact.
    let slack = 1e-5 * largest;
    let fault = |row: usize, column: usize| {
        let (value, mirror) = (matrix.get(row, column), matrix.get(column, row));
        if row == column {
            // There the product's rounding error appears under a square root.
            (value.abs() > 100.0 * slack).then_some(Error::NotADistance { row, column, value })
        } else if value < 0.0 {
            Some(Error::NotADistance { row, column, value })
        } else {
            ((value - mirror).abs() > slack).then_some(Error::Asymmetric {
                row,
                column,
                value,
                mirror,
            })
        }
    };
    // Bands of rows keep the mirrored reads inside cache lines.
    const BAND: usize = 16;
    let first = (0..rows)
        .into_par_iter()
        .step_by(BAND)
        .find_map_first(|top| {
            (top..rows).find_map(|column| {
                (top..(top + BAND).min(column + 1)).find_map(|row| fault(row, column))
            })
        });
    first.map_or(Ok(()), Err)
}
