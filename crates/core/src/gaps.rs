//! Filling scattered gaps in a table without adding dimensions.
//!
//! A column's mean, or a neighbour's value, would put a row off the data's manifold. Here a missing
//! value is read off the plane that the row's neighbours span, by local least squares (Kim, Golub and
//! Park, Bioinformatics 21, 2005). The neighbours are those of the nearest other row, which lie on one
//! sheet even where the known values fit two.

use std::f64::consts::TAU;

use conedim_geometry::{Cholesky, dot};
use conedim_neighbors::{Index, Search};
use ndarray::{Array2, ArrayView1, Axis};
use rayon::prelude::*;

use crate::{Centres, Error, Metric, Monitor, Points, Result, Space};

/// Gaps are filled from at most this many rows.
const DONORS: usize = 5000;
/// Each round starts from the better neighbours of the one before.
const ROUNDS: usize = 4;
/// The ridge, as a share of a neighbour's mean squared offset.
const RIDGE: f64 = 1e-3;
/// The most values that one round compares.
const MOST_WORK: f64 = 1e11;

/// `points` with a value in place of each NaN. `periods` says which columns wrap.
pub fn fill(
    points: &Points<'_>,
    periods: &[Option<f64>],
    monitor: &Monitor,
) -> Result<Array2<f64>> {
    let mut values = points.to_array();
    let (mut table, units) = standardized(&values, periods)?;
    let gaps = table.mapv(f64::is_nan);
    let incomplete: Vec<usize> = (0..table.nrows())
        .filter(|&row| gaps.row(row).iter().any(|&gap| gap))
        .collect();
    // A fixed seed: the data must not depend on the seed of the sample.
    let sample = Centres::sample(table.nrows(), DONORS, 0);
    let donors: Vec<usize> = (0..sample.count(table.nrows()))
        .map(|at| sample.point(at))
        .collect();
    let k = (2 * table.ncols() + 6).min(100).min(donors.len() / 2);
    if k < 4 {
        return Err(Error::TooFewPoints {
            purpose: "filling gaps".into(),
            needed: 8,
            found: donors.len(),
        });
    }
    if incomplete.len() as f64 * donors.len() as f64 * table.ncols() as f64 > MOST_WORK {
        return Err(Error::Usage(format!(
            "{} incomplete rows of {} columns are too many to fill; use fewer rows or columns",
            incomplete.len(),
            points.columns()
        )));
    }

    monitor.begin("filling gaps", (ROUNDS + 1) * incomplete.len());
    for round in 0..=ROUNDS {
        let known = table.select(Axis(0), &donors);
        let around = match round {
            0 => None,
            _ => Some(Index::new(Space::new(&known, Metric::Euclidean)?).nearest(&Search::new(k))?),
        };
        let refill = |&row: &usize| -> Result<Vec<f64>> {
            monitor.advance(1)?;
            let given: Vec<f64> = table
                .row(row)
                .iter()
                .zip(gaps.row(row))
                .map(|(&value, &gap)| if gap { f64::NAN } else { value })
                .collect();
            let distances: Vec<f64> = known
                .rows()
                .into_iter()
                .zip(&donors)
                .map(|(other, &donor)| {
                    if donor == row {
                        f64::INFINITY
                    } else {
                        mean_square(&given, other)
                    }
                })
                .collect();
            let nearest = |has: &dyn Fn(usize) -> bool| {
                (0..donors.len())
                    .filter(|&at| has(at))
                    .min_by(|&a, &b| distances[a].total_cmp(&distances[b]))
            };
            let Some(around) = &around else {
                let borrowed = |column: usize| {
                    nearest(&|at| !known[[at, column]].is_nan())
                        .map_or(0.0, |at| known[[at, column]])
                };
                return Ok((0..given.len())
                    .map(|column| {
                        if given[column].is_nan() {
                            borrowed(column)
                        } else {
                            given[column]
                        }
                    })
                    .collect());
            };
            let anchor = nearest(&|_| true).unwrap_or_default();
            let neighbors = around
                .row(anchor)
                .indices
                .iter()
                .map(|&at| at as usize)
                .filter(|&at| donors[at] != row);
            Ok(on_plane(
                given,
                known.select(Axis(0), &Vec::from_iter(neighbors.chain([anchor]))),
            ))
        };
        let filled = incomplete
            .par_iter()
            .map(refill)
            .collect::<Result<Vec<_>>>()?;
        for (&row, filled) in incomplete.iter().zip(filled) {
            table.row_mut(row).assign(&ArrayView1::from(&filled));
        }
    }

    for ((row, column), value) in values
        .indexed_iter_mut()
        .filter(|(_, value)| value.is_nan())
    {
        let Unit { first, mean, size } = units[column];
        *value = match periods[column] {
            Some(period) => table[[row, first]].atan2(table[[row, first + 1]]) / TAU * period,
            None => mean + size * table[[row, first]],
        };
    }
    Ok(values)
}

