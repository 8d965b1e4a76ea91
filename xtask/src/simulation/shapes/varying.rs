//! Data with no one dimension, like embeddings of text: there are always more, ever weaker, directions.

use ndarray::{Array1, Array2, Axis};

use super::Family;
use super::pieces::network;
use crate::simulation::Truth;
use crate::simulation::draw::{Draw, beside, map_rows, normalized, standard};

/// Their `dimensions` are numbers of columns, or the sides of pictures.
pub const FAMILIES: &[Family] = &[
    Family {
        name: "ever weaker factors",
        kind: "varying",
        dimensions: &[14, 20, 30, 50, 80, 120, 200],
        generate: |draw, columns| {
            let steepness = draw.between(2.8, 5.5) / (columns as f64).ln();
            let cloud = draw.normal(columns)
                * decay(columns, steepness)
                * (draw.normal(1) * draw.between(0.0, 0.5)).exp();
            let cloud = if columns <= 50 && draw.chance(0.5) {
                network(draw, cloud, columns)
            } else {
                cloud
            };
            finished(draw, cloud)
        },
    },
    Family {
        name: "classes with deformations of their own",
        kind: "varying",
        dimensions: &[30, 60, 100, 150, 250],
        generate: |draw, columns| {
            let (classes, apart, steepness) = (
                draw.count(1, 30),
                draw.scale(0.3, 1.5),
                draw.between(0.4, 1.0),
            );
            let (mut cloud, factors) = (Array2::zeros((draw.points, columns)), columns.min(60));
            let amounts = draw.normal(factors) * decay(factors, steepness);
            let size = draw.points.div_ceil(classes);
            for (mut class, amounts) in cloud
                .axis_chunks_iter_mut(Axis(0), size)
                .zip(amounts.axis_chunks_iter(Axis(0), size))
            {
                let own = amounts.dot(&draw.weights(factors, columns))
                    * (factors as f64).sqrt()
                    * draw.scale(0.5, 1.0);
                class.assign(&(own + draw.weights(1, columns) * apart));
            }
            let gain = draw.scale(0.3, 2.5);
            let cloud = (standard(cloud, columns) * gain).mapv(|x| x / (1.0 + x.abs()))
                * decay(columns, draw.between(0.2, 0.8));
            finished(draw, cloud)
        },
    },
    Family {
        name: "mean vectors of words",
        kind: "varying",
        dimensions: &[50, 100, 190, 300, 380, 760],
        generate: |draw, columns| {
            let (vocabulary, topics) = (draw.count(200, 1500), draw.count(3, 60));
            let words = draw.weights(vocabulary, columns) * decay(columns, draw.between(0.0, 0.7));
            let (copied, longest) = (draw.between(0.0, 0.75), draw.count(8, 60));
            let mut texts: Vec<Vec<usize>> = Vec::new();
            for row in 0..draw.points {
                let topic = draw.below(topics) * vocabulary / topics;
                // Many texts are another one with a few words changed.
                let mut text = if row > 0 && draw.chance(copied) {
                    texts[draw.below(row)].clone()
                } else {
                    Vec::new()
                };
                let length = if text.is_empty() {
                    draw.count(3, longest)
                } else {
                    text.len() + 1
                };
                text.truncate(text.len() - draw.below(text.len() / 3 + 1));
                text.resize_with(length, || {
                    (draw.count(1, vocabulary) + draw.pick(&[0, topic])) % vocabulary
                });
                texts.push(text);
            }
            let mut cloud = Array2::zeros((draw.points, columns));
            for (mut mean, text) in cloud.rows_mut().into_iter().zip(&texts) {
                text.iter()
                    .for_each(|&word| mean.scaled_add(1.0 / text.len() as f64, &words.row(word)));
            }
            let cloud = if draw.chance(0.4) {
                normalized(cloud)
            } else {
                cloud
            };
            finished(draw, cloud)
        },
    },
    Family {
        name: "clusters within clusters",
        kind: "varying",
        dimensions: &[30, 60, 120, 200, 380],
        generate: |draw, columns| {
            let (branches, shrink, steepness) = (
                draw.count(2, 8),
                draw.between(0.6, 1.05),
                draw.between(0.2, 0.9),
            );
            let (mut level, mut size) = (Array2::<f64>::zeros((1, columns)), 1.0);
            let points = draw.points;
            while level.nrows() < points {
                draw.points = (level.nrows() * branches).min(points);
                let steps = draw.normal(columns)
                    * decay(columns, steepness)
                    * (draw.normal(1) * 0.35).exp();
                level = draw.among(&level) + steps * size;
                size *= shrink;
            }
            finished(draw, level)
        },
    },
    Family {
        name: "patches of many dimensions",
        kind: "varying",
        dimensions: &[60, 130, 250, 380, 600],
        generate: |draw, columns| {
            let (rows, apart) = (draw.points, draw.scale(0.3, 2.0));
            let mut cloud = Array2::zeros((0, columns));
            while cloud.nrows() < rows {
                draw.points = draw.count(2, rows / 8);
                let (factors, steepness, size) = (
                    draw.count(3, 50),
                    draw.between(0.2, 1.0),
                    draw.scale(0.3, 1.0),
                );
                let patch = standard(
                    (draw.normal(factors) * decay(factors, steepness))
                        .dot(&draw.weights(factors, columns)),
                    columns,
                );
                let patch = (patch + draw.normal(columns) * draw.scale(0.05, 0.6)) * size
                    + draw.weights(1, columns) * apart;
                cloud
                    .append(Axis(0), patch.view())
                    .expect("the same columns");
            }
            let cloud = cloud * decay(columns, draw.between(0.0, 0.7));
            finished(draw, cloud)
        },
    },
    Family {
        name: "pictures of scribbles",
        kind: "varying",
        dimensions: &[14, 18, 22, 26],
        generate: |draw, side| {
            const KNOTS: usize = 8;
            let (classes, shake, slant) = (
                draw.count(1, 12),
                draw.between(0.03, 0.08),
                draw.between(0.03, 0.15),
            );
            let models =
                Array2::from_shape_simple_fn((classes, 2 * KNOTS), || draw.between(0.25, 0.75));
            let knots = draw.among(&models) + draw.normal(2 * KNOTS) * shake;
            let pictures = map_rows(&beside(&[&knots, &draw.normal(2)]), |free| {
                let (mut ink, pen) = (
                    vec![0.0_f64; side * side],
                    1.0 + 0.25 * free[2 * KNOTS].clamp(-2.0, 2.0),
                );
                for step in 0..6 * (KNOTS - 1) {
                    let (knot, along) = (step / 6, (step % 6) as f64 / 6.0);
                    let [x, y] = [0, 1].map(|axis| {
                        free[2 * knot + axis] * (1.0 - along) + free[2 * knot + 2 + axis] * along
                    });
                    let [x, y] = [x + slant * free[2 * KNOTS + 1] * (y - 0.5), y]
                        .map(|place| place * side as f64);
                    let near = |place: f64| {
                        (place as usize).saturating_sub(2)..side.min(place as usize + 3)
                    };
                    for (column, row) in
                        near(x).flat_map(|column| near(y).map(move |row| (column, row)))
                    {
                        let square = (column as f64 - x).powi(2) + (row as f64 - y).powi(2);
                        ink[row * side + column] =
                            ink[row * side + column].max((pen + 0.5 - square.sqrt()).min(1.0));
                    }
                }
                ink
            });
            draw.truth = Some(Truth::Varying);
            pictures
        },
    },
];

fn decay(count: usize, steepness: f64) -> Array1<f64> {
    Array1::range(1.0, count as f64 + 0.5, 1.0).powf(-steepness)
}

fn finished(draw: &mut Draw, cloud: Array2<f64>) -> Array2<f64> {
    draw.truth = Some(Truth::Varying);
    let columns = cloud.ncols();
    // One direction may dwarf the rest, as after fine-tuning for one task.
    let mut cloud = standard(cloud, columns);
    if draw.chance(0.25) {
        let gain = draw.scale(1.5, 10.0);
        cloud.column_mut(0).mapv_inplace(|x| x * gain);
    }
    if draw.chance(0.3) {
        normalized(cloud + draw.weights(1, columns))
    } else {
        cloud
    }
}
