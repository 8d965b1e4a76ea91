//! Times the Jacobi solver for tiny matrices against faer's general one.

use std::hint::black_box;
use std::time::Instant;

use conedim_geometry::SymmetricEigen;
use faer::{MatRef, Side};
use ndarray::Array2;

const MATRICES: usize = 10_000;

fn nanoseconds<T>(matrices: &[Array2<f64>], solve: impl Fn(&Array2<f64>) -> T) -> f64 {
    let run = |_| {
        let start = Instant::now();
        matrices.iter().for_each(|it| drop(black_box(solve(it))));
        start.elapsed().as_secs_f64()
    };
    (0..5).map(run).fold(f64::INFINITY, f64::min) * 1e9 / MATRICES as f64
}

fn main() {
    for order in 2..=4 {
        let scatter = |number: usize| {
            let wave = |(row, column)| (((number + row * row) * (column + 1)) as f64).sin();
            let offsets = Array2::from_shape_fn((20, order), wave);
            offsets.t().dot(&offsets)
        };
        let matrices: Vec<_> = (0..MATRICES).map(scatter).collect();
        let jacobi = nanoseconds(&matrices, |matrix| SymmetricEigen::new(matrix.view()));
        let faer = nanoseconds(&matrices, |matrix| {
            let entries = matrix.as_slice_memory_order().expect("it is contiguous");
            MatRef::from_column_major_slice(entries, order, order).self_adjoint_eigen(Side::Lower)
        });
        println!("order {order}: Jacobi {jacobi:.0} ns, faer {faer:.0} ns");
    }
}
