//! What a model supplies to have a [`crate::Likelihood`].

use crate::lapses::Tally;
use game::{Position, Square, SquareSet};
use std::sync::Arc;

/// How a model chooses when it does not lapse. A vector has a coordinate for each of the model's parameters, on
/// the scale on which that is fitted.
pub trait Chooser: Send + Sync + Sized + 'static {
    /// All that it needs of a position, whatever the vector.
    type Situation: Send + Sync;
    /// All that it needs of some vectors, whatever the position.
    type Players: Send + Sync;

    fn situation(&self, position: &Position, choices: SquareSet) -> Self::Situation;

    /// Where a choice stands in [`Self::shares`].
    fn row(situation: &Self::Situation, square: Square) -> usize;

    fn players(&self, vectors: &[Vec<f64>]) -> Self::Players;

    /// The probabilities: by row, then by player.
    fn shares(&self, situation: &Self::Situation, players: &Self::Players) -> Vec<f32>;

    /// Those of the moves that were played: by move, then by player.
    fn played_shares(&self, moves: &[Move<Self>], players: &Self::Players) -> Vec<f32>;

    /// Tells the `tally` each move's probability in turn. Gives the sum of the gradients of their logarithms, each
    /// times the weight that the tally answered.
    fn gradient(&self, moves: &[Move<Self>], vector: &[f64], tally: &mut Tally) -> Vec<f64>;
}

pub struct Move<C: Chooser> {
    pub situation: Arc<C::Situation>,
    /// That of the square that was played.
    pub row: usize,
    /// How many squares could be chosen.
    pub choices: usize,
}
