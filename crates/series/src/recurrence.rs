//! Whether a series keeps coming back to where it was, however long one waits.
//!
//! A cycle or a torus has the spectrum of a few pure tones, so its surrogates are cycles and tori
//! too and prove nothing. It shows itself otherwise: shifted by the right lag it matches itself as
//! well after a long time as after a short one, while chaos and resonant noise lose their phase.

use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;

use crate::record::Record;

/// A series that matches itself this well a quarter of its length later has kept its phase.
const EXACT: f64 = 0.02;
/// So has one whose late returns are at most this many times as far off as its early ones.
const NO_WORSE: f64 = 1.25;
/// A return that is further off than this is more noise than cycle.
const NOISIEST: f64 = 0.25;
/// The series must have returned by this part of its length.
const FEWEST_CYCLES: usize = 16;

/// The returns of a series that keeps its phase.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Recurrence {
    /// The least mismatch at any lag: the share of the variance that does not repeat.
    pub floor: f64,
    /// Whether even the late returns leave next to nothing unexplained.
    pub is_exact: bool,
    /// Whether one phase is enough to describe the returns, where a torus needs more.
    pub is_cycle: bool,
}

impl Recurrence {
    /// `None` unless the record keeps its phase.
    pub fn of(record: &Record) -> Option<Self> {
        let (mismatch, length) = (mismatch_by_lag(record), record.len());
        let left = mismatch.iter().position(|&value| value > 1.0)?;
        let least = |lags: &[f64]| lags.iter().copied().fold(f64::INFINITY, f64::min);
        let soon = least(mismatch.get(left..length / FEWEST_CYCLES)?);
        let [early, late] =
            [left..length / 4, length / 4..mismatch.len()].map(|lags| least(&mismatch[lags]));
        let is_exact = late < EXACT;
        if soon > 0.5 || !(is_exact || late < NOISIEST.min(NO_WORSE * early)) {
            return None;
        }

        // The lags are spread evenly over the phases, so those with a mismatch up to e^2 above the
        // floor grow in number as e^d. The scale must clear the scatter of the floor itself.
        let mut sorted = mismatch[left..].to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let floor = sorted[0].max(0.0);
        let scatter = floor * 8.0 / (length as f64).sqrt();
        let scale = (sorted[8.min(sorted.len() - 1)] - floor)
            .max(scatter)
            .max(1e-9);
        let within = |excess: f64| sorted.partition_point(|&value| value <= floor + excess) as f64;
        let dimension = (within(16.0 * scale) / within(scale)).log(4.0);
        Some(Self {
            floor,
            is_exact,
            is_cycle: dimension < 1.4,
        })
    }
}

/// For each lag up to half the record, the mean squared difference between the values that far
/// apart, as a share of that between unrelated values.
fn mismatch_by_lag(record: &Record) -> Vec<f64> {
    let length = record.len();
    let padded = (length + length / 2 + 1).next_power_of_two();
    let mut planner = RealFftPlanner::new();
    let (forward, inverse) = (
        planner.plan_fft_forward(padded),
        planner.plan_fft_inverse(padded),
    );
    let spectrum = |value: &dyn Fn(usize) -> f64| {
        let (mut values, mut spectrum) = (forward.make_input_vec(), forward.make_output_vec());
        (0..length)
            .filter(|&time| record.is_recorded[time])
            .for_each(|time| values[time] = value(time));
        forward
            .process(&mut values, &mut spectrum)
            .expect("the lengths match");
        spectrum
    };
    let by_lag = |power: Vec<f64>| {
        let mut spectrum: Vec<Complex64> = power.into_iter().map(Complex64::from).collect();
        let mut sums = inverse.make_output_vec();
        inverse
            .process(&mut spectrum, &mut sums)
            .expect("the spectrum is real");
        sums
    };

    // (a - b)^2 = a^2 + b^2 - 2ab, and each term's sum over the recorded pairs is a correlation.
    let recorded = spectrum(&|_| 1.0);
    let squares = spectrum(&|time| record.at(time).dot(&record.at(time)));
    let mut power: Vec<f64> = squares
        .iter()
        .zip(&recorded)
        .map(|(a, b)| (a * b.conj()).re)
        .collect();
    let variance = squares[0].re / recorded[0].re;
    for channel in record.channels.rows() {
        for (power, term) in power.iter_mut().zip(spectrum(&|time| channel[time])) {
            *power -= term.norm_sqr();
        }
    }
    let pairs = by_lag(recorded.iter().map(Complex64::norm_sqr).collect());
    let share = |(sum, &pairs): (f64, &f64)| match pairs / padded as f64 > length as f64 / 16.0 {
        true => sum / (pairs * variance),
        false => 1.0,
    };
    by_lag(power)
        .into_iter()
        .zip(&pairs)
        .take(length / 2)
        .map(share)
        .collect()
}
