//! Putting columns on a common scale.

use ndarray::{Array2, Axis};

use crate::{Points, Result};

/// The mean and standard deviation (with n - 1) of each column.
#[derive(Debug, Clone, PartialEq)]
pub struct ColumnScales {
    /// Each column's mean.
    pub means: Vec<f64>,
    /// Each column's standard deviation, exactly 0 for a constant one.
    pub deviations: Vec<f64>,
}

impl ColumnScales {
    /// Measures the columns of `points`, which has at least one row.
    pub fn of(points: &Points<'_>) -> Self {
        let [mut first, mut sums, mut extent, mut squares] =
            [(); 4].map(|()| vec![0.0; points.columns()]);
        let rows = points.rows() as f64;
        // Measuring from the first row, in units of each column's extent, survives huge offsets
        // and values whose squares would overflow.
        points.read_row(0, &mut first);
        each_value(points, |column, value| {
            sums[column] += (value - first[column]) / rows;
            extent[column] = f64::max(extent[column], (value - first[column]).abs());
        });
        each_value(points, |column, value| {
            let centred = value - first[column] - sums[column];
            squares[column] += (centred / extent[column].max(f64::MIN_POSITIVE)).powi(2);
        });
        let deviation =
            |(squares, extent): (&f64, f64)| extent * (squares / (rows - 1.0).max(1.0)).sqrt();
        Self {
            means: first
                .iter()
                .zip(sums)
                .map(|(first, shift)| first + shift)
                .collect(),
            deviations: squares.iter().zip(extent).map(deviation).collect(),
        }
    }

    /// `points` with these means taken off and these deviations divided out. A constant column
    /// becomes 0.
    pub fn apply(&self, points: &Points<'_>) -> Array2<f64> {
        let mut scaled = points.to_array();
        for mut row in scaled.axis_iter_mut(Axis(0)) {
            for ((value, mean), &deviation) in row.iter_mut().zip(&self.means).zip(&self.deviations)
            {
                *value = if deviation > 0.0 {
                    (*value - mean) / deviation
                } else {
                    0.0
                };
            }
        }
        scaled
    }

    /// As [`apply`](Self::apply), for points that go on wrapping where they did.
    pub fn apply_to_points(&self, points: &Points<'_>) -> Result<Points<'static>> {
        let scaled = Points::from(self.apply(points));
        let Some(periods) = points.periods() else {
            return Ok(scaled);
        };
        let period = |(period, deviation): (&Option<f64>, &f64)| {
            period
                .filter(|_| *deviation > 0.0)
                .map(|period| period / deviation)
        };
        Ok(scaled.wrapped(periods.iter().zip(&self.deviations).map(period).collect())?)
    }
}

fn each_value(points: &Points<'_>, mut each: impl FnMut(usize, f64)) {
    let mut row = vec![0.0; points.columns()];
    for point in 0..points.rows() {
        points.read_row(point, &mut row);
        row.iter()
            .enumerate()
            .for_each(|(column, &value)| each(column, value));
    }
}
