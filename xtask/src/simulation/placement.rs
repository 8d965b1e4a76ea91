//! Where on a shape each sampling puts its points.

use conedim::neighbors::{Index, Search};
use conedim::{Metric, Space};
use ndarray::{Array2, Axis, concatenate};

use super::Sampling;
use super::draw::{Draw, radius};

impl Sampling {
    /// Points of the unit cube.
    pub fn chart(self, draw: &mut Draw, dimension: usize) -> Array2<f64> {
        let random = draw.uniform(dimension, 0.0, 1.0);
        match self {
            Self::Grid => {
                let side = (draw.points as f64).powf(1.0 / dimension as f64);
                let stretch = draw.pick(&[1.0, 1.0, 1.3, 1.8]);
                let side =
                    |_| (side * draw.scale(1.0 / stretch, stretch)).round().max(3.0) as usize;
                let sides: Vec<usize> = (0..dimension).map(side).collect();
                lattice(draw, &sides)
            }
            Self::Lines => {
                let lines = if dimension == 2 {
                    draw.count(14, 90)
                } else {
                    draw.count(8, 16)
                };
                let mut sides = vec![lines; dimension];
                let most = 40_000 / lines.pow(dimension as u32 - 1);
                sides[0] = ((lines as f64 * draw.scale(2.0, 40.0)) as usize).min(most);
                let mut points = lattice(draw, &sides);
                if draw.chance(0.3) {
                    points
                        .column_mut(0)
                        .assign(&draw.uniform(1, 0.0, 1.0).column(0));
                }
                points
            }
            Self::Repeats => {
                draw.points = draw.count(
                    (20 * dimension * dimension).min(draw.points / 4),
                    draw.points / 4,
                );
                draw.pick(&[Self::Grid, Self::Random])
                    .chart(draw, dimension)
            }
            Self::Clusters => {
                let (count, width) = (draw.count(2, 20), draw.between(0.04, 0.25));
                let places =
                    Array2::from_shape_simple_fn((count, dimension), || draw.between(0.15, 0.85));
                (draw.among(&places) + draw.normal(dimension) * width).mapv(reflected)
            }
            Self::Snowball => {
                let mut points = draw.normal(dimension) * draw.between(0.08, 0.25);
                for row in 1..draw.points {
                    let parent = points.row(draw.below(row)).to_owned();
                    points.row_mut(row).scaled_add(1.0, &parent);
                }
                (points + 0.5).mapv(reflected)
            }
            Self::Billiard => {
                let speeds = draw.each(dimension, |draw| draw.between(0.5, 1.0));
                (draw.uniform(1, 0.0, draw.points as f64 / 4.0) * speeds).mapv(reflected)
            }
            _ => random,
        }
    }

    /// What the sampling does to the points of any shape.
    pub fn finish(self, draw: &mut Draw, points: Array2<f64>, dimension: usize) -> Array2<f64> {
        let (rows, columns) = points.dim();
        let spread = radius(&points) / (columns as f64).sqrt();
        match self {
            Self::Repeats => {
                let spacing = (rows as f64).powf(-1.0 / dimension as f64);
                draw.points = (rows * draw.count(2, 300)).min(draw.count(4 * rows, 12_000));
                draw.among(&points)
                    + draw.normal(columns) * spread * spacing * draw.scale(0.01, 1.0)
            }
            Self::Spaced => {
                let crowd = draw.count(3, 10);
                let space = Space::new(points.view(), Metric::Euclidean).expect("finite points");
                let graph = Index::new(space)
                    .nearest(&Search::new(crowd))
                    .expect("enough points");
                let mut is_kept = vec![false; rows];
                for (row, near) in graph.rows().enumerate() {
                    is_kept[row] = !near.indices.iter().any(|&other| is_kept[other as usize]);
                }
                points.select(
                    Axis(0),
                    &(0..rows).filter(|&row| is_kept[row]).collect::<Vec<_>>(),
                )
            }
            Self::Hubs => {
                draw.points = (rows as f64 * draw.scale(0.003, 0.08)) as usize + 1;
                let axes = draw.count(1, 3);
                let along =
                    draw.normal(axes).dot(&draw.weights(axes, columns)) * draw.scale(0.01, 0.15);
                let hubs = (along + draw.normal(columns) * draw.scale(0.003, 0.2)) * spread;
                concatenate![
                    Axis(0),
                    points,
                    hubs + points.mean_axis(Axis(0)).expect("there are points")
                ]
            }
            _ => points,
        }
    }
}

/// Folds the line onto the stretch from 0 to 1.
fn reflected(x: f64) -> f64 {
    1.0 - (x.rem_euclid(2.0) - 1.0).abs()
}

/// Every combination of so many levels along each axis.
fn lattice(draw: &mut Draw, sides: &[usize]) -> Array2<f64> {
    draw.points = sides.iter().product();
    let (stagger, shake) = (
        draw.pick(&[0.0, 0.0, 0.0, 0.5]),
        draw.pick(&[0.0, 0.0, 0.0, 0.02, 0.1, 0.25]),
    );
    let level =
        |row: usize, axis: usize| row / sides[..axis].iter().product::<usize>() % sides[axis];
    Array2::from_shape_fn((draw.points, sides.len()), |(row, axis)| {
        let is_shifted = axis == 0 && sides.len() > 1 && level(row, 1) % 2 == 1;
        let place = level(row, axis) as f64 + if is_shifted { stagger } else { 0.0 };
        (place + 0.25 + draw.between(-shake, shake)) / sides[axis] as f64
    })
}
