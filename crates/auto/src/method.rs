//! The estimator: it settles which form of the data to read, and reads it.

use conedim_core::series::Oversampling;
use conedim_core::{
    Analysis, Argument, ColumnScales, Estimate, Estimator, LocalFormula, Method, MethodInfo,
    Metric, Needs, Note, NoteCode, Parameter, Parameters, Result, Settings, Subject, Verdict,
    parameters,
};
use conedim_diagnostics::model::Model;
use conedim_diagnostics::{Reference, hull, number};
use conedim_profile::{Effort, Profile, Sample};

use crate::local::{self, Calibration};
use crate::units::{Scaling, Units};
use crate::{explain, linear, parts, trajectory};

const CENTRES: usize = Effort::Full.centres();
const FEWEST_POINTS: usize = Profile::FEWEST_POINTS;

static INFO: MethodInfo = MethodInfo {
    name: "auto",
    summary: "The default: looks across scales, and tells noise and curvature from dimension",
    citation: "conedim, docs/methods/auto.md",
    parameters: &[Parameter {
        name: "scale",
        help: "standardise the columns: auto (when they are evidently in different units), none or standard",
    }],
    pointwise: true,
};

/// The default estimate: the likeliest dimension under [a model](conedim_diagnostics::model) of what
/// neighbourhoods of every size look like, with the interval that the model gives.
#[derive(Debug, Clone, Default)]
pub struct Auto {
    scaling: Scaling,
}

impl Auto {
    /// Sets whether the columns are standardised.
    pub fn scale(self, scaling: Scaling) -> Self {
        Self { scaling }
    }

    /// Reads the columns as they are, thinning the rows if they are an oversampled trajectory.
    fn as_given(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let Some(oversampling) = Oversampling::detect(analysis)? else {
            return self.read(analysis);
        };
        let thinned = oversampling.thin(analysis)?;
        let mut estimate = self.read(&thinned)?;
        // What was taken for noise may be the small movements.
        if (estimate.verdict != Verdict::Reliable || estimate.has_note(NoteCode::Noise))
            && let Some(whitened) = trajectory::whitened(analysis, &thinned)?
        {
            estimate = trajectory::better(estimate, self.read(&whitened)?, &whitened);
        }
        thinned.add_notes(&mut estimate.notes);
        if let Some(values) = &mut estimate.pointwise {
            // A row that was skipped lies beside the last one that was kept.
            for run in values.chunk_by_mut(|_, next| next.is_nan()) {
                let (kept, skipped) = (run[0], oversampling.stride.min(run.len()));
                run[..skipped].fill(kept);
            }
        }
        Ok(estimate)
    }

    fn read(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let sample = Sample::draw(analysis, Effort::Full);
        let Some(profile) = Profile::of_sample(&sample, Effort::Full)? else {
            let reason = "The distances from each point to its neighbours are all tied, so they say nothing about dimension.";
            return Ok(explain::declined(self, Note::new(NoteCode::Ties, reason)));
        };
        let whole = Reference::new(profile, Model::fitted());
        let linear = Some(linear::components(&whole));
        let parts = parts::divide(&sample, whole)?;
        Ok(Estimate {
            linear,
            pointwise: local::pointwise(analysis, &parts)?,
            ..explain::estimate(self, &parts)
        })
    }

    fn standardized(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let mut estimate = match analysis.space().points().filter(|_| analysis.is_streamed()) {
            None => self.as_given(&analysis.standardized()?)?,
            // The neighbours were found before scaling, so only the centres are still a fair sample.
            Some(points) => {
                let centres = Sample::centres(analysis, Effort::Full);
                let rows = points.select(&examined(analysis));
                let settings = Settings {
                    sample: None,
                    theiler: 0,
                    ..analysis.settings().clone()
                };
                let alone =
                    Analysis::with_settings(ColumnScales::of(&rows).apply(&rows), settings)?;
                let mut estimate = self.clone().scale(Scaling::None).estimate(&alone)?;
                estimate.pointwise = estimate
                    .pointwise
                    .and_then(|values| analysis.pointwise(&centres, &values));
                let message = format!(
                    "The data was streamed as given, so the standardised estimate rests on the {} sampled rows alone.",
                    rows.rows()
                );
                estimate
                    .notes
                    .push(Note::new(NoteCode::SampleOnly, message));
                estimate
            }
        };
        estimate.parameters = self.clone().scale(Scaling::Standard).parameters();
        Ok(estimate)
    }

