//! Choosing the code for a data set from a sample of it. These choices affect only speed.

use ndarray::{Array2, ArrayView1, Axis};
use rayon::prelude::*;

use super::BLOCK;
use super::codes::{AXES, Coder, Format};
use crate::distance::RUN;
use crate::engines::Context;
use crate::engines::ruler::Ruler;
use crate::search::Queries;
use crate::simd::{F32s, LANES, U32s, vectorized};
use crate::{Metric, Space};

/// Below this many points, all pairs cost less than planning would save.
pub(super) const WORTH_PLANNING: usize = 3000;

/// Boxes pay if less than this share of the points is in reach of one. Otherwise a scattered order,
/// in which limits can be guessed, is faster.
const BOXES_PAY: f64 = 0.5;

/// What the codes are for. Counting rechecks every pair near any radius, so it needs finer ones.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Searching,
    Counting,
}

pub(super) fn coder(context: Context<'_>, purpose: Purpose) -> Coder {
    let space = context.space;
    let (centre, reach) = centre_and_reach(space);
    let (mut format, mut axes) = (Format::Floats, Vec::new());
    if let Some(Metric::Euclidean | Metric::Cosine) = space.metric() {
        format = Format::Shorts;
        if space.len() >= WORTH_PLANNING {
            let probes = (purpose == Purpose::Searching).then(|| Probe::take(context));
            if probes
                .as_ref()
                .is_none_or(|probes| typical(probes, |probe| probe.share_in_reach) < BOXES_PAY)
            {
                axes = leading_axes(&((sample(space, 128) - ArrayView1::from(&centre)) / reach));
            }
            if context.level.has_fast_bytes()
                && probes.is_some_and(|probes| bytes_pay(space, &probes, reach))
            {
                format = Format::Bytes;
            }
        }
    }
    Coder {
        format,
        gain: reach.recip(),
        centre,
        axes,
    }
}

/// The middle of the data, and how far a typical point's farthest coordinate is from it. Both are
/// medians of a few points, so that outliers move neither.
fn centre_and_reach(space: &Space<'_>) -> (Vec<f64>, f64) {
    const FEW: usize = 15;
    let mut centre = vec![0.0; space.values().columns()];
    let parts = centre.par_chunks_mut(RUN).enumerate().with_min_len(8);
    let reaches = parts.map(|(part, centre)| {
        vectorized(
            #[inline(always)]
            || {
                let (width, mut rows) = (centre.len(), vec![0.0; FEW * centre.len()]);
                for (at, row) in rows.chunks_mut(width).enumerate() {
                    Queries::All.load(space, spaced(space, at, FEW), part * RUN, row);
                }
                // A bubble sort of all the columns at once, until the middle row is in place.
                let mut sorted = rows.clone();
                for end in (FEW / 2 + 1..=FEW).rev() {
                    for row in 1..end {
                        let (lower, upper) =
                            sorted[(row - 1) * width..][..2 * width].split_at_mut(width);
                        for (a, b) in lower.iter_mut().zip(upper) {
                            (*a, *b) = (a.min(*b), a.max(*b));
                        }
                    }
                }
                centre.copy_from_slice(&sorted[FEW / 2 * width..][..width]);
                let mut reaches = [0; FEW];
                for (reach, row) in reaches.iter_mut().zip(rows.chunks(width)) {
                    for (value, centre) in row.iter().zip(&*centre) {
                        *reach = (*reach).max((value - centre).abs().to_bits());
                    }
                }
                reaches
            },
        )
    });
    let reaches = reaches.reduce(
        || [0; FEW],
        |a, b| std::array::from_fn(|at| a[at].max(b[at])),
    );
    let mut reaches = reaches.map(f64::from_bits).to_vec();
    reaches.retain(|&reach| reach > 1e-200);
    let reach = if reaches.is_empty() {
        1.0
    } else {
        median(&mut reaches)
    };
    (centre, reach)
}