/// Where a column is in the standardised table, and how to get its values back.
#[derive(Clone, Copy)]
struct Unit {
    first: usize,
    mean: f64,
    size: f64,
}

/// Each column at mean 0 and deviation 1, and a sine and a cosine for each that wraps.
fn standardized(values: &Array2<f64>, periods: &[Option<f64>]) -> Result<(Array2<f64>, Vec<Unit>)> {
    let mut table = Array2::zeros((
        values.nrows(),
        periods.len() + periods.iter().flatten().count(),
    ));
    let (mut units, mut first) = (Vec::new(), 0);
    for (position, (column, period)) in values.columns().into_iter().zip(periods).enumerate() {
        let present: Vec<f64> = column
            .iter()
            .copied()
            .filter(|value| !value.is_nan())
            .collect();
        let count = present.len() as f64;
        let mean = present.iter().map(|value| value / count).sum::<f64>();
        let size = present
            .iter()
            .fold(0.0, |size: f64, value| size.hypot(value - mean))
            / count.sqrt();
        if !size.is_finite() {
            return Err(Error::Usage(format!(
                "column {position} (counting from 0) has no finite values to fill its gaps from; leave it out"
            )));
        }
        units.push(Unit { first, mean, size });
        let parts = match period {
            Some(period) => [f64::sin, f64::cos]
                .map(|side| column.mapv(|value| side(value / period * TAU)))
                .to_vec(),
            None => vec![column.mapv(|value| (value - mean) / size.max(f64::MIN_POSITIVE))],
        };
        for part in parts {
            table.column_mut(first).assign(&part);
            first += 1;
        }
    }
    Ok((table, units))
}

/// Over the columns that both rows have.
fn mean_square(row: &[f64], other: ArrayView1<f64>) -> f64 {
    let squares = row
        .iter()
        .zip(other)
        .map(|(a, b)| (a - b) * (a - b))
        .filter(|square| !square.is_nan());
    match squares.fold((0.0, 0_usize), |(sum, count), square| {
        (sum + square, count + 1)
    }) {
        (_, 0) => f64::MAX,
        (sum, count) => sum / count as f64,
    }
}

/// Completes `row` as the combination of `neighbors` that best gives the values that it has.
fn on_plane(mut row: Vec<f64>, mut neighbors: Array2<f64>) -> Vec<f64> {
    let mean = neighbors
        .mean_axis(Axis(0))
        .expect("the anchor is among the neighbours");
    neighbors -= &mean;
    let given: Vec<usize> = (0..row.len())
        .filter(|&column| !row[column].is_nan())
        .collect();
    let offset: Vec<f64> = given
        .iter()
        .map(|&column| row[column] - mean[column])
        .collect();
    let seen: Vec<Vec<f64>> = neighbors
        .rows()
        .into_iter()
        .map(|other| given.iter().map(|&column| other[column]).collect())
        .collect();
    let k = seen.len();
    let mut products = vec![0.0; k * k];
    for (i, own) in seen.iter().enumerate() {
        (0..=i).for_each(|j| products[i * k + j] = dot(own, &seen[j]));
    }
    let ridge = RIDGE * products.iter().step_by(k + 1).sum::<f64>() / k as f64;
    products
        .iter_mut()
        .step_by(k + 1)
        .for_each(|square| *square += ridge);
    let mut weights: Vec<f64> = seen.iter().map(|other| dot(other, &offset)).collect();
    let mut cholesky = Cholesky::default();
    cholesky.factor(&products, k);
    cholesky.solve(&mut weights);
    for (column, value) in row
        .iter_mut()
        .enumerate()
        .filter(|(_, value)| value.is_nan())
    {
        *value = mean[column]
            + neighbors
                .column(column)
                .iter()
                .zip(&weights)
                .map(|(offset, weight)| offset * weight)
                .sum::<f64>();
    }
    row
}
