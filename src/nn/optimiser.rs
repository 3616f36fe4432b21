//! Steps of stochastic gradient descent.

use super::loss::Example;
use super::network::Network;
use seed::Seed;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug)]
pub enum Update {
    /// With a momentum of 0.9.
    Nesterov { rate: f32 },
    /// With decay rates of 0.9 and 0.999. `l2` times each weight is added to its gradient.
    Adam { rate: f32, l2: f32 },
}

/// What one step hands on to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Optimiser {
    steps: u32,
    momenta: Vec<f32>,
    squares: Vec<f32>,
}

const MOMENTUM: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;

/// What belongs to a silent unit decays towards the subnormal numbers, on which many CPUs crawl.
#[inline(always)]
pub(crate) fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-18 { 0.0 } else { value }
}

impl Optimiser {
    /// Gives the batch's mean loss before the step.
    pub fn step(&mut self, network: &mut Network, batch: &[impl Example], update: Update, seed: Seed) -> f64 {
        let batch: Vec<&dyn Example> = batch.iter().map(|example| example as _).collect();
        let (loss, gradient) = network.gradient(&batch, seed.nth(self.steps.into()));
        self.descend(&mut network.weights, &gradient, update);
        loss
    }

    pub fn descend(&mut self, weights: &mut [f32], gradient: &[f32], update: Update) {
        self.steps += 1;
        self.momenta.resize(weights.len(), 0.0);
        let each = weights.iter_mut().zip(gradient).zip(&mut self.momenta);
        match update {
            Update::Nesterov { rate } => {
                for ((weight, slope), momentum) in each {
                    *momentum = flushed(MOMENTUM * *momentum + slope);
                    *weight -= rate * (slope + MOMENTUM * *momentum);
                }
            }
            Update::Adam { rate, l2 } => {
                self.squares.resize(gradient.len(), 0.0);
                let [first, second] = [MOMENTUM, SQUARE_DECAY]
                    .map(|decay| (1.0 - f64::from(decay).powf(self.steps.into())) as f32);
                let (rate, floor) = (rate * second.sqrt() / first, 1e-8 * second.sqrt());
                for (((weight, slope), momentum), square) in each.zip(&mut self.squares) {
                    let slope = flushed(slope + l2 * *weight);
                    *momentum = flushed(MOMENTUM * *momentum + (1.0 - MOMENTUM) * slope);
                    *square = flushed(SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope);
                    *weight = flushed(*weight - rate * *momentum / (square.sqrt() + floor));
                }
            }
        }
    }
}
