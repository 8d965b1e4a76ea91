//! Kinds of shape that the model is not fitted to, and that played no part in its design. Whoever
//! tunes it against one of these moves that family to the fitted ones and writes a new one.

use std::f64::consts::{PI, TAU};

use ndarray::{Array1, Array2};

use super::Family;
use crate::simulation::draw::{map_rows, padded};

pub const FAMILIES: &[Family] = &[
    Family {
        name: "epidemic curves",
        kind: "simulator",
        dimensions: &[1, 2, 3, 4],
        generate: |draw, d| {
            map_rows(&(draw.chart(d) * 2.0 - 1.0), |free| {
                let [contact, recovery, start, waning] = padded(free);
                let (mut well, mut ill) = (1.0, 0.01 * (1.5 * start).exp());
                let day = |_| {
                    let infected = (0.45 + 0.15 * contact) * well * ill;
                    well += (0.02 + 0.015 * waning) * (1.0 - well - ill) - infected;
                    ill += infected - (0.14 + 0.05 * recovery) * ill;
                    ill
                };
                (0..70).map(day).collect()
            })
        },
    },
    Family {
        name: "temperatures along a rod of several materials",
        kind: "simulator",
        dimensions: &[2, 4, 7, 12, 20],
        generate: |draw, d| {
            map_rows(&draw.chart(d), |free| {
                let mut heat: Vec<f64> = (0..5 * (d + 1))
                    .map(|cell| free.get(cell / 5).map_or(1.0, |x| (2.0 * x - 1.0).exp()))
                    .collect();
                let total: f64 = heat.iter().sum();
                (1..heat.len()).for_each(|cell| heat[cell] += heat[cell - 1]);
                heat.iter().map(|sum| sum / total).collect()
            })
        },
    },
    Family {
        name: "gains of a resonant filter",
        kind: "simulator",
        dimensions: &[2, 4, 6, 10],
        generate: |draw, d| {
            map_rows(&draw.chart(d), |free| {
                let pole = |frequency: f64, pole: usize| {
                    let (angle, radius) = (
                        PI * (pole as f64 + 0.2 + 0.6 * free[2 * pole]) * 2.0 / d as f64,
                        0.7 + 0.25 * free[2 * pole + 1],
                    );
                    -(1.0 + radius * radius - 2.0 * radius * (frequency - angle).cos()).ln()
                };
                (0..64)
                    .map(|bin| {
                        (0..d / 2)
                            .map(|at| pole(PI * f64::from(bin) / 64.0, at))
                            .sum()
                    })
                    .collect()
            })
        },
    },
    Family {
        name: "atoms of a chain with turning bonds",
        kind: "simulator",
        dimensions: &[1, 2, 3, 5],
        generate: |draw, d| {
            map_rows(&(draw.chart(d) * TAU), |torsions| {
                let (mut frame, mut place, mut atoms) =
                    (Array2::<f64>::eye(3), Array1::zeros(3), Vec::new());
                for torsion in torsions {
                    let ((s, c), (bend_s, bend_c)) = (torsion.sin_cos(), 1.23_f64.sin_cos());
                    frame = ndarray::array![
                        [bend_c, bend_s * c, bend_s * s],
                        [-bend_s, bend_c * c, bend_c * s],
                        [0.0, -s, c]
                    ]
                    .dot(&frame);
                    place += &frame.row(0);
                    atoms.extend(&place);
                }
                atoms
            })
        },
    },
    Family {
        name: "inverses of stiffness matrices",
        kind: "simulator",
        dimensions: &[3, 6, 9, 15],
        generate: |draw, d| {
            // The compliance between two places of a chain of springs that is fixed at both ends.
            map_rows(&draw.chart(d), |free| {
                let mut reach: Vec<f64> = free.iter().map(|x| 1.0 / (0.4 + x)).collect();
                (1..d).for_each(|spring| reach[spring] += reach[spring - 1]);
                let total = reach[d - 1] + 1.0;
                (0..d)
                    .flat_map(|i| (i..d).map(move |j| (i, j)))
                    .map(|(i, j)| reach[i] * (total - reach[j]) / total)
                    .collect()
            })
        },
    },
    Family {
        name: "depths seen by a robot in a room",
        kind: "simulator",
        dimensions: &[1, 2, 3],
        generate: |draw, d| {
            map_rows(&(draw.chart(d) * 1.6 - 0.8), |free| {
                let [x, y, heading] = padded(free);
                let ray = |ray| {
                    let (sine, cosine) = (TAU * f64::from(ray) / 90.0 + heading).sin_cos();
                    ((1.5 * cosine.signum() - x) / cosine)
                        .abs()
                        .min(((sine.signum() - y) / sine).abs())
                };
                (0..90).map(ray).collect()
            })
        },
    },
];
