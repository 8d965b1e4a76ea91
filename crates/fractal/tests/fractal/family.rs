//! The generalised, extreme-value and graph dimensions, and the level of noise.

use conedim_core::{Analysis, Settings, Verdict};
use conedim_fractal::{Extreme, Higuchi, Renyi, ScalingRegion};
use conedim_series::TimeSeries;
use ndarray::{Array1, Array2, Axis, s};

use crate::{assert_near, covers, points, recipe, run};

fn normal(count: usize, seed: u64) -> Array1<f64> {
    let sample = recipe("gaussian:dimension=1", count)
        .seed(seed)
        .generate()
        .unwrap();
    sample.points.remove_axis(Axis(1))
}

fn column(values: Array1<f64>) -> Array2<f64> {
    values.insert_axis(Axis(1))
}

#[test]
fn renyi_finds_the_spectrum_of_weighted_cantor_sets() {
    for (weight, ratio) in [(0.5_f64, 1.0_f64 / 3.0), (0.3, 0.4), (0.2, 0.25)] {
        let digits = points("cube:dimension=40", 10_000);
        let set = digits.map_axis(Axis(1), |digits| {
            digits.fold(0.0, |x, &digit| ratio * x + f64::from(digit < weight))
        });
        let exact = |q: f64| match q {
            1.0 => [weight, 1.0 - weight]
                .map(|p| p * p.log(ratio))
                .iter()
                .sum(),
            _ => (weight.powf(q) + (1.0 - weight).powf(q)).log(ratio) / (q - 1.0),
        };
        let estimate = run(&Renyi::default().order(2.5), &column(set));
        assert!(estimate.verdict == Verdict::Reliable && covers(&estimate, exact(2.5)));
        let spectrum = &estimate.curves[0].series[0];
        assert_eq!(spectrum.x, [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0]);
        for (&q, dimension) in spectrum.x.iter().zip(&spectrum.y) {
            assert!(
                (dimension - exact(q)).abs() < 0.03,
                "weight {weight}, q = {q}: {dimension}"
            );
        }
    }
}

#[test]
fn renyi_of_order_zero_counts_the_boxes_of_a_picture() {
    let pixels = (0..512 * 512).filter(|at| (at / 512) & (at % 512) == 0);
    let marked: Vec<f64> = pixels
        .flat_map(|at| [at / 512, at % 512].map(f64::from))
        .collect();
    let triangle = Array2::from_shape_vec((marked.len() / 2, 2), marked).unwrap();
    assert_near(
        &run(&Renyi::default().order(0.0), &triangle),
        3_f64.log2(),
        0.05,
    );
}

#[test]
fn renyi_makes_no_claim_where_few_points_carry_the_moment() {
    let cloud = points("gaussian:dimension=3", 3000);
    for q in [-2.0, 0.0, 1e6, -1e300] {
        assert_eq!(
            run(&Renyi::default().order(q), &cloud).verdict,
            Verdict::Unreliable,
            "{q}"
        );
    }
}

#[test]
fn extreme_matches_its_formulas_row_by_row() {
    let states = points("lorenz", 1500);
    let estimate = run(&Extreme::default(), &states);
    let (dimensions, persistence) = (estimate.pointwise.unwrap(), estimate.persistence.unwrap());
    for row in (0..1500).step_by(97) {
        let distance = |other: usize| (&states.row(row) - &states.row(other)).pow2().sum().sqrt();
        let mut nearest: Vec<usize> = (0..1500).collect();
        nearest.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let excess: f64 = nearest[1..31]
            .iter()
            .map(|&it| (distance(nearest[31]) / distance(it)).ln())
            .sum();
        assert!((dimensions[row] - 30.0 / excess).abs() < 1e-9);

        // The likelihood of the waits, maximised by trying every index.
        nearest[..31].sort_unstable();
        let waits = || {
            nearest[..31]
                .windows(2)
                .map(|pair| (pair[1] - pair[0] - 1) as f64)
        };
        let likelihood = |index: f64| -> f64 {
            let of_wait = |wait: f64| match wait {
                0.0 => (1.0 - index).ln(),
                _ => 2.0 * index.ln() - index * wait * 31.0 / 1500.0,
            };
            waits().map(of_wait).sum()
        };
        let indices = (1..2000).map(|step| f64::from(step) / 2000.0);
        let best = indices
            .max_by(|&a, &b| likelihood(a).total_cmp(&likelihood(b)))
            .unwrap();
        assert!(waits().all(|wait| wait == 0.0) || (persistence[row].recip() - best).abs() < 1e-3);
    }
}

