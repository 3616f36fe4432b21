//! Gradient descent on observed moves and their mirror images, stopped early by moves that are set aside.

use game::{Observation, Square, SquareSet, Symmetry};
use model::convnet::{DESIGN, planes};
use nn::{Example, Grid, Optimiser, Planes, Update, cross_entropy};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use stats::Seed;

const BATCH: usize = 64;
const UPDATE: Update = Update::Nesterov { rate: 0.02 };
/// Training ends after this many epochs in which the validation NLL has not fallen by `LEAST_GAIN`.
const PATIENCE: usize = 15;
const LEAST_GAIN: f64 = 0.001;

#[derive(Clone, Copy)]
struct Choice {
    planes: Planes,
    among: SquareSet,
    played: Square,
}

impl Choice {
    fn images(Observation { position, played, .. }: &Observation) -> impl Iterator<Item = Self> {
        Symmetry::all(position.rules()).map(|symmetry| Self {
            planes: planes(position).map(|plane| symmetry.squares(plane)),
            among: symmetry.squares(position.empty_squares()),
            played: symmetry.square(*played),
        })
    }
}

impl Example for Choice {
    fn planes(&self) -> Planes {
        self.planes
    }

    fn loss(&self, outputs: &[f32], slopes: &mut [f32]) -> f64 {
        cross_entropy(outputs, self.among, |square| f64::from(square == self.played), slopes)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Outcome {
    /// Of the best epoch.
    pub weights: Vec<f32>,
    /// For each epoch, the NLL of the training moves under dropout, and that of the validation moves.
    pub epochs: Vec<[f64; 2]>,
    /// From 1; 0 if none was better than the untrained network.
    pub best_epoch: usize,
}

/// All that an epoch hands on to the next.
#[derive(Serialize, Deserialize)]
pub struct Learner {
    weights: Vec<f32>,
    optimiser: Optimiser,
    best_loss: f64,
    pub outcome: Outcome,
}

pub struct Course {
    grid: Grid,
    training: Vec<Choice>,
    validation: Vec<Choice>,
    seed: Seed,
}

impl Course {
    /// Each holds a move, and all are on one board.
    pub fn new(training: &[Observation], validation: &[Observation], seed: Seed) -> Self {
        let grid = training[0].position.rules().into();
        let [training, validation] =
            [training, validation].map(|moves| moves.iter().flat_map(Choice::images).collect());
        Self { grid, training, validation, seed }
    }

    pub fn begin(&self) -> Learner {
        let network = DESIGN.untrained(self.grid, self.seed.named("weights"));
        let outcome = Outcome { weights: network.weights.clone(), epochs: Vec::new(), best_epoch: 0 };
        Learner {
            best_loss: network.mean_loss(&self.validation),
            weights: network.weights,
            optimiser: Optimiser::default(),
            outcome,
        }
    }

    /// One epoch. Gives a guess at the share of the course that is done, and 1 at its end.
    pub fn advance(&self, learner: &mut Learner) -> f64 {
        let Learner { weights, optimiser, best_loss, outcome } = learner;
        let mut network = DESIGN.with_weights(self.grid, std::mem::take(weights));
        let mut order = self.training.clone();
        order.shuffle(&mut self.seed.nth(outcome.epochs.len() as u64).stream());
        let dropout = self.seed.named("dropout");
        let losses = order
            .chunks(BATCH)
            .map(|batch| optimiser.step(&mut network, batch, UPDATE, dropout) * batch.len() as f64);
        let training_loss = losses.sum::<f64>() / order.len() as f64;
        let loss = network.mean_loss(&self.validation);
        outcome.epochs.push([training_loss, loss]);
        let epochs = outcome.epochs.len();
        if loss < *best_loss - LEAST_GAIN {
            (*best_loss, outcome.best_epoch, outcome.weights) = (loss, epochs, network.weights.clone());
        }
        *weights = network.weights;
        if epochs < outcome.best_epoch + PATIENCE {
            epochs as f64 / (epochs + 2 * PATIENCE) as f64
        } else {
            1.0
        }
    }
}
