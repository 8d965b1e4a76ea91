//! The library's errors as Python exceptions.

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::{PyErr, create_exception};

create_exception!(
    conedim,
    TooFewPointsError,
    PyValueError,
    "The data has fewer distinct points than the method needs."
);

pub type Result<T> = std::result::Result<T, Failure>;

/// An exception that `?` can make from any of the library's errors.
pub struct Failure(PyErr);

impl Failure {
    pub fn value(message: impl ToString) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<conedim::Error> for Failure {
    fn from(error: conedim::Error) -> Self {
        use conedim::Error::{Neighbors, TooFewPoints};
        use conedim::neighbors::Error::OutOfMemory;
        match error {
            TooFewPoints { .. } => Self(TooFewPointsError::new_err(error.to_string())),
            Neighbors(OutOfMemory { .. }) => Self(PyMemoryError::new_err(error.to_string())),
            _ => Self::value(error),
        }
    }
}

impl From<conedim_io::Error> for Failure {
    fn from(error: conedim_io::Error) -> Self {
        let as_keyword = |name: &str, value: Option<&str>| match (name, value) {
            ("drop_incomplete", _) => "drop_incomplete=True".into(),
            ("keep_gaps", _) => "fill_gaps=True".into(),
            ("Shards", _) => "conedim.dask".into(),
            (_, Some(value)) => format!("{name}={value:?}"),
            (_, None) => format!("`{name}`"),
        };
        Self::value(conedim_io::spell_options(&error.to_string(), as_keyword))
    }
}

macro_rules! value_errors {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::value(error)
            }
        }
    )*};
}
value_errors!(
    conedim::neighbors::Error,
    conedim::synth::Error,
    postcard::Error
);
