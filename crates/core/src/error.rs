//! Why a method could not run. A method that ran but cannot be trusted says so in its verdict.

/// The result of a fallible call in conedim.
pub type Result<T> = std::result::Result<T, Error>;

/// An input or a request that cannot be served.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // Each message documents its variant.
pub enum Error {
    #[error(transparent)]
    Neighbors(#[from] conedim_neighbors::Error),
    #[error(
        "too few points: {purpose} needs at least {needed} distinct points, and the data has {found}"
    )]
    TooFewPoints {
        purpose: String,
        needed: usize,
        found: usize,
    },
    #[error(
        "the data is square and symmetric with zeros on its diagonal, so it looks like a distance \
         matrix and not like {0} points; say so with the `distances` option"
    )]
    LooksLikeDistances(usize),
    #[error("{0} needs coordinates, which a distance matrix does not have")]
    NeedsCoordinates(String),
    /// The request is at fault, whatever the data: a bad name, value or combination.
    #[error("{0}")]
    Usage(String),
    /// The data is at fault for this request. The message names the cause and the remedy.
    #[error("{0}")]
    Data(String),
}
