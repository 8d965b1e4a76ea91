//! Smooth families that the model is not fitted to. Their scores were in view during its design.

use std::f64::consts::{PI, TAU};

use ndarray::{Array1, Axis};

use super::Family;
use crate::simulation::draw::{beside, map_rows, normalized, padded, picture};

pub const FAMILIES: &[Family] = &[
    Family {
        name: "triangular factors with sparse loadings",
        kind: "linear",
        dimensions: &[1, 5, 16, 33, 66],
        generate: |draw, d| {
            let loadings = draw
                .weights(d, 3 * d + 6)
                .mapv(|w| if w * w * d as f64 > 0.5 { w } else { 0.0 });
            (draw.uniform(d, 0.0, 1.0) + draw.uniform(d, 0.0, 1.0)).dot(&loadings)
        },
    },
    Family {
        name: "sorted uniform numbers",
        kind: "anisotropic",
        dimensions: &[2, 4, 7, 11, 16],
        generate: |draw, d| {
            let sorted = map_rows(&draw.uniform(d, 0.0, 1.0), |row| {
                let mut row = row.to_vec();
                row.sort_by(f64::total_cmp);
                row
            });
            draw.rotated(&sorted, 4 * d)
        },
    },
    Family {
        name: "box with long and short sides",
        kind: "anisotropic",
        dimensions: &[2, 5, 10, 24],
        generate: |draw, d| {
            let sides = Array1::from_shape_fn(d, |i| if i % 2 == 0 { 1.0 } else { 0.3 });
            let cloud = draw.uniform(d, 0.0, 1.0) * sides;
            draw.rotated(&cloud, 2 * d + 1)
        },
    },
    Family {
        name: "product of two spheres",
        kind: "curved",
        dimensions: &[3, 4, 8, 13, 26],
        generate: |draw, d| {
            let both = beside(&[&draw.sphere(d / 2), &draw.sphere(d - d / 2)]);
            draw.rotated(&both, 2 * d)
        },
    },
    Family {
        name: "cone over a sphere",
        kind: "curved",
        dimensions: &[2, 3, 6, 11],
        generate: |draw, d| {
            let height = draw.uniform(1, 0.2, 1.0);
            let cone = beside(&[&(draw.sphere(d - 1) * &height), &height]);
            draw.rotated(&cone, d + 4)
        },
    },
    Family {
        name: "ring doughnut times a cube",
        kind: "curved",
        dimensions: &[2, 2, 3, 5],
        generate: |draw, d| {
            let ring = map_rows(&draw.uniform(2, 0.0, TAU), |p| {
                let radius = 2.0 + 0.8 * p[1].cos();
                vec![radius * p[0].cos(), radius * p[0].sin(), 0.8 * p[1].sin()]
            });
            beside(&[&ring, &draw.uniform(d - 2, 0.0, 4.0)])
        },
    },
    Family {
        name: "graph of sines",
        kind: "curved",
        dimensions: &[1, 2, 4, 9, 20],
        generate: |draw, d| {
            let base = draw.uniform(d, -1.0, 1.0);
            let waves = (draw.layer(&base, d + 1) * 3.0).sin() * 0.5;
            beside(&[&base, &waves])
        },
    },
    Family {
        name: "closed curve of five harmonics",
        kind: "curved",
        dimensions: &[1, 1, 1],
        generate: |draw, _| {
            let harmonics = map_rows(&draw.uniform(1, 0.0, TAU), |t| {
                (1..=5)
                    .map(f64::from)
                    .flat_map(|k| [(k * t[0]).cos() / k, (k * t[0]).sin() / k])
                    .collect()
            });
            draw.layer(&harmonics, 6)
        },
    },
    Family {
        name: "catenoid",
        kind: "curved",
        dimensions: &[2, 2, 2],
        generate: |draw, _| {
            map_rows(&draw.uniform(2, -1.0, 1.0), |p| {
                let (angle, height) = (PI * p[0], 1.5 * p[1]);
                vec![
                    height.cosh() * angle.cos(),
                    height.cosh() * angle.sin(),
                    height,
                ]
            })
        },
    },
    Family {
        name: "distances within a planar constellation",
        kind: "curved",
        dimensions: &[3, 7, 11, 17],
        generate: |draw, d| {
            let stars = (d + 3) / 2;
            map_rows(&draw.normal(2 * stars), |p| {
                let pairs = (0..stars).flat_map(|i| (0..i).map(move |j| (2 * i, 2 * j)));
                pairs
                    .map(|(i, j)| (p[i] - p[j]).hypot(p[i + 1] - p[j + 1]))
                    .collect()
            })
        },
    },
    Family {
        name: "ranges to beacons",
        kind: "curved",
        dimensions: &[2, 3, 7, 18],
        generate: |draw, d| {
            let beacons = draw.weights(d, 4 * d) * (d as f64).sqrt();
            map_rows(&draw.uniform(d, -1.0, 1.0), |p| {
                beacons
                    .columns()
                    .into_iter()
                    .map(|at| (&p - &at).pow2().sum().sqrt())
                    .collect()
            })
        },
    },
    Family {
        name: "softmax of linear scores",
        kind: "non-uniform",
        dimensions: &[1, 3, 6, 14],
        generate: |draw, d| {
            let scores = draw.uniform(d, -1.5, 1.5);
            let odds = draw.layer(&scores, 40).exp();
            &odds / &odds.sum_axis(Axis(1)).insert_axis(Axis(1))
        },
    },
    Family {
        name: "log-normal variables",
        kind: "non-uniform",
        dimensions: &[1, 3, 8, 19, 42],
        generate: |draw, d| {
            let cloud = (draw.normal(d) * 0.7).exp();
            draw.rotated(&cloud, d + 5)
        },
    },
    Family {
        name: "a dense core in a wide halo",
        kind: "non-uniform",
        dimensions: &[2, 5, 9, 17],
        generate: |draw, d| {
            let spread = draw
                .normal(1)
                .mapv(|coin| if coin > 0.0 { 1.0 } else { 0.35 });
            let cloud = draw.normal(d) * spread;
            draw.rotated(&cloud, d + 20)
        },
    },
    Family {
        name: "pictures of a soft rectangle",
        kind: "image-like",
        dimensions: &[2, 3, 4, 5],
        generate: |draw, d| {
            map_rows(&draw.uniform(d, -1.0, 1.0), |free| {
                let [across, down, wide, tall, bright] = padded(free);
                let band = |at: f64, shift: f64, size: f64| {
                    1.0 / (1.0
                        + (25.0 * ((at - 0.5 - 0.2 * shift).abs() - 0.2 - 0.07 * size)).exp())
                };
                picture(18, |x, y| {
                    (1.0 + 0.4 * bright) * band(x, across, wide) * band(y, down, tall)
                })
            })
        },
    },
    Family {
        name: "a signal under smooth warps of time",
        kind: "image-like",
        dimensions: &[1, 3, 5, 8],
        generate: |draw, d| {
            map_rows(&draw.uniform(d, -0.03, 0.03), |warp| {
                let warped = |t: f64| {
                    t + (0..d)
                        .map(|k| warp[k] * (PI * (k + 1) as f64 * t).sin())
                        .sum::<f64>()
                };
                (0..100)
                    .map(|t| (25.0 * warped(f64::from(t) / 100.0)).sin())
                    .collect()
            })
        },
    },
    Family {
        name: "ELU network with normalised layers",
        kind: "network",
        dimensions: &[2, 5, 11, 18, 36],
        generate: |draw, d| {
            let mut state = draw.uniform(d, -1.7, 1.7);
            for _ in 0..2 {
                state = normalized(
                    draw.layer(&state, 90)
                        .mapv(|x| if x > 0.0 { x } else { x.exp_m1() })
                        + 0.5,
                ) * 9.0;
            }
            state
        },
    },
    Family {
        name: "sine network",
        kind: "network",
        dimensions: &[1, 3, 6, 10, 15],
        generate: |draw, d| {
            let input = draw.uniform(d, -2.0, 2.0);
            let hidden = draw.layer(&input, 64).sin();
            (draw.layer(&hidden, 48) * 1.5).sin()
        },
    },
    Family {
        name: "coupling flow",
        kind: "network",
        dimensions: &[2, 4, 8, 14, 26],
        generate: |draw, d| {
            let (mut kept, mut moved) = (draw.normal(d), draw.normal(d) * 0.0);
            for _ in 0..4 {
                let hidden = draw.layer(&kept, 32).mapv(f64::tanh);
                moved += &draw.layer(&hidden, d);
                std::mem::swap(&mut kept, &mut moved);
            }
            beside(&[&kept, &moved])
        },
    },
];
