//! Positions that test a horizon: a forcing line decides them, and a good eye alone would miss it.

use game::{Position, Square, SquareSet};
use model::Planner;
use model::horizon::Tactic;

/// Of the moves of a player without any horizon, at most this share are right.
const MOST_LUCK: f64 = 0.3;
/// Longer lines count as one class with these, since few people see any of them.
const LONGEST_CLASS: usize = 3;

#[derive(Clone, Copy)]
pub struct Puzzle {
    pub tactic: Tactic,
    /// The chance of a right move by the heuristic alone.
    pub luck: f64,
    /// The right move and the wrong one that the heuristic likes best.
    pub options: SquareSet,
}

impl Puzzle {
    /// `typical` has a horizon.
    pub fn of(position: &Position, typical: &Planner) -> Option<Self> {
        let empty = position.empty_squares();
        let (tactic, shares) = (
            Tactic::of(position, None)?,
            typical.clone().without_horizon().exact_probabilities(position, None)?,
        );
        let share = |square: &Square| shares[square.index()];
        let best = |squares: SquareSet| squares.iter().max_by(|a, b| share(a).total_cmp(&share(b)));
        let (luck, pair) = (
            tactic.right.iter().map(|own| share(&own)).sum(),
            [best(tactic.right)?, best(empty - tactic.right)?],
        );
        (luck <= MOST_LUCK).then(|| Self { tactic, luck, options: pair.into_iter().collect() })
    }

    /// A design has equally many of each.
    pub fn class(&self) -> usize {
        2 * (self.tactic.length.min(LONGEST_CLASS) - 1) + self.tactic.kind as usize
    }
}
