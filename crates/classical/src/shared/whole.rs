//! The sample that stands for the whole data.

use conedim_core::{Analysis, Centres};

use super::FEWEST_POINTS;

/// By default a whole-data method examines this many points, since counting their pairs is
/// quadratic.
const SAMPLE: usize = 20_000;
/// Decomposing a matrix is cubic, so with more columns than this it takes only this many points.
const WIDEST: usize = 2_000;
/// The dot products of this many points take 200 MB.
pub const MOST_TABLED: usize = 5_000;

/// The points that a whole-data method examines.
pub fn whole_sample(analysis: &Analysis<'_>) -> Vec<u32> {
    let narrow = analysis
        .space()
        .columns()
        .is_some_and(|columns| columns <= WIDEST);
    listed(
        analysis,
        &analysis.centres(Some(if narrow { SAMPLE } else { WIDEST })),
    )
}

/// The points whose pairs a method tabulates: `wanted` of them, within what a table can hold.
pub fn tabled_sample(analysis: &Analysis<'_>, wanted: usize) -> Vec<u32> {
    listed(
        analysis,
        &analysis.sample(wanted.clamp(FEWEST_POINTS, MOST_TABLED)),
    )
}

fn listed(analysis: &Analysis<'_>, centres: &Centres) -> Vec<u32> {
    let positions = 0..centres.count(analysis.len());
    positions
        .map(|position| centres.point(position) as u32)
        .collect()
}
