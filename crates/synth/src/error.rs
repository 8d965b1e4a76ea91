/// Why a sample could not be generated.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name is not in [`SHAPES`](crate::SHAPES).
    #[error("there is no shape named `{name}`; the shapes are {known}")]
    UnknownShape {
        /// The name asked for.
        name: String,
        /// The names that exist.
        known: String,
    },
    /// The shape does not take this option.
    #[error("`{shape}` has no option `{name}`; it takes {known}")]
    UnknownOption {
        /// The shape's name.
        shape: &'static str,
        /// The option asked for.
        name: String,
        /// The options that exist.
        known: String,
    },
    /// A setting is outside its range.
    #[error("`{name}` must be {expected}, not `{value}`")]
    InvalidValue {
        /// The setting's name.
        name: &'static str,
        /// The value given.
        value: String,
        /// The values allowed.
        expected: String,
    },
    /// The sample would not fit in the memory that it was allowed.
    #[error("the sample needs {:.1} GB, and only {:.1} GB of memory can be used; ask for fewer points", *needed as f64 / 1e9, *limit as f64 / 1e9)]
    OutOfMemory {
        /// The bytes that it needs.
        needed: u64,
        /// The bytes that it may have.
        limit: u64,
    },
    /// The caller asked to stop.
    #[error("the work was cancelled")]
    Cancelled,
    /// The sample would hold more values than the limit.
    #[error(
        "{points} points in {columns} columns exceed the limit of {limit} values; ask for fewer"
    )]
    TooLarge {
        /// Rows asked for.
        points: usize,
        /// Columns asked for.
        columns: usize,
        /// The largest product of the two.
        limit: usize,
    },
}

/// A shape that is given as a type needs no parsing.
impl From<std::convert::Infallible> for Error {
    fn from(never: std::convert::Infallible) -> Self {
        match never {}
    }
}
