//! Maximum likelihood by stochastic gradient descent: Adam with decoupled weight decay
//! (Loshchilov and Hutter, 2019).

use conedim::diagnostics::model::{Layer, Network, softmax};
use ndarray::{Array, Array1, Array2, Axis, Dimension, Zip, concatenate, s};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::examples::Example;

const HIDDEN: [usize; 2] = [64, 32];
const BATCH: usize = 32;
const RATE: f32 = 3e-3;
const DECAY: f32 = 0.04;
/// The share of the features that each example loses at each pass, so that no answer hangs on one.
const DROPOUT: f64 = 0.02;

pub fn fit(examples: &[&Example], epochs: usize, seed: u64) -> Network {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let inputs = examples[0].features.ncols();
    let widths = [inputs, HIDDEN[0], HIDDEN[1], 1];
    let layers = |mut weight: Box<dyn FnMut(usize) -> f32 + '_>| {
        let layer = |pair: &[usize]| Layer {
            weights: Array2::from_shape_simple_fn((pair[0], pair[1]), || weight(pair[0])),
            biases: Array1::zeros(pair[1]),
        };
        widths.windows(2).map(layer).collect::<Vec<_>>()
    };
    let mut network = Network(layers(Box::new(|inputs| {
        random.random_range(-1.7..1.7) / (inputs as f32).sqrt()
    })));
    let [mut first, mut second] = [(); 2].map(|()| layers(Box::new(|_| 0.0)));
    let means: Array1<f32> = examples.iter().fold(Array1::zeros(inputs), |sum, example| {
        sum + example
            .features
            .mean_axis(Axis(0))
            .expect("there are candidates")
            / examples.len() as f32
    });

    let (mut order, steps) = (examples.to_vec(), epochs * examples.len().div_ceil(BATCH));
    let mut step = 0;
    for _ in 0..epochs {
        order.shuffle(&mut random);
        for batch in order.chunks(BATCH) {
            step += 1;
            let rate = RATE * (step as f32 / 300.0).min(1.0 - step as f32 / steps as f32);
            let mut thinned = |example: &&Example| {
                let kept = Array1::from_shape_simple_fn(inputs, || {
                    f32::from(!random.random_bool(DROPOUT))
                });
                (&example.features - &means) * kept
            };
            let features: Vec<Array2<f32>> = batch.iter().map(&mut thinned).collect();
            let features = concatenate(
                Axis(0),
                &features.iter().map(|it| it.view()).collect::<Vec<_>>(),
            )
            .expect("one width");
            for (index, slope) in gradient(&network, features, batch).into_iter().enumerate() {
                let (layer, first, second) =
                    (&mut network.0[index], &mut first[index], &mut second[index]);
                layer.weights *= 1.0 - rate * DECAY;
                adam(
                    &mut layer.weights,
                    [&mut first.weights, &mut second.weights],
                    &slope.weights,
                    rate,
                );
                adam(
                    &mut layer.biases,
                    [&mut first.biases, &mut second.biases],
                    &slope.biases,
                    rate,
                );
            }
        }
    }
    // The fit was on centred features, of which a share was lost.
    let input = &mut network.0[0];
    input.weights *= 1.0 - DROPOUT as f32;
    input.biases -= &means.dot(&input.weights);
    network
}

/// The gradient of `-ln Σ credit × probability`, summed over `batch`, by backpropagation.
fn gradient(network: &Network, features: Array2<f32>, batch: &[&Example]) -> Vec<Layer> {
    let mut values = network.activations(features.view());
    let mut slope = values.pop().expect("a network has layers");
    values.insert(0, features);
    let mut start = 0;
    for example in batch {
        let mut scores = slope.slice_mut(s![start..start + example.credit.len(), 0]);
        let right = softmax(&scores + &example.credit.mapv(|credit| credit.ln().max(-1e3)));
        let given = softmax(scores.to_owned());
        scores.assign(&(given - right));
        start += example.credit.len();
    }
    // Most rows have next to no say, and leaving them out is what makes a pass quick.
    let rows: Vec<usize> = (0..start)
        .filter(|&row| slope[[row, 0]].abs() > 1e-4)
        .collect();
    slope = slope.select(Axis(0), &rows);
    let mut layers = Vec::new();
    for (index, (layer, input)) in network.0.iter().zip(&values).enumerate().rev() {
        let input = input.select(Axis(0), &rows);
        layers.insert(
            0,
            Layer {
                weights: input.t().dot(&slope),
                biases: slope.sum_axis(Axis(0)),
            },
        );
        if index > 0 {
            slope = slope.dot(&layer.weights.t()) * input.mapv(|value| f32::from(value > 0.0));
        }
    }
    layers
}

fn adam<D: Dimension>(
    values: &mut Array<f32, D>,
    [first, second]: [&mut Array<f32, D>; 2],
    slope: &Array<f32, D>,
    rate: f32,
) {
    Zip::from(values)
        .and(first)
        .and(second)
        .and(slope)
        .for_each(|value, first, second, &slope| {
            *first += 0.1 * (slope + 1e-12 - *first);
            *second += 0.01 * (slope * slope + 1e-12 - *second);
            *value -= rate * *first / second.sqrt();
        });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_to_pick_the_candidate_nearest_to_zero() {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let example = |case| {
            let features =
                Array2::<f32>::from_shape_simple_fn((4, 2), || random.random_range(-2.0..2.0));
            let sizes = features.column(0).abs();
            let least = sizes.fold(f32::MAX, |least, &size| least.min(size));
            Example {
                plan: "",
                case,
                credit: sizes.mapv(|size| f32::from(size == least)),
                features,
            }
        };
        let examples: Vec<Example> = (0..1100).map(example).collect();
        let network = fit(&examples[..1000].iter().collect::<Vec<_>>(), 40, 1);
        let chance = |it: &Example| softmax(network.scores(it.features.view())).dot(&it.credit);
        assert!(examples[1000..].iter().map(chance).sum::<f32>() > 75.0);
    }
}
