//! What measuring does to the points.

use conedim::geometry::{Origin, PrincipalComponents};
use ndarray::{Array2, Axis};
use rand_distr::{Gamma, Poisson, StandardNormal, StudentT};

use super::draw::{Draw, map_rows, radius, standard};

/// Noise is given by its root mean square length, as a share of the cloud's radius.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Recording {
    /// Gaussian noise of this length, the same in every column.
    Even(f64),
    /// None for a third of the cases, and else even noise of up to this length.
    UpTo(f64),
    /// Noise that differs between columns or between rows.
    Uneven,
    /// Many columns whose noise, all told, may far exceed the signal.
    Wide,
    /// Overdispersed counts or genotypes, whose rates follow the shape.
    Counts,
    /// A few levels per column, as on a questionnaire, or a few dozen.
    Rounded,
    /// Yes or no, to many questions.
    TwoValued,
    /// A few rows are replaced by wild values.
    Strays,
    /// Sealed: some cells are lost, and read as 0.
    Dropout,
    /// Sealed: each cell is multiplied by noise.
    Speckle,
    /// Sealed: each column is replaced by its ranks.
    Ranks,
    /// Sealed: noise with heavy tails.
    Spikes,
}

impl Recording {
    pub fn apply(self, draw: &mut Draw, points: Array2<f64>, dimension: usize) -> Array2<f64> {
        let columns = points.ncols();
        let spread = radius(&points) / (columns as f64).sqrt();
        match self {
            Self::Even(share) => draw.normal(columns) * share * spread + points,
            Self::UpTo(_) if draw.chance(0.35) => points,
            Self::UpTo(most) => {
                let share = if draw.chance(0.3) {
                    draw.scale(0.01, 1.0)
                } else {
                    draw.between(0.1, 1.0)
                };
                Self::Even(share * most).apply(draw, points, dimension)
            }
            Self::Uneven => uneven_noise(draw, columns) * draw.scale(0.01, 0.12) * spread + points,
            Self::Wide => {
                let width = if draw.chance(0.06) {
                    draw.count(400, 1500)
                } else {
                    draw.count(columns + 4, 300.max(4 * columns))
                };
                let variances =
                    PrincipalComponents::variances_of_offsets(points.view(), Origin::Mean);
                // Below this, no method can tell the weakest axis from noise (Baik, Ben Arous and Péché, 2005).
                let limit = (width as f64 / draw.points.min(800) as f64)
                    .powf(0.25)
                    .max(0.8);
                let size = variances[(dimension - 1).min(variances.len() - 1)].sqrt()
                    / limit
                    / draw.scale(2.2, 12.0);
                let noise = if draw.chance(0.5) {
                    draw.normal(width)
                } else {
                    uneven_noise(draw, width) * 0.55
                };
                draw.rotated(&points, width) + noise * size
            }
            Self::Counts => counts(draw, points, dimension),
            Self::Rounded if draw.chance(0.3) => {
                let step = spread * draw.scale(0.01, 0.15);
                (points / step).round()
            }
            Self::Rounded => {
                let (items, top) = (
                    (columns + 1) * draw.count(5, 16),
                    draw.pick(&[1.0, 2.0, 2.0, 3.0]),
                );
                let scores =
                    items_of(draw, points, items) + draw.normal(items) * draw.between(0.3, 1.2);
                (scores * top * draw.between(0.35, 0.6))
                    .round()
                    .clamp(-top, top)
            }
            Self::TwoValued => {
                let items = draw.count(25 * dimension, 80 * dimension).clamp(60, 500);
                let bars = draw.each(items, |draw| draw.between(-1.0, 1.0));
                let scores = items_of(draw, points, items)
                    + draw.normal(items) * draw.pick(&[0.0, 0.3, 0.7, 1.0]);
                (scores - bars).signum()
            }
            Self::Strays => {
                let mean = points.mean_axis(Axis(0)).expect("there are points");
                let wild = draw.normal(columns) * spread * draw.scale(1.0, 100.0) + mean;
                let (mut points, share) = (
                    Self::UpTo(0.08).apply(draw, points, dimension),
                    draw.scale(0.001, 0.05),
                );
                for row in (0..wild.nrows()).filter(|_| draw.chance(share)) {
                    points.row_mut(row).assign(&wild.row(row));
                }
                points
            }
            Self::Dropout => {
                let (width, lost) = (
                    draw.count(20 * dimension, 40 * dimension),
                    draw.between(0.02, 0.3),
                );
                items_of(draw, points, width).mapv(|x| if draw.chance(lost) { 0.0 } else { x })
            }
            Self::Speckle => {
                let (width, size) = (draw.count(6 * columns, 20 * columns), draw.scale(0.01, 0.1));
                (items_of(draw, points, width) + 4.0) * (draw.normal(width) * size).exp()
            }
            Self::Ranks => {
                let items = items_of(draw, points, 3 * columns + 2);
                let ranks = map_rows(&items.reversed_axes(), |column| {
                    let mut sorted = column.to_vec();
                    sorted.sort_by(f64::total_cmp);
                    column
                        .iter()
                        .map(|&x| sorted.partition_point(|&other| other < x) as f64)
                        .collect()
                });
                ranks.reversed_axes()
            }
            Self::Spikes => {
                let noise = draw.from(columns, StudentT::new(2.5).expect("positive degrees"));
                noise * spread * draw.scale(0.005, 0.05) + points
            }
        }
    }
}