#[test]
fn independent_rows_do_not_persist() {
    let estimate = run(&Extreme::default(), &points("sphere:dimension=2", 12_000));
    assert_near(&estimate, 2.0, 0.05);
    let persistence = Array1::from(estimate.persistence.unwrap());
    assert!(
        persistence.len() == 12_000 && persistence.iter().all(|rows| (1.0..1.1).contains(rows))
    );
}

/// Exactly, by the Durbin-Levinson recursion on the covariance of the increments.
fn fractional_brownian_motion(hurst: f64, count: usize) -> Array1<f64> {
    let power = |lag: f64| lag.abs().powf(2.0 * hurst);
    let covariance = Array1::range(0.0, count as f64, 1.0)
        .mapv(|k| (power(k + 1.0) + power(k - 1.0)) / 2.0 - power(k));
    let (mut steps, mut weights, mut variance) =
        (normal(count, 3), Array1::<f64>::zeros(count), 1.0);
    for time in 1..count {
        let earlier = weights.slice(s![1..time]).to_owned();
        let partial =
            (covariance[time] - earlier.dot(&covariance.slice(s![1..time;-1]))) / variance;
        weights
            .slice_mut(s![1..time])
            .scaled_add(-partial, &earlier.slice(s![..;-1]));
        weights[time] = partial;
        variance *= 1.0 - partial * partial;
        steps[time] = weights.slice(s![1..=time]).dot(&steps.slice(s![..time;-1]))
            + variance.sqrt() * steps[time];
    }
    steps.accumulate_axis_inplace(Axis(0), |before, step| *step += before);
    steps
}

#[test]
fn higuchi_gives_two_minus_the_hurst_exponent() {
    for hurst in [0.1, 0.3, 0.5, 0.7, 0.85] {
        let estimate = run(
            &Higuchi::default(),
            &column(fractional_brownian_motion(hurst, 6000)),
        );
        assert_near(&estimate, 2.0 - hurst, 0.05);
        assert_eq!(estimate.verdict, Verdict::Reliable);
    }
}

#[test]
fn higuchi_matches_its_formula_with_repeated_values() {
    for (count, kmax) in [(31, 3), (1003, 10), (90_001, 70)] {
        let values = normal(count, 1).mapv(|value| (3.0 * value).round());
        let estimate = run(
            &Higuchi::default().longest_lag(kmax),
            &column(values.clone()),
        );
        for (k, measured) in (1..).zip(&estimate.curves[0].series[0].y) {
            let from = |start: usize| {
                let steps = (count - 1 - start) / k;
                let changes =
                    (0..steps).map(|i| (values[start + (i + 1) * k] - values[start + i * k]).abs());
                changes.sum::<f64>() * (count - 1) as f64 / (steps * k * k) as f64
            };
            let length = (0..k).map(from).sum::<f64>() / k as f64;
            assert!(
                (measured / length - 1.0).abs() < 1e-12,
                "{count} values, lag {k}"
            );
        }
    }
    assert_eq!(
        run(&Higuchi::default(), &points("swiss-roll", 100)).dimension,
        None
    );
    assert_eq!(
        run(&Higuchi::default(), &Array2::ones((100, 1))).dimension,
        None
    );
}

#[test]
fn the_correlation_sums_give_the_level_of_noise() {
    let level = |shape: &str, noise: f64, dimension: usize| {
        let series = TimeSeries::new(
            recipe(shape, 15_000)
                .noise(noise)
                .generate()
                .unwrap()
                .points,
        )
        .unwrap();
        let embedded: Analysis = series.embed(dimension, &Settings::default()).unwrap();
        ScalingRegion::find(&embedded).unwrap().noise_level()
    };
    for (shape, noise, dimension) in [
        ("henon:observed=1", 0.002, 3),
        ("henon:observed=1", 0.02, 4),
        ("lorenz:observed=1", 0.25, 5),
    ] {
        assert!(
            (level(shape, noise, dimension).unwrap() / noise - 1.0).abs() < 0.15,
            "{shape}"
        );
        assert_eq!(level(shape, 0.0, dimension), None, "{shape}");
    }
}
