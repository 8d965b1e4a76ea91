//! Flat shapes, unequal axes and uneven densities.

use std::f64::consts::{PI, TAU};

use ndarray::{Array2, Axis, s};
use rand_distr::{Exp1, StudentT};

use super::Family;
use crate::simulation::draw::{beside, map_rows, normalized, shrinking};

pub const FAMILIES: &[Family] = &[
    Family {
        name: "sheared cube",
        kind: "linear",
        dimensions: &[1, 2, 5, 9, 14, 30, 50, 70],
        generate: |draw, d| draw.uniform(d, 0.0, 1.0).dot(&draw.weights(d, 2 * d + 3)),
    },
    Family {
        name: "correlated Laplace variables",
        kind: "linear",
        dimensions: &[1, 4, 10, 25, 45, 70],
        generate: |draw, d| {
            let mut cloud = draw.from(d, Exp1) - draw.from(d, Exp1);
            cloud.accumulate_axis_inplace(Axis(1), |previous, next| *next += 0.5 * previous);
            draw.rotated(&cloud, d + 30)
        },
    },
    Family {
        name: "ball",
        kind: "linear",
        dimensions: &[2, 3, 7, 18, 35],
        generate: |draw, d| {
            let ball = draw.sphere(d + 1).slice_move(s![.., ..d]);
            draw.rotated(&ball, 2 * d + 1)
        },
    },
    Family {
        name: "cross-polytope",
        kind: "linear",
        dimensions: &[2, 6, 13, 28, 55],
        generate: |draw, d| {
            let signed = draw.from(d + 1, Exp1) * draw.normal(d + 1).signum();
            let total = signed.abs().sum_axis(Axis(1)).insert_axis(Axis(1));
            draw.rotated(&(signed / total).slice_move(s![.., ..d]), d + 12)
        },
    },
    Family {
        name: "Gaussian with axes from 1 to 0.1",
        kind: "anisotropic",
        dimensions: &[3, 4, 6, 10, 15, 25],
        generate: |draw, d| {
            let cloud = draw.normal(d) * shrinking(d, 0.1);
            draw.rotated(&cloud, 3 * d)
        },
    },
    Family {
        name: "ellipsoid with axes from 1 to 0.25",
        kind: "anisotropic",
        dimensions: &[1, 2, 4, 8, 16],
        generate: |draw, d| {
            let shell = draw.sphere(d) * shrinking(d + 1, 0.25);
            draw.rotated(&shell, 3 * d + 2)
        },
    },
    Family {
        name: "bent box with sides from 1 to 0.2",
        kind: "anisotropic",
        dimensions: &[2, 4, 7, 12, 22],
        generate: |draw, d| {
            let sides = draw.uniform(d, -1.0, 1.0) * shrinking(d, 0.2);
            let bent = beside(&[&sides.sin(), &sides.cos()]);
            draw.rotated(&bent, 3 * d)
        },
    },
    Family {
        name: "band-limited signals with a pink spectrum",
        kind: "anisotropic",
        dimensions: &[3, 8, 18, 36, 64],
        generate: |draw, d| {
            let waves = Array2::from_shape_fn((d, 128), |(k, t)| {
                (PI * (k + 1) as f64 * (t as f64 + 0.5) / 128.0).cos() / ((k + 1) as f64).sqrt()
            });
            draw.normal(d).dot(&waves)
        },
    },
    Family {
        name: "torus with radii from 1 to 0.4",
        kind: "anisotropic",
        dimensions: &[2, 3, 4, 6],
        generate: |draw, d| {
            let (angles, radii) = (draw.uniform(d, 0.0, TAU), shrinking(d, 0.4));
            beside(&[&(angles.cos() * &radii), &(angles.sin() * &radii)])
        },
    },
    Family {
        name: "Student's t with 3 degrees of freedom",
        kind: "non-uniform",
        dimensions: &[2, 5, 10, 20],
        generate: |draw, d| {
            let cloud = draw.from(d, StudentT::new(3.0).expect("positive degrees"));
            draw.rotated(&cloud, 2 * d + 2)
        },
    },
    Family {
        name: "simplex",
        kind: "non-uniform",
        dimensions: &[3, 7, 15, 25],
        generate: |draw, d| {
            let weights = draw.from(d + 1, Exp1);
            &weights / &weights.sum_axis(Axis(1)).insert_axis(Axis(1))
        },
    },
    Family {
        name: "five Gaussian clusters",
        kind: "non-uniform",
        dimensions: &[2, 4, 7, 12],
        generate: |draw, d| {
            let centres = draw.weights(5, d) * 6.0;
            let chosen = map_rows(&draw.uniform(1, 0.0, 5.0), |at| {
                centres.row(at[0] as usize).to_vec()
            });
            let cloud = chosen + draw.normal(d);
            draw.rotated(&cloud, 3 * d)
        },
    },
    Family {
        name: "concentrated directions",
        kind: "non-uniform",
        dimensions: &[2, 4, 9, 20, 50],
        generate: |draw, d| {
            let directions = normalized(draw.normal(d + 1) + 1.0);
            draw.rotated(&directions, 2 * d + 4)
        },
    },
    Family {
        name: "Neal's funnel",
        kind: "non-uniform",
        dimensions: &[2, 3, 6, 12],
        generate: |draw, d| {
            let height = draw.normal(1);
            let funnel = beside(&[&height, &(draw.normal(d - 1) * (&height / 2.0).exp())]);
            draw.rotated(&funnel, 3 * d)
        },
    },
    Family {
        name: "fishbowl",
        kind: "non-uniform",
        dimensions: &[2, 3, 5, 12],
        generate: |draw, d| {
            let plane = draw.normal(d) * 1.5 / (d as f64).sqrt();
            let lift = (plane.pow2().sum_axis(Axis(1)) + 1.0)
                .recip()
                .insert_axis(Axis(1));
            let bowl = beside(&[&(plane * &lift), &lift]);
            draw.rotated(&bowl, 3 * d)
        },
    },
    Family {
        name: "cube crowded into a corner",
        kind: "non-uniform",
        dimensions: &[2, 4, 9, 21, 48],
        generate: |draw, d| {
            let cloud = draw.uniform(d, 0.0, 1.0).powi(3);
            draw.rotated(&cloud, 2 * d)
        },
    },
    Family {
        name: "banana-shaped density",
        kind: "non-uniform",
        dimensions: &[2, 4, 8, 16],
        generate: |draw, d| {
            let along = draw.normal(d / 2);
            let across = along.pow2() * 0.7 + draw.normal(d / 2) * 0.6;
            draw.rotated(&beside(&[&along, &across]), 3 * d)
        },
    },
];
