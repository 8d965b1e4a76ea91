//! Curved manifolds that a formula gives.

use std::f64::consts::{PI, TAU};

use ndarray::{Array2, Axis};

use super::Family;
use super::benchmark::swiss_roll;
use crate::simulation::draw::{beside, map_rows, outer};

pub const FAMILIES: &[Family] = &[
    Family {
        name: "sphere",
        kind: "curved",
        dimensions: &[1, 2, 5, 8, 12, 20, 40],
        generate: |draw, d| {
            let sphere = draw.sphere(d);
            draw.rotated(&sphere, 2 * d + 2)
        },
    },
    Family {
        name: "flat torus",
        kind: "curved",
        dimensions: &[2, 3, 4, 5, 7, 10],
        generate: |draw, d| {
            let angles = draw.uniform(d, 0.0, TAU);
            draw.rotated(&beside(&[&angles.cos(), &angles.sin()]), 3 * d)
        },
    },
    Family {
        name: "swiss roll",
        kind: "curved",
        dimensions: &[2, 2, 2],
        generate: |draw, _| {
            let roll = swiss_roll(draw);
            draw.rotated(&roll, 10)
        },
    },
    Family {
        name: "orthogonal matrices",
        kind: "curved",
        dimensions: &[3, 6, 10],
        generate: |draw, d| {
            let order = (2 * d).isqrt() + 1;
            draw.frames(order, order)
        },
    },
    Family {
        name: "graph of random quadratics",
        kind: "curved",
        dimensions: &[2, 3, 5, 8, 12],
        generate: |draw, d| {
            let base = draw.uniform(d, -1.0, 1.0);
            let products = map_rows(&base, |x| {
                (0..d * d).map(|at| x[at / d] * x[at % d]).collect()
            });
            beside(&[
                &base,
                &(products.dot(&draw.weights(d * d, 2 * d)) * 0.5 * (d as f64).sqrt()),
            ])
        },
    },
    Family {
        name: "matrices of rank one",
        kind: "curved",
        dimensions: &[3, 5, 9, 13],
        generate: |draw, d| {
            outer(
                draw.normal(d.div_ceil(2)).view(),
                draw.normal(d.div_ceil(2)).view(),
            )
        },
    },
    Family {
        name: "joints of a planar arm",
        kind: "curved",
        dimensions: &[2, 3, 5, 8],
        generate: |draw, d| {
            let sums = |mut terms: Array2<f64>| {
                terms.accumulate_axis_inplace(Axis(1), |previous, next| *next += previous);
                terms
            };
            let headings = sums(draw.uniform(d, -PI / 2.0, PI / 2.0));
            beside(&[&sums(headings.cos()), &sums(headings.sin())])
        },
    },
    Family {
        name: "trefoil knot",
        kind: "curved",
        dimensions: &[1, 1, 1],
        generate: |draw, _| {
            let knot = map_rows(&draw.uniform(1, 0.0, TAU), |t| {
                let t = t[0];
                vec![
                    t.sin() + 2.0 * (2.0 * t).sin(),
                    t.cos() - 2.0 * (2.0 * t).cos(),
                    -(3.0 * t).sin(),
                ]
            });
            draw.rotated(&knot, 8)
        },
    },
    Family {
        name: "Klein bottle",
        kind: "curved",
        dimensions: &[2, 2, 2],
        generate: |draw, _| {
            map_rows(&draw.uniform(2, 0.0, TAU), |p| {
                let (radius, half) = (2.0 + p[1].cos(), p[0] / 2.0);
                vec![
                    radius * p[0].cos(),
                    radius * p[0].sin(),
                    p[1].sin() * half.cos(),
                    p[1].sin() * half.sin(),
                ]
            })
        },
    },
    Family {
        name: "projective space",
        kind: "curved",
        dimensions: &[2, 3, 5, 8],
        generate: |draw, d| {
            let sphere = draw.sphere(d);
            outer(sphere.view(), sphere.view())
        },
    },
    Family {
        name: "pairs of orthonormal vectors",
        kind: "curved",
        dimensions: &[3, 5, 9, 15, 27],
        generate: |draw, d| draw.frames(2, (d + 3) / 2),
    },
    Family {
        name: "planes through the origin, as projections",
        kind: "curved",
        dimensions: &[2, 4, 8, 12],
        generate: |draw, d| {
            let pairs = draw.frames(2, d / 2 + 2);
            let (first, second) = pairs.view().split_at(Axis(1), d / 2 + 2);
            outer(first, first) + outer(second, second)
        },
    },
    Family {
        name: "sums of damped oscillations",
        kind: "curved",
        dimensions: &[2, 4, 6, 10],
        generate: |draw, d| {
            map_rows(&draw.uniform(d, 0.0, 1.0), |free| {
                let wave = |time: f64, i: usize| {
                    (-time * (0.3 + 2.0 * free[2 * i])).exp()
                        * (time * (10.0 * (i + 1) as f64 + 4.0 * free[2 * i + 1])).sin()
                };
                (0..80)
                    .map(|step| (0..d / 2).map(|i| wave(f64::from(step) / 80.0, i)).sum())
                    .collect()
            })
        },
    },
    Family {
        name: "cylinder over a sphere",
        kind: "curved",
        dimensions: &[2, 4, 7, 14, 30],
        generate: |draw, d| beside(&[&draw.sphere(d / 2), &draw.uniform(d - d / 2, -1.0, 1.0)]),
    },
    Family {
        name: "hyperboloid",
        kind: "curved",
        dimensions: &[2, 3, 6, 15],
        generate: |draw, d| {
            let base = draw.normal(d);
            let height = (base.pow2().sum_axis(Axis(1)) + 1.0)
                .sqrt()
                .insert_axis(Axis(1));
            beside(&[&base, &height])
        },
    },
    Family {
        name: "rolled-up slab",
        kind: "curved",
        dimensions: &[2, 3, 4, 7],
        generate: |draw, d| {
            let turn = draw.uniform(1, PI, 4.0 * PI);
            let roll = beside(&[
                &(turn.cos() * &turn),
                &(turn.sin() * &turn),
                &draw.uniform(d - 1, 0.0, 15.0),
            ]);
            draw.rotated(&roll, 5 * d)
        },
    },
    Family {
        name: "cube and its powers",
        kind: "curved",
        dimensions: &[1, 3, 5, 10, 22],
        generate: |draw, d| {
            let base = draw.uniform(d, -1.0, 1.0);
            let powers = beside(&[&base, &base.pow2(), &base.powi(3)]);
            draw.rotated(&powers, 4 * d + 2)
        },
    },
    Family {
        name: "conical spring",
        kind: "curved",
        dimensions: &[1, 1, 1],
        generate: |draw, _| {
            let turn = draw.uniform(1, TAU, 4.0 * TAU);
            let spring = beside(&[&(turn.cos() * &turn), &(turn.sin() * &turn), &(&turn * 2.0)]);
            draw.rotated(&spring, 5)
        },
    },
    Family {
        name: "Enneper's surface",
        kind: "curved",
        dimensions: &[2, 2, 2],
        generate: |draw, _| {
            map_rows(&draw.uniform(2, -1.3, 1.3), |p| {
                let (u, v) = (p[0], p[1]);
                vec![
                    u - u.powi(3) / 3.0 + u * v * v,
                    v - v.powi(3) / 3.0 + v * u * u,
                    u * u - v * v,
                ]
            })
        },
    },
    Family {
        name: "matrices of rank two",
        kind: "curved",
        dimensions: &[8, 12, 16, 20],
        generate: |draw, d| {
            let mut term = || outer(draw.normal(d / 4 + 1).view(), draw.normal(d / 4 + 1).view());
            term() + term()
        },
    },
    Family {
        name: "landmarks of a rigid body",
        kind: "curved",
        dimensions: &[3, 4, 6, 6],
        generate: |draw, d| {
            let (body, shifts) = (draw.weights(2, 10), draw.uniform(3, -1.0, 1.0));
            map_rows(&beside(&[&draw.frames(2, 3), &shifts]), |p| {
                let place = |mark: usize, axis: usize| {
                    body[[0, mark]] * p[axis]
                        + body[[1, mark]] * p[3 + axis]
                        + if axis + 3 < d { p[6 + axis] } else { 0.0 }
                };
                (0..30).map(|at| place(at / 3, at % 3)).collect()
            })
        },
    },
];
