//! The metrics, and the one routine that every reported distance comes from.
//!
//! The routine fixes the order of its additions and uses no fused multiply-add, so its result does
//! not depend on the processor.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use bytemuck::cast;
use serde::{Deserialize, Serialize};

use crate::norm::Norm;
use crate::simd::{F64s, Isa, LANES, Level, lanewise, with_isa};
use crate::{Element, Error};

/// Up to this many columns the routine adds terms in column order, which the tree repeats exactly
/// with one point in each SIMD lane.
pub(crate) const NARROW_COLUMNS: usize = 32;

/// Wider rows are totalled in runs of this many columns, which can be measured apart.
pub(crate) const RUN: usize = 512;

/// Filters magnify no length below this. They would otherwise tell points apart whose squared
/// differences underflow, and whose distance is therefore 0.
pub(crate) const SHORTEST_MAGNIFIED: f64 = 1e-130;

/// How the distance between two points is measured.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// The straight-line distance.
    #[default]
    Euclidean,
    /// The Euclidean distance between the points scaled to unit length, `sqrt(2 - 2 cos)`. It ranks
    /// neighbours as `1 - cos` does, but that is a squared length and would halve every dimension.
    Cosine,
    /// The sum of the absolute differences.
    Manhattan,
    /// The largest absolute difference.
    Chebyshev,
    /// The number of columns that differ, for codes of categories.
    Hamming,
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Euclidean => "euclidean",
            Self::Cosine => "cosine",
            Self::Manhattan => "manhattan",
            Self::Chebyshev => "chebyshev",
            Self::Hamming => "hamming",
        })
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        [
            Self::Euclidean,
            Self::Cosine,
            Self::Manhattan,
            Self::Chebyshev,
            Self::Hamming,
        ]
        .into_iter()
        .find(|metric| metric.to_string().eq_ignore_ascii_case(name))
        .ok_or_else(|| Error::UnknownName {
            what: "metric",
            name: name.to_owned(),
            choices: "euclidean, cosine, manhattan, chebyshev, hamming",
        })
    }
}

/// Evaluates `$body` with `$norm` naming the [`Norm`] of a metric.
macro_rules! with_norm {
    ($metric:expr, |$norm:ident| $body:expr) => {
        match $metric {
            $crate::Metric::Euclidean | $crate::Metric::Cosine => {
                type $norm = $crate::norm::L2;
                $body
            }
            $crate::Metric::Manhattan => {
                type $norm = $crate::norm::L1;
                $body
            }
            $crate::Metric::Chebyshev => {
                type $norm = $crate::norm::LInf;
                $body
            }
            $crate::Metric::Hamming => unreachable!("mismatches are counted by the scan alone"),
        }
    };
}
pub(crate) use with_norm;

/// The runs of a row. The last takes in the columns left over.
#[inline(always)]
pub(crate) fn runs(columns: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    let count = (columns / RUN).max(1);
    (0..count).map(move |run| {
        run * RUN..if run + 1 < count {
            (run + 1) * RUN
        } else {
            columns
        }
    })
}

/// The distance between `a * a_weight` and `b * b_weight`.
#[inline]
pub(crate) fn between<N: Norm, A: Element, B: Element>(
    a: &[A],
    a_weight: f64,
    b: &[B],
    b_weight: f64,
) -> f64 {
    if a.len() <= NARROW_COLUMNS {
        return N::finish(narrow_total::<N, A, B>(a, a_weight, b, b_weight));
    }
    N::finish(with_isa!(Level::best(), |isa| wide_total::<N, _, A, B>(
        isa,
        a,
        b,
        #[inline(always)]
        |a, b| {
            isa.sub_f64(
                isa.mul_f64(a, [a_weight; LANES]),
                isa.mul_f64(b, [b_weight; LANES]),
            )
        }
    )))
}

/// The total of [`between`] for up to [`NARROW_COLUMNS`].
#[inline(always)]
pub(crate) fn narrow_total<N: Norm, A: Element, B: Element>(
    a: &[A],
    a_weight: f64,
    b: &[B],
    b_weight: f64,
) -> f64 {
    let mut total = 0.0;
    for (&a, &b) in a.iter().zip(b) {
        total = N::step(total, a.into() * a_weight - b.into() * b_weight);
    }
    total
}

/// The total of [`between`] for more columns. `subtract` gives the weighted differences.
#[inline(always)]
pub(crate) fn wide_total<N: Norm, I: Isa, A: Element, B: Element>(
    isa: I,
    a: &[A],
    b: &[B],
    subtract: impl Fn(F64s, F64s) -> F64s,
) -> f64 {
    if a.len() < 2 * RUN {
        return run_total::<N, I, A, B>(isa, a, b, &subtract);
    }
    let mut sum = 0.0;
    for run in runs(a.len()) {
        sum = N::merge(
            sum,
            run_total::<N, I, A, B>(isa, &a[run.clone()], &b[run], &subtract),
        );
    }
    sum
}

#[inline(always)]
fn run_total<N: Norm, I: Isa, A: Element, B: Element>(
    isa: I,
    a: &[A],
    b: &[B],
    subtract: &impl Fn(F64s, F64s) -> F64s,
) -> f64 {
    static OLD_THEN_NEW: [[u64; LANES]; 2] = [[0; LANES], [u64::MAX; LANES]];
    let (b, mut totals) = (&b[..a.len()], [0.0; LANES]);
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        totals = isa.step_f64::<N>(totals, subtract(widen(a), widen(b)));
    }
    // The columns left over are the last sixteen, less those that are in the totals already.
    if let (left_over @ 1.., Some(a), Some(b)) = (a.len() % LANES, a.last_chunk(), b.last_chunk()) {
        let new = OLD_THEN_NEW.as_flattened()[left_over..]
            .first_chunk()
            .expect("there are 32");
        totals = isa.step_f64::<N>(
            totals,
            cast(isa.and_u64(cast(subtract(widen(a), widen(b))), *new)),
        );
    }
    isa.merge_lanes::<N>(totals)
}

#[inline(always)]
fn widen<T: Element>(values: &[T; LANES]) -> F64s {
    lanewise(|lane| values[lane].into())
}

/// The total of [`between`] for bytes. Neither rounds, so the bits are the same.
#[inline(always)]
pub(crate) fn total_of_bytes<N: Norm>(a: &[u8], b: &[u8]) -> f64 {
    /// The sum of this many squares fits an `i32`.
    const MOST: usize = 1 << 15;
    let mut total = 0.0;
    for (a, b) in a.chunks(MOST).zip(b.chunks(MOST)) {
        let mut part = 0_i32;
        for (&a, &b) in a.iter().zip(b) {
            let difference = i32::from(i16::from(a) - i16::from(b));
            let term = if N::SQUARED {
                difference * difference
            } else {
                difference.abs()
            };
            part = if N::LARGEST {
                part.max(term)
            } else {
                part.wrapping_add(term)
            };
        }
        total = N::merge(total, part.into());
    }
    total
}
