//! The sample that stands for the whole data.

use conedim_core::Analysis;

/// By default a whole-data method examines this many points, since counting their pairs is
/// quadratic.
const SAMPLE: usize = 20_000;
/// Decomposing a matrix is cubic, so with more columns than this it takes only this many points.
const WIDEST: usize = 2_000;

/// The points that a whole-data method examines.
pub fn whole_sample(analysis: &Analysis<'_>) -> Vec<u32> {
    let narrow = analysis
        .space()
        .columns()
        .is_some_and(|columns| columns <= WIDEST);
    let centres = analysis.centres(Some(if narrow { SAMPLE } else { WIDEST }));
    let positions = 0..centres.count(analysis.len());
    positions
        .map(|position| centres.point(position) as u32)
        .collect()
}
