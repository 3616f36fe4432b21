//! A residual network that treats every row of its input alike. Rows may come in sets, such as the empty
//! squares of one board, and then each block also sees the largest and the mean values of its row's set.

use crate::dense::{add_product, add_transposed_product, transposed};
use rand::RngExt;
use seed::Seed;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tower {
    pub inputs: usize,
    pub width: usize,
    pub blocks: usize,
    pub outputs: usize,
    pub has_sets: bool,
}

/// A matrix and then its biases, among a tower's weights.
#[derive(Clone, Copy)]
struct Dense {
    start: usize,
    inputs: usize,
    outputs: usize,
}

impl Dense {
    fn matrix(self) -> Range<usize> {
        self.start..self.start + self.inputs * self.outputs
    }

    fn biases(self) -> Range<usize> {
        self.matrix().end..self.matrix().end + self.outputs
    }

    fn forward(self, weights: &[f32], inputs: &[f32]) -> Vec<f32> {
        let mut sums = weights[self.biases()].repeat(inputs.len() / self.inputs);
        add_product(inputs, self.inputs, &weights[self.matrix()], &mut sums);
        sums
    }

    fn add_gradient(self, inputs: &[f32], slopes: &[f32], gradient: &mut [f32]) {
        add_transposed_product(inputs, self.inputs, slopes, &mut gradient[self.matrix()]);
        slopes.chunks_exact(self.outputs).for_each(|row| add(&mut gradient[self.biases()], row));
    }

    /// Also adds the derivatives by its inputs to `passed_back`.
    fn backward(
        self,
        turned: &[f32],
        inputs: &[f32],
        slopes: &[f32],
        gradient: &mut [f32],
        passed_back: &mut [f32],
    ) {
        self.add_gradient(inputs, slopes, gradient);
        add_product(slopes, self.outputs, &turned[self.matrix()], passed_back);
    }
}

fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

fn rectified(mut values: Vec<f32>) -> Vec<f32> {
    values.iter_mut().for_each(|value| *value = if *value > 0.0 { *value } else { 0.0 });
    values
}

fn silence(slopes: &mut [f32], values: &[f32]) {
    slopes.iter_mut().zip(values).for_each(|(slope, &value)| *slope = if value > 0.0 { *slope } else { 0.0 });
}

/// What the way back needs of the way forward.
pub struct Trace<'a> {
    inputs: &'a [f32],
    sets: &'a [Range<usize>],
    /// Before each block, and after the last.
    streams: Vec<Vec<f32>>,
    /// By block: the sets' summaries, and the hidden units.
    inner: Vec<[Vec<f32>; 2]>,
    pub outputs: Vec<f32>,
}

impl Tower {
    /// The first; then for each block its inner layer, its outer one and any for the sets; and the last.
    fn layers(&self) -> Vec<Dense> {
        let square = std::iter::repeat_n([self.width; 2], self.blocks * self.layers_a_block());
        let shapes =
            [[self.inputs, self.width]].into_iter().chain(square).chain([[self.width, self.outputs]]);
        let place = |start: &mut usize, [inputs, outputs]: [usize; 2]| {
            let layer = Dense { start: *start, inputs, outputs };
            *start = layer.biases().end;
            Some(layer)
        };
        shapes.scan(0, place).collect()
    }

    fn layers_a_block(&self) -> usize {
        2 + usize::from(self.has_sets)
    }

    pub fn weight_count(&self) -> usize {
        self.layers().last().map_or(0, |layer| layer.biases().end)
    }

    /// Where each matrix with many rows lies among the weights, and its columns.
    pub fn large_matrices(&self) -> Vec<(Range<usize>, usize)> {
        self.layers()
            .into_iter()
            .filter(|layer| layer.inputs >= 16)
            .map(|layer| (layer.matrix(), layer.outputs))
            .collect()
    }

