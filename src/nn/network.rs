//! Layers with weights: their outputs, and the gradient of a loss.

use super::layer::{Layer, Layers};
use super::loss::{Example, Planes};
use game::Rules;
use rayon::prelude::*;
use seed::{Seed, Stream};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Samples that pass through the layers together, on one thread. It fixes the order of sums, and so
/// belongs to every training's definition.
pub(super) const SHARD: usize = 16;

/// The board that a network is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    /// The run that wins, if the game has one.
    pub k: Option<usize>,
}

impl From<Rules> for Grid {
    fn from(rules: Rules) -> Self {
        Self { rows: rules.rows(), cols: rules.cols(), k: Some(rules.k()) }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} by {}", self.rows, self.cols)?;
        self.k.map_or(Ok(()), |k| write!(out, " with {k} in a row"))
    }
}

/// One kind of network, on any board.
pub struct Design {
    /// As weights files name it.
    pub kind: &'static str,
    /// The command that trains one.
    pub made_by: &'static str,
    pub layers: fn(Grid) -> Layers,
}

impl Design {
    pub fn untrained(&self, grid: Grid, seed: Seed) -> Network {
        let mut random = seed.stream();
        let layers = (self.layers)(grid);
        self.with_weights(grid, layers.all.iter().flat_map(|layer| layer.draw_weights(&mut random)).collect())
    }

    pub fn with_weights(&self, grid: Grid, weights: Vec<f32>) -> Network {
        let layers = (self.layers)(grid);
        assert_eq!(weights.len(), layers.weight_count());
        Network { kind: self.kind, grid, layers, weights }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub kind: &'static str,
    pub grid: Grid,
    pub layers: Layers,
    pub weights: Vec<f32>,
}

impl Network {
    fn output_count(&self) -> usize {
        self.heads().map(|(_, width)| width).sum()
    }

    /// The number and the width of each output layer.
    fn heads(&self) -> impl Iterator<Item = (usize, usize)> {
        let numbered = (1..).zip(&self.layers.all).filter(|(_, layer)| !layer.is_hidden);
        numbered.map(|(number, layer)| (number, layer.wiring.outputs.len()))
    }

    /// The input, and then every layer's values.
    pub(super) fn activate(&self, inputs: &[Planes], mut random: Option<&mut Stream>) -> Vec<Vec<f32>> {
        let shape = self.layers.input;
        let mut encoded = vec![0.0; inputs.len() * shape.len()];
        for (planes, values) in inputs.iter().zip(encoded.chunks_exact_mut(shape.len())) {
            for (plane, squares) in planes[..shape.channels].iter().enumerate() {
                squares.iter().for_each(|square| values[square.index() * shape.channels + plane] = 1.0);
            }
        }
        let mut values = vec![encoded];
        for layer in &self.layers.all {
            values.push(layer.forward(&self.weights, &values[layer.source], random.as_deref_mut()));
        }
        values
    }

    fn gather(&self, values: &[Vec<f32>], sample: usize, outputs: &mut Vec<f32>) {
        for (number, width) in self.heads() {
            outputs.extend(&values[number][sample * width..][..width]);
        }
    }

    /// Of each input in turn, on this thread.
    pub fn outputs(&self, inputs: &[Planes]) -> Vec<f32> {
        let mut outputs = Vec::with_capacity(inputs.len() * self.output_count());
        for shard in inputs.chunks(SHARD) {
            let values = self.activate(shard, None);
            (0..shard.len()).for_each(|sample| self.gather(&values, sample, &mut outputs));
        }
        outputs
    }

    /// Without dropout.
    pub fn mean_loss(&self, examples: &[impl Example]) -> f64 {
        let width = self.output_count();
        let losses = examples.par_chunks(SHARD).map(|shard| {
            let outputs = self.outputs(&shard.iter().map(Example::planes).collect::<Vec<_>>());
            let each = shard.iter().zip(outputs.chunks_exact(width));
            each.map(|(example, outputs)| example.loss(outputs, &mut vec![0.0; width])).sum::<f64>()
        });
        losses.collect::<Vec<_>>().iter().sum::<f64>() / examples.len() as f64
    }

    /// The mean loss, and its derivative by each weight. `seed` decides the dropout.
    pub(super) fn gradient(&self, batch: &[&dyn Example], seed: Seed) -> (f64, Vec<f32>) {
        let turn =
            |layer: &Layer| if layer.source > 0 { layer.transposed(&self.weights) } else { Vec::new() };
        let transposed: Vec<Vec<f32>> = self.layers.all.iter().map(turn).collect();
        let (loss, gradient) = self.sum_shards(batch, &transposed, (batch.len() as f32).recip(), seed);
        (loss / batch.len() as f64, gradient)
    }

    /// Halves the batch down to shards, so that the sum has one order on any number of threads.
    fn sum_shards(
        &self,
        batch: &[&dyn Example],
        transposed: &[Vec<f32>],
        scale: f32,
        seed: Seed,
    ) -> (f64, Vec<f32>) {
        if batch.len() <= SHARD {
            return self.backpropagate(batch, transposed, scale, seed);
        }
        let (first, second) = batch.split_at(batch.len().div_ceil(2 * SHARD) * SHARD);
        let ((loss, mut gradient), (more_loss, more)) = rayon::join(
            || self.sum_shards(first, transposed, scale, seed.nth(0)),
            || self.sum_shards(second, transposed, scale, seed.nth(1)),
        );
        gradient.iter_mut().zip(more).for_each(|(sum, part)| *sum += part);
        (loss + more_loss, gradient)
    }

    fn backpropagate(
        &self,
        shard: &[&dyn Example],
        transposed: &[Vec<f32>],
        scale: f32,
        seed: Seed,
    ) -> (f64, Vec<f32>) {
        let inputs: Vec<Planes> = shard.iter().map(|example| example.planes()).collect();
        let values = self.activate(&inputs, Some(&mut seed.stream()));
        let mut slopes: Vec<Vec<f32>> = values.iter().map(|layer| vec![0.0; layer.len()]).collect();
        let mut loss = 0.0;
        for (sample, example) in shard.iter().enumerate() {
            let (mut outputs, mut by_output) = (Vec::new(), vec![0.0; self.output_count()]);
            self.gather(&values, sample, &mut outputs);
            loss += example.loss(&outputs, &mut by_output);
            let mut by_output = by_output.into_iter();
            for (number, width) in self.heads() {
                let places = slopes[number][sample * width..][..width].iter_mut();
                places.zip(&mut by_output).for_each(|(place, slope)| *place = scale * slope);
            }
        }
        let mut gradient = vec![0.0; self.weights.len()];
        for (index, layer) in self.layers.all.iter().enumerate().rev() {
            let mut own = slopes.pop().expect("each layer has slopes");
            layer.differentiate(&values[layer.source], &values[index + 1], &mut own, &mut gradient);
            if layer.source > 0 {
                layer.pass_back(&transposed[index], &own, &mut slopes[layer.source]);
            }
        }
        (loss, gradient)
    }
}
