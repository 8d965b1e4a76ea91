//! Maps that are rough at the spacing of the points, as a deep network's features and sharp pictures are.

use std::f64::consts::{PI, TAU};

use ndarray::Array2;
use rand_distr::StandardNormal;

use super::Family;
use crate::simulation::draw::{Draw, beside, map_rows, picture, standard};

const DIMENSIONS: &[usize] = &[1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8];

pub const FIELDS: &[Family] = &[
    Family {
        name: "a rough random field",
        kind: "rough",
        dimensions: DIMENSIONS,
        generate: |draw, d| {
            let (field, outputs) = (field(draw, d), draw.count(40, 130));
            draw.layer(&field, outputs)
        },
    },
    Family {
        name: "a rough field through a deep layer",
        kind: "rough",
        dimensions: DIMENSIONS,
        generate: |draw, d| {
            let field = standard(field(draw, d), 200);
            let bar = draw.between(-0.5, 1.2);
            let hidden = (draw.layer(&field, 100) - bar).mapv(|x| x.max(0.0));
            // A few directions carry most of the variance, as in the last layers of a classifier.
            let decay = draw.between(0.2, 1.0);
            let sizes = ndarray::Array1::range(1.0, 81.0, 1.0).powf(-decay);
            draw.layer(&hidden, 80) * sizes
        },
    },
];

/// A film of something that moves steadily, whose frames also flicker.
pub const FILMS: &[Family] = &[Family {
    name: "a rough curve",
    kind: "rough",
    dimensions: &[1],
    generate: |draw, d| {
        let (field, outputs) = (field(draw, d), draw.count(100, 600));
        let frames = draw.layer(&field, outputs);
        standard(frames, outputs) + draw.normal(outputs) * draw.scale(0.01, 0.2)
    },
}];

pub const PICTURES: &[Family] = &[
    Family {
        name: "sharp pictures of a polygon",
        kind: "rough",
        dimensions: &[2, 3, 3, 3, 4, 4, 4, 5],
        generate: |draw, d| {
            let (side, corners) = (draw.count(18, 32), draw.pick(&[2, 2, 3, 4, 4, 5]));
            let (travel, size, growth) = (
                draw.between(0.1, 0.28),
                draw.between(0.11, 0.2),
                draw.between(0.2, 0.45),
            );
            let (turn, blur) = (
                draw.pick(&[PI / 4.0, PI]),
                draw.pick(&[0.0, 0.0, 0.0, 0.5, 1.5]),
            );
            let skipped = if d < 5 && draw.chance(0.4) { 2 } else { 4 };
            map_rows(&(draw.chart(d) * 2.0 - 1.0), |free| {
                let mut pose = free.to_vec();
                pose.insert(skipped.min(d).max(if d == 5 { 5 } else { 0 }), 0.0);
                pose.resize(5, 0.0);
                let (sine, cosine) = (turn * pose[2]).sin_cos();
                let (size, aspect) = (
                    size * (1.0 + growth * pose[3]),
                    1.0 + 0.3 * pose[4]
                        + if corners == 2 && skipped == 4 {
                            0.6
                        } else {
                            0.0
                        },
                );
                let normals: Vec<(f64, f64)> = (0..corners)
                    .map(|corner| (TAU * corner as f64 / corners as f64).sin_cos())
                    .collect();
                picture(side, |x, y| {
                    let (x, y) = (x - 0.5 - travel * pose[0], y - 0.5 - travel * pose[1]);
                    let (u, v) = ((cosine * x + sine * y) / aspect, cosine * y - sine * x);
                    let out = match corners {
                        2 => (u * u + v * v).sqrt(),
                        _ => normals
                            .iter()
                            .fold(0.0, |most, (a, b)| f64::max(most, a * u + b * v)),
                    };
                    (0.5 + (size - out) * side as f64 / (blur + 1e-9)).clamp(0.0, 1.0)
                })
            })
        },
    },
    Family {
        name: "views of a texture",
        kind: "rough",
        dimensions: &[2, 3, 3, 4, 5],
        generate: |draw, d| {
            let finest = draw.scale(10.0, 60.0);
            let wave = |_| {
                let (frequency, angle) = (draw.scale(4.0, finest), draw.between(0.0, TAU));
                [
                    frequency * angle.cos(),
                    frequency * angle.sin(),
                    draw.between(0.0, TAU),
                    frequency.powf(-0.7),
                ]
            };
            let waves: Vec<[f64; 4]> = (0..7).map(wave).collect();
            let range = draw.scale(0.1, 0.4);
            map_rows(&((draw.chart(d) * 2.0 - 1.0) * range), |free| {
                let [across, down, turn, zoom, light] = crate::simulation::draw::padded(free);
                let (sine, cosine) = (2.5 * turn).sin_cos();
                let zoom = (1.5 * zoom).exp();
                picture(11, |x, y| {
                    let (x, y) = ((x - 0.5) * zoom, (y - 0.5) * zoom);
                    let (u, v) = (cosine * x + sine * y + across, cosine * y - sine * x + down);
                    let shade: f64 = waves
                        .iter()
                        .map(|[a, b, phase, size]| {
                            size * f64::from(((a * u + b * v + phase) as f32).sin())
                        })
                        .sum();
                    (0.4 + shade).max(0.0) * (1.0 + 2.0 * light)
                })
            })
        },
    },
];

/// Random Fourier features whose frequencies have a power-law tail, so that distances grow as a
/// power below 1 of the step. Some of the factors may act smoothly, as brightness does.
fn field(draw: &mut Draw, d: usize) -> Array2<f64> {
    const WAVES: usize = 200;
    // A curve can be rougher, and longer, and still show itself.
    let (roughest, longest) = if d == 1 { (0.4, 8.0) } else { (0.8, 1.8) };
    let (tail, base) = (
        draw.scale(roughest, 2.4),
        draw.scale(0.25, longest) / (d as f64).sqrt(),
    );
    let weakest = draw.scale(0.35, 1.0);
    let factors = standard(draw.chart(d), d) * draw.each(d, |draw| draw.scale(weakest, 1.0));
    let rough = if d > 3 && draw.chance(0.5) {
        d - draw.count(1, 2)
    } else {
        d
    };
    let gains = draw.each(WAVES, |draw| draw.between(1e-4, 1.0).powf(-1.0 / tail));
    let frequencies = Array2::from_shape_fn((d, WAVES), |(axis, wave)| {
        base * draw.one(StandardNormal) * if axis < rough { gains[wave] } else { 2.5 }
    });
    let phases = factors.dot(&frequencies) + draw.each(WAVES, |draw| draw.between(0.0, TAU));
    let trend = factors * draw.pick(&[0.0, 1.0, 3.0]) * base;
    beside(&[
        &phases.mapv(|phase| f64::from((phase as f32).cos())),
        &trend,
    ])
}
