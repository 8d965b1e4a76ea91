use conedim_synth::Recipe;
use ndarray::{Array2, array};

use super::*;
use crate::local::{Mean, mean_log_ratio};
use crate::{Argument, Estimate, Estimator, Method, MethodInfo, Parameters, Request, Verdict};

/// The Levina-Bickel estimate from ten neighbours.
struct Likelihood;

impl Method for Likelihood {
    fn info(&self) -> &'static MethodInfo {
        &MethodInfo {
            name: "likelihood",
            summary: "",
            citation: "",
            parameters: &[],
            pointwise: false,
        }
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        Err(argument.unknown(self.info()))
    }

    fn parameters(&self) -> Parameters {
        Parameters::new()
    }
}

impl Estimator for Likelihood {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let neighborhoods =
            analysis.neighborhoods(&Request::new(10).centres(analysis.sample(500)))?;
        let ratios = neighborhoods.map(|around| mean_log_ratio(around.distances))?;
        Ok(Estimate {
            verdict: Verdict::Reliable,
            ..Estimate::new(self, Mean::of(&ratios).value.recip())
        })
    }
}

fn points(shape: &str, count: usize) -> Array2<f64> {
    Recipe::new(shape)
        .unwrap()
        .points(count)
        .generate()
        .unwrap()
        .points
}

fn embedded(shape: &str, count: usize, dimension: usize) -> Estimate {
    TimeSeries::new(points(shape, count))
        .unwrap()
        .estimate(&Likelihood, dimension, &Settings::default())
        .unwrap()
}

#[test]
fn points_hold_delayed_copies_of_every_column() {
    let series = TimeSeries::new(array![[0.0, 5.0], [1.0, 6.0], [2.0, 7.0], [3.0, 8.0]])
        .unwrap()
        .delay(2);
    let analysis = series.embed(2, &Settings::default()).unwrap();
    let expected = array![[0.0, 5.0, 2.0, 7.0], [1.0, 6.0, 3.0, 8.0]];
    assert_eq!(analysis.space().points().unwrap().to_array(), expected);
    assert_eq!(
        analysis.per_row(&crate::Centres::All, &[7, 8], 0),
        [7, 8, 0, 0]
    );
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
fn an_attractor_saturates_and_noise_does_not() {
    let lorenz = embedded("lorenz:observed=1", 20_000, 5);
    assert!((lorenz.dimension() - 2.05).abs() < 0.2, "{lorenz:?}");
    assert!(lorenz.verdict == Verdict::Reliable && lorenz.has_note("embedding-saturates"));

    for dimension in [1, 5, 20] {
        let noise = embedded("gaussian:dimension=1", 1000, dimension);
        assert!(
            noise.verdict == Verdict::LowerBound && noise.has_note("no-saturation"),
            "{noise:?}"
        );
    }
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
fn thinning_recovers_the_dimension_of_an_oversampled_trajectory() {
    for count in [10_000, 20_000, 50_000] {
        let analysis = Analysis::new(points("lorenz:step=0.001", count)).unwrap();
        assert!(analysis.run(&Likelihood).unwrap().dimension() < 1.8);
        let thinned = Oversampling::detect(&analysis)
            .unwrap()
            .unwrap()
            .thin(&analysis)
            .unwrap();
        let estimate = thinned.run(&Likelihood).unwrap();
        assert!(
            (estimate.dimension() - 2.05).abs() < 0.3,
            "{count}: {estimate:?}"
        );
        assert!(estimate.has_note("oversampled") && thinned.rows() == count);
    }
}

#[test]
fn other_ordered_data_is_not_oversampled() {
    let grid = Array2::from_shape_fn((2500, 2), |(at, axis)| {
        [at / 50, at % 50][axis] as f64 * 0.1
    });
    let helix = Array2::from_shape_fn((3000, 3), |(at, axis)| {
        let t = at as f64 / 200.0;
        [t.cos(), t.sin(), t / 6.0][axis]
    });
    let coil = Array2::from_shape_fn((2500, 3), |(at, axis)| {
        let t = at as f64 / 80.0;
        [100.0 * t.cos(), 100.0 * t.sin(), t][axis]
    });
    for values in [
        coil,
        grid,
        helix,
        points("swiss-roll", 2000),
        points("henon", 2000),
    ] {
        assert_eq!(
            Oversampling::detect(&Analysis::new(values).unwrap()).unwrap(),
            None
        );
    }
}

#[test]
fn chaos_is_serially_dependent_and_noise_is_not() {
    let dependent = |values| TimeSeries::new(values).unwrap().is_serially_dependent();
    assert!(dependent(points("henon:observed=1", 200)));
    assert!(!dependent(points("gaussian:dimension=1", 20_000)));
    assert!(!dependent(points("cantor", 500)));
    assert!(!dependent(Array2::ones((50, 1))) && !dependent(Array2::ones((1, 1))));
}
