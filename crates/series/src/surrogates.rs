//! Noise with the spectrum and the values of a record, by the iterated amplitude-adjusted Fourier
//! transform. Columns keep their cross-spectra too.
//!
//! Schreiber and Schmitz (2000), *Surrogate time series*, Physica D 142, sections 4.3, 4.5 and 4.6.

use std::sync::Arc;

use ndarray::Array2;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use realfft::num_complex::Complex64;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use crate::record::Record;

/// Normal scores are close to what random phases give, so few rounds are needed.
const ROUNDS: usize = 8;
/// Matching the ends may cost one part in this many of the record.
const TRIMMED: usize = 6;

/// A source of surrogates for one record.
pub(crate) struct Surrogates {
    /// The stretch of the record that they imitate.
    pub original: Record,
    spectra: Vec<Vec<Complex64>>,
    sorted: Vec<Vec<f64>>,
    forward: Arc<dyn RealToComplex<f64>>,
    inverse: Arc<dyn ComplexToReal<f64>>,
}

impl Surrogates {
    pub fn new(record: &Record) -> Self {
        let original = with_matched_ends(record);
        let mut planner = RealFftPlanner::new();
        let mut source = Self {
            forward: planner.plan_fft_forward(original.len()),
            inverse: planner.plan_fft_inverse(original.len()),
            spectra: Vec::new(),
            sorted: original
                .channels
                .rows()
                .into_iter()
                .map(|row| row.to_vec())
                .collect(),
            original,
        };
        source.spectra = source.transformed(source.sorted.clone());
        source
            .sorted
            .iter_mut()
            .for_each(|values| values.sort_unstable_by(f64::total_cmp));
        source
    }

    /// One surrogate. It ends on the spectrum, which is then exact: the values are a little off, but
    /// to end on them would add white noise that a smooth series does not have.
    pub fn draw(&self, random: &mut ChaCha8Rng) -> Record {
        let mut channels = self.sorted.clone();
        channels
            .iter_mut()
            .for_each(|values| values.shuffle(random));
        channels = self.with_spectrum(channels);
        for _ in 0..ROUNDS {
            for (values, sorted) in channels.iter_mut().zip(&self.sorted) {
                take_by_rank(values, sorted);
            }
            channels = self.with_spectrum(channels);
        }
        let shape = self.original.channels.dim();
        self.original
            .with_channels(Array2::from_shape_fn(shape, |(column, time)| {
                channels[column][time]
            }))
    }

    fn transformed(&self, channels: Vec<Vec<f64>>) -> Vec<Vec<Complex64>> {
        let transform = |mut values: Vec<f64>| {
            let mut spectrum = self.forward.make_output_vec();
            self.forward
                .process(&mut values, &mut spectrum)
                .expect("the lengths match");
            spectrum
        };
        channels.into_iter().map(transform).collect()
    }

    /// The nearest series that has the original's spectra, each frequency turned by one angle in
    /// all the columns.
    fn with_spectrum(&self, channels: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
        let (mut spectra, length) = (self.transformed(channels), self.original.len() as f64);
        for frequency in 0..spectra[0].len() {
            let pairs = spectra.iter().zip(&self.spectra);
            let overlap: Complex64 = pairs
                .map(|(own, aim)| own[frequency] * aim[frequency].conj())
                .sum();
            let turn = match overlap.norm_sqr().sqrt() {
                0.0 => Complex64::ONE,
                size => overlap / size,
            };
            for (own, aim) in spectra.iter_mut().zip(&self.spectra) {
                own[frequency] = aim[frequency] * turn / length;
            }
        }
        let restore = |mut spectrum: Vec<Complex64>| {
            let mut values = self.inverse.make_output_vec();
            // The first and the last term are real in every spectrum here, and so are their turns.
            self.inverse
                .process(&mut spectrum, &mut values)
                .expect("the spectrum is of real values");
            values
        };
        spectra.into_iter().map(restore).collect()
    }
}

/// Replaces each of `values` by the one of the same rank in `sorted`.
fn take_by_rank(values: &mut [f64], sorted: &[f64]) {
    // Whole numbers sort fastest: the value in fixed point, and below it the place that it came from.
    let key = |(time, value): (usize, &f64)| (((value * 1e8) as i32 as i64) << 32) + time as i64;
    let mut keys: Vec<i64> = values.iter().enumerate().map(key).collect();
    keys.sort_unstable();
    for (key, &value) in keys.into_iter().zip(sorted) {
        values[key as u32 as usize] = value;
    }
}

/// The stretch that runs on most smoothly into its own start. The transform takes the series for
/// periodic, and would spread a jump between its ends over every surrogate as noise.
fn with_matched_ends(record: &Record) -> Record {
    let total = record.len();
    let overlap = record.delay.saturating_add(2).min(total / (2 * TRIMMED));
    // Lengths with many factors of 2 are the quickest to transform.
    let step = (total / 128).next_power_of_two().max(2);
    let lengths =
        ((total - total / TRIMMED).next_multiple_of(step)..=total - overlap).step_by(step);
    let stretches =
        lengths.flat_map(|length| (0..=total - overlap - length).map(move |start| (start, length)));
    let mismatch = |(start, length): (usize, usize)| {
        let times = start..start + overlap;
        times
            .map(|time| record.separation(time, time + length))
            .sum::<f64>()
    };
    let best = stretches
        .map(|stretch| (mismatch(stretch), stretch))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let (start, length) = best.map_or((0, total), |(_, stretch)| stretch);
    record.stretch(start, length)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::TimeSeries;

    #[test]
    fn a_surrogate_keeps_the_correlations_within_and_between_columns() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut values = Array2::<f64>::zeros((1500, 2));
        for time in 3..1500 {
            values[[time, 0]] = 0.9 * values[[time - 1, 0]] + random.random_range(-1.0..1.0);
            values[[time, 1]] = values[[time - 3, 0]].powi(3) + random.random::<f64>();
        }
        let record = Record::of(&TimeSeries::new(values).unwrap(), 4096).normal_scores(&mut random);
        let source = Surrogates::new(&record);
        let (original, surrogate) = (
            &source.original.channels,
            &source.draw(&mut random).channels,
        );
        let length = original.ncols();
        let product = |a: &Array2<f64>, b: &Array2<f64>, [first, second, lag]: [usize; 3]| {
            let terms =
                (0..length).map(|time| a[[first, time]] * b[[second, (time + lag) % length]]);
            terms.sum::<f64>() / length as f64
        };
        for which in [
            [0, 0, 0],
            [0, 0, 1],
            [0, 0, 7],
            [1, 1, 2],
            [0, 1, 3],
            [1, 0, 3],
        ] {
            let [own, imitated] =
                [original, surrogate].map(|series| product(series, series, which));
            assert!((own - imitated).abs() < 1e-12, "{which:?}");
        }
        assert!(product(original, surrogate, [0, 0, 0]).abs() < 0.4);

        let mut drawn = surrogate.row(0).to_vec();
        drawn.sort_by(f64::total_cmp);
        let off = drawn
            .iter()
            .zip(&source.sorted[0])
            .map(|(a, b)| (a - b).abs());
        assert!(off.sum::<f64>() / (length as f64) < 0.02);
    }
}
