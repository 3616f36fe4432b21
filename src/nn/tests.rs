use super::layer::Layer;
use super::network::SHARD;
use super::*;
use game::{Square, SquareSet};
use nalgebra::RealField;
use rand::RngExt;
use seed::Seed;

const GRID: Grid = Grid { rows: 3, cols: 4, k: Some(3) };
const SQUARES: usize = 12;

/// Every width of panel, more than one word of channels, and two heads.
const WIDE: Design = Design {
    kind: "test",
    made_by: "a test",
    layers: |Grid { rows, cols, .. }| {
        let body = Layers::reading(rows, cols, 3).convolution(119, 3, 1).convolution(7, 4, 2).dropout(0.25);
        body.convolution(3, 2, 0).output(rows * cols).branch_after(2).dense(5).output(1)
    },
};

struct Lesson {
    planes: Planes,
}

/// The first square of the third plane is to be chosen, and the size of the first to be told.
impl Example for Lesson {
    fn planes(&self) -> Planes {
        self.planes
    }

    fn loss(&self, outputs: &[f32], slopes: &mut [f32]) -> f64 {
        let wanted = self.planes[2].iter().next().unwrap_or_default();
        let choices = (SquareSet::from_bits(0xfff) - self.planes[1]).with(wanted);
        let error;
        (error, slopes[SQUARES]) = squared_error(outputs[SQUARES], self.planes[0].len() as f32 / 6.0);
        error + cross_entropy(outputs, choices, |square| f64::from(square == wanted), slopes)
    }
}

fn lessons(count: usize, seed: u64) -> Vec<Lesson> {
    let mut random = Seed::new(seed).stream();
    let mut plane = || SquareSet::from_bits(random.random_range(0..1 << SQUARES));
    (0..count).map(|_| Lesson { planes: [plane(), plane(), plane()] }).collect()
}

/// No bias is 0 here, and the outputs are large.
fn shaken(seed: u64) -> Network {
    let (mut network, mut random) = (WIDE.untrained(GRID, Seed::new(seed)), Seed::new(seed).nth(1).stream());
    network.weights.iter_mut().for_each(|weight| *weight += random.random_range(-0.08..0.1));
    network
}

/// The kernel's plain twin: one sample through one layer, from the definition of a convolution.
fn plain_layer<T: RealField + Copy>(layer: &Layer, weights: &[T], inputs: &[T]) -> Vec<T> {
    let (from, to) = (layer.wiring.inputs, layer.wiring.outputs);
    let (matrices, biases) = layer.split(weights);
    let unit = |index: usize| {
        let (pixel, filter) = (index / to.channels, index % to.channels);
        let mut sum = biases[filter];
        for tap in 0..layer.window * layer.window {
            let row = (pixel / to.cols + tap / layer.window).wrapping_sub(layer.padding);
            let col = (pixel % to.cols + tap % layer.window).wrapping_sub(layer.padding);
            for channel in (0..from.channels).filter(|_| row < from.rows && col < from.cols) {
                let weight = matrices[(tap * from.channels + channel) * to.channels + filter];
                sum = inputs[(row * from.cols + col) * from.channels + channel].mul_add(weight, sum);
            }
        }
        if layer.is_hidden { sum.max(T::zero()) } else { sum }
    };
    (0..to.len()).map(unit).collect()
}

#[test]
fn the_kernel_equals_its_plain_twin_to_the_last_bit() {
    let (network, lessons) = (shaken(1), lessons(21, 1));
    let outputs = network.outputs(&lessons.iter().map(Lesson::planes).collect::<Vec<_>>());
    for (Lesson { planes }, outputs) in lessons.iter().zip(outputs.chunks(SQUARES + 1)) {
        let input = (0..3 * SQUARES).map(|at| f32::from(planes[at % 3].contains(Square::new(at / 3))));
        let mut values: Vec<Vec<f32>> = vec![input.collect()];
        for layer in &network.layers.all {
            values.push(plain_layer(layer, &network.weights, &values[layer.source]));
        }
        assert_eq!(outputs, [&values[4][..], &values[6]].concat());
    }
}

fn gradient(network: &Network, lessons: &[Lesson]) -> (f64, Vec<f32>) {
    network.gradient(&lessons.iter().map(|lesson| lesson as &dyn Example).collect::<Vec<_>>(), Seed::new(5))
}

