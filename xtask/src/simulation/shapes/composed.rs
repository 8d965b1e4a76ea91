//! Smooth shapes put together at random: a density or a closed surface, stretched, and bent.

use std::f64::consts::{PI, TAU};

use ndarray::{Array2, Axis, s};
use rand_distr::Exp1;

use super::Family;
use super::pieces::{bent, body, closed, coil, network, placed};
use crate::simulation::draw::{beside, map_rows, shrinking, standard};

const ANY: &[usize] = &[
    1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 18, 20, 22, 25, 28, 32,
    37, 43, 50, 60, 72, 90,
];
const MODERATE: &[usize] = ANY.split_at(29).0;
const LOW: &[usize] = ANY.split_at(22).0;

/// Shapes for any recording.
pub const SMOOTH: &[Family] = &[
    Family {
        name: "a body",
        kind: "linear",
        dimensions: ANY,
        generate: |draw, d| {
            let body = body(draw, d);
            placed(draw, body)
        },
    },
    Family {
        name: "a closed shape",
        kind: "curved",
        dimensions: MODERATE,
        generate: |draw, d| {
            let closed = closed(draw, d);
            placed(draw, closed)
        },
    },
    Family {
        name: "a body through a network",
        kind: "network",
        dimensions: MODERATE,
        generate: |draw, d| {
            let body = body(draw, d);
            network(draw, body, d)
        },
    },
    Family {
        name: "a bent body",
        kind: "curved",
        dimensions: MODERATE,
        generate: |draw, d| {
            let body = if draw.chance(0.4) {
                standard(draw.chart(d), d)
            } else {
                body(draw, d)
            };
            let bent = bent(draw, body, d);
            placed(draw, bent)
        },
    },
    Family {
        name: "a coil or a screw",
        kind: "curved",
        dimensions: &[1, 1, 1, 2, 2, 2, 2, 3, 4],
        generate: coil,
    },
    Family {
        name: "a union of sheets",
        kind: "curved",
        dimensions: LOW,
        generate: |draw, d| {
            let (sheets, apart, columns) = (
                draw.count(2, 6),
                draw.pick(&[0.0, 0.3, 3.0]),
                d + draw.count(2, 2 * d + 10),
            );
            let mut union = Array2::zeros((0, columns));
            draw.points = draw.points.div_ceil(sheets);
            for _ in 0..sheets {
                let sheet = if draw.chance(0.4) {
                    draw.sphere(d)
                } else {
                    standard(draw.chart(d), 1)
                };
                let sheet = draw.rotated(&sheet, columns)
                    + draw.weights(1, columns) * apart / (columns as f64).sqrt();
                union
                    .append(Axis(0), sheet.view())
                    .expect("the same columns");
            }
            union
        },
    },
    Family {
        name: "a bent closed shape",
        kind: "curved",
        dimensions: LOW,
        generate: |draw, d| {
            let closed = standard(closed(draw, d), d);
            if draw.chance(0.5) {
                network(draw, closed, d)
            } else {
                bent(draw, closed, d)
            }
        },
    },
];

/// Shapes without folds, which thick noise leaves recognisable.
pub const PLAIN: &[Family] = &[
    Family {
        name: "factors",
        kind: "linear",
        dimensions: LOW,
        generate: |draw, d| {
            let factors = match draw.below(4) {
                0 => draw.chart(d),
                1 => {
                    let weights = draw.from(d + 1, Exp1);
                    &weights / &weights.sum_axis(Axis(1)).insert_axis(Axis(1))
                }
                _ => draw.normal(d),
            };
            let last = draw.pick(&[1.0, 1.0, 0.7, 0.45]);
            &factors * &shrinking(factors.ncols(), last)
        },
    },
    Family {
        name: "more factors",
        kind: "linear",
        dimensions: MODERATE,
        generate: |draw, d| draw.normal(d) * shrinking(d, draw.between(0.4, 1.0)),
    },
    Family {
        name: "a round shape",
        kind: "curved",
        dimensions: LOW,
        generate: |draw, d| match draw.below(4) {
            0 if d <= 4 => {
                let angles = draw.chart(d) * TAU;
                beside(&[&angles.cos(), &angles.sin()])
            }
            1 => {
                let base = standard(draw.chart(d), d);
                let lift = draw.layer(&base, d).sin() * draw.between(0.3, 1.0);
                beside(&[&base, &lift])
            }
            _ => draw.sphere(d),
        },
    },
];

