//! An emulator as the chooser of one of the models that it serves.

use super::emulator::Emulator;
use super::lesson::place;
use super::network::Towers;
use super::sights::Sights;
use crate::chooser::{Chooser, Move};
use crate::lapses::Tally;
use game::{Canonical, Position, Square, SquareSet};
use model::Model;
use nn::choices::{Alternatives, chosen_shares, weighted_gradient};
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub struct Emulated {
    pub sights: Arc<Sights>,
    pub model: Arc<Model>,
    /// From the model, in nats per move.
    pub divergence: f64,
    /// The emulator's own, unless it was tuned.
    pub(super) towers: Towers,
    pub(super) weights: Vec<f32>,
    /// Those of the player's tower, for the way back.
    pub(super) turned: OnceLock<Vec<f32>>,
    /// For each axis of the region, the index of the model's parameter; or the coordinate at which a lesion holds it.
    sources: Vec<Result<usize, f64>>,
}

/// The board's side of the logits, made when it is first needed: a row for each empty square.
pub struct Board {
    /// As it is read, and how the squares of the original lie in that.
    image: (Position, Option<Canonical>),
    features: Arc<[i8]>,
    /// For the likelihood of moves, which is worked out again and again.
    packed: OnceLock<Alternatives>,
}

impl Emulated {
    pub fn new(sights: Arc<Sights>, model: Arc<Model>, divergence: f64) -> Self {
        let (emulator, turned) = (sights.emulator.clone(), OnceLock::new());
        let usual = emulator.model.coordinates(&emulator.model.values_of(&model, &model.typical_values()));
        let sources =
            emulator.region().0.iter().map(|axis| model.index_of(&axis.name).ok_or(usual[axis.index]));
        let (sources, towers, weights) = (sources.collect(), *emulator.towers(), emulator.weights.clone());
        Self { sights, model, divergence, towers, weights, turned, sources }
    }

    pub fn emulator(&self) -> &Emulator {
        &self.sights.emulator
    }

    /// Whether the model's `values` lie where the emulator has seen few examples.
    pub fn is_outside(&self, values: &[f64]) -> bool {
        let emulator = self.emulator();
        !emulator.region().holds(
            &emulator.model,
            &emulator.model.values_of(&self.model, values),
            &self.model.held,
        )
    }

    /// What the player's tower reads.
    pub(super) fn inputs(&self, vectors: &[impl AsRef<[f64]>]) -> Vec<f32> {
        let each = vectors.iter().flat_map(|vector| {
            let axes = self.emulator().region().0.iter().zip(&self.sources);
            axes.map(move |(axis, source)| {
                axis.input(source.map_or_else(|held| held, |at| vector.as_ref()[at]))
            })
        });
        each.collect()
    }

    fn packed<'a>(&self, board: &'a Board) -> &'a Alternatives {
        let rows = || self.towers.of_board(&self.weights, &board.features);
        board.packed.get_or_init(|| Alternatives::new(&rows(), self.towers.rank()))
    }

    fn choices<'a>(&self, moves: &'a [Move<Self>]) -> Vec<(&'a Alternatives, usize)> {
        moves.iter().map(|own| (self.packed(&own.situation), own.row)).collect()
    }
}

impl Chooser for Emulated {
    type Situation = Board;
    /// A column for each vector.
    type Players = Vec<f32>;

    fn situation(&self, position: &Position, choices: SquareSet) -> Board {
        assert!(choices == position.empty_squares(), "an emulator knows only free moves");
        let (view, canonical) = (self.sights.view(position), self.sights.canonical(position));
        Board { image: (view.0, canonical), features: self.sights.features(&view), packed: OnceLock::new() }
    }

    fn row(Board { image: (image, canonical), .. }: &Board, square: Square) -> usize {
        place(image, canonical.map_or(square, |canonical| canonical.square(square)))
    }

    fn players(&self, vectors: &[Vec<f64>]) -> Vec<f32> {
        self.towers.of_players(&self.weights, &self.inputs(vectors))
    }

    fn shares(&self, board: &Board, players: &Vec<f32>) -> Vec<f32> {
        self.towers.shares(&self.towers.of_board(&self.weights, &board.features), players)
    }

    fn played_shares(&self, moves: &[Move<Self>], players: &Vec<f32>) -> Vec<f32> {
        chosen_shares(&self.choices(moves), players, self.towers.rank())
    }

    fn gradient(&self, moves: &[Move<Self>], vector: &[f64], tally: &mut Tally) -> Vec<f64> {
        let (towers, weights) = (&self.towers, &self.weights[self.towers.board.weight_count()..]);
        let choices = self.choices(moves);
        let inputs = self.inputs(&[vector]);
        let player = towers.player.forward(weights, &inputs, &[]);
        let by_output = weighted_gradient(&choices, &player.outputs, |share, count| tally.add(share, count));
        let turned = self.turned.get_or_init(|| towers.player.turned(weights));
        let (by_input, mut gradient) =
            (towers.player.by_inputs(turned, &player, &by_output), vec![0.0; vector.len()]);
        for ((source, axis), slope) in self.sources.iter().zip(&self.emulator().region().0).zip(by_input) {
            source.iter().for_each(|&at| gradient[at] = f64::from(slope) / axis.spread);
        }
        gradient
    }
}
