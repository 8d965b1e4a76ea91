//! The experiments of Yang, Michea and Zha.

pub mod boundaries;
mod flags;
pub mod intersections;
pub mod noise;
pub mod saturation;
pub mod table1;

use crate::Result;

/// The number of neighbours that the paper uses unless it says otherwise.
const K: usize = 20;

/// The mean of each of `N` measurements over `draws` seeds.
fn mean_over_seeds<const N: usize>(
    draws: u64,
    measure: impl Fn(u64) -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let measured: Vec<[f64; N]> = (0..draws).map(measure).collect::<Result<_>>()?;
    Ok(std::array::from_fn(|at| {
        measured.iter().map(|draw| draw[at]).sum::<f64>() / draws as f64
    }))
}
