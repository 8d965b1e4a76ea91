//! What composed shapes are made of: random bodies, closed surfaces, and maps that bend them.

use std::f64::consts::TAU;

use ndarray::{Array1, Array2, Axis, s};
use rand_distr::{Beta, Exp1, StudentT};

use crate::simulation::draw::{Draw, beside, map_rows, normalized, shrinking, standard};

/// `points` in their own columns, or turned into more.
pub fn placed(draw: &mut Draw, points: Array2<f64>) -> Array2<f64> {
    if draw.chance(0.35) {
        return points;
    }
    let columns = points.ncols() + draw.count(1, (2 * points.ncols()).clamp(20, 70));
    draw.rotated(&points, columns)
}

/// A density that fills d dimensions, with variances of about 1.
pub fn body(draw: &mut Draw, d: usize) -> Array2<f64> {
    let mut cloud = match draw.below(14) {
        0..3 => draw.chart(d),
        3..5 => draw.normal(d),
        5 => draw.from(d, Exp1) - draw.from(d, Exp1) * draw.pick(&[0.0, 1.0]),
        6 => (draw.normal(d) * draw.between(0.3, 0.9)).exp(),
        7 => {
            let beta = Beta::new(draw.scale(0.4, 12.0), draw.scale(0.4, 4.0));
            draw.from(d, beta.expect("positive shapes"))
        }
        8 => {
            let student = StudentT::new(draw.between(3.0, 8.0));
            draw.from(d, student.expect("positive degrees"))
        }
        9 => draw.sphere(d + 1).slice_move(s![.., ..d]),
        10 => {
            let sizes = draw
                .each(3, |draw| draw.scale(0.25, 1.0))
                .insert_axis(Axis(1));
            draw.normal(d) * draw.among(&sizes)
        }
        11 => {
            let count = draw.count(2, 12);
            let places = draw.weights(count, d) * (count as f64).sqrt() * draw.scale(1.0, 15.0);
            draw.among(&places) + draw.normal(d)
        }
        // Settings with a few levels each, but more combinations than points.
        12 => {
            let levels = (3.0 * draw.points as f64).powf(1.0 / d as f64).ceil()
                + draw.pick(&[0.0, 0.0, 1.0, 3.0]);
            (draw.chart(d) * levels).floor()
        }
        _ => draw.chart(d).powf(draw.between(1.5, 3.2)),
    };
    match draw.below(9) {
        0 | 1 => cloud *= &shrinking(d, draw.scale(if d > 2 { 0.1 } else { 0.2 }, 0.8)),
        2 => {
            let (short, share) = (draw.between(0.25, 0.6), draw.between(0.2, 0.7));
            cloud *= &draw.each(d, |draw| if draw.chance(share) { short } else { 1.0 });
        }
        4 => {
            let gain = draw.scale(2.0, 7.0);
            cloud
                .slice_mut(s![.., ..draw.count(1, 2).min(d)])
                .mapv_inplace(|x| x * if d > 2 { gain } else { 2.0 });
        }
        3 => {
            let memory = draw.between(0.3, 0.97);
            cloud.accumulate_axis_inplace(Axis(1), |before, next| *next += memory * before);
        }
        _ => {}
    }
    standard(cloud, d)
}

/// A product of spheres and intervals, a cone over one, or the surface of a ball of another norm.
pub fn closed(draw: &mut Draw, d: usize) -> Array2<f64> {
    match draw.below(8) {
        0 | 1 => draw.sphere(d) * shrinking(d + 1, draw.pick(&[1.0, 1.0, 0.6, 0.3])),
        2 if d > 1 => {
            let least = draw.between(0.1, 0.6);
            let height = draw.uniform(1, least, 1.0);
            beside(&[&(closed(draw, d - 1) * &height), &height])
        }
        3 => {
            let power = draw.scale(1.0, 300.0);
            map_rows(&draw.uniform(d + 1, -1.0, 1.0), |p| {
                let p = &p / p.fold(0.0, |most, x| x.abs().max(most));
                (&p / p.abs().powf(power).sum().powf(power.recip())).to_vec()
            })
        }
        _ => {
            let (largest, is_equal) = (draw.count(1, d.div_ceil(2)), draw.chance(0.6));
            let (mut shape, mut left) = (Array2::zeros((draw.points, 0)), d);
            while left > 0 {
                let size = largest.min(left);
                let factor = if !is_equal && draw.chance(0.3) {
                    draw.uniform(size, -1.0, 1.0)
                } else {
                    draw.sphere(size)
                };
                shape = beside(&[
                    &shape,
                    &(factor
                        * if is_equal {
                            1.0
                        } else {
                            draw.between(0.5, 1.0)
                        }),
                ]);
                left -= size;
            }
            shape
        }
    }
}

const ACTIVATIONS: [fn(f64) -> f64; 8] = [
    f64::tanh,
    f64::sin,
    f64::atan,
    |x| x.max(0.0),
    |x| x.max(0.2 * x),
    |x| x / (1.0 + (-x).exp()),
    |x| x.hypot(0.5),
    |x| (-x * x / 2.0).exp(),
];

