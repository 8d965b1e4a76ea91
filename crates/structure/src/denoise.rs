//! The points along the principal axes that stand above the noise.

use conedim_core::{Analysis, Duplicates, Metric, Result, Settings};
use conedim_geometry::{SymmetricEigen, product, square_of};
use conedim_profile::{Cloud, Profile};
use ndarray::{Array2, ArrayView2, Axis, s};

/// Where the profile saw through a floor of noise, the same view of all the points. Their numbers
/// stay the same. A distance matrix has no axes to keep.
pub(crate) fn denoised(
    whole: &Analysis<'_>,
    profile: &Profile,
    dimension: usize,
) -> Result<Option<Analysis<'static>>> {
    const BLOCK: usize = 1024;
    let space = whole.space();
    // Small axes that hold curvature also look like a floor. But noise keeps all points apart.
    let is_noise = |&axes: &usize| {
        let log_floor = (profile.global.left_after(axes).ln() + profile.global.log_variance) / 2.0;
        profile.views.len() > 1 && axes >= dimension && profile.views[0].log_spacing > log_floor
    };
    let signal = profile.global.signal.filter(is_noise);
    let (Some(count), Some(columns)) = (signal, space.columns()) else {
        return Ok(None);
    };
    let drawn = whole.sample(profile.global.rows);
    let sample: Vec<u32> = (0..drawn.count(whole.len()))
        .map(|at| drawn.point(at) as u32)
        .collect();
    let cloud = Cloud::new(space, &sample);
    let offsets = |points: &[u32]| {
        let mut values = Vec::new();
        space.offsets(cloud.origin, points, cloud.length, &mut values);
        Array2::from_shape_vec((points.len(), columns), values).expect("one row per point")
    };
    let mut centred = offsets(&sample);
    centred -= &centred.mean_axis(Axis(0)).expect("there are points");
    let axes = principal_axes(centred.view(), count);

    let everyone: Vec<u32> = (0..whole.len() as u32).collect();
    let mut scores = Array2::zeros((whole.len(), axes.nrows()));
    for (block, mut rows) in everyone
        .chunks(BLOCK)
        .zip(scores.axis_chunks_iter_mut(Axis(0), BLOCK))
    {
        rows.assign(&product(offsets(block).view(), axes.t()));
    }
    let settings = Settings {
        metric: Metric::Euclidean,
        duplicates: Duplicates::Keep,
        theiler: 0,
        ..whole.settings().clone()
    };
    Analysis::with_settings(scores, settings).map(Some)
}

/// The first `count` axes of centred rows, from the smaller of their two moment matrices.
fn principal_axes(rows: ArrayView2<'_, f64>, count: usize) -> Array2<f64> {
    let is_wide = rows.ncols() > rows.nrows();
    let moment = square_of(if is_wide { rows.t() } else { rows.view() });
    let vectors = SymmetricEigen::leading(moment.view(), count).vectors;
    let vectors = vectors.slice(s![..count.min(vectors.nrows()), ..]);
    if !is_wide {
        return vectors.to_owned();
    }
    let mut axes = product(vectors, rows);
    for mut axis in axes.rows_mut() {
        axis /= axis.dot(&axis).sqrt().max(f64::MIN_POSITIVE);
    }
    axes
}
