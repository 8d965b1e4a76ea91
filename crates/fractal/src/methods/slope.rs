use std::ops::RangeInclusive;

use conedim_core::{
    Analysis, Argument, Error, Estimate, Estimator, Method, MethodInfo, Parameter, Parameters,
    Result, parameters,
};

use super::{RADII, Study};
use crate::{CorrelationIntegral, Model, Radii};

static INFO: MethodInfo = MethodInfo {
    name: "slope",
    summary: "Correlation dimension as the slope of ln C(r) against ln r",
    citation: "Grassberger and Procaccia (1983), Measuring the strangeness of strange attractors",
    parameters: &[
        RADII,
        Parameter {
            name: "ranks",
            help: "FIRST..LAST: take as radii the distances of the closest pairs with these ranks",
        },
    ],
    pointwise: false,
};

/// The slope method: b in the least squares line `ln C(r) = a + b ln r`, where C(r) is the share of
/// pairs at most r apart.
///
/// Grassberger and Procaccia (1983), *Measuring the strangeness of strange attractors*, Physica D 9.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Slope {
    radii: Radii,
    ranks: Option<RangeInclusive<usize>>,
}

impl Slope {
    /// Sets where the radii come from.
    pub fn radii(self, radii: Radii) -> Self {
        Self { radii, ..self }
    }

    /// Fits ln rank against ln distance over the closest pairs with these ranks, counted from 1.
    pub fn ranks(self, ranks: RangeInclusive<usize>) -> Self {
        Self {
            ranks: Some(ranks),
            ..self
        }
    }
}

impl Method for Slope {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "radii" => self.radii = Radii::parse(argument)?,
            "ranks" => self.ranks = Some(argument.range(1).map(|(first, last)| first..=last)?),
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        let ranks = self
            .ranks
            .as_ref()
            .map(|ranks| format!("{}..{}", ranks.start(), ranks.end()));
        parameters([("radii", (&self.radii).into()), ("ranks", ranks.into())])
    }
}

impl Estimator for Slope {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let Some(ranks) = self.ranks.clone() else {
            return Study::new(analysis, &self.radii)?.estimate(self, Model::Slope);
        };
        if self.radii != Radii::Auto {
            return Err(Error::Usage(
                "slope takes `radii` or `ranks`, not both".into(),
            ));
        }
        let integral = CorrelationIntegral::at_ranks(analysis, ranks)?;
        let radii = Radii::List(integral.radii().to_vec());
        Study::new(analysis, &radii)?.estimate_from(self, Model::Slope, &integral)
    }
}