    /// Each block starts close to doing nothing.
    pub fn draw_weights(&self, seed: Seed) -> Vec<f32> {
        let (mut random, mut weights) = (seed.stream(), vec![0.0; self.weight_count()]);
        for (number, layer) in self.layers().into_iter().enumerate() {
            let is_inner =
                number == 0 || (number - 1) % self.layers_a_block() == 0 && layer.outputs == self.width;
            let reach = (3.0 / layer.inputs as f32).sqrt() * if is_inner { 1.0 } else { 0.3 };
            weights[layer.matrix()].fill_with(|| reach * (2.0 * random.random::<f32>() - 1.0));
        }
        weights
    }

    /// The weights with each matrix transposed, for [`Self::backward`].
    pub fn turned(&self, weights: &[f32]) -> Vec<f32> {
        let turn = |layer: Dense| {
            [transposed(&weights[layer.matrix()], layer.outputs), weights[layer.biases()].into()]
        };
        self.layers().into_iter().flat_map(turn).collect::<Vec<_>>().concat()
    }

    fn rows(&self, set: &Range<usize>) -> Range<usize> {
        set.start * self.width..set.end * self.width
    }

    /// For each set, the largest value of each unit in the first half, and the mean of each in the second.
    fn summarise(&self, stream: &[f32], sets: &[Range<usize>]) -> Vec<f32> {
        let mut summaries = vec![0.0; sets.len() * self.width];
        for (summary, set) in summaries.chunks_exact_mut(self.width).zip(sets) {
            let (largest, means) = summary.split_at_mut(self.width / 2);
            for row in stream[self.rows(set)].chunks_exact(self.width) {
                largest
                    .iter_mut()
                    .zip(row)
                    .for_each(|(most, &value)| *most = if value > *most { value } else { *most });
                add(means, &row[self.width / 2..]);
            }
            means.iter_mut().for_each(|sum| *sum /= set.len() as f32);
        }
        summaries
    }

    /// `sets` are ranges of rows, and empty for a tower without them.
    pub fn forward<'a>(&self, weights: &[f32], inputs: &'a [f32], sets: &'a [Range<usize>]) -> Trace<'a> {
        let layers = self.layers();
        let (mut streams, mut inner) = (vec![rectified(layers[0].forward(weights, inputs))], Vec::new());
        for (number, block) in layers[1..].chunks_exact(self.layers_a_block()).enumerate() {
            let stream = &streams[number];
            let (mut hidden, summaries) = (block[0].forward(weights, stream), self.summarise(stream, sets));
            if self.has_sets {
                for (shared, set) in block[2].forward(weights, &summaries).chunks_exact(self.width).zip(sets)
                {
                    hidden[self.rows(set)].chunks_exact_mut(self.width).for_each(|row| add(row, shared));
                }
            }
            let hidden = rectified(hidden);
            let mut next = block[1].forward(weights, &hidden);
            add(&mut next, stream);
            streams.push(rectified(next));
            inner.push([summaries, hidden]);
        }
        let outputs = layers[layers.len() - 1].forward(weights, &streams[self.blocks]);
        Trace { inputs, sets, streams, inner, outputs }
    }

    /// The derivatives by the inputs, given those by the outputs. It is for a tower without sets.
    pub fn by_inputs(&self, turned: &[f32], trace: &Trace, by_output: &[f32]) -> Vec<f32> {
        let pass_back = |layer: Dense, slopes: &[f32]| {
            let mut passed = vec![0.0; slopes.len() / layer.outputs * layer.inputs];
            add_product(slopes, layer.outputs, &turned[layer.matrix()], &mut passed);
            passed
        };
        let layers = self.layers();
        let mut slopes = pass_back(layers[layers.len() - 1], by_output);
        for (number, block) in layers[1..].chunks_exact(self.layers_a_block()).enumerate().rev() {
            silence(&mut slopes, &trace.streams[number + 1]);
            let mut by_hidden = pass_back(block[1], &slopes);
            silence(&mut by_hidden, &trace.inner[number][1]);
            add(&mut slopes, &pass_back(block[0], &by_hidden));
        }
        silence(&mut slopes, &trace.streams[0]);
        pass_back(layers[0], &slopes)
    }

