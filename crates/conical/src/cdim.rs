//! Algorithms 3.1 and 3.2 of the paper: cdim, with and without denoising.

use conedim_core::{
    Analysis, Argument, Centres, Error, Estimate, Estimator, LocalFormula, Method, MethodInfo,
    Needs, Parameter, Parameters, Result, Value, parameters,
};
use conedim_diagnostics::Claim;
use conedim_geometry::AngleSigns;

use crate::survey::{Extent, Selection, Survey, length_error};
use crate::{CITATION, adaptive, limits};

/// The conical dimension as the paper computes it.
///
/// At each point, take the vectors to its neighbours and negate those that are obtuse to the
/// nearest one. The point's cdim is the size of the largest set of them that is pairwise obtuse,
/// and the data's is the mean over points.
///
/// Yang, Michea and Zha, *Conical dimension as an intrinsic dimension estimator and its
/// applications*, Algorithms 3.1 and 3.2.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cdim {
    /// `None` chooses k from the data.
    extent: Option<Extent>,
    /// `None` chooses the denoising radius from the data.
    epsilon: Option<f64>,
}

pub(crate) const DEFAULT_K: usize = 20;

pub(crate) const PARAMETERS: &[Parameter] = &[
    Parameter {
        name: "k",
        help: "the number of neighbours, or auto to choose it from the data",
    },
    Parameter {
        name: "radius",
        help: "use all neighbours within this distance, in place of k",
    },
    Parameter {
        name: "epsilon",
        help: "skip neighbours within this distance, to see past noise; auto chooses it",
    },
];

static INFO: MethodInfo = MethodInfo {
    name: "cdim",
    summary: "Conical dimension: the largest set of pairwise obtuse neighbour directions",
    citation: CITATION,
    parameters: PARAMETERS,
    pointwise: true,
};

impl Default for Cdim {
    fn default() -> Self {
        Self {
            extent: Some(Extent::Count(DEFAULT_K)),
            epsilon: Some(0.0),
        }
    }
}

impl Cdim {
    /// Uses the `k` nearest neighbours. The default is 20.
    pub fn k(self, k: usize) -> Self {
        Self {
            extent: Some(Extent::Count(k)),
            ..self
        }
    }

    /// Chooses k from the data: enough for its dimension, and too few to feel its curvature.
    pub fn auto_k(self) -> Self {
        Self {
            extent: None,
            ..self
        }
    }

    /// Uses all neighbours within `radius`, in place of the k nearest.
    pub fn radius(self, radius: f64) -> Self {
        Self {
            extent: Some(Extent::Radius(radius)),
            ..self
        }
    }

    /// Skips the neighbours within `epsilon`, whose directions noise decides.
    pub fn epsilon(self, epsilon: f64) -> Self {
        Self {
            epsilon: Some(epsilon),
            ..self
        }
    }

    /// Chooses epsilon from the data. It is 0 where skipping neighbours does not help.
    pub fn auto_epsilon(self) -> Self {
        Self {
            epsilon: None,
            ..self
        }
    }

    /// Reads the neighbourhood of each of `centres`. The estimate has no pointwise values yet.
    pub(crate) fn survey(
        &self,
        analysis: &Analysis<'_>,
        centres: Centres,
        count_acute: bool,
    ) -> Result<(Estimate, Survey)> {
        let selection = self.selection(analysis)?;
        let survey = Survey::new(analysis, selection, centres, count_acute)?;
        let chosen = Self {
            extent: Some(selection.extent),
            epsilon: Some(selection.epsilon),
        };
        let mut claim = Claim::new(survey.mean());
        claim.limits.extend(limits::diagnose(analysis, &survey));
        let estimate = claim.judge(&chosen, analysis)?;
        Ok((estimate, survey))
    }

    fn selection(&self, analysis: &Analysis<'_>) -> Result<Selection> {
        let epsilon = match self.epsilon {
            Some(epsilon) if epsilon.is_finite() && epsilon >= 0.0 => epsilon,
            Some(epsilon) => {
                return Err(Error::Usage(format!(
                    "epsilon must be 0 or more, not {epsilon:?}"
                )));
            }
            None => adaptive::epsilon(analysis, self.extent.unwrap_or(Extent::Count(DEFAULT_K)))?,
        };
        let extent = match self.extent {
            Some(extent) => extent,
            None => Extent::Count(adaptive::k(analysis, epsilon)?),
        };
        Ok(Selection { extent, epsilon })
    }
}

impl Method for Cdim {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        *self = match (argument.key, argument.value.trim()) {
            ("k", "auto") => self.auto_k(),
            ("k", _) => self.k(argument.parse("a whole number above 0, or auto", |&k| k > 0)?),
            ("radius", _) => self.radius(argument.length()?),
            ("epsilon", "auto") => self.auto_epsilon(),
            ("epsilon", _) => self.epsilon(
                argument
                    .length()
                    .map_err(|_| argument.invalid("a number from 0 up, or auto"))?,
            ),
            _ => return Err(argument.unknown(&INFO)),
        };
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        let (k, radius) = match self.extent {
            Some(Extent::Count(k)) => (k.into(), Value::Null),
            Some(Extent::Radius(radius)) => (Value::Null, radius.into()),
            None => ("auto".into(), Value::Null),
        };
        let epsilon = self.epsilon.map_or("auto".into(), Value::from);
        parameters([("k", k), ("radius", radius), ("epsilon", epsilon)])
    }

    fn needs(&self) -> Needs {
        match (self.extent, self.epsilon) {
            (Some(Extent::Count(neighbors)), Some(0.0)) => Needs {
                neighbors,
                sample: None,
                streams: true,
            },
            (_, Some(0.0)) => Needs::default(),
            // A wide epsilon may leave all but a sample unexamined.
            _ => Needs {
                sample: Some(usize::MAX),
                ..Needs::default()
            },
        }
    }
}

impl Estimator for Cdim {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let selection = self.selection(analysis)?;
        let chosen = Self {
            extent: Some(selection.extent),
            epsilon: Some(selection.epsilon),
        };
        // A search passes over every point within epsilon before it finds a neighbour.
        let (centres, sampled) = match selection.epsilon {
            0.0 => (analysis.centres(None), None),
            epsilon => analysis.affordable_centres(epsilon)?,
        };
        let (mut estimate, survey) = chosen.survey(analysis, centres.clone(), false)?;
        estimate.pointwise = if sampled.is_some() && analysis.settings().pointwise {
            let all = Survey::new(analysis, selection, Centres::All, false)?;
            analysis.pointwise(&Centres::All, &all.values())
        } else {
            analysis.pointwise(&centres, &survey.values())
        };
        estimate.notes.extend(sampled);
        Ok(estimate)
    }

    fn local(&self, analysis: &Analysis<'_>, _: &Estimate) -> Result<Option<LocalFormula>> {
        let selection = self.selection(analysis)?;
        let Extent::Count(k) = selection.extent else {
            return Ok(None);
        };
        let monitor = analysis.settings().monitor.clone();
        let formula = LocalFormula::new(k, move |around, gram| {
            around.gram(gram);
            let stop = || monitor.check().is_err();
            AngleSigns::default().folded_obtuse_clique_unless(gram, length_error(&around), &stop)
                as f64
        });
        Ok(Some(formula.skipping(selection.epsilon)))
    }
}
