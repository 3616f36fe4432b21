//! The chooser of a model with a horizon. Its gradient is exact.

use crate::chooser::{Chooser, Move};
use crate::lapses::Tally;
use game::{Position, Square, SquareSet};
use model::Model;
use model::horizon::{Player, Situation, gradient};
use simd::VectorPath;
use std::sync::Arc;

pub struct Horizon(pub Arc<Model>);

fn rows(moves: &[Move<Horizon>]) -> impl ExactSizeIterator<Item = (&Situation, usize)> {
    moves.iter().map(|own| (&*own.situation, own.row))
}

impl Chooser for Horizon {
    type Situation = Situation;
    type Players = Vec<Player>;

    fn situation(&self, position: &Position, choices: SquareSet) -> Situation {
        Situation::new(&self.0, position, choices)
    }

    fn row(situation: &Situation, square: Square) -> usize {
        situation.row(square)
    }

    fn players(&self, vectors: &[Vec<f64>]) -> Vec<Player> {
        vectors.iter().map(|vector| Player::new(&self.0, &self.0.values(vector))).collect()
    }

    fn shares(&self, situation: &Situation, players: &Vec<Player>) -> Vec<f32> {
        let by_player = Player::probabilities(VectorPath::fastest(), players, situation);
        nn::dense::transposed(&by_player, situation.choices().len())
    }

    fn played_shares(&self, moves: &[Move<Self>], players: &Vec<Player>) -> Vec<f32> {
        Player::played_probabilities(VectorPath::fastest(), players, rows(moves))
    }

    fn gradient(&self, moves: &[Move<Self>], vector: &[f64], tally: &mut Tally) -> Vec<f64> {
        let (model, weigh) = (&self.0, |share, choices| tally.add(share, choices));
        let by_value = gradient(VectorPath::fastest(), model, &model.values(vector), rows(moves), weigh);
        let each = model.parameters.iter().zip(vector).zip(by_value);
        each.map(|((parameter, &coordinate), slope)| slope * parameter.scale.slope(coordinate)).collect()
    }
}
