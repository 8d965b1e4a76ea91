//! The verdict on an estimate from an embedded series. Any set of points has some dimension, and it
//! is that of an attractor only if it levels off and noise does not explain the series.

use conedim_core::{Estimate, Estimator, Note, NoteCode, Result, Settings, Subject, Verdict};

use conedim_fractal::Slope;

use crate::TimeSeries;
use crate::correlation::Correlation;
use crate::dynamics::Dynamics;
use crate::surrogate_test::{SURROGATES, SurrogateTest};
use crate::sweep::Sweep;

const DRIFTING: &str = "The series drifts: it stays close to where it was a fiftieth of its length before, so its \
    delayed copies lie near a line whatever made it. Take differences, or record it for longer.";

/// What is known about a series at one embedding dimension, whichever method is run on it.
#[derive(Debug, Clone)]
pub struct Review {
    dimension: usize,
    test: Option<SurrogateTest>,
    dynamics: Dynamics,
    correlation: Option<Correlation>,
}

impl TimeSeries<'_> {
    /// Runs `estimator` at this embedding dimension, and then [judges](Review::judge) the result.
    pub fn estimate(
        &self,
        estimator: &(impl Estimator + ?Sized),
        dimension: usize,
        settings: &Settings,
    ) -> Result<Estimate> {
        let mut estimate = self.embed(dimension, settings)?.run(estimator)?;
        self.review(dimension, settings)?
            .judge(self, estimator, settings, &mut estimate)?;
        Ok(estimate)
    }

    /// Tests the series against surrogates and for cycles. One review serves any number of methods.
    pub fn review(&self, dimension: usize, settings: &Settings) -> Result<Review> {
        let test = SurrogateTest::run(self, dimension, settings)?;
        let dynamics = Dynamics::of(self, test.as_ref(), settings)?;
        let correlation = match dynamics {
            Dynamics::Nonlinear | Dynamics::QuasiPeriodic => Correlation::of(
                &self.embed(dimension, settings)?,
                dynamics == Dynamics::QuasiPeriodic,
            )?,
            _ => None,
        };
        Ok(Review {
            dimension,
            test,
            dynamics,
            correlation,
        })
    }
}

impl Review {
    /// Judges the `estimate` that `estimator` gave on the embedded `series`, and adds the curves. It
    /// runs the method at embedding dimensions up to and a little past its own.
    pub fn judge(
        &self,
        series: &TimeSeries<'_>,
        estimator: &(impl Estimator + ?Sized),
        settings: &Settings,
        estimate: &mut Estimate,
    ) -> Result<()> {
        if let Some(sweep) = self.apply(series, estimator, true, settings, estimate)? {
            let band = self.test.as_ref().map(SurrogateTest::dimensions);
            estimate.curves.push(sweep.curve(&estimate.method, band));
            estimate
                .curves
                .extend(self.test.as_ref().map(SurrogateTest::curve));
        }
        Ok(())
    }

    /// As [`judge`](Self::judge), without the curves and the runs that only they need.
    pub fn judge_briefly(
        &self,
        series: &TimeSeries<'_>,
        estimator: &(impl Estimator + ?Sized),
        settings: &Settings,
        estimate: &mut Estimate,
    ) -> Result<()> {
        self.apply(series, estimator, false, settings, estimate)
            .map(drop)
    }