/// The mean loss under other weights, in double precision, with the dropout of [`gradient`] on two shards.
fn plain_loss(network: &Network, weights: &[f64], lessons: &[Lesson]) -> f64 {
    const DROPPING: usize = 2;
    let mut total = 0.0;
    for (shard, number) in lessons.chunks(SHARD).zip(0..) {
        let inputs: Vec<Planes> = shard.iter().map(Lesson::planes).collect();
        let dropped = network.activate(&inputs, Some(&mut Seed::new(5).nth(number).stream()));
        for (sample, Lesson { planes }) in shard.iter().enumerate() {
            let of_sample =
                |layer: usize| dropped[layer].chunks(dropped[layer].len() / shard.len()).nth(sample).unwrap();
            let mut values: Vec<Vec<f64>> = vec![of_sample(0).iter().map(|&value| value.into()).collect()];
            for layer in &network.layers.all {
                let mut own = plain_layer(layer, weights, &values[layer.source]);
                if values.len() == DROPPING {
                    own.iter_mut()
                        .zip(of_sample(DROPPING))
                        .for_each(|(value, &kept)| *value *= f64::from(kept > 0.0) / 0.75);
                }
                values.push(own);
            }
            let wanted = planes[2].iter().next().unwrap_or_default();
            let choices = (SquareSet::from_bits(0xfff) - planes[1]).with(wanted);
            total += choices.iter().map(|square| values[4][square.index()].exp()).sum::<f64>().ln()
                - values[4][wanted.index()];
            total += (values[6][0] - planes[0].len() as f64 / 6.0).powi(2);
        }
    }
    total / lessons.len() as f64
}

#[test]
fn gradients_agree_with_central_differences() {
    const NUDGE: f64 = 1e-8;
    let (network, lessons) = (shaken(2), lessons(SHARD + 3, 2));
    let (_, exact) = gradient(&network, &lessons);
    let mut random = Seed::new(3).stream();
    for (number, layer) in network.layers.all.iter().enumerate() {
        let biases = layer.weights.end - layer.wiring.outputs.channels;
        for part in [layer.weights.start..biases, biases..layer.weights.end] {
            // A random direction shows a fault in any one of the derivatives.
            let direction: Vec<f64> = part.clone().map(|_| random.random_range(-1.0..1.0)).collect();
            let [below, above] = [-NUDGE, NUDGE].map(|nudge| {
                let mut weights: Vec<f64> = network.weights.iter().map(|&weight| weight.into()).collect();
                weights[part.clone()]
                    .iter_mut()
                    .zip(&direction)
                    .for_each(|(weight, step)| *weight += nudge * step);
                plain_loss(&network, &weights, &lessons)
            });
            let terms = exact[part].iter().zip(&direction).map(|(&slope, step)| f64::from(slope) * step);
            let (expected, size) =
                (terms.clone().sum::<f64>(), terms.map(|term| term * term).sum::<f64>().sqrt());
            let found = (above - below) / (2.0 * NUDGE);
            assert!((found - expected).abs() < 1e-4 * size, "layer {number}: {found} against {expected}");
        }
    }
}

#[test]
fn threads_do_not_change_a_gradient() {
    let (network, lessons) = (shaken(3), lessons(100, 3));
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| gradient(&network, &lessons))
    });
    assert_eq!(one, three);
}

#[test]
fn the_first_steps_are_those_of_the_formulas() {
    let two_steps = |update| {
        let (mut optimiser, mut weights) = (Optimiser::default(), [1.0]);
        [2.0, -1.0].map(|slope| {
            optimiser.descend(&mut weights, &[slope], update);
            (weights[0] * 1e4).round() / 1e4
        })
    };
    assert_eq!(two_steps(Update::Nesterov { rate: 0.1 }), [0.62, 0.648]);
    assert_eq!(two_steps(Update::Adam { rate: 0.1, l2: 0.0 }), [0.9, 0.8734]);
}

#[test]
fn both_optimisers_learn_a_rule() {
    let unseen = lessons(200, 0);
    for update in [Update::Nesterov { rate: 0.02 }, Update::Adam { rate: 0.003, l2: 1e-4 }] {
        let (mut network, mut optimiser) = (WIDE.untrained(GRID, Seed::new(4)), Optimiser::default());
        let before = network.mean_loss(&unseen);
        for step in 1..300 {
            optimiser.step(&mut network, &lessons(16, step), update, Seed::new(4));
        }
        let after = network.mean_loss(&unseen);
        assert!(before > 2.5 && after < 0.6, "{update:?}: {before} to {after}");
    }
}