    /// Estimates both ways. The two estimates decide if they agree or only one is reliable.
    fn either_way(&self, analysis: &Analysis<'_>, spread: f64) -> Result<Estimate> {
        let (mut given, mut scaled) = (self.as_given(analysis)?, self.standardized(analysis)?);
        let (Some(first), Some(second)) = (given.interval, scaled.interval) else {
            return Ok(given);
        };
        let agree = (first[0]..=first[1]).contains(&scaled.dimension())
            && (given.dimension() - scaled.dimension()).abs() < (0.15 * given.dimension()).max(0.5);
        let both = format!(
            "The columns differ {spread:.0}-fold in spread. The dimension is {} as given and {} with the columns standardised",
            number(given.dimension()),
            number(scaled.dimension())
        );
        let is_firm = |estimate: &Estimate| estimate.verdict == Verdict::Reliable;
        match [
            is_firm(&given),
            is_firm(&scaled) && !given.has_note(NoteCode::MixedDimension),
        ] {
            [false, true] => {
                scaled.notes.push(Note::new(
                    NoteCode::Standardized,
                    format!("{both}. Only the second is reliable, so it is the one shown."),
                ));
                return Ok(scaled);
            }
            _ if agree => {}
            [true, false] => given.notes.push(Note::new(
                NoteCode::Units,
                format!("{both}. Only the first is reliable, so it is the one shown."),
            )),
            _ => {
                given.interval = Some(hull(first, second));
                let advice =
                    "Set scale to `none` if they share a unit, or to `standard` if they do not";
                given.doubt(
                    Verdict::ScaleDependent,
                    Note::new(NoteCode::Units, format!("{both}. {advice}.")),
                );
            }
        }
        Ok(given)
    }
}

/// The centres, as a list of points.
fn examined(analysis: &Analysis<'_>) -> Vec<u32> {
    let centres = Sample::centres(analysis, Effort::Full);
    (0..centres.count(analysis.len()))
        .map(|position| centres.point(position) as u32)
        .collect()
}

/// Whether the columns are so evidently in different units that [`Auto`] would standardise them.
pub fn has_mixed_units(analysis: &Analysis<'_>) -> bool {
    matches!(units(analysis), Units::Mixed { .. })
}

fn units(analysis: &Analysis<'_>) -> Units {
    let space = analysis.space();
    // Standardising would change the angles that the cosine metric measures.
    let points = space
        .points()
        .filter(|_| space.metric() != Some(Metric::Cosine));
    points.map_or(Units::Shared, |points| {
        Units::of(points, &examined(analysis))
    })
}

impl Method for Auto {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "scale" => self.scaling = argument.parse("auto, none or standard", |_| true)?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([("scale", self.scaling.to_string().into())])
    }

    fn needs(&self) -> Needs {
        Needs {
            neighbors: Effort::Full.neighbors(),
            sample: Some(CENTRES),
            streams: true,
        }
    }
}

impl Estimator for Auto {
    fn subject(&self) -> Subject {
        Subject::Set
    }

    /// `analysis` must be standardised if that is how the estimate was made.
    fn local(&self, analysis: &Analysis<'_>, estimate: &Estimate) -> Result<Option<LocalFormula>> {
        let sample = Sample::draw(analysis, Effort::Full);
        let (Some(dimension), Some(profile)) = (
            estimate.dimension,
            Profile::of_sample(&sample, Effort::Full)?,
        ) else {
            return Ok(Some(LocalFormula::of_distances(1, |_| f64::NAN)));
        };
        let parts = parts::divide(&sample, Reference::new(profile, Model::fitted()))?;
        let mut calibrations: Vec<_> = parts.iter().map(Calibration::of).collect();
        // A trajectory has its dimension from its thinned rows.
        if let [whole] = &mut calibrations[..]
            && whole.dimension != dimension
        {
            whole.dimension = dimension;
            whole.is_manifold = dimension.fract() == 0.0 && estimate.verdict == Verdict::Reliable;
        }
        local::formula(analysis, &parts, calibrations).map(Some)
    }

    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let (points, centres) = (analysis.len(), examined(analysis).len());
        if centres < FEWEST_POINTS {
            let holder = if centres < points { "sample" } else { "data" };
            let reason = format!(
                "Too few points: a dimension needs at least {FEWEST_POINTS} distinct points, and the {holder} has {centres}."
            );
            return Ok(explain::declined(
                self,
                Note::new(NoteCode::TooFewPoints, reason),
            ));
        }
        match self.scaling {
            Scaling::None => self.as_given(analysis),
            Scaling::Standard => self.standardized(analysis),
            Scaling::Auto => match units(analysis) {
                Units::Shared => self.as_given(analysis),
                Units::Unclear { spread } => self.either_way(analysis, spread),
                Units::Mixed { spread } => {
                    let mut estimate = self.standardized(analysis)?;
                    let message = format!(
                        "The columns differ {spread:.0}-fold in spread, so they are in different units and were standardised. Set scale to `none` to use them as given."
                    );
                    estimate
                        .notes
                        .insert(0, Note::new(NoteCode::Standardized, message));
                    Ok(estimate)
                }
            },
        }
    }
}
