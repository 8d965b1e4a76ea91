use conedim_core::{
    Analysis, Argument, Estimate, Estimator, Method, MethodInfo, Note, NoteCode, Parameter,
    Parameters, Result, parameters,
};

use super::{RADII, SLIDES, Study};
use crate::{Model, Radii, ScalingRegion};

/// The degree in the slides' examples.
const DEGREE: usize = 4;

static INFO: MethodInfo = MethodInfo {
    name: "polynomial",
    summary: "Correlation dimension as the most significant power in a polynomial fit to C(r)",
    citation: SLIDES,
    parameters: &[
        RADII,
        Parameter {
            name: "degree",
            help: "the highest power; 4 with radii=published, else 4 or the number of columns if fewer",
        },
    ],
    pointwise: false,
};

/// The polynomial method: the power with the largest signed t value in the least squares fit
/// `C(r) = a1 r + ... + ap r^p`. It gives whole numbers only, and none above p.
///
/// Kalantan, Einbeck and Kruger, *Identification of models for linear and nonlinear non-causal data
/// structures, Part II*.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Polynomial {
    radii: Radii,
    degree: Option<usize>,
}

impl Polynomial {
    /// Sets where the radii come from. With [`Radii::Auto`] they run from 0 to the end of the scaling
    /// region, in units of [`ScalingRegion::unit`].
    pub fn radii(self, radii: Radii) -> Self {
        Self { radii, ..self }
    }

    /// Sets the highest power.
    pub fn degree(self, degree: usize) -> Self {
        Self {
            degree: Some(degree),
            ..self
        }
    }
}

impl Method for Polynomial {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "radii" => self.radii = Radii::parse(argument)?,
            "degree" => self.degree = Some(argument.count(1)?),
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([
            ("radii", (&self.radii).into()),
            ("degree", self.degree.into()),
        ])
    }
}

impl Estimator for Polynomial {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let columns = analysis.space().columns().unwrap_or(usize::MAX);
        let usual = match self.radii {
            Radii::Published => DEGREE,
            _ => columns.min(DEGREE),
        };
        let degree = self.degree.unwrap_or(usual);
        let study = Study::new(analysis, &self.radii)?;
        let unit = study.chosen_region().map_or(1.0, ScalingRegion::unit);
        let mut estimate = study.estimate(
            &self.clone().degree(degree),
            Model::Polynomial { degree, unit },
        )?;
        if let Some(table) = estimate.tables.first_mut().filter(|_| unit != 1.0) {
            table.title += &format!(", with r in units of {unit:.3e}");
        }

        if estimate.dimension == Some(degree as f64) && degree < columns {
            let message = format!(
                "The answer is the highest power in the fit, {degree}; a higher `degree` may give more."
            );
            estimate
                .notes
                .push(Note::new(NoteCode::HighestPower, message));
        }
        Ok(estimate)
    }
}
