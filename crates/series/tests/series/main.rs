//! Series and trajectories whose nature is known, under estimators too simple to hide a fault.

mod embedding;
mod motion;
mod review;
mod signals;

use conedim_core::local::{Mean, mean_log_ratio};
use conedim_core::{
    Analysis, Argument, Estimate, Estimator, Method, MethodInfo, Parameters, Request, Result,
    Subject, Verdict,
};
use conedim_synth::Recipe;
use ndarray::Array2;

/// The Levina-Bickel estimate from ten neighbours.
struct Likelihood;
/// The same, from a method that lets the series logic prepare its answer.
struct Prepared;
/// A function of the number of columns.
struct Scripted(fn(usize) -> f64);

macro_rules! methods {
    ($($method:ty),*) => {$(
        impl Method for $method {
            fn info(&self) -> &'static MethodInfo {
                &MethodInfo { name: "simple", summary: "", citation: "", parameters: &[], pointwise: false }
            }

            fn set(&mut self, argument: Argument<'_>) -> Result<()> {
                Err(argument.unknown(self.info()))
            }

            fn parameters(&self) -> Parameters {
                Parameters::new()
            }
        }
    )*};
}
methods!(Likelihood, Prepared, Scripted);

fn confident(method: &dyn Method, dimension: f64) -> Estimate {
    Estimate {
        verdict: Verdict::Reliable,
        ..Estimate::new(method, dimension)
    }
}

impl Estimator for Likelihood {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let neighborhoods =
            analysis.neighborhoods(&Request::new(10).centres(analysis.sample(500)))?;
        let ratios = neighborhoods.map(|around| mean_log_ratio(around.distances))?;
        Ok(confident(self, Mean::of(&ratios).value.recip()))
    }
}

impl Estimator for Prepared {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        Likelihood.estimate(analysis)
    }

    fn subject(&self) -> Subject {
        Subject::Set
    }
}

impl Estimator for Scripted {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        Ok(confident(self, self.0(analysis.space().columns().unwrap())))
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

#[track_caller]
fn assert_reliable(estimate: &Estimate, expected: f64, tolerance: f64) {
    let Estimate {
        dimension,
        verdict,
        notes,
        ..
    } = estimate;
    assert!(
        (estimate.dimension() - expected).abs() <= tolerance && *verdict == Verdict::Reliable,
        "{verdict} {dimension:?}, not {expected}; {notes:?}"
    );
}
