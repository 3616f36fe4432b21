//! The emulated log-likelihood of one vector at a time with its gradient, for samplers that follow one.

use super::emulator::Emulator;
use super::lesson::place;
use super::region::LAPSE_RATE;
use game::{Canonical, Observation, Position};
use model::{Model, Scale};
use nn::choices::{Alternatives, Choice, log_likelihood};

/// A position as the emulator sees it. Copies share their numbers.
#[derive(Clone)]
pub struct EmulatedPosition(Alternatives);

pub type EmulatedMove = Choice;

impl EmulatedPosition {
    /// The slow part of [`Self::new`], which a run can save. `image` is canonical.
    pub fn features(emulator: &Emulator, image: &Position) -> Vec<i8> {
        emulator.pilot.features(image)
    }

    pub fn new(emulator: &Emulator, features: &[i8]) -> Self {
        let towers = emulator.towers();
        Self(Alternatives::new(&towers.of_board(&emulator.weights, features), towers.rank()))
    }

    /// The observation's position has this one as its canonical image.
    pub fn with_move(&self, Observation { position, played }: &Observation) -> EmulatedMove {
        let canonical = Canonical::of(position);
        Choice { alternatives: self.0.clone(), chosen: place(&canonical.image, canonical.square(*played)) }
    }
}

/// A function of the coordinates of a model's free parameters.
pub struct Differentiable<'a> {
    emulator: &'a Emulator,
    turned: Vec<f32>,
    /// What the network reads of the parameters that are held, and their lapse rate.
    inputs: Vec<f32>,
    lapse_rate: f64,
    /// By coordinate, its place among the inputs; `None` for the lapse rate.
    places: Vec<(Option<usize>, Scale)>,
}

impl<'a> Differentiable<'a> {
    /// `free` indexes the model's parameters, and `values` holds the others.
    pub fn new(
        emulator: &'a Emulator,
        model: &Model,
        values: &[f64],
        free: impl Iterator<Item = usize>,
    ) -> Self {
        let (region, towers) = (emulator.region(), emulator.towers());
        let place = |index: usize| {
            let (name, scale) = (&*model.parameters[index].name, model.parameters[index].scale);
            let place = region.0.iter().position(|axis| axis.name == name);
            assert!(place.is_some() || name == LAPSE_RATE, "the emulator knows {name}");
            (place, scale)
        };
        Self {
            emulator,
            turned: towers.player.turned(&emulator.weights[towers.board.weight_count()..]),
            inputs: region.inputs(&emulator.model, &emulator.own_values(model, values)).collect(),
            lapse_rate: model.planner(values).lapse_rate,
            places: free.map(place).collect(),
        }
    }

    /// Lends the player's side of the logits, and the lapse rate.
    fn with_player<T>(&self, point: &[f64], work: impl FnOnce(&nn::Trace, f32) -> T) -> T {
        let (mut inputs, mut lapse_rate) = (self.inputs.clone(), self.lapse_rate);
        for (&(place, scale), &coordinate) in self.places.iter().zip(point) {
            match place {
                Some(at) => inputs[at] = self.emulator.region().0[at].input(coordinate),
                None => lapse_rate = scale.value(coordinate),
            }
        }
        let towers = self.emulator.towers();
        let weights = &self.emulator.weights[towers.board.weight_count()..];
        work(&towers.player.forward(weights, &inputs, &[]), lapse_rate as f32)
    }

    /// Also writes the gradient.
    pub fn log_likelihood(&self, moves: &[EmulatedMove], point: &[f64], gradient: &mut [f64]) -> f64 {
        const NUDGE: f64 = 1e-5;
        self.with_player(point, |player, lapse_rate| {
            let (total, by_output, by_lapse_rate) = log_likelihood(moves, &player.outputs, lapse_rate);
            let by_input = self.emulator.towers().player.by_inputs(&self.turned, player, &by_output);
            for ((slope, &(place, scale)), &coordinate) in gradient.iter_mut().zip(&self.places).zip(point) {
                *slope = match place {
                    Some(at) => f64::from(by_input[at]) / self.emulator.region().0[at].spread,
                    None => {
                        by_lapse_rate * (scale.value(coordinate + NUDGE) - scale.value(coordinate)) / NUDGE
                    }
                };
            }
            total
        })
    }

    /// Of each move.
    pub fn probabilities(&self, moves: &[EmulatedMove], point: &[f64]) -> Vec<f64> {
        self.with_player(point, |player, lapse_rate| {
            moves.chunks(1).map(|one| log_likelihood(one, &player.outputs, lapse_rate).0.exp()).collect()
        })
    }
}
