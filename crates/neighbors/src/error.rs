//! What can go wrong, in words that name the cause, the place and the remedy.

/// An input or a request that cannot be served. Rows and columns count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // Each message documents its variant.
pub enum Error {
    #[error("the data is empty ({rows} rows, {columns} columns); give one point per row")]
    Empty { rows: usize, columns: usize },
    #[error(
        "row {row}, column {column} (counting from 0) is {value:?}; remove that row or fill in the value"
    )]
    NotFinite {
        row: usize,
        column: usize,
        value: f64,
    },
    #[error(
        "row {row} (counting from 0) is all zeros, so it has no direction for the cosine metric; \
         remove it or use the Euclidean metric"
    )]
    ZeroVector { row: usize },
    #[error("values as large as {largest:e} have distances that may overflow; scale the data down")]
    Overflow { largest: f64 },
    #[error(
        "row {row}, column {column} (counting from 0) is {value:e}, so far from the other values that \
         no floating-point number can hold the squares of both; correct or remove that row"
    )]
    TooFar {
        row: usize,
        column: usize,
        value: f64,
    },
    #[error("a distance matrix must be square, but this one is {rows} x {columns}")]
    NotSquare { rows: usize, columns: usize },
    #[error(
        "the distance matrix is asymmetric: row {row}, column {column} (counting from 0) is {value:?} \
         but its mirror is {mirror:?}; average the matrix with its transpose"
    )]
    Asymmetric {
        row: usize,
        column: usize,
        value: f64,
        mirror: f64,
    },
    #[error(
        "row {row}, column {column} (counting from 0) of the distance matrix is {value:?}; distances \
         are never negative and are 0 on the diagonal, so convert similarities to distances first"
    )]
    NotADistance {
        row: usize,
        column: usize,
        value: f64,
    },
    #[error("k = {k} is out of range: with {points} points it must be between 1 and {most}")]
    KOutOfRange {
        k: usize,
        points: usize,
        most: usize,
    },
    #[error("{what} is {size}, above the limit of {limit}; {remedy}")]
    TooLarge {
        what: &'static str,
        size: usize,
        limit: usize,
        remedy: &'static str,
    },
    #[error("{what} must be a finite number that is not negative, but it is {value:?}")]
    BadLength { what: &'static str, value: f64 },
    #[error("{0}")]
    Mismatch(String),
    #[error("unknown {what} `{name}`; choose from {choices}")]
    UnknownName {
        what: &'static str,
        name: String,
        choices: &'static str,
    },
    #[error("there is not enough memory for {bytes} bytes; use a smaller k or a sample of points")]
    OutOfMemory { bytes: usize },
    #[error("the work was cancelled")]
    Cancelled,
}

pub(crate) fn check_length(what: &'static str, value: f64) -> Result<(), Error> {
    if value.is_finite() && value >= 0.0 {
        Ok(())
    } else {
        Err(Error::BadLength { what, value })
    }
}

pub(crate) fn check_size(
    what: &'static str,
    size: usize,
    limit: usize,
    remedy: &'static str,
) -> Result<(), Error> {
    if size <= limit {
        Ok(())
    } else {
        Err(Error::TooLarge {
            what,
            size,
            limit,
            remedy,
        })
    }
}
