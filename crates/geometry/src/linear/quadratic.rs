//! Quadratics in a few tangent coordinates.

/// The number of terms of a quadratic in `dimension` variables: constant, linear and products.
pub const fn quadratic_terms(dimension: usize) -> usize {
    (dimension + 1) * (dimension + 2) / 2
}
