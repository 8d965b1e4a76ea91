//! The axes that points are ordered and boxed along.

use ndarray::{Array2, Axis};

use super::format::AXES;
use crate::simd::{F32s, LANES};

/// Orthonormal directions near the leading principal axes, one after the other, or none if they
/// hold too little of the variance for boxes along them to rule tiles out.
pub(super) fn leading_axes(sample: &Array2<f64>) -> Vec<F32s> {
    let stride = (sample.nrows() / AXES) as isize;
    let mut axes = sample
        .slice_axis(Axis(0), ndarray::Slice::new(0, None, stride))
        .to_owned();
    for _ in 0..2 {
        axes = axes.dot(&sample.t()).dot(sample);
        orthonormalise(&mut axes);
    }
    let energy = |values: &Array2<f64>| values.iter().map(|value| value * value).sum::<f64>();
    let held = energy(&axes.dot(&sample.t())) / energy(sample);
    let vectors = sample.ncols().div_ceil(LANES);
    let mut padded = vec![[0.0; LANES]; if held > 0.4 { AXES * vectors } else { 0 }];
    for (padded, axis) in padded.chunks_mut(vectors).zip(axes.rows()) {
        padded
            .as_flattened_mut()
            .iter_mut()
            .zip(axis)
            .for_each(|(out, &value)| *out = value as f32);
    }
    padded
}

/// Gram-Schmidt, twice over. A row that depends on the earlier ones becomes 0.
fn orthonormalise(rows: &mut Array2<f64>) {
    for at in 0..rows.nrows() {
        let (earlier, mut rest) = rows.view_mut().split_at(Axis(0), at);
        let mut row = rest.row_mut(0);
        let before = row.dot(&row).sqrt();
        for earlier in earlier.rows().into_iter().chain(earlier.rows()) {
            let overlap = row.dot(&earlier);
            row.scaled_add(-overlap, &earlier);
        }
        let length = row.dot(&row).sqrt();
        if length > 1e-9 * before && length > 1e-100 {
            row /= length;
        } else {
            row.fill(0.0);
        }
    }
}
