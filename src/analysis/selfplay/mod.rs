//! Games between the rows of a parameter file.

mod roster;

pub use roster::{Contestant, Roster, row_names};

use game::{Position, Square};
use model::{Planner, Sampler};
use stats::Seed;

/// A position from which games are played.
#[derive(Clone, Copy)]
pub struct Start {
    pub position: Position,
    /// Of the log that it came from.
    pub row: Option<usize>,
}

/// One game to play.
#[derive(Clone, Copy)]
pub struct Fixture<'a> {
    /// The one who moves first, then the other.
    pub sides: [&'a Contestant; 2],
    pub start: Start,
    pub seed: Seed,
}

/// The games of one pair from one position. The two take turns to move first.
pub fn series<'a>(
    pair: [&'a Contestant; 2],
    start: Start,
    games: u32,
    seed: Seed,
) -> impl Iterator<Item = Fixture<'a>> {
    let row = start.row.unwrap_or(0);
    let seed = seed.named(&pair[0].name).named(&pair[1].name).nth(row as u64);
    // With an odd number of games, the extra first move changes hands from one position to the next.
    let first = move |game: u32| (game as usize + row.saturating_sub(1)) % 2;
    (0..games).map(move |game| Fixture {
        sides: [pair[first(game)], pair[1 - first(game)]],
        start,
        seed: seed.nth(game.into()),
    })
}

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