/// Shapes that follow the case's sampling.
pub const CHARTED: &[Family] = &[
    Family {
        name: "a box",
        kind: "linear",
        dimensions: ANY.split_at(15).0,
        generate: |draw, d| {
            let last = draw.pick(&[1.0, 1.0, 0.7, 0.5]);
            let sides = shrinking(d, last);
            let chart = draw.chart(d) * sides;
            placed(draw, chart)
        },
    },
    Family {
        name: "a bent box",
        kind: "curved",
        dimensions: ANY.split_at(13).0,
        generate: |draw, d| {
            let chart = draw.chart(d);
            let shape = match draw.below(4) {
                0 => return network(draw, standard(chart, d), d),
                1 => bent(draw, standard(chart, d), d),
                // Polar coordinates, or a cylinder, or a torus.
                2 => map_rows(&chart, |p| {
                    let mut point = vec![(TAU * p[0]).cos(), (TAU * p[0]).sin()];
                    for angle in p.iter().skip(1).map(|x| PI * x) {
                        point = point
                            .iter()
                            .map(|x| x * angle.sin())
                            .chain([angle.cos()])
                            .collect();
                    }
                    point
                }),
                _ => {
                    let turns = draw.each(d, |draw| draw.pick(&[0.1, 0.5, 1.0]) * TAU);
                    beside(&[
                        &((&chart * &turns).cos() / &turns),
                        &((&chart * &turns).sin() / &turns),
                    ])
                }
            };
            placed(draw, shape)
        },
    },
];

const MANY: &[usize] = &[5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16];

/// Shapes with too many dimensions to be flat at any scale, as the joints of a limb or a molecule are.
pub const TANGLED: &[Family] = &[Family {
    name: "a product of curves",
    kind: "curved",
    dimensions: MANY,
    generate: |draw, d| {
        let (turn, inner, is_linked) = (
            draw.between(0.7, 1.3) * TAU,
            draw.scale(0.02, 0.3),
            draw.chance(0.8),
        );
        let (places, shift) = (draw.chart(d), usize::from(is_linked) * draw.count(1, d - 1));
        // Each turns at a radius that its own place sets, or that of another.
        let others = places.select(
            Axis(1),
            &(0..d).map(|axis| (axis + shift) % d).collect::<Vec<_>>(),
        );
        let (angles, radii) = (places * turn, others * (1.0 - inner) + inner);
        let product = beside(&[&(angles.cos() * &radii), &(angles.sin() * &radii)]);
        placed(draw, product)
    },
}];

/// The bodies that people try first. In many dimensions a product of curved factors can look just
/// like them, and is far rarer.
pub const TEXTBOOK: &[Family] = &[Family {
    name: "a cube, a ball, a sphere or a Gaussian",
    kind: "linear",
    dimensions: ANY.split_at(14).1,
    generate: |draw, d| {
        let shape = match draw.below(7) {
            0..3 => draw.chart(d),
            3 => draw.sphere(d + 1).slice_move(s![.., ..d]),
            4 => draw.sphere(d),
            _ => draw.normal(d),
        };
        placed(draw, shape)
    },
}];

/// Clusters have the dimension within them, and products of spheres that of their factors together.
pub const COMPOUND: &[Family] = &[
    Family {
        name: "Gaussian clusters",
        kind: "non-uniform",
        dimensions: MODERATE.split_at(2).1,
        generate: |draw, d| {
            let count = draw.count(2, 10);
            let places = draw.weights(count, d) * (count as f64).sqrt() * draw.scale(2.5, 25.0);
            let clusters = draw.among(&places) + draw.normal(d);
            placed(draw, clusters)
        },
    },
    Family {
        name: "a product of equal spheres",
        kind: "curved",
        dimensions: &[6, 12, 18, 24, 30],
        generate: |draw, d| {
            let size = draw.count(1, 3);
            let factors: Vec<Array2<f64>> = (0..d / size).map(|_| draw.sphere(size)).collect();
            placed(draw, beside(&factors.iter().collect::<Vec<_>>()))
        },
    },
];

/// Coils of many turns, which are not to be taken for scan lines.
pub const SPRINGS: &[Family] = &[Family {
    name: "a spring",
    kind: "curved",
    dimensions: &[1],
    generate: |draw, d| {
        let (turns, height) = (draw.between(4.0, 12.0), draw.scale(0.3, 8.0));
        let along = draw.chart(d);
        let spring = beside(&[
            &(&along * turns * TAU).cos(),
            &(&along * turns * TAU).sin(),
            &(along * height),
        ]);
        placed(draw, spring)
    },
}];

/// Shapes of so many dimensions that hubs form, and that few points cannot resolve.
pub const VAST: &[Family] = &[Family {
    name: "a vast body",
    kind: "linear",
    dimensions: &[
        12, 16, 20, 25, 30, 40, 50, 64, 80, 100, 130, 180, 250, 400, 900,
    ],
    generate: |draw, d| {
        let body = match draw.below(4) {
            0 => draw.chart(d),
            1 => draw.sphere(d),
            _ => draw.normal(d),
        };
        let last = draw.pick(&[1.0, 1.0, 0.6, 0.3]);
        let body = &body * &shrinking(body.ncols(), last);
        if d <= 100 { placed(draw, body) } else { body }
    },
}];
