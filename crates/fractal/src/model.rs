//! The third step: estimating a dimension from the correlation integral.

use conedim_core::regression::{Regression, RegressionError};
use conedim_core::{Error, Result};

use crate::line::logarithms;
use crate::{CorrelationIntegral, Spacing};

/// A way to read a dimension off C(r). A `unit` is the length that radii are divided by.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Model {
    /// b in `ln C = a + b ln r`.
    Slope,
    /// a in `ln C / ln r = a + c r`. Every radius must lie below the unit.
    Intercept {
        /// The length that counts as 1.
        unit: f64,
    },
    /// The power with the largest signed t value in `C = a1 r + ... + ap r^p`.
    Polynomial {
        /// The highest power, p.
        degree: usize,
        /// The length that counts as 1. It scales the coefficients and leaves the t values alone.
        unit: f64,
    },
    /// The most likely exponent for the distances between the first radius and the last:
    /// `(C(last) - C(first)) / integral of C(r) / r`. The radii must ascend.
    Takens,
}

/// A dimension read off the correlation integral.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The dimension.
    pub dimension: f64,
    /// A 95% interval for its sampling error at these radii, from a grouped jackknife. It is absent
    /// when the fit hangs on a single group of points.
    pub interval: Option<[f64; 2]>,
    /// The least squares table, for the models that have one. Its standard errors treat the radii
    /// as independent, which they are not, so they are far smaller than the interval.
    pub regression: Option<Regression>,
}

impl Model {
    /// Fits the model at every radius of `integral`.
    ///
    /// Radii that the model cannot use are an [`Error::Usage`], and counts that it cannot use an
    /// [`Error::Data`].
    pub fn fit(self, integral: &CorrelationIntegral) -> Result<Fit> {
        let (radii, values) = (integral.radii(), integral.values());
        self.check(radii, &values)?;
        let (dimension, regression) = self.read(radii, &values)?;
        let margin = integral.margin(|values| {
            self.read(radii, values)
                .map_or(f64::NAN, |(dimension, _)| dimension)
        });
        Ok(Fit {
            dimension,
            interval: interval_around(dimension, margin),
            regression,
        })
    }

    /// The grid of [`Radii::Published`](crate::Radii::Published), for standardised columns.
    pub fn published_radii(self) -> Vec<f64> {
        match self {
            Self::Polynomial { .. } => Spacing::Equal.grid(0.0, 0.5),
            _ => Spacing::Equal.grid(0.3, 0.5),
        }
    }

    fn check(self, radii: &[f64], values: &[f64]) -> Result<()> {
        let largest = radii.iter().copied().fold(0.0, f64::max);
        match self {
            Self::Intercept { unit } if largest >= unit => {
                return Err(Error::Usage(format!(
                    "the intercept method divides by ln r, which is 0 at r = 1, so every radius must lie below \
                     the unit of length; the largest is {largest:?} and the unit {unit:?}: use smaller radii or a \
                     larger `unit`"
                )));
            }
            Self::Polynomial { degree: 0, .. } => {
                return Err(Error::Usage("the degree must be at least 1".into()));
            }
            _ => {}
        }
        let empty = values.iter().filter(|&&value| value == 0.0).count();
        let takes_logarithms = matches!(self, Self::Slope | Self::Intercept { .. });
        if empty == values.len() || (takes_logarithms && empty > 0) {
            return Err(Error::Data(format!(
                "{empty} of the {} radii hold no pairs; use larger radii, or radii=auto",
                values.len()
            )));
        }
        if values.iter().all(|&value| value == values[0]) {
            return Err(Error::Data(
                "every radius holds the same pairs; use a wider range, or radii=auto".into(),
            ));
        }
        Ok(())
    }

    fn read(
        self,
        radii: &[f64],
        values: &[f64],
    ) -> std::result::Result<(f64, Option<Regression>), RegressionError> {
        let (x, y): (Vec<f64>, Vec<f64>) = self.plotted(radii, values).unzip();
        let (dimension, regression) = match self {
            Self::Slope => {
                Regression::line("ln r", &x, &y).map(|line| (line.terms[1].estimate, line))?
            }
            Self::Intercept { .. } => {
                Regression::line("r", &x, &y).map(|line| (line.terms[0].estimate, line))?
            }
            Self::Polynomial { degree, .. } => polynomial(&x, &y, degree)?,
            Self::Takens => return Ok((most_likely_exponent(radii, values), None)),
        };
        Ok((dimension, Some(regression)))
    }

    /// The points that the model is fitted to, on its own axes.
    pub(crate) fn plotted(self, radii: &[f64], values: &[f64]) -> impl Iterator<Item = (f64, f64)> {
        radii
            .iter()
            .zip(values)
            .map(move |(&radius, &value)| match self {
                Self::Slope | Self::Takens => (radius.ln(), value.ln()),
                Self::Intercept { unit } => (radius / unit, value.ln() / (radius / unit).ln()),
                Self::Polynomial { unit, .. } => (radius / unit, value),
            })
    }

    /// The value at `x` of the curve that `regression` describes, on the model's own axes.
    pub(crate) fn predict(self, regression: &Regression, x: f64) -> f64 {
        let sum = regression
            .terms
            .iter()
            .rev()
            .fold(0.0, |sum, term| sum * x + term.estimate);
        if matches!(self, Self::Polynomial { .. }) {
            sum * x
        } else {
            sum
        }
    }
}

/// The interval within `margin` of a dimension, if the margin is known.
pub(crate) fn interval_around(dimension: f64, margin: f64) -> Option<[f64; 2]> {
    (dimension + margin).is_finite().then(|| {
        [
            (dimension - margin).max(dimension.min(0.0)),
            dimension + margin,
        ]
    })
}

fn polynomial(
    x: &[f64],
    y: &[f64],
    degree: usize,
) -> std::result::Result<(f64, Regression), RegressionError> {
    if degree >= x.len() {
        return Err(RegressionError::TooFewObservations {
            terms: degree,
            observations: x.len(),
        });
    }
    let name = |power| {
        if power == 1 {
            "r".to_owned()
        } else {
            format!("r^{power}")
        }
    };
    let column = |power| (name(power), x.iter().map(|x| x.powi(power)).collect());
    let regression = Regression::fit(&(1..=degree as i32).map(column).collect::<Vec<_>>(), y)?;
    let t_value = |power: usize| regression.terms[power - 1].t_value;
    let strongest = (1..=degree).fold(1, |best, power| {
        if t_value(power) > t_value(best) {
            power
        } else {
            best
        }
    });
    Ok((strongest as f64, regression))
}

fn most_likely_exponent(radii: &[f64], values: &[f64]) -> f64 {
    // Between two radii C is taken to be a power law, whose mean over ln r is the logarithmic mean.
    let mean = |low: f64, high: f64| {
        if 0.0 < low && low < high {
            (high - low) / (high / low).ln()
        } else {
            low.midpoint(high)
        }
    };
    let logarithms = logarithms(radii);
    let steps = logarithms.windows(2).zip(values.windows(2));
    let area: f64 = steps.map(|(x, c)| (x[1] - x[0]) * mean(c[0], c[1])).sum();
    (values[values.len() - 1] - values[0]) / area
}