/// For the points in `order`, how many copies of each come earlier in the data, if a sample holds
/// any copies.
///
/// All the copies of a point tie, so no filter parts them, and rechecking them would take time in
/// the square of their number. But only the first k + 1 can ever be neighbours.
pub(super) fn earlier_copies(space: &Space<'_>, order: &[u32]) -> Vec<U32s> {
    const SAMPLE: usize = 256;
    if space.len() < WORTH_PLANNING {
        return Vec::new();
    }
    let sample: Vec<u32> = (0..SAMPLE)
        .map(|at| spaced(space, at, SAMPLE) as u32)
        .collect();
    if space
        .select(&sample)
        .first_copies()
        .into_iter()
        .eq(0..SAMPLE as u32)
    {
        return Vec::new();
    }
    let mut seen = vec![0; space.len()];
    let count = |first: u32| {
        seen[first as usize] += 1;
        seen[first as usize] - 1
    };
    let by_point: Vec<u32> = space.first_copies().into_iter().map(count).collect();
    let mut panels = vec![[0; LANES]; order.len().div_ceil(LANES)];
    for (copies, &point) in panels.as_flattened_mut().iter_mut().zip(order) {
        *copies = by_point[point as usize];
    }
    panels
}

/// Evenly spaced points in working units.
fn sample(space: &Space<'_>, size: usize) -> Array2<f64> {
    let size = size.min(space.len());
    let mut rows = Array2::zeros((size, space.values().columns()));
    for (at, mut row) in rows.rows_mut().into_iter().enumerate() {
        space.load(
            spaced(space, at, size),
            row.as_slice_mut().expect("rows are contiguous"),
        );
    }
    rows
}

fn spaced(space: &Space<'_>, at: usize, size: usize) -> usize {
    (2 * at + 1) * space.len() / (2 * size)
}

fn median(values: &mut [f64]) -> f64 {
    *values
        .select_nth_unstable_by(values.len() / 2, f64::total_cmp)
        .1
}

/// What the distances from one point to a sample say about its surroundings among all points.
struct Probe {
    dimension: f64,
    /// The radius of about twenty neighbours.
    radius: f64,
    /// The share of the points that are in blocks within that radius.
    share_in_reach: f64,
}

impl Probe {
    fn take(context: Context<'_>) -> Vec<Self> {
        const PROBES: usize = 7;
        const SAMPLE: usize = 512;
        const NEAREST: usize = 10;
        let space = context.space;
        let others: Vec<u32> = (0..SAMPLE)
            .map(|at| spaced(space, at, SAMPLE) as u32)
            .collect();
        let mut ruler = Ruler::new(context, Queries::All);
        let probe = |at: usize| {
            let mut distances = ruler.distances(spaced(space, at, PROBES), &others).to_vec();
            distances.retain(|&distance| distance > 0.0);
            if distances.len() <= NEAREST {
                return Self {
                    dimension: 1.0,
                    radius: 0.0,
                    share_in_reach: 0.0,
                };
            }
            let (nearer, &mut outer, _) = distances.select_nth_unstable_by(NEAREST, f64::total_cmp);
            let log_ratios: f64 = nearer.iter().map(|near| (outer / near).ln()).sum();
            let dimension = NEAREST as f64 / log_ratios.max(1e-3);
            let radius_of = |points: usize| {
                outer
                    * ((points * SAMPLE) as f64 / (NEAREST * space.len()) as f64)
                        .powf(dimension.recip())
            };
            let reach = radius_of(20) + radius_of(BLOCK);
            let in_reach = distances.iter().filter(|&&distance| distance < reach);
            Self {
                dimension,
                radius: radius_of(20),
                share_in_reach: in_reach.count() as f64 / SAMPLE as f64,
            }
        };
        (0..PROBES).map(probe).collect()
    }
}

fn typical(probes: &[Probe], measure: impl Fn(&Probe) -> f64) -> f64 {
    median(&mut probes.iter().map(measure).collect::<Vec<_>>())
}

/// Whether the time that bytes save on the product exceeds what their coarser filter adds.
fn bytes_pay(space: &Space<'_>, probes: &[Probe], reach: f64) -> bool {
    let (points, columns) = (space.len() as f64, space.values().columns() as f64);
    let error = reach * space.unit() / 127.0 * (columns / 12.0).sqrt();
    // The filter widens a radius by four errors, and so takes in this many times more points.
    let growth = typical(probes, |probe| {
        (1.0 + 4.0 * error / probe.radius).powf(probe.dimension)
    });
    // Processor cycles per query, as measured.
    let (saved, per_growth) = (points * columns / 256.0, 4000.0 + 6.0 * columns);
    (growth - 1.0) * per_growth < saved
}

/// Orthonormal directions near the leading principal axes, one after the other, or none if they
/// hold too little of the variance for boxes along them to rule tiles out.
fn leading_axes(sample: &Array2<f64>) -> Vec<F32s> {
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
