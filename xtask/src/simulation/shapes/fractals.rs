//! Self-similar sets and attractors. The fractals work out their own information dimension.

use std::f64::consts::TAU;

use conedim::synth::Recipe;
use conedim::synth::shapes::Lorenz;
use ndarray::Array2;

use super::Family;
use super::pieces::placed;
use crate::simulation::Truth;
use crate::simulation::draw::{Draw, beside};

pub const FAMILIES: &[Family] = &[
    Family {
        name: "a self-similar set",
        kind: "fractal",
        dimensions: &[1, 1, 2, 2, 2, 2, 3],
        generate: self_similar,
    },
    Family {
        name: "a skew product of the doubling map",
        kind: "fractal",
        dimensions: &[2],
        generate: |draw, _| {
            let (contraction, waves, height) = (
                draw.between(0.08, 0.4),
                draw.pick(&[1.0, 1.0, 2.0]),
                draw.scale(0.3, 1.2),
            );
            let is_solenoid = draw.chance(0.3);
            let orbit = (0..draw.points).flat_map(|_| {
                // Each step back is one of two equally likely preimages.
                let x = draw.between(0.0, 1.0);
                let (mut past, mut y, mut z) = (x, 0.0, 0.0);
                for step in 0..14 {
                    past = (past + draw.pick(&[0.0, 1.0])) / 2.0;
                    let (sine, cosine) = (TAU * waves * past).sin_cos();
                    y += height * contraction.powi(step) * cosine;
                    z += height * contraction.powi(step) * sine;
                }
                [x, y, if is_solenoid { z } else { 0.0 }]
            });
            let orbit: Vec<f64> = orbit.collect();
            let orbit = Array2::from_shape_vec((orbit.len() / 3, 3), orbit).expect("three each");
            fractal(draw, 1.0 + 0.5_f64.log(contraction));
            orbit
        },
    },
    Family {
        name: "an attractor of a stretching and folding map",
        kind: "fractal",
        dimensions: &[2, 3, 3, 4, 5],
        generate: folding_map,
    },
    Family {
        name: "the Lorenz attractor",
        kind: "fractal",
        dimensions: &[3, 4, 5, 7],
        generate: |draw, copies| {
            let (stride, delay) = (draw.count(2, 8), draw.count(3, 8));
            let recipe = Recipe::new(Lorenz::default().step(0.025))
                .expect("a valid step")
                .seed(draw.below(1 << 30) as u64);
            let path = recipe
                .points(stride * draw.points + copies * delay)
                .generate()
                .expect("valid options")
                .points;
            let is_whole = copies == 3;
            draw.truth = Some(Truth::Fractal(2.06));
            Array2::from_shape_fn((draw.points, copies), |(row, copy)| {
                if is_whole {
                    path[[stride * row, copy]]
                } else {
                    path[[stride * row + copy * delay, 0]]
                }
            })
        },
    },
    Family {
        name: "delayed copies of a sum of cycles",
        kind: "curved",
        dimensions: &[1, 1, 1, 2, 2, 3],
        generate: |draw, d| {
            let is_whole = d == 1 && draw.chance(0.5);
            let periods = draw
                .each(d, |draw| {
                    draw.scale(if is_whole { 25.0 } else { 8.0 }, 150.0)
                })
                .mapv(|it| if is_whole { it.round() } else { it });
            let (sizes, overtone) = (
                draw.each(d, |draw| draw.between(0.5, 1.0)),
                draw.pick(&[0.0, 0.3]),
            );
            let (copies, delay) = (
                2 * d + draw.count(1, 4),
                periods[0] * draw.between(0.1, 0.3),
            );
            let cycles = Array2::from_shape_fn((draw.points, copies), |(row, copy)| {
                let phases =
                    periods.mapv(|period| TAU * (row as f64 + copy as f64 * delay) / period);
                sizes.dot(&(phases.sin() + (phases * 2.0).cos() * overtone))
            });
            cycles + draw.normal(copies) * draw.scale(0.001, 0.04)
        },
    },
];

fn fractal(draw: &mut Draw, dimension: f64) {
    draw.truth = Some(Truth::Fractal(dimension));
}

/// Some cells of a grid, each holding a copy of the whole, perhaps times an interval.
fn self_similar(draw: &mut Draw, axes: usize) -> Array2<f64> {
    let side = draw.pick(&[2_usize, 2, 3]);
    let (cells, kept) = (side.pow(axes as u32), draw.between(0.5, 1.0));
    let mut used: Vec<usize> = (1..cells - 1).filter(|_| draw.chance(kept)).collect();
    used.extend([0, cells - 1]);
    let is_tight = used.len() < cells && draw.chance(0.6);
    let ratio = if is_tight {
        1.0
    } else {
        draw.between(0.45, 0.9)
    } / side as f64;
    let shear = draw.pick(&[0.0, 0.5]);
    let mut set = Array2::zeros((draw.points, axes));
    for mut point in set.rows_mut() {
        for level in 0..24 {
            let cell = draw.pick(&used);
            for axis in 0..axes {
                point[axis] += (cell / side.pow(axis as u32) % side) as f64 * ratio.powi(level);
            }
        }
        point[0] += shear * point[axes - 1];
    }
    let intervals = usize::from(axes < 3 && draw.chance(0.2));
    fractal(draw, -(used.len() as f64).log(ratio) + intervals as f64);
    let set = beside(&[&set, &draw.uniform(intervals, 0.0, side as f64)]);
    placed(draw, set)
}

/// Delayed `copies` of a Hénon or Lozi map with random parameters. The dimension is Kaplan and
/// Yorke's, from the stretching along the orbit.
fn folding_map(draw: &mut Draw, copies: usize) -> Array2<f64> {
    const SETTLING: usize = 200;
    loop {
        let (power, b) = (draw.pick(&[1, 2, 2]), draw.between(0.12, 0.45));
        let a = draw.between(1.1, 1.85);
        let (mut series, mut tangent, mut stretch) = (vec![0.1_f64, 0.1], [1.0, 0.0], 0.0);
        let steps = SETTLING + draw.points + copies;
        for step in 1..steps {
            let x = series[step];
            series.push(1.0 - a * x.abs().powi(power) + b * series[step - 1]);
            let slope = -a * if power == 2 { 2.0 * x } else { x.signum() };
            let next = [slope * tangent[0] + b * tangent[1], tangent[0]];
            let length = next[0].hypot(next[1]);
            (tangent, stretch) = (
                next.map(|part| part / length),
                stretch + length.ln() / steps as f64,
            );
        }
        if stretch.is_finite() && stretch > 0.3 && series[steps].abs() < 5.0 {
            fractal(draw, 1.0 + stretch / (stretch - b.ln()));
            return Array2::from_shape_fn((draw.points, copies), |(row, copy)| {
                series[SETTLING + row + copy]
            });
        }
    }
}
