//! Telling a series from independent draws.

use conedim_core::Points;
use ndarray::{Array2, Axis};
use statrs::distribution::{ChiSquared, ContinuousCDF};

/// Any dependence worth embedding shows within this many values.
const ROWS: usize = 10_000;
const BINS: usize = 4;
const FALSE_ALARM: f64 = 1e-6;

/// Whether each value of the first column says something about the next, by Pearson's test of
/// independence between the quartile of one value and that of the next.
pub fn is_serial(rows: &Points<'_>) -> bool {
    let values: Vec<f64> = (0..rows.rows().min(ROWS))
        .map(|row| rows.get(row, 0))
        .collect();
    let mut sorted = values.clone();
    sorted.sort_unstable_by(f64::total_cmp);
    let bin = |value: f64| sorted.partition_point(|&other| other < value) * BINS / sorted.len();
    let mut observed = Array2::<f64>::zeros((BINS, BINS));
    values
        .windows(2)
        .for_each(|pair| observed[[bin(pair[0]), bin(pair[1])]] += 1.0);

    let (from, to, total) = (
        observed.sum_axis(Axis(1)),
        observed.sum_axis(Axis(0)),
        observed.sum(),
    );
    let statistic: f64 = observed
        .indexed_iter()
        .map(|((row, column), count)| (count, from[row] * to[column] / total))
        .filter(|&(_, expected)| expected > 0.0)
        .map(|(count, expected)| (count - expected).powi(2) / expected)
        .sum();
    ChiSquared::new((BINS - 1).pow(2) as f64).is_ok_and(|chi| chi.sf(statistic) < FALSE_ALARM)
}
