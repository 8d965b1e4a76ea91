//! A motion with all its slow directions at one spread.
//!
//! A few directions hold most of the variance of a jointed body or a molecule, and the few
//! independent rows of a record cannot resolve the rest beside them. Whitening changes no dimension.
//! In a cloud it would blow the noise up, but here the order of the rows tells noise from motion.

use conedim_core::{Analysis, ColumnScales, Estimate, Metric, Note, NoteCode, Result, Verdict};
use conedim_geometry::{SymmetricEigen, product};
use ndarray::{Array2, Axis};

/// The most columns that are whitened. The time grows with their cube.
const MOST_COLUMNS: usize = 512;
/// A covariance needs this many rows for each direction.
const ROWS_PER_DIRECTION: usize = 4;
/// The steps that show which directions are slow.
const STEPS: usize = 512;
/// A direction with less than this share of the first one's variance is rounding error.
const NEGLIGIBLE: f64 = 1e-10;

/// The points of `thinned` on their principal axes, each at variance 1, without the axes along
/// which `whole` jumps from row to row. `None` if that cannot be done.
pub(crate) fn whitened(
    whole: &Analysis<'_>,
    thinned: &Analysis<'_>,
) -> Result<Option<Analysis<'static>>> {
    let (Some(all), Some(kept)) = (whole.space().points(), thinned.space().points()) else {
        return Ok(None);
    };
    if whole.space().metric() != Some(Metric::Euclidean) || kept.columns() > MOST_COLUMNS {
        return Ok(None);
    }
    let scales = ColumnScales::of(kept);
    let centred = scales.apply(kept);
    let covariance = product(centred.t(), centred.view()) / centred.nrows() as f64;
    let SymmetricEigen { values, vectors } = SymmetricEigen::new(covariance.view());

    let sample = whole.sample(STEPS);
    let starts: Vec<u32> = (0..sample.count(whole.len()))
        .map(|position| sample.point(position))
        .filter(|&point| {
            point + 1 < whole.len() && whole.row_of(point + 1) == whole.row_of(point) + 1
        })
        .map(|point| point as u32)
        .collect();
    if starts.is_empty() {
        return Ok(None);
    }
    let ends: Vec<u32> = starts.iter().map(|start| start + 1).collect();
    let steps = scales.apply(&all.select(&ends)) - scales.apply(&all.select(&starts));
    let squared_steps =
        product(steps.view(), vectors.t()).pow2().sum_axis(Axis(0)) / starts.len() as f64;
    // The mean squared step is below the variance where the autocorrelation is above a half.
    let is_slow =
        |&axis: &usize| values[axis] > NEGLIGIBLE * values[0] && squared_steps[axis] < values[axis];
    let slow: Vec<usize> = (0..values.len()).filter(is_slow).collect();
    if slow.len() < 2 || ROWS_PER_DIRECTION * slow.len() > kept.rows() {
        return Ok(None);
    }
    let axes = Array2::from_shape_fn((kept.columns(), slow.len()), |(column, at)| {
        vectors[[slow[at], column]] / values[slow[at]].sqrt()
    });
    thinned
        .with_coordinates(product(centred.view(), axes.view()))
        .map(Some)
}

/// The estimate for the columns as `given`, unless the `other`, for the `whitened` points, says more.
pub(crate) fn better(given: Estimate, mut other: Estimate, whitened: &Analysis<'_>) -> Estimate {
    // Anything that is not understood fills the whitened space, so that alone proves nothing.
    let fills = whitened.space().columns() == Some(other.dimension().round() as usize);
    let is_allowed = given
        .interval
        .is_none_or(|[_, most]| other.dimension() <= 1.25 * most);
    let is_new = given.verdict != Verdict::Reliable || other.dimension() > given.dimension() + 0.5;
    if other.verdict != Verdict::Reliable || !is_new || (fills && !is_allowed) {
        return given;
    }
    let message =
        "The motion is far wider in some directions than in others, so all were given one spread.";
    other.notes.push(Note::new(NoteCode::Whitened, message));
    Estimate {
        linear: given.linear,
        ..other
    }
}