/// One to three random layers, each wide enough to lose no dimension.
pub fn network(draw: &mut Draw, mut state: Array2<f64>, d: usize) -> Array2<f64> {
    let (activation, gain) = (draw.pick(&ACTIVATIONS), draw.scale(0.5, 2.0));
    let width = draw
        .count(3 * state.ncols().max(d) + 10, 4 * d + 90)
        .min(160);
    for _ in 0..draw.pick(&[1, 1, 2, 2, 3]) {
        let inputs = state.ncols();
        let offsets = draw.each(width, |draw| draw.between(-0.7, 0.7));
        state = (draw.layer(&standard(state, inputs), width) * gain + offsets).mapv(activation);
    }
    match draw.below(8) {
        0 => normalized(state + 0.3),
        1 => {
            let odds = (standard(state, width) * 0.8).clamp(-4.0, 4.0).exp();
            &odds / &odds.sum_axis(Axis(1)).insert_axis(Axis(1))
        }
        2..5 => {
            let outputs = draw.count(2 * d + 4, width);
            draw.layer(&state, outputs)
        }
        _ => state,
    }
}

/// `base` under formulas in its own coordinates.
pub fn bent(draw: &mut Draw, base: Array2<f64>, d: usize) -> Array2<f64> {
    let columns = base.ncols();
    let shift = 1 + draw.below(columns);
    let others = base.select(
        Axis(1),
        &(0..columns)
            .map(|column| (column + shift) % columns)
            .collect::<Vec<_>>(),
    );
    let unit = |values: &Array2<f64>| {
        (values * 0.3)
            .clamp(-3.0, 3.0)
            .mapv(|x| x / (1.0 + 0.4 * x * x).sqrt())
            + 0.5
    };
    match draw.below(8) {
        0 | 1 => {
            let (count, activation) = (draw.count(1, 2 * d + 1), draw.pick(&ACTIVATIONS));
            let lift = (draw.layer(&base, count) * draw.scale(0.6, 2.5)).mapv(activation);
            beside(&[&base, &(lift * draw.scale(0.5, 2.0))])
        }
        2 => {
            let count = draw.count(1, 2 * d + 1);
            let products = draw.layer(&base, count) * draw.layer(&base, count);
            beside(&[&base, &(products * draw.scale(0.2, 1.5))])
        }
        // Each coordinate turns in a plane of its own, at a radius that another sets.
        3 | 6 => {
            let angles = unit(&base) * draw.between(0.5, 1.25) * TAU;
            let radii = (unit(&others) + draw.between(0.0, 0.3)).abs();
            beside(&[&(angles.cos() * &radii), &(angles.sin() * &radii)])
        }
        4 => {
            let mut shape = unit(&base);
            for _ in 0..draw.count(1, 3) {
                let inner = if draw.chance(0.5) {
                    &base * &unit(&others)
                } else {
                    base.clone()
                };
                let curve = (inner * draw.scale(0.4, 2.0) + draw.between(-1.0, 1.0))
                    .mapv(draw.pick(&ACTIVATIONS));
                shape = beside(&[&shape, &(curve * draw.scale(0.2, 1.5))]);
            }
            shape
        }
        5 => {
            let height = base
                .pow2()
                .mean_axis(Axis(1))
                .expect("there are columns")
                .insert_axis(Axis(1));
            let bowl = beside(&[&base, &(height * draw.scale(0.3, 1.0) * (d as f64).sqrt())]);
            if draw.chance(0.5) {
                bowl
            } else {
                beside(&[&bowl, &(&bowl + 1.5).pow2().mapv(|x| x / 3.0)])
            }
        }
        // Distances between pairs of places that the point moves.
        _ => {
            let count = draw.count(2 * columns + 2, 5 * columns + 4);
            let offsets = draw.each(count, |draw| draw.between(-1.5, 1.5));
            ((draw.layer(&base, count) + offsets).pow2() + draw.layer(&base, count).pow2()).sqrt()
        }
    }
}

/// A curve that winds several times, or a strip along it, times a cube.
pub fn coil(draw: &mut Draw, d: usize) -> Array2<f64> {
    let (turns, pitch) = (
        draw.scale(1.2, if d > 2 { 3.0 } else { 11.0 }),
        draw.scale(0.05, 1.5),
    );
    let [widening, inner, ring] = [
        draw.pick(&[0.0, 0.0, 0.7]),
        draw.pick(&[0.0, 0.3, 0.6]),
        draw.between(1.6, 3.0),
    ];
    let (form, length) = (draw.below(4), draw.scale(0.7, 2.5));
    let shape = map_rows(&draw.chart(d), |p| {
        let (angle, across) = (
            TAU * turns * p[0],
            p.get(1).map_or(1.0, |x| inner + (1.0 - inner) * x),
        );
        let (sine, cosine) = angle.sin_cos();
        let mut point = match form {
            // Around a ring, as a wire or as a twisted band.
            0 => {
                let across = if d > 1 { 2.0 * p[1] - 1.0 } else { 1.0 };
                let (twist, round) = (
                    TAU * (turns * if d > 1 { 0.6 } else { 1.0 }).ceil() * p[0],
                    TAU * p[0],
                );
                let radius = ring + across * twist.cos();
                vec![
                    radius * round.cos(),
                    radius * round.sin(),
                    across * twist.sin(),
                ]
            }
            // A roll.
            1 => {
                let (radius, angle) = (0.25 + 0.75 * p[0], angle.min(TAU * 4.0 * p[0]));
                vec![
                    radius * angle.cos(),
                    radius * angle.sin(),
                    p.get(1).map_or(0.0, |x| x * length),
                ]
            }
            _ => {
                let radius = across * (1.0 - widening * p[0]);
                vec![
                    radius * cosine,
                    radius * sine,
                    pitch.max(0.1 * (d - 1) as f64) * turns * p[0],
                ]
            }
        };
        point.extend(Array1::from_iter(p.iter().skip(2).map(|x| x * length)));
        point
    });
    placed(draw, shape)
}
