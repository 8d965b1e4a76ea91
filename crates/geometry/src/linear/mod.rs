//! Dense linear algebra on the small matrices that one neighbourhood gives.
//!
//! Everything runs on the calling thread: callers parallelise over neighbourhoods.

mod components;
mod eigen;
mod least_squares;
mod products;
mod quadratic;

pub use components::{Origin, PrincipalComponents};
pub use eigen::SymmetricEigen;
pub use least_squares::Cholesky;
pub use products::{add_scaled, dot, product, square_of};
pub use quadratic::quadratic_terms;

use faer::MatRef;
use ndarray::ArrayView2;

/// Lends `matrix` to faer, copying it only if it is neither row- nor column-major.
fn with_faer<R>(matrix: ArrayView2<f64>, body: impl FnOnce(MatRef<f64>) -> R) -> R {
    let (rows, columns) = matrix.dim();
    if let Some(slice) = matrix.t().to_slice() {
        return body(MatRef::from_column_major_slice(slice, rows, columns));
    }
    let standard = matrix.as_standard_layout();
    let slice = standard.as_slice().expect("standard layout is contiguous");
    body(MatRef::from_row_major_slice(slice, rows, columns))
}
