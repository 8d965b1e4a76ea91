//! Choosing the code for a data set from a sample of it. These choices affect only speed.

use ndarray::{Array2, ArrayView1};
use rayon::prelude::*;

use super::axes::leading_axes;
use super::format::BLOCK;
use super::format::{Coder, Format};
use crate::distance::{RUN, SHORTEST_MAGNIFIED};
use crate::engines::Context;
use crate::engines::ruler::Ruler;
use crate::search::Queries;
use crate::simd::{ByteProduct, ByteRules, Isa, vectorized, with_bytes, with_isa};
use crate::{Metric, Space};

/// Below this many points, all pairs cost less than planning would save.
pub(super) const WORTH_PLANNING: usize = 1000;

/// What the codes are for. Counting rechecks every pair near any radius, so it needs finer ones.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Searching,
    Counting,
    /// Searching through a [`Table`](super::Table), which has no use for axes.
    Tabulating,
}

pub(super) fn coder(context: Context<'_>, purpose: Purpose) -> Coder {
    let space = context.space;
    let (centre, reach) = centre_and_reach(space);
    let (mut format, mut axes, mut radius) = (Format::Floats, Vec::new(), 0.0);
    if let Some(Metric::Euclidean | Metric::Cosine) = space.metric() {
        format = Format::Shorts;
        if space.len() >= WORTH_PLANNING {
            let probes = (purpose != Purpose::Counting).then(|| Probe::take(context));
            if purpose != Purpose::Tabulating
                && probes
                    .as_ref()
                    .is_none_or(|probes| boxes_pay(space, probes))
            {
                axes = leading_axes(&((sample(space, 128) - ArrayView1::from(&centre)) / reach));
            }
            if let Some(probes) = probes {
                radius = typical(&probes, |probe| probe.radius) / space.unit() / reach;
                let rules = with_bytes!(context.level, |bytes| bytes.rules());
                if let Some(rules) = rules.filter(|&it| bytes_pay(context, it, &probes, reach)) {
                    format = Format::Bytes(rules);
                }
            }
        }
    }
    Coder {
        format,
        gain: reach.recip(),
        centre,
        axes,
        radius: radius as f32,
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
    reaches.retain(|&reach| reach > SHORTEST_MAGNIFIED);
    let reach = if reaches.is_empty() {
        1.0
    } else {
        median(&mut reaches)
    };
    // Code units per unit of the user's must stay finite.
    (centre, reach.max(1e-290 / space.unit()))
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

/// One of `size` evenly spaced points.
pub(super) fn spaced(space: &Space<'_>, at: usize, size: usize) -> usize {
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

        const NEAREST: usize = 10;
        let (space, sample) = (context.space, (context.space.len() / 8).min(512));
        let others: Vec<u32> = (0..sample)
            .map(|at| spaced(space, at, sample) as u32)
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
                    * ((points * sample) as f64 / (NEAREST * space.len()) as f64)
                        .powf(dimension.recip())
            };
            let reach = radius_of(20) + radius_of(BLOCK);
            let in_reach = distances.iter().filter(|&&distance| distance < reach);
            Self {
                dimension,
                radius: radius_of(20),
                share_in_reach: in_reach.count() as f64 / sample as f64,
            }
        };
        (0..PROBES).map(probe).collect()
    }
}

fn typical(probes: &[Probe], measure: impl Fn(&Probe) -> f64) -> f64 {
    median(&mut probes.iter().map(measure).collect::<Vec<_>>())
}

/// Whether boxes save more than a scattered order does, in which limits can be guessed.
fn boxes_pay(space: &Space<'_>, probes: &[Probe]) -> bool {
    // A sample misses small clusters, and among many points that mistake would cost too much.
    space.len() > 128 * BLOCK || typical(probes, |probe| probe.share_in_reach) < 0.5
}

/// Whether the time that bytes save on the product exceeds what their coarser filter adds.
fn bytes_pay(context: Context<'_>, rules: ByteRules, probes: &[Probe], reach: f64) -> bool {
    let space = context.space;
    let (points, columns) = (space.len() as f64, space.values().columns() as f64);
    let error = reach * space.unit() / f64::from(rules.largest()) * (columns / 12.0).sqrt();
    // The filter widens a radius by four errors, and so takes in this many times more points.
    let growth = typical(probes, |probe| {
        (1.0 + 4.0 * error / probe.radius).powf(probe.dimension)
    });
    // Processor cycles per query, as measured.
    let width = with_isa!(context.level, |isa| isa.width()) as f64;
    let (saved, per_growth) = (points * columns / (16.0 * width), 2500.0 + 4.0 * columns);
    (growth - 1.0) * per_growth < saved
}
