//! The model: a probability for each candidate dimension, given a profile.
//!
//! It is a conditional logit (McFadden, 1974). Each [`Candidate`] has a row of [`features`], one
//! function f scores every row, and
//!
//! ```text
//! P(candidate) = exp f(row) / Σ exp f(other rows)
//! ```
//!
//! f is a small [`Network`]. `cargo xtask fit` fits a few of them to simulations by maximum
//! likelihood, and the model is the mean of their probabilities.

mod candidate;
mod features;
mod network;
mod summary;

use std::sync::LazyLock;

pub use candidate::{Candidate, Kind};
pub use features::features;
use ndarray::{Array1, ArrayView2};
pub use network::{Layer, Network};
pub(crate) use summary::Summary;

static FITTED: LazyLock<Model> = LazyLock::new(|| Model::from_bytes(include_bytes!("weights.bin")));

/// Networks whose probabilities are averaged. They disagree on data unlike any that they were fitted
/// to, which widens the interval there.
#[derive(Debug, Clone)]
pub struct Model(pub Vec<Network>);

impl Model {
    /// The model that comes with this crate.
    pub fn fitted() -> &'static Self {
        &FITTED
    }

    /// The probability of each row of `features`.
    pub fn probabilities(&self, features: ArrayView2<'_, f32>) -> Array1<f32> {
        let mut sum = Array1::zeros(features.nrows());
        for network in &self.0 {
            sum += &softmax(network.scores(features));
        }
        sum / self.0.len() as f32
    }

    /// Little-endian `f32`: for each layer its inputs and outputs, its weights, and its biases.
    pub fn to_bytes(&self) -> Vec<u8> {
        let layers = self.0.iter().flat_map(|network| &network.0);
        let values = layers.flat_map(|Layer { weights, biases }| {
            let shape = [weights.nrows() as f32, weights.ncols() as f32];
            shape
                .into_iter()
                .chain(weights.iter().chain(biases).copied())
        });
        values.flat_map(f32::to_le_bytes).collect()
    }

    /// The inverse of [`to_bytes`](Self::to_bytes).
    ///
    /// # Panics
    /// If the bytes end within a layer.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut values = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&word| f32::from_le_bytes(word));
        let mut layers = Vec::new();
        while let (Some(inputs), Some(outputs)) = (values.next(), values.next()) {
            let shape = (inputs as usize, outputs as usize);
            let mut take = |count| values.by_ref().take(count).collect::<Array1<f32>>();
            let weights = take(shape.0 * shape.1)
                .into_shape_with_order(shape)
                .expect("a whole layer");
            layers.push(Layer {
                weights,
                biases: take(shape.1),
            });
        }
        let networks = layers.split_inclusive(|layer| layer.biases.len() == 1);
        Self(networks.map(|layers| Network(layers.to_vec())).collect())
    }
}

/// Probabilities in proportion to the exponentials of `scores`.
pub fn softmax(scores: Array1<f32>) -> Array1<f32> {
    let best = scores.fold(f32::MIN, |best, &score| best.max(score));
    let weights = (scores - best).exp();
    &weights / weights.sum()
}
