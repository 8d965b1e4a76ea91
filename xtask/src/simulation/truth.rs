//! The dimension that a case is known to have.

/// The right answer.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Truth {
    Whole(usize),
    /// The information dimension of a fractal.
    Fractal(f64),
    /// There is no one dimension.
    Varying,
}

impl Truth {
    pub fn value(self) -> Option<f64> {
        match self {
            Self::Whole(dimension) => Some(dimension as f64),
            Self::Fractal(dimension) => Some(dimension),
            Self::Varying => None,
        }
    }
}
