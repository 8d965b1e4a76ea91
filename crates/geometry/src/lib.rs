#![doc = include_str!("../README.md")]

mod angles;
mod clique;
mod cone;
mod linear;

pub use angles::AngleSigns;
pub use clique::BitGraph;
pub use cone::{Cone, SmallestCone};
pub use linear::{
    Cholesky, Origin, PrincipalComponents, QuadraticFit, SymmetricEigen, add_scaled, dot, product,
};
