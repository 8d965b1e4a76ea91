//! Ordinary least squares with standard errors, t values and p values.

use ndarray::{Array1, Array2, aview1};
use ndarray_linalg::krylov::{AppendResult, MGS, Orthogonalizer};
use serde::{Deserialize, Serialize};
use statrs::distribution::ContinuousCDF;

use super::student::student;

/// A column is dependent when less than this is left of it, after scaling its largest entry to 1
/// and removing the earlier columns.
const RANK_TOLERANCE: f64 = 1e-11;

/// Why a model could not be fitted.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum RegressionError {
    /// No degree of freedom is left for the residuals.
    #[error("{terms} terms need more than the {observations} observations given")]
    TooFewObservations {
        /// The number of terms.
        terms: usize,
        /// The number of observations.
        observations: usize,
    },
    /// The named term adds nothing to those before it.
    #[error("the fit is rank-deficient: `{0}` is a combination of the terms before it")]
    RankDeficient(String),
    /// The named term, its coefficient or the response is NaN or infinite.
    #[error("`{0}` is not finite")]
    NotFinite(String),
}

impl From<RegressionError> for crate::Error {
    fn from(error: RegressionError) -> Self {
        Self::Data(error.to_string())
    }
}

/// A fitted linear model. It prints as a coefficient table in the layout of R's `summary(lm(..))`.
///
/// ```
/// use conedim_core::regression::Regression;
///
/// let x = [0.0, 1.0, 2.0, 3.0];
/// let line = Regression::line("x", &x, &[1.1, 2.9, 5.1, 6.9])?;
/// assert!((line.terms[1].estimate - 1.96).abs() < 1e-12);
/// println!("{line}");
/// # Ok::<(), conedim_core::regression::RegressionError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Regression {
    /// One row per regressor, in the order given.
    pub terms: Vec<Term>,
    /// The number of observations less the number of terms.
    pub residual_degrees_of_freedom: usize,
    /// The estimated standard deviation of the errors.
    pub residual_standard_error: f64,
}

/// One row of a [`Regression`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// The regressor's name.
    pub name: String,
    /// The fitted coefficient.
    pub estimate: f64,
    /// Its standard error, assuming independent errors of equal variance.
    pub standard_error: f64,
    /// The estimate divided by its standard error.
    pub t_value: f64,
    /// The two-sided tail probability of the t value.
    pub p_value: f64,
    /// `***`, `**`, `*` or `.` for p below 0.001, 0.01, 0.05 or 0.1; otherwise empty.
    pub stars: String,
}

impl Term {
    /// Tests a coefficient against zero. The standard error and degrees of freedom must be positive.
    pub(super) fn new(
        name: &str,
        estimate: f64,
        standard_error: f64,
        degrees_of_freedom: usize,
    ) -> Self {
        let t_value = estimate / standard_error;
        let p_value = 2.0 * student(degrees_of_freedom).sf(t_value.abs());
        let stars = [(0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, ".")]
            .into_iter()
            .find_map(|(level, stars)| (p_value < level).then_some(stars))
            .unwrap_or_default();
        Self {
            name: name.to_owned(),
            estimate,
            standard_error,
            t_value,
            p_value,
            stars: stars.to_owned(),
        }
    }
}

impl Regression {
    /// Fits `y = a + b x`. The terms are the intercept, then the slope under `name`.
    pub fn line(name: &str, x: &[f64], y: &[f64]) -> Result<Self, RegressionError> {
        Self::fit(
            &[("(Intercept)", vec![1.0; x.len()]), (name, x.to_vec())],
            y,
        )
    }

    /// Fits `response` to the named columns. No constant term is added.
    ///
    /// The QR factorisation is modified Gram-Schmidt, with the response reduced like one more column.
    /// That form is backward stable, and unlike ndarray-linalg's Householder it survives a zero pivot.
    ///
    /// # Panics
    ///
    /// If a column's length differs from the response's.
    pub fn fit(
        columns: &[(impl AsRef<str>, Vec<f64>)],
        response: &[f64],
    ) -> Result<Self, RegressionError> {
        let (terms, observations) = (columns.len(), response.len());
        if observations <= terms {
            return Err(RegressionError::TooFewObservations {
                terms,
                observations,
            });
        }

        let mut basis = MGS::new(observations, RANK_TOLERANCE);
        let mut r_inverse = Array2::<f64>::zeros((terms, terms));
        let mut scales = Vec::with_capacity(terms);
        for (index, (name, values)) in columns.iter().enumerate() {
            let (column, scale) = normalised(name.as_ref(), values)?;
            let AppendResult::Added(r_column) = basis.append(column) else {
                return Err(RegressionError::RankDeficient(name.as_ref().to_owned()));
            };
            for row in 0..index {
                let above: f64 = (row..index)
                    .map(|k| r_inverse[[row, k]] * r_column[k])
                    .sum();
                r_inverse[[row, index]] = -above / r_column[index];
            }
            r_inverse[[index, index]] = r_column[index].recip();
            scales.push(scale);
        }

        let (response, response_scale) = normalised("the response", response)?;
        let reduced = basis.coeff(response).to_vec();
        let (projection, residual_norm) = (aview1(&reduced[..terms]), reduced[terms]);
        let freedom = observations - terms;
        // An exact fit is still known only to rounding error, which keeps its t values finite.
        let sigma = (residual_norm / (freedom as f64).sqrt()).max(f64::EPSILON);

        let term = |index: usize| {
            let (name, row) = (columns[index].0.as_ref(), r_inverse.row(index));
            let unit = response_scale / scales[index];
            let (estimate, error) = (
                unit * row.dot(&projection),
                unit * sigma * row.dot(&row).sqrt(),
            );
            if !(estimate.is_finite() && error.is_normal()) {
                return Err(RegressionError::NotFinite(name.to_owned()));
            }
            Ok(Term::new(name, estimate, error, freedom))
        };
        Ok(Self {
            terms: (0..terms).map(term).collect::<Result<_, _>>()?,
            residual_degrees_of_freedom: freedom,
            residual_standard_error: sigma * response_scale,
        })
    }
}

/// The values divided by the largest of them in size, and that divisor.
fn normalised(name: &str, values: &[f64]) -> Result<(Array1<f64>, f64), RegressionError> {
    if !values.iter().all(|value| value.is_finite()) {
        return Err(RegressionError::NotFinite(name.to_owned()));
    }
    let largest = values.iter().map(|value| value.abs()).fold(0.0, f64::max);
    let scale = if largest > 0.0 { largest } else { 1.0 };
    Ok((&aview1(values) / scale, scale))
}
