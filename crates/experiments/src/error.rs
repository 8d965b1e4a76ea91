//! Why an experiment could not run.

/// Why an experiment has no record.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It needs this outside data, which was not supplied.
    #[error("it needs {0}")]
    Missing(&'static str),
    /// A method failed.
    #[error(transparent)]
    Method(#[from] conedim::Error),
    /// A generator failed.
    #[error(transparent)]
    Synth(#[from] conedim::synth::Error),
}

/// The result of running an experiment.
pub type Result<T> = std::result::Result<T, Error>;