    fn apply(
        &self,
        series: &TimeSeries<'_>,
        estimator: &(impl Estimator + ?Sized),
        whole_sweep: bool,
        settings: &Settings,
        estimate: &mut Estimate,
    ) -> Result<Option<Sweep>> {
        if estimator.subject() == Subject::Graph {
            return Ok(None);
        }
        let settings = Settings {
            pointwise: false,
            ..settings.clone()
        };
        let is_free = estimator.subject() == Subject::Set;
        let by_correlation = is_free
            && self
                .correlation
                .as_ref()
                .is_some_and(|it| it.improves_on(estimate));
        match &self.correlation {
            Some(correlation) if by_correlation => correlation.replace(estimate),
            Some(correlation) if !is_free => correlation.check(estimate),
            _ => {}
        }
        let chosen = (self.dimension, estimate.dimension);
        let sweep = match by_correlation {
            true => Sweep::run(series, &Slope::default(), chosen, whole_sweep, &settings)?,
            false => Sweep::run(series, estimator, chosen, whole_sweep, &settings)?,
        };
        match self.dynamics {
            // The method has given its own reason for having no value.
            _ if estimate.dimension.is_none() => {}
            Dynamics::Periodic if is_free => as_cycle(estimate),
            // Independent values fill every embedding, and a lower bound says just that.
            Dynamics::Noise if series.is_serially_dependent() => {
                withhold(estimate, self.finding(estimate).1.message);
            }
            _ => sweep.judge(estimate),
        }
        let (best, note) = self.finding(estimate);
        estimate.doubt(best, note);
        if series.lags.drifts && self.dynamics == Dynamics::Noise {
            estimate.notes.push(Note::new(NoteCode::Drifting, DRIFTING));
        }
        Ok(Some(sweep))
    }

    /// The best verdict that the dynamics allow `estimate`, and why.
    fn finding(&self, estimate: &Estimate) -> (Verdict, Note) {
        let evidence = self.test.as_ref().map_or_else(String::new, |test| {
            format!(
                "Its neighbours lie at {:.0}% of the distance that they have in {SURROGATES} surrogates with its \
                 spectrum and values (p = {:.3}).",
                100.0 * test.nearness(),
                test.p_value()
            )
        });
        let allows_one = estimate
            .interval
            .map_or((estimate.dimension() - 1.0).abs() < 0.25, |[low, high]| {
                (low..=high).contains(&1.0)
            });
        let (best, code, message) = match self.dynamics {
            Dynamics::Periodic => (
                if allows_one {
                    Verdict::Reliable
                } else {
                    Verdict::Unreliable
                },
                NoteCode::Periodic,
                format!(
                    "The series repeats itself with one period, so it is a cycle of dimension 1 and the rest is \
                     noise. {evidence} Surrogates of a cycle are cycles too."
                ),
            ),
            Dynamics::QuasiPeriodic => (
                if estimate.dimension() < 1.5 {
                    Verdict::Unreliable
                } else {
                    Verdict::Reliable
                },
                NoteCode::Periodic,
                format!(
                    "The series keeps the phases of several periods throughout, as motion on a torus does and noise \
                     does not. {evidence} Surrogates of a torus are tori too."
                ),
            ),
            Dynamics::Nonlinear => (
                Verdict::Reliable,
                NoteCode::Nonlinear,
                format!("The series is more than filtered noise. {evidence}"),
            ),
            Dynamics::Noise => (
                Verdict::LowerBound,
                NoteCode::NoAttractor,
                format!(
                    "There is no sign of an attractor: filtered noise explains this series. {evidence} On an \
                     attractor they are far nearer."
                ),
            ),
            Dynamics::Drifting => (Verdict::LowerBound, NoteCode::Drifting, DRIFTING.to_owned()),
            Dynamics::Unknown => (
                Verdict::Unreliable,
                NoteCode::FewPoints,
                "The series is too short to tell from noise.".to_owned(),
            ),
        };
        (best, Note::new(code, message))
    }
}

/// Takes the value away, with what the method said about it, and gives `reason` in its place.
pub(crate) fn withhold(estimate: &mut Estimate, reason: String) {
    (estimate.dimension, estimate.interval) = (None, None);
    (estimate.verdict, estimate.explanation) = (Verdict::Unreliable, Some(reason));
    estimate.notes.retain(|note| note.code.is_on_the_data());
}

/// The returns in time have shown a cycle, however much its noise hides that in space.
fn as_cycle(estimate: &mut Estimate) {
    if estimate.dimension != Some(1.0) || estimate.verdict != Verdict::Reliable {
        estimate.notes.retain(|note| note.code.is_on_the_data());
        estimate.explanation = Some("The series is a cycle.".to_owned());
        (estimate.dimension, estimate.interval) = (Some(1.0), Some([0.9, 1.1]));
        estimate.verdict = Verdict::Reliable;
        let examined = estimate
            .pointwise
            .iter_mut()
            .flatten()
            .filter(|value| !value.is_nan());
        examined.for_each(|value| *value = 1.0);
    }
}
