//! Delay vectors, their lags and their gaps.

use conedim_core::{Centres, Settings};
use conedim_fractal::Slope;
use conedim_series::{Embed, TimeSeries, Timeline};
use ndarray::{Array2, Axis, array};
use rand::RngExt;

use crate::signals::{chaos, random};
use crate::{assert_reliable, points};

#[test]
fn points_hold_delayed_copies_of_every_column() {
    let series = TimeSeries::new(array![[0.0, 5.0], [1.0, 6.0], [2.0, 7.0], [3.0, 8.0]])
        .unwrap()
        .delay(2);
    let analysis = series.embed(2, &Settings::default()).unwrap();
    let expected = array![[0.0, 5.0, 2.0, 7.0], [1.0, 6.0, 3.0, 8.0]];
    assert_eq!(analysis.space().points().unwrap().to_array(), expected);
    assert_eq!(analysis.per_row(&Centres::All, &[7, 8], 0), [7, 8, 0, 0]);
}

#[test]
fn the_delay_follows_the_sampling_rate_and_not_the_unit() {
    let delay = |values: Array2<f64>| TimeSeries::new(values).unwrap().embedding(3).delay;
    assert_eq!(delay(points("henon:observed=1", 5000)), 1);
    let lorenz = points("lorenz:observed=1", 20_000);
    assert!((15..=23).contains(&delay(lorenz.clone())));
    assert_eq!(delay(&lorenz * 1e150), delay(lorenz));
    assert!((75..=115).contains(&delay(points("lorenz:observed=1,step=0.002", 50_000))));
}

#[test]
fn impossible_embeddings_say_why() {
    let series = TimeSeries::new(points("henon:observed=1", 20)).unwrap();
    let error = |series: TimeSeries, dimension| {
        series
            .embed(dimension, &Settings::default())
            .unwrap_err()
            .to_string()
    };
    assert!(error(series.clone().delay(10), 3).contains("needs at least 24 values, and it has 20"));
    assert!(error(series.clone().theiler(usize::MAX), usize::MAX).contains("too short"));
    assert!(error(series.delay(0), 3).contains("at least 1"));
    assert!(
        TimeSeries::new(array![[1.0]])
            .unwrap()
            .embed(1, &Settings::default())
            .is_err()
    );
}

#[test]
fn chaos_is_serially_dependent_and_noise_is_not() {
    let dependent = |values| TimeSeries::new(values).unwrap().is_serially_dependent();
    assert!(dependent(points("henon:observed=1", 200)));
    assert!(!dependent(points("gaussian:dimension=1", 20_000)));
    assert!(!dependent(points("cantor", 500)));
    assert!(!dependent(Array2::ones((50, 1))) && !dependent(Array2::ones((1, 1))));
}

/// A series whose values are their own times, without those that are not `kept`.
fn clock(rows: usize, kept: impl FnMut(&f64) -> bool) -> TimeSeries<'static> {
    let times: Vec<f64> = (0..rows).map(|row| row as f64).filter(kept).collect();
    let values = Array2::from_shape_vec((times.len(), 1), times.clone()).unwrap();
    let series = TimeSeries::new(values).unwrap().delay(5).theiler(0);
    series.timeline(Timeline::of_clock(&times)).unwrap()
}

#[test]
fn no_point_spans_a_gap_while_enough_lie_between_them() {
    let analysis = clock(100, |&time| time != 50.0)
        .embed(3, &Settings::default())
        .unwrap();
    let starts = analysis
        .space()
        .points()
        .unwrap()
        .to_array()
        .column(0)
        .to_vec();
    assert_eq!(
        starts,
        (0..40).chain(51..90).map(f64::from).collect::<Vec<_>>()
    );
    assert_eq!((analysis.rows(), analysis.row_of(40)), (99, 50));
    assert!(analysis.notes().iter().any(|note| note.code == "gaps"));
}

#[test]
fn every_point_has_its_values_at_the_right_times() {
    for seed in 0..20 {
        let (mut random, missing) = (random(seed), 0.02 * seed as f64);
        let series = clock(400, |_| !random.random_bool(missing));
        let analysis = series.embed(4, &Settings::default()).unwrap();
        let points = analysis.space().points().unwrap().to_array();
        assert!(points.nrows() > 20);
        for point in points.rows() {
            assert_eq!(&point - point[0], array![0.0, 5.0, 10.0, 15.0]);
        }
    }
    let in_pairs = clock(400, |time| time % 10.0 < 3.0).embed(2, &Settings::default());
    assert!(in_pairs.unwrap_err().to_string().contains("resample"));
}

#[test]
fn missing_values_leave_the_dimension_of_a_flow_alone() {
    let (whole, mut random) = (points("lorenz:observed=1", 20_000), random(0));
    let kept: Vec<usize> = (0..20_000).filter(|_| !random.random_bool(0.05)).collect();
    let times: Vec<f64> = kept.iter().map(|&row| row as f64).collect();
    let series = TimeSeries::new(whole.select(Axis(0), &kept)).unwrap();
    let series = series.timeline(Timeline::of_clock(&times)).unwrap();
    assert_reliable(
        &series
            .estimate(&Slope::default(), 5, &Settings::default())
            .unwrap(),
        2.05,
        0.1,
    );
}

#[test]
fn the_chosen_embedding_unfolds_the_system() {
    let chosen = |values| {
        TimeSeries::new(values)
            .unwrap()
            .unfolding(&Settings::default())
            .unwrap()
    };
    // Two values of the Henon map fix the next, and so does its whole state.
    let henon = chosen(points("henon:observed=1", 5000));
    assert_eq!(henon.dimension, 3);
    assert!(henon.forecast_errors[1] < 0.05 * henon.forecast_errors[0]);
    assert_eq!(chosen(points("henon", 5000)).dimension, 2);
    assert_eq!(chosen(array![[1.0], [2.0], [0.0]]).dimension, 2);
    assert_eq!(
        ["auto", "4"].map(|text| text.parse().ok()),
        [Some(Embed::Auto), Some(4.into())]
    );
    assert!("-1".parse::<Embed>().is_err());
}

#[test]
fn one_variable_gives_the_dimension_of_the_whole_state() {
    let (slope, settings) = (Slope::default(), Settings::default());
    for (name, state) in chaos(12_000) {
        let whole = conedim_core::Analysis::new(&state)
            .unwrap()
            .run(&slope)
            .unwrap();
        let series = TimeSeries::new(state.select(Axis(1), &[0])).unwrap();
        let dimension = series.unfolding(&settings).unwrap().dimension;
        let estimate = series.estimate(&slope, dimension, &settings).unwrap();
        assert!(estimate.has_note("nonlinear"), "{name}");
        assert_reliable(&estimate, whole.dimension(), 0.15);
    }
}
