//! Convolutions, and how they are stacked. A dense layer is a convolution over one long pixel.

use super::kernel;
use super::wiring::{Shape, Wiring};
use rand::{Rng, RngExt};
use seed::Stream;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Layer {
    /// What it reads: 0 for the network's input, or the number of a layer, from 1.
    pub source: usize,
    pub window: usize,
    pub padding: usize,
    pub wiring: Wiring,
    reversed: Wiring,
    /// Rectified. The others are the network's outputs.
    pub is_hidden: bool,
    /// The share of its units that training silences, in 256ths.
    dropout: u8,
    /// Within the network's weights: by tap, input channel and filter; then a bias for each filter.
    pub weights: Range<usize>,
}

impl Layer {
    fn filters(&self) -> usize {
        self.wiring.outputs.channels
    }

    /// Its matrices and its biases, among all the network's weights.
    pub fn split<'a, T>(&self, weights: &'a [T]) -> (&'a [T], &'a [T]) {
        weights[self.weights.clone()].split_at(self.weights.len() - self.filters())
    }

    /// What keeps the mean of a unit under dropout.
    fn boost(&self) -> f32 {
        256.0 / (256.0 - f32::from(self.dropout))
    }

    /// Uniform, with a variance of one over the inputs of a unit; a tenth as wide for an output, so that
    /// an untrained network has hardly an opinion.
    pub fn draw_weights(&self, random: &mut Stream) -> Vec<f32> {
        let count = self.weights.len() - self.filters();
        let reach =
            (3.0 * self.filters() as f32 / count as f32).sqrt() * if self.is_hidden { 1.0 } else { 0.1 };
        let mut weights: Vec<f32> =
            (0..count).map(|_| reach * (2.0 * random.random::<f32>() - 1.0)).collect();
        weights.resize(self.weights.len(), 0.0);
        weights
    }

    /// Units drop out only if there is `random`.
    pub fn forward(&self, weights: &[f32], inputs: &[f32], random: Option<&mut Stream>) -> Vec<f32> {
        let (matrices, biases) = self.split(weights);
        let mut outputs =
            biases.repeat(inputs.len() / self.wiring.inputs.len() * self.wiring.outputs.pixels());
        kernel::propagate(&self.wiring, inputs, matrices, &mut outputs);
        if self.is_hidden {
            outputs.iter_mut().for_each(|value| *value = if *value > 0.0 { *value } else { 0.0 });
        }
        if let Some(random) = random.filter(|_| self.dropout > 0) {
            let (mut draws, boost) = (vec![0; outputs.len()], self.boost());
            random.fill_bytes(&mut draws);
            for (value, draw) in outputs.iter_mut().zip(draws) {
                *value *= if draw < self.dropout { 0.0 } else { boost };
            }
        }
        outputs
    }

    /// The matrices, each turned for the way back.
    pub fn transposed(&self, weights: &[f32]) -> Vec<f32> {
        let (channels, filters) = (self.wiring.inputs.channels, self.filters());
        let mut turned = Vec::with_capacity(self.weights.len());
        for matrix in self.split(weights).0.chunks_exact(channels * filters) {
            for filter in 0..filters {
                turned.extend(matrix.chunks_exact(filters).map(|row| row[filter]));
            }
        }
        turned
    }

    /// Turns `slopes`, the derivatives by its outputs, into those by its sums, and adds those by its
    /// weights to the network's `gradient`.
    pub fn differentiate(&self, inputs: &[f32], outputs: &[f32], slopes: &mut [f32], gradient: &mut [f32]) {
        if self.is_hidden {
            let boost = self.boost();
            for (slope, &output) in slopes.iter_mut().zip(outputs) {
                *slope *= if output > 0.0 { boost } else { 0.0 };
            }
        }
        let (matrices, biases) =
            gradient[self.weights.clone()].split_at_mut(self.weights.len() - self.filters());
        kernel::weight_gradient(&self.wiring, inputs, slopes, matrices);
        for pixel in slopes.chunks_exact(biases.len()) {
            biases.iter_mut().zip(pixel).for_each(|(sum, slope)| *sum += slope);
        }
    }

    /// Adds the derivatives by its inputs, given those by its sums.
    pub fn pass_back(&self, transposed: &[f32], slopes: &[f32], input_slopes: &mut [f32]) {
        kernel::propagate(&self.reversed, slopes, transposed, input_slopes);
    }
}

/// A network's structure. Each layer reads the one before, unless [`Self::branch_after`] says otherwise.
#[derive(Clone, Debug, PartialEq)]
pub struct Layers {
    pub(super) input: Shape,
    pub(super) all: Vec<Layer>,
    next_source: usize,
}

impl Layers {
    /// For each: what it reads, its window, padding, input channels and filters.
    pub fn outline(&self) -> Vec<[usize; 5]> {
        let numbers = |Layer { source, window, padding, wiring, .. }: &Layer| {
            [*source, *window, *padding, wiring.inputs.channels, wiring.outputs.channels]
        };
        self.all.iter().map(numbers).collect()
    }

    pub fn reading(rows: usize, cols: usize, planes: usize) -> Self {
        Self { input: Shape { rows, cols, channels: planes }, all: Vec::new(), next_source: 0 }
    }

    /// Rectified, with a square window and a stride of 1.
    pub fn convolution(self, filters: usize, window: usize, padding: usize) -> Self {
        let inputs = self.next_input();
        self.with(inputs, [filters, window, padding], true)
    }

    /// Rectified.
    pub fn dense(self, units: usize) -> Self {
        self.with_dense(units, true)
    }

    /// Dense and linear. The network's outputs are those of all such layers, in order.
    pub fn output(self, units: usize) -> Self {
        self.with_dense(units, false)
    }

    /// Of the latest layer's units.
    pub fn dropout(mut self, share: f64) -> Self {
        self.all.last_mut().expect("dropout follows a layer").dropout = (share * 256.0) as u8;
        self
    }

    /// Makes the next layer read the one with this number, from 1.
    pub fn branch_after(self, layer: usize) -> Self {
        Self { next_source: layer, ..self }
    }

    pub fn weight_count(&self) -> usize {
        self.all.last().map_or(0, |layer| layer.weights.end)
    }

    fn next_input(&self) -> Shape {
        self.next_source.checked_sub(1).map_or(self.input, |index| self.all[index].wiring.outputs)
    }

    fn with_dense(self, units: usize, is_hidden: bool) -> Self {
        let inputs = Shape { rows: 1, cols: 1, channels: self.next_input().len() };
        self.with(inputs, [units, 1, 0], is_hidden)
    }

    fn with(mut self, inputs: Shape, [filters, window, padding]: [usize; 3], is_hidden: bool) -> Self {
        let (wiring, start) = (Wiring::new(inputs, filters, window, padding), self.weight_count());
        self.all.push(Layer {
            source: self.next_source,
            window,
            padding,
            reversed: wiring.reversed(),
            wiring,
            is_hidden,
            dropout: 0,
            weights: start..start + (window * window * inputs.channels + 1) * filters,
        });
        Self { next_source: self.all.len(), ..self }
    }
}
