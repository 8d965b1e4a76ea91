//! A part of a series that is small enough to test many times over, on an even grid of times.

use conedim_core::{Analysis, ColumnScales, Duplicates, Metric, Points, Request, Result, Settings};
use ndarray::{Array2, ArrayView1, ArrayViewMut1, Axis, s};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, Normal};

use crate::TimeSeries;

/// Any few columns of a system show what made it, so no more than this many are tested.
const MOST_COLUMNS: usize = 8;
/// A gap is cut down to this many delays. No point spans one that long.
const LONGEST_GAP: usize = 16;
/// With fewer points than this, no test says anything.
const FEWEST_POINTS: usize = 32;

/// Standardised values at even times, with their lags in those times.
#[derive(Debug, Clone)]
pub(crate) struct Record {
    /// One row for each column of the series. Where nothing was recorded, the values are interpolated.
    pub channels: Array2<f64>,
    pub is_recorded: Vec<bool>,
    pub delay: usize,
    memory: usize,
}

/// A point of a record and its nearest neighbours.
pub(crate) struct Analogues {
    pub time: usize,
    pub times: Vec<usize>,
    pub distances: Vec<f64>,
}

impl Record {
    /// At most `most` times from the start of `series`. Rows that are less than a delay apart say
    /// much the same, so some are skipped before the end is given up.
    pub fn of(series: &TimeSeries<'_>, most: usize) -> Self {
        let (values, delay) = (&series.values, series.lags.delay.max(1));
        let stride = values.rows().div_ceil(most).min(delay);
        let mut steps = series.timeline.iter().flat_map(|timeline| timeline.steps());
        let (mut rows, mut time) = (Vec::new(), 0_usize);
        for row in 0..values.rows() {
            if time / stride >= most {
                break;
            } else if time % stride == 0 {
                rows.push((time / stride, row));
            }
            let step = steps.next().map_or(1, |step| step as usize);
            time = time.saturating_add(step.min(delay.saturating_mul(LONGEST_GAP)));
        }

        let columns = values.columns().min(MOST_COLUMNS);
        let picked = Points::from(Array2::from_shape_fn(
            (rows.len(), columns),
            |(at, column)| values.get(rows[at].1, column * values.columns() / columns),
        ));
        let scaled = ColumnScales::of(&picked).apply(&picked);
        let length = rows.last().map_or(0, |&(time, _)| time + 1);
        let mut record = Self {
            channels: Array2::zeros((columns, length)),
            is_recorded: vec![false; length],
            delay: delay.saturating_add(stride / 2) / stride,
            memory: series.lags.memory.div_ceil(stride),
        };
        for (&(time, _), values) in rows.iter().zip(scaled.rows()) {
            record.channels.column_mut(time).assign(&values);
            record.is_recorded[time] = true;
        }
        record.interpolated()
    }

    pub fn len(&self) -> usize {
        self.is_recorded.len()
    }

    pub fn columns(&self) -> usize {
        self.channels.nrows()
    }

    /// The times from `start`, `length` of them.
    pub fn stretch(&self, start: usize, length: usize) -> Self {
        Self {
            channels: self
                .channels
                .slice(s![.., start..start + length])
                .to_owned(),
            is_recorded: self.is_recorded[start..start + length].to_vec(),
            ..*self
        }
    }

    /// Other values at the same times.
    pub fn with_channels(&self, channels: Array2<f64>) -> Self {
        Self {
            channels,
            is_recorded: self.is_recorded.clone(),
            ..*self
        }
    }

    /// Each value replaced by the normal quantile of its rank, which undoes any monotone distortion.
    /// Ties are broken at random, which turns rounding into noise.
    pub fn normal_scores(mut self, random: &mut ChaCha8Rng) -> Self {
        let mut order = self.recorded_times();
        let quantile =
            |rank: usize| Normal::standard().inverse_cdf((rank as f64 + 0.5) / order.len() as f64);
        let scores: Vec<f64> = (0..order.len()).map(quantile).collect();
        for mut channel in self.channels.rows_mut() {
            order.shuffle(random);
            order.sort_by(|&a, &b| channel[a].total_cmp(&channel[b]));
            order
                .iter()
                .zip(&scores)
                .for_each(|(&time, &score)| channel[time] = score);
        }
        self.interpolated()
    }

    fn recorded_times(&self) -> Vec<usize> {
        (0..self.len())
            .filter(|&time| self.is_recorded[time])
            .collect()
    }

    fn interpolated(mut self) -> Self {
        let times = self.recorded_times();
        let fill = |mut channel: ArrayViewMut1<'_, f64>| {
            for (from, to) in times.iter().copied().zip(times.iter().copied().skip(1)) {
                let slope = (channel[to] - channel[from]) / (to - from) as f64;
                (from + 1..to).for_each(|time| channel[time] = channel[time - 1] + slope);
            }
        };
        self.channels.rows_mut().into_iter().for_each(fill);
        self
    }

    /// The values at one time.
    pub fn at(&self, time: usize) -> ArrayView1<'_, f64> {
        self.channels.index_axis(Axis(1), time)
    }

    /// The mean over the columns of the squared difference between two times.
    pub fn separation(&self, a: usize, b: usize) -> f64 {
        let pairs = self.at(a).into_iter().zip(self.at(b));
        pairs.map(|(a, b)| (a - b).powi(2)).sum::<f64>() / self.columns() as f64
    }

    /// The `k` nearest neighbours of `probes` points of `copies` delayed values each. A point's time
    /// is that of its last value, and the record also has the value `ahead` of that. `None` if the
    /// record is too short.
    pub fn analogues(
        &self,
        copies: usize,
        ahead: usize,
        (probes, k): (usize, usize),
        settings: &Settings,
    ) -> Result<Option<Vec<Analogues>>> {
        let span = (copies - 1).saturating_mul(self.delay);
        let is_whole = |&time: &usize| {
            self.is_recorded[time + ahead]
                && (0..copies).all(|copy| self.is_recorded[time - copy * self.delay])
        };
        let times: Vec<usize> = (span..self.len().saturating_sub(ahead))
            .filter(is_whole)
            .collect();
        if times.len() < FEWEST_POINTS {
            return Ok(None);
        }
        let columns = self.columns();
        let points = Array2::from_shape_fn((times.len(), copies * columns), |(point, at)| {
            self.channels[[at % columns, times[point] - at / columns * self.delay]]
        });
        let settings = Settings {
            metric: Metric::Euclidean,
            duplicates: Duplicates::Keep,
            theiler: (span + self.memory).min(times.len() / 8),
            sample: None,
            ..settings.clone()
        };
        let analysis = Analysis::with_settings(points, settings)?;
        let request = Request::new(k).centres(analysis.sample(probes));
        let found = analysis.neighborhoods(&request)?.map(|around| Analogues {
            time: times[around.centre],
            times: around
                .indices
                .iter()
                .map(|&point| times[point as usize])
                .collect(),
            distances: around.distances.to_vec(),
        });
        found.map(Some)
    }
}
