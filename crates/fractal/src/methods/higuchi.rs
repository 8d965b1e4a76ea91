use conedim_core::regression::t_quantile_95;
use conedim_core::{
    Analysis, Argument, Axis, Centres, Error, Estimate, Estimator, Method, MethodInfo, Note,
    NoteCode, Parameter, Parameters, Points, Result, Series, SeriesStyle, Subject, Verdict,
    parameters,
};
use conedim_diagnostics::Claim;
use ndarray::{Array1, Array2};
use rayon::prelude::*;

use super::verdict::by_own_limits;
use crate::line::{Line, logarithms};
use crate::plots;

/// The number of stretches that the jackknife leaves out in turn.
const GROUPS: usize = 20;
/// The highest `kmax`. The time grows with it.
const MOST_LAG: usize = 4096;
/// Independent sums that the processor can keep going at once.
const LANES: usize = 16;
/// So many values stay in the nearest cache for all the lags.
const BLOCK: usize = 4096;
/// The short and the long lags agree if their slopes differ by less than this.
const SAME_SLOPE: f64 = 0.15;

static INFO: MethodInfo = MethodInfo {
    name: "higuchi",
    summary: "Dimension of the graph of one column against time, from 1 (smooth) to 2 (noise)",
    citation: "Higuchi (1988), Approach to an irregular time series on the basis of the fractal theory",
    parameters: &[Parameter {
        name: "kmax",
        help: "the longest lag",
    }],
    pointwise: false,
};

/// Higuchi's dimension: D in `L(k) ~ k^-D` for k from 1 to `kmax`. Of N values, L(k) is
/// `(N - 1) / k^2` times the mean over the k starting rows of the mean `|x[t + k] - x[t]|` on every
/// k-th row from there.
///
/// Higuchi (1988), *Approach to an irregular time series on the basis of the fractal theory*,
/// Physica D 31.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Higuchi {
    kmax: usize,
}

impl Default for Higuchi {
    fn default() -> Self {
        Self { kmax: 10 }
    }
}

impl Higuchi {
    /// Sets the longest lag.
    pub fn longest_lag(self, kmax: usize) -> Self {
        Self { kmax }
    }
}

impl Method for Higuchi {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "kmax" => self.kmax = argument.count(3)?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([("kmax", self.kmax.into())])
    }
}

impl Estimator for Higuchi {
    fn subject(&self) -> Subject {
        Subject::Graph
    }

    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let kmax = self.kmax;
        if !(3..=MOST_LAG).contains(&kmax) {
            return Err(Error::Usage(format!(
                "kmax must be from 3 to {MOST_LAG}, not {kmax}"
            )));
        }
        let needed = (2 * kmax).max(kmax + GROUPS);
        if analysis.rows() < needed {
            return Err(Error::TooFewPoints {
                purpose: format!("kmax = {kmax}"),
                needed,
                found: analysis.rows(),
            });
        }
        let Some(values) = values_in_order(analysis) else {
            let message = "Higuchi's method reads the graph of one column. Choose it with `columns`, and leave \
                           out `embed`.";
            return Ok(Estimate::declined(
                self,
                Note::new(NoteCode::Failed, message),
            ));
        };
        let stretches = stretch_lengths(&values, kmax);
        let lengths = stretches.sum_axis(ndarray::Axis(0));
        if !lengths
            .iter()
            .all(|length| length.is_normal() && *length > 0.0)
        {
            let message = "At some lag the series never changes, so its graph has no length there.";
            return Ok(Estimate::declined(
                self,
                Note::new(NoteCode::NoFit, message),
            ));
        }

        let lags: Vec<f64> = (1..=kmax).map(|lag| lag as f64).collect();
        let x = logarithms(&lags);
        let line = |lengths: &Array1<f64>, lags: std::ops::Range<usize>| {
            Line::through(&x[lags.clone()], &logarithms(&lengths.to_vec()[lags]))
        };
        let margin = |statistic: &dyn Fn(&Array1<f64>) -> f64| {
            let left_out = stretches
                .rows()
                .into_iter()
                .map(|own| statistic(&(&lengths - &own)));
            let variance = (GROUPS - 1) as f64 * left_out.collect::<Array1<f64>>().var(0.0);
            t_quantile_95(GROUPS - 1) * variance.sqrt()
        };
        let fitted = line(&lengths, 0..kmax);
        let mut claim = Claim::new(-fitted.slope);
        let sampling = margin(&|lengths| line(lengths, 0..kmax).slope);
        let middle = kmax.isqrt().max(2);
        let halves = |lengths: &Array1<f64>| {
            [0..middle, middle - 1..kmax].map(|lags| -line(lengths, lags).slope)
        };
        let [short, long] = halves(&lengths);
        let [low, high] = [-sampling, sampling].map(|offset| offset - fitted.slope);
        claim.interval = Some([low.min(short).min(long), high.max(short).max(long)]);
        if sampling.is_nan() || sampling > 0.25 {
            let message =
                "Too few values carry the changes of the series to pin the dimension down.";
            claim.limit(Verdict::Unreliable, Note::new(NoteCode::FewPoints, message));
        } else if (short - long).abs() > SAME_SLOPE.max(margin(&|it| halves(it)[0] - halves(it)[1]))
        {
            let message = format!(
                "The dimension is {short:.2} up to lag {middle} and {long:.2} from there on."
            );
            claim.limit(
                Verdict::ScaleDependent,
                Note::new(NoteCode::ScaleDependent, message),
            );
        }