    /// The derivatives by the weights, given those by the outputs.
    pub fn backward(&self, turned: &[f32], trace: &Trace, by_output: &[f32]) -> Vec<f32> {
        let (layers, half, mut gradient) = (self.layers(), self.width / 2, vec![0.0; turned.len()]);
        let mut slopes = vec![0.0; trace.streams[0].len()];
        layers[layers.len() - 1].backward(
            turned,
            &trace.streams[self.blocks],
            by_output,
            &mut gradient,
            &mut slopes,
        );
        for (number, block) in layers[1..].chunks_exact(self.layers_a_block()).enumerate().rev() {
            let (stream, [summaries, hidden]) = (&trace.streams[number], &trace.inner[number]);
            silence(&mut slopes, &trace.streams[number + 1]);
            let mut by_hidden = vec![0.0; hidden.len()];
            block[1].backward(turned, hidden, &slopes, &mut gradient, &mut by_hidden);
            silence(&mut by_hidden, hidden);
            block[0].backward(turned, stream, &by_hidden, &mut gradient, &mut slopes);
            if !self.has_sets {
                continue;
            }
            let (mut by_shared, mut by_summary) = (vec![0.0; summaries.len()], vec![0.0; summaries.len()]);
            for (sums, set) in by_shared.chunks_exact_mut(self.width).zip(trace.sets) {
                by_hidden[self.rows(set)].chunks_exact(self.width).for_each(|row| add(sums, row));
            }
            block[2].backward(turned, summaries, &by_shared, &mut gradient, &mut by_summary);
            let each = by_summary.chunks_exact_mut(self.width).zip(summaries.chunks_exact(self.width));
            for ((by_summary, summary), set) in each.zip(trace.sets) {
                let (by_largest, by_mean) = by_summary.split_at_mut(half);
                by_mean.iter_mut().for_each(|slope| *slope /= set.len() as f32);
                let rows = slopes[self.rows(set)].chunks_exact_mut(self.width);
                for (slopes, row) in rows.zip(stream[self.rows(set)].chunks_exact(self.width)) {
                    // The first row that holds the largest value takes its slope.
                    for ((slope, left), (value, most)) in
                        slopes.iter_mut().zip(&mut *by_largest).zip(row.iter().zip(summary))
                    {
                        let taken = if value == most { *left } else { 0.0 };
                        (*slope, *left) = (*slope + taken, *left - taken);
                    }
                    add(&mut slopes[half..], by_mean);
                }
            }
        }
        silence(&mut slopes, &trace.streams[0]);
        layers[0].add_gradient(trace.inputs, &slopes, &mut gradient);
        gradient
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_is_that_of_small_differences() {
        for sets in [vec![], vec![0..3, 3..7]] {
            let tower = Tower { inputs: 3, width: 8, blocks: 2, outputs: 2, has_sets: !sets.is_empty() };
            let noise =
                |count, name| (0..count).map(move |at| Seed::new(at).named(name).uniform() as f32 - 0.5);
            let (inputs, slopes): (Vec<f32>, Vec<f32>) =
                (noise(21, "inputs").collect(), noise(14, "slopes").collect());
            let weights: Vec<f32> =
                noise(tower.weight_count() as u64, "weights").map(|weight| 1.5 * weight).collect();
            let gradient =
                tower.backward(&tower.turned(&weights), &tower.forward(&weights, &inputs, &sets), &slopes);
            let loss = |at: usize, nudge: f32| {
                let mut nudged = weights.clone();
                nudged[at] += nudge;
                let outputs = tower.forward(&nudged, &inputs, &sets).outputs;
                outputs
                    .iter()
                    .zip(&slopes)
                    .map(|(&output, &slope)| f64::from(output) * f64::from(slope))
                    .sum::<f64>()
            };
            assert!(gradient.iter().filter(|slope| slope.abs() > 0.01).count() > 100);
            for (at, &slope) in gradient.iter().enumerate() {
                let difference = (loss(at, 3e-4) - loss(at, -3e-4)) / 6e-4;
                assert!(
                    (difference - f64::from(slope)).abs() < 2e-3,
                    "weight {at}: {difference} against {slope}"
                );
            }
        }
    }
}
