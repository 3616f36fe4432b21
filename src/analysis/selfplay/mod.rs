//! Games between the rows of a parameter file.

mod games;
mod roster;

pub use games::{Game, GameLog, Start, Tally};
pub use roster::{Contestant, Roster, row_names};

use game::{Position, Square};
use model::{Planner, Sampler};
use stats::Seed;

/// The moves until the game ends, or `max_moves` of them. The first planner moves first.
pub fn play(planners: [&Planner; 2], mut position: Position, max_moves: usize, seed: Seed) -> Vec<Square> {
    let mut moves = Vec::new();
    while moves.len() < max_moves && position.check_in_play().is_ok() {
        let (planner, seed) = (planners[moves.len() % 2], seed.nth(moves.len() as u64));
        let square = Sampler::at(&position, |sampler| sampler.choose(planner, seed).0);
        position = position.after(square);
        moves.push(square);
    }
    moves
}
