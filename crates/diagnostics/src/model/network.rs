//! The function that scores a candidate: a perceptron with rectified hidden layers.

use ndarray::{Array1, Array2, ArrayView2, Axis};

/// An affine map of rows.
#[derive(Debug, Clone)]
pub struct Layer {
    /// One row per input and one column per output.
    pub weights: Array2<f32>,
    /// One per output.
    pub biases: Array1<f32>,
}

/// Layers in order. The last has one output.
#[derive(Debug, Clone)]
pub struct Network(pub Vec<Layer>);

impl Network {
    /// What each layer gives for each row of `features`.
    pub fn activations(&self, features: ArrayView2<'_, f32>) -> Vec<Array2<f32>> {
        let mut outputs: Vec<Array2<f32>> = Vec::with_capacity(self.0.len());
        for layer in &self.0 {
            let input = outputs
                .last()
                .map_or(features.view(), |output| output.view());
            let mut output = input.dot(&layer.weights) + &layer.biases;
            if outputs.len() + 1 < self.0.len() {
                output.mapv_inplace(|value| value.max(0.0));
            }
            outputs.push(output);
        }
        outputs
    }

    /// The score of each row of `features`.
    pub fn scores(&self, features: ArrayView2<'_, f32>) -> Array1<f32> {
        let last = self.activations(features).pop();
        last.expect("a network has layers").remove_axis(Axis(1))
    }
}
