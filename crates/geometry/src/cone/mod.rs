//! Cones around subspaces, and the smallest one that holds a set of vectors.

mod lower_bounds;
mod smallest;
mod subspace;
mod witness;

pub use smallest::SmallestCone;
pub use subspace::SubspaceCone;