        if low > 2.0 {
            let message = "The value is above 2, which no graph has: the series jumps back and forth from row to row.";
            claim.limit(Verdict::Unreliable, Note::new(NoteCode::Overshoot, message));
        }

        let law = [1.0, kmax as f64].map(|lag| (lag, fitted.at(lag.ln()).exp()));
        let series = vec![
            Series::new(
                "measured",
                SeriesStyle::Points,
                lags.iter().copied().zip(lengths),
            ),
            Series::new("power law", SeriesStyle::Line, law),
        ];
        let [x, y] = ["lag k", "L(k)"].map(Axis::log);
        let curve = plots::curve("curve-length", "Length of the graph", x, y, series);
        let mut estimate = by_own_limits(claim, self);
        estimate.curves.push(curve);
        Ok(estimate)
    }
}

/// The value of every row, repeats included, if the data is one column.
fn values_in_order<'v>(analysis: &'v Analysis<'_>) -> Option<Points<'v>> {
    let points = analysis
        .space()
        .points()
        .filter(|points| points.columns() == 1)?;
    if analysis.rows() == analysis.len() {
        return Some(points.view());
    }
    let distinct: Vec<_> = (0..analysis.len() as u32).map(Some).collect();
    let of_row = analysis.per_row(&Centres::All, &distinct, None);
    // Rows without a point, such as those past the end of an embedding, are no series to read.
    Some(points.select(&of_row.into_iter().collect::<Option<Vec<_>>>()?))
}

/// Each stretch's part of L at each lag.
fn stretch_lengths(values: &Points<'_>, kmax: usize) -> Array2<f64> {
    let (count, processor) = (values.rows(), pulp::Arch::new());
    let of_stretch = |group: usize| {
        let (mut lengths, mut block, mut sums) = (vec![0.0; kmax], Vec::new(), Vec::new());
        let rows = group * count / GROUPS..(group + 1) * count / GROUPS;
        for first in rows.clone().step_by(BLOCK) {
            let end = rows.end.min(first + BLOCK);
            block.clear();
            block.extend((first..count.min(end + kmax)).map(|row| values.get(row, 0)));
            for (length, lag) in lengths.iter_mut().zip(1..block.len()) {
                let rows = (end - first).min(block.len() - lag);
                let (earlier, later) = (&block[..rows], &block[lag..][..rows]);
                sums.resize(lag * LANES, 0.0);
                processor.dispatch(
                    #[inline(always)]
                    || sum_changes(earlier, later, &mut sums),
                );
                for offset in 0..lag {
                    let steps = (count - 1 - (first + offset) % lag) / lag;
                    *length += sums[offset..].iter().step_by(lag).sum::<f64>() / steps as f64;
                }
            }
        }
        lengths
    };
    // A short series is done sooner than another thread can wake.
    let together = (1 << 20) / (count * kmax / GROUPS);
    let groups = (0..GROUPS).into_par_iter().with_min_len(together);
    let means: Vec<_> = groups.map(of_stretch).collect();
    Array2::from_shape_fn((GROUPS, kmax), |(group, at)| {
        means[group][at] * (count - 1) as f64 / ((at + 1) as f64).powi(3)
    })
}

/// Sets `sums[i]` to the sum of `|later - earlier|` at every place that is i modulo their number,
/// which is a multiple of [`LANES`]. The order of the additions is the same on every processor.
#[inline(always)]
fn sum_changes(earlier: &[f64], later: &[f64], sums: &mut [f64]) {
    let (earlier, earlier_rest) = earlier.as_chunks::<LANES>();
    let (later, later_rest) = later.as_chunks::<LANES>();
    let strips = sums.as_chunks_mut::<LANES>().0;
    let stride = strips.len();
    for (mut at, strip) in strips.iter_mut().enumerate() {
        let mut running = [0.0; LANES];
        while let (Some(earlier), Some(later)) = (earlier.get(at), later.get(at)) {
            for lane in 0..LANES {
                running[lane] += (later[lane] - earlier[lane]).abs();
            }
            at += stride;
        }
        *strip = running;
    }
    let last = &mut strips[earlier.len() % stride];
    for ((sum, earlier), later) in last.iter_mut().zip(earlier_rest).zip(later_rest) {
        *sum += (later - earlier).abs();
    }
}
