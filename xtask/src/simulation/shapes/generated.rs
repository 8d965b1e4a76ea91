//! Pictures, signals and the outputs of random networks.

use std::f64::consts::{PI, TAU};

use ndarray::Array2;

use super::Family;
use crate::simulation::draw::{Draw, map_rows, padded, picture};

pub const FAMILIES: &[Family] = &[
    Family {
        name: "pictures of moving blobs",
        kind: "image-like",
        dimensions: &[2, 2, 4, 4, 6, 6],
        generate: |draw, d| {
            map_rows(&draw.uniform(d, 0.2, 0.8), |at| {
                let blob = |x: f64, y: f64, i: usize| {
                    (-32.0 * ((x - at[i]).powi(2) + (y - at[i + 1]).powi(2))).exp()
                };
                picture(16, |x, y| (0..d).step_by(2).map(|i| blob(x, y, i)).sum())
            })
        },
    },
    Family {
        name: "pictures of an ellipse that turns, moves and stretches",
        kind: "image-like",
        dimensions: &[1, 2, 3, 4, 5],
        generate: |draw, d| {
            map_rows(&draw.uniform(d, -1.0, 1.0), |free| {
                let [turn, across, down, long, short] =
                    std::array::from_fn(|i| free.get(i).copied().unwrap_or(0.0));
                let (sine, cosine) = (turn * PI / 2.0).sin_cos();
                picture(16, |x, y| {
                    let (x, y) = (x - 0.5 - 0.12 * across, y - 0.5 - 0.12 * down);
                    let (u, v) = (
                        (cosine * x + sine * y) / (0.3 + 0.06 * long),
                        (cosine * y - sine * x) / (0.14 + 0.04 * short),
                    );
                    1.0 / (1.0 + (5.0 * (u.hypot(v) - 1.0)).exp())
                })
            })
        },
    },
    Family {
        name: "spectra of shifting peaks",
        kind: "image-like",
        dimensions: &[2, 4, 6, 10, 16],
        generate: |draw, d| {
            map_rows(&draw.uniform(d, -1.0, 1.0), |free| {
                let peak = |x: f64, i: usize| {
                    (1.0 + 0.5 * free[2 * i])
                        / (1.0 + (5.0 * (x - i as f64 - 0.5 - 0.2 * free[2 * i + 1])).powi(2))
                };
                let height = |channel: usize| {
                    (0..d / 2)
                        .map(|i| peak((channel * d / 2) as f64 / 120.0, i))
                        .sum()
                };
                (0..120).map(height).collect()
            })
        },
    },
    Family {
        name: "pictures of a grating",
        kind: "image-like",
        dimensions: &[1, 2, 3, 4],
        generate: |draw, d| {
            map_rows(&draw.uniform(d, -1.0, 1.0), |free| {
                let [phase, turn, pitch, contrast] = padded(free);
                picture(14, |x, y| {
                    let along = (x - 0.5) * turn.cos() + (y - 0.5) * turn.sin();
                    (1.0 + 0.4 * contrast) * ((10.0 + 3.0 * pitch) * along + PI * phase).sin()
                })
            })
        },
    },
    Family {
        name: "pictures of star-shaped outlines",
        kind: "image-like",
        dimensions: &[2, 4, 7, 12],
        generate: |draw, d| {
            map_rows(&draw.uniform(d, -0.04, 0.04), |bumps| {
                picture(16, |x, y| {
                    let angle = (y - 0.5).atan2(x - 0.5);
                    let bump = |k: usize| {
                        bumps[k] * ((k / 2 + 1) as f64 * angle + (k % 2) as f64 * PI / 2.0).cos()
                    };
                    (20.0 * (0.3 + (0..d).map(bump).sum::<f64>() - (x - 0.5).hypot(y - 0.5))).tanh()
                })
            })
        },
    },
    Family {
        name: "tanh network",
        kind: "network",
        dimensions: &[2, 4, 6, 8, 12, 16, 30],
        generate: |draw, d| network(draw, d, f64::tanh),
    },
    Family {
        name: "ReLU network",
        kind: "network",
        dimensions: &[2, 4, 6, 8, 12, 16, 30],
        generate: |draw, d| network(draw, d, |x| x.max(0.0)),
    },
    Family {
        name: "random Fourier features",
        kind: "network",
        dimensions: &[1, 3, 5, 8, 12],
        generate: |draw, d| {
            (draw.uniform(d, 0.0, 4.0).dot(&draw.weights(d, 60)) + draw.weights(1, 60) * TAU).cos()
        },
    },
    Family {
        name: "residual SiLU network",
        kind: "network",
        dimensions: &[2, 3, 6, 10, 20, 40],
        generate: |draw, d| {
            let input = draw.normal(d);
            let mut state = draw.layer(&input, 96);
            for _ in 0..3 {
                let hidden = draw.layer(&state, 96).mapv(|x| x / (1.0 + (-x).exp()));
                state += &draw.layer(&hidden, 96);
            }
            state
        },
    },
    Family {
        name: "softplus decoder with sigmoid output",
        kind: "network",
        dimensions: &[1, 3, 5, 9, 14, 24],
        generate: |draw, d| {
            let input = draw.uniform(d, -3.0, 3.0);
            let hidden = draw.layer(&input, 80).mapv(|x| x.exp().ln_1p());
            draw.layer(&hidden, 120)
                .mapv(|x| 1.0 / (1.0 + (-2.0 * x).exp()))
        },
    },
    Family {
        name: "widening leaky ReLU generator",
        kind: "network",
        dimensions: &[2, 5, 10, 20, 32],
        generate: |draw, d| {
            let mut state = draw.normal(d);
            for width in [2 * d + 8, 3 * d + 16, 160] {
                state = draw.layer(&state, width).mapv(|x| x.max(0.2 * x));
            }
            state
        },
    },
    Family {
        name: "gated network",
        kind: "network",
        dimensions: &[1, 4, 7, 12, 25],
        generate: |draw, d| {
            let input = draw.normal(d);
            let gated = draw.layer(&input, 100) / ((draw.layer(&input, 100) * -1.5).exp() + 1.0);
            draw.layer(&gated, 64)
        },
    },
    Family {
        name: "radial basis features",
        kind: "network",
        dimensions: &[2, 3, 5, 8, 13],
        generate: |draw, d| {
            let centres = draw.weights(d, 70) * 0.6 * (d as f64).sqrt();
            map_rows(&draw.uniform(d, -1.0, 1.0), |p| {
                centres
                    .columns()
                    .into_iter()
                    .map(|at| (-2.0 * (&p - &at).pow2().sum() / d as f64).exp())
                    .collect()
            })
        },
    },
];

fn network(draw: &mut Draw, dimension: usize, activation: fn(f64) -> f64) -> Array2<f64> {
    let input = draw.normal(dimension);
    let first = draw.layer(&input, 128).mapv(activation);
    let second = draw.layer(&first, 128).mapv(activation);
    draw.layer(&second, 100)
}
