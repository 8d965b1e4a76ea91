//! Student's t distribution.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// How many standard errors a two-sided 95% interval reaches, by Student's t distribution.
///
/// # Panics
///
/// If there are no degrees of freedom.
pub fn t_quantile_95(degrees_of_freedom: usize) -> f64 {
    student(degrees_of_freedom).inverse_cdf(0.975)
}

pub(super) fn student(degrees_of_freedom: usize) -> StudentsT {
    StudentsT::new(0.0, 1.0, degrees_of_freedom as f64).expect("at least one degree of freedom")
}
