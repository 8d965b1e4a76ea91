#![doc = include_str!("../README.md")]

mod angles;
mod clique;
mod cone;
mod linear;

pub use angles::AngleSigns;
pub use clique::BitGraph;
pub use cone::{SmallestCone, SubspaceCone};
pub use linear::{
    Cholesky, Origin, PrincipalComponents, SymmetricEigen, add_scaled, dot, product,
    quadratic_terms, square_of,
};
pub use ndarray;
