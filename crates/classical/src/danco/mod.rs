//! Dimensionality from angle and norm concentration.

mod calibration;
mod statistics;

use conedim_core::{
    Analysis, Argument, Estimate, Estimator, Method, MethodInfo, Needs, Note, NoteCode, Parameter,
    Parameters, Result, Verdict, parameters,
};

use self::calibration::Calibration;
use self::statistics::Statistics;
use crate::shared::{FEWEST_POINTS, K, neighborhoods, require};

static INFO: MethodInfo = MethodInfo {
    name: "danco",
    summary: "The simulated ball whose neighbour distances and angles are most like the data's",
    citation: "Ceruti et al. (2014), DANCo: an intrinsic dimensionality estimator exploiting angle \
               and norm concentration",
    parameters: &[
        K,
        Parameter {
            name: "max",
            help: "The highest dimension considered, unless the data has fewer columns",
        },
    ],
    pointwise: false,
};

/// The centres examined by default, in the data and in each ball. Three means need no more.
const SAMPLE: usize = 2_500;

/// DANCo of Ceruti et al. (2014).
///
/// It fits MiND's law to the nearest distances and a von Mises law to the angles between
/// neighbours, in the data and in as many uniform points of a d-ball. The estimate is the d with
/// the least sum of Kullback-Leibler divergences.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Danco {
    k: usize,
    max: usize,
}

impl Default for Danco {
    fn default() -> Self {
        Self { k: 10, max: 500 }
    }
}

impl Danco {
    /// Sets the number of neighbours. The default is 10.
    pub fn k(self, k: usize) -> Self {
        Self { k, ..self }
    }

    /// Sets the highest dimension considered. The default is 500.
    pub fn max(self, max: usize) -> Self {
        Self { max, ..self }
    }
}

impl Method for Danco {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "k" => self.k = argument.count(3)?,
            "max" => self.max = argument.count(1)?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([("k", self.k.into()), ("max", self.max.into())])
    }

    fn needs(&self) -> Needs {
        Needs {
            neighbors: self.k.saturating_add(1),
            sample: Some(SAMPLE),
            // Each ball has as many points as the data.
            streams: false,
        }
    }
}

impl Estimator for Danco {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        require(
            self.k >= 3 && self.max >= 1,
            "danco needs k of at least 3 and max of at least 1",
        )?;
        analysis.require_points(FEWEST_POINTS.max(self.k.saturating_add(2)), "danco")?;
        let data = Statistics::of(&neighborhoods(analysis, self.needs())?)?;
        let columns = analysis.space().columns().unwrap_or(usize::MAX);
        let mut measured = data.distances;
        if measured.dimension.is_finite() {
            let mut calibration = Calibration::new(analysis, self.needs(), data);
            measured.dimension = calibration.best_dimension(self.max.min(columns))?;
            measured.standard_error *= measured.dimension / data.distances.dimension;
        }
        let mut claim = measured.claim(analysis)?;
        if self.max < columns && claim.dimension == self.max as f64 {
            let message = format!("The estimate has reached max = {}; raise it.", self.max);
            claim.limit(Verdict::LowerBound, Note::new(NoteCode::Ceiling, message));
        }
        claim.judge(self, analysis)
    }
}
