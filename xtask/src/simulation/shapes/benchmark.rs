//! The 24 manifolds of Hein and Audibert and of Campadelli and others, with the names, formulas and
//! sizes that scikit-dimension's `BenchmarkManifolds` gives them.

use std::f64::consts::{PI, TAU};

use ndarray::{Array2, Axis, array};
use rand_distr::{Beta, Exp1};

use super::Family;
use crate::simulation::draw::{Draw, beside, map_rows};

const fn family(
    name: &'static str,
    dimensions: &'static [usize],
    generate: fn(&mut Draw, usize) -> Array2<f64>,
) -> Family {
    Family {
        name,
        kind: "benchmark",
        dimensions,
        generate,
    }
}

pub const FAMILIES: &[Family] = &[
    family("M1 sphere", &[10], Draw::sphere),
    family("M2 affine", &[3], |draw, _| {
        let map = array![
            [1.2, 0.5, -0.5, 0.4, 1.1],
            [-0.5, 0.9, -0.2, -0.9, -0.3],
            [0.0, 0.0, 1.0, -0.1, 0.0]
        ];
        draw.uniform(3, 0.0, 4.0).dot(&map) + array![3.0, -1.0, 0.0, 0.0, 8.0]
    }),
    family("M3 nonlinear", &[4], |draw, _| {
        map_rows(&draw.uniform(4, 0.0, 1.0), |p| {
            let (a, b, c, d) = (p[0], p[1], p[2], p[3]);
            vec![
                b * b * (TAU * a).cos(),
                c * c * (TAU * a).sin(),
                b + c + (b - d).powi(2),
                b - 2.0 * c + (a - d).powi(2),
                -b - 2.0 * c + (c - d).powi(2),
                a * a - b * b + c * c - d * d,
            ]
        })
    }),
    family("M4, M6, M8 nonlinear", &[4, 6, 12], |draw, d| {
        let copies = if d == 4 { 1 } else { 3 };
        map_rows(&draw.uniform(d, 0.0, 1.0), |p| {
            let circle =
                |i: usize| [(TAU * p[i]).cos(), (TAU * p[i]).sin()].map(|x| x * p[(i + 1) % d]);
            (0..d).flat_map(circle).collect::<Vec<_>>().repeat(copies)
        })
    }),
    family("M5a helix", &[1], |draw, _| {
        map_rows(&draw.uniform(1, 0.0, TAU), |t| {
            let radius = 2.0 + (8.0 * t[0]).cos();
            vec![radius * t[0].cos(), radius * t[0].sin(), (8.0 * t[0]).sin()]
        })
    }),
    family("M5b helicoid", &[2], |draw, _| {
        map_rows(&draw.uniform(2, 0.0, 10.0 * PI), |p| {
            vec![p[0] * p[1].cos(), p[0] * p[1].sin(), p[1] / 2.0]
        })
    }),
    family("M7 roll", &[2], |draw, _| swiss_roll(draw)),
    family("M9 affine", &[20], |draw, d| draw.uniform(d, -2.5, 2.5)),
    family("M10 cube's surface", &[10, 17, 24, 70], |draw, d| {
        let mut points = draw.uniform(d + 1, 0.0, 1.0);
        for (index, mut point) in points.axis_iter_mut(Axis(0)).enumerate() {
            point[index / 2 % (d + 1)] = (index % 2) as f64;
        }
        points
    }),
    family("M11 Moebius", &[2], |draw, _| {
        map_rows(&draw.uniform(2, 0.0, 1.0), |p| {
            let (angle, across) = (TAU * p[0], p[1] - 0.5);
            let radius = 1.0 + across * (5.0 * angle).cos();
            vec![
                radius * angle.cos(),
                radius * angle.sin(),
                across * (5.0 * angle).sin(),
            ]
        })
    }),
    family("M12 normal", &[20], Draw::normal),
    family("M13a S-curve", &[2], |draw, _| {
        map_rows(&draw.uniform(2, 0.0, 1.0), |p| {
            let t = 3.0 * PI * (p[0] - 0.5);
            vec![t.sin(), 2.0 * p[1], t.signum() * (t.cos() - 1.0)]
        })
    }),
    family("M13b spiral", &[1], |draw, _| {
        map_rows(&draw.uniform(1, 0.0, 10.0 * PI), |t| {
            [
                vec![100.0 * t[0].cos(), 100.0 * t[0].sin(), t[0]],
                vec![0.0; 10],
            ]
            .concat()
        })
    }),
    family("Mbeta", &[10], |draw, d| {
        let x = draw.from(d, Beta::new(10.0, 0.5).expect("positive shapes"));
        let (first, second) = (
            x.mapv(|x| x * (TAU * x).cos().sin()),
            x.mapv(|x| x * (TAU * x).sin().cos()),
        );
        beside(&[&first, &second, &first, &second])
    }),
    family("Mn nonlinear", &[18, 24], |draw, d| {
        map_rows(&draw.uniform(d, 0.0, 1.0), |x| {
            let first = (0..d).map(|i| (x[i] * x[d - 1 - i].cos()).tan());
            let second = (0..d).map(|i| (x[d - 1 - i] * x[i].sin()).atan());
            first.chain(second).collect::<Vec<_>>().repeat(2)
        })
    }),
    family("Mp paraboloid", &[3, 6, 9], |draw, d| {
        let bowl = map_rows(&draw.from(d + 1, Exp1), |e| {
            let base: Vec<f64> = (1..=d).map(|i| e[0] / (e[0] + e[i])).collect();
            let height = base.iter().map(|x| x * x).sum();
            [base, vec![height]].concat()
        });
        beside(&[&bowl, &bowl.sin(), &bowl.pow2()])
    }),
];

pub fn swiss_roll(draw: &mut Draw) -> Array2<f64> {
    map_rows(&draw.uniform(2, 0.0, 1.0), |p| {
        let t = 1.5 * PI * (1.0 + 2.0 * p[0]);
        vec![t * t.cos(), 21.0 * p[1], t * t.sin()]
    })
}