fn uneven_noise(draw: &mut Draw, columns: usize) -> Array2<f64> {
    let [by_column, by_row] = draw.pick(&[[0.2, 0.0], [0.45, 0.0], [0.0, 0.4], [0.3, 0.3]]);
    let sizes = draw.each(columns, |draw| (by_column * draw.between(-1.7, 1.7)).exp());
    draw.normal(columns) * sizes * (draw.normal(1) * by_row).exp()
}

/// Scores of variance about 1 that each load on all the columns of `points`, or on just one.
fn items_of(draw: &mut Draw, points: Array2<f64>, items: usize) -> Array2<f64> {
    let columns = points.ncols();
    let loadings = if draw.chance(0.3) && items >= 4 * columns {
        Array2::from_shape_fn((columns, items), |(column, item)| {
            if item % columns == column {
                draw.between(0.7, 1.2)
            } else {
                0.0
            }
        })
    } else {
        draw.weights(columns, items)
    };
    standard(points, columns).dot(&loadings)
}

fn counts(draw: &mut Draw, points: Array2<f64>, dimension: usize) -> Array2<f64> {
    let width = draw.count(100.max(25 * dimension), 900);
    let effects = items_of(draw, points, width);
    if draw.chance(0.3) {
        let (bases, size) = (
            draw.each(width, |draw| draw.between(0.1, 0.9)),
            draw.between(0.06, 0.2),
        );
        let frequencies = (effects * size + bases).clamp(0.0, 1.0);
        return frequencies
            .mapv(|share| f64::from(draw.chance(share)) + f64::from(draw.chance(share)));
    }
    let (levels, depth) = (draw.between(0.5, 1.5), draw.scale(1.0, 20.0) * width as f64);
    let rates = (effects * draw.between(0.4, 1.1)
        + draw.each(width, |draw| levels * draw.one(StandardNormal)))
    .exp();
    let shares =
        |table: Array2<f64>| &table / &(table.sum_axis(Axis(1)) + 1e-9).insert_axis(Axis(1));
    let shape = draw.scale(2.0, 50.0);
    let means = shares(rates)
        * depth
        * draw.from(
            width,
            Gamma::new(shape, 1.0 / shape).expect("a positive shape"),
        );
    let counts =
        means.mapv(|mean| draw.one(Poisson::new(mean.max(1e-9)).expect("a positive mean")));
    match draw.below(3) {
        0 => counts.sqrt(),
        _ => (shares(counts) * width as f64 * draw.scale(1.0, 15.0)).mapv(f64::ln_1p),
    }
}
