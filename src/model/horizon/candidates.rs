//! The moves among which a player with a given horizon chooses.

use super::FURTHEST;
use game::{ForcingLines, Position, SquareSet};

pub struct Candidates {
    /// By the horizon in attack: the moves that win within it.
    pub wins: [SquareSet; FURTHEST + 1],
    /// Those of them with the shortest line.
    pub quickest_wins: SquareSet,
    /// By the horizon in defence: the moves that do not lose within it. If all do, those that lose last.
    pub defences: [SquareSet; FURTHEST + 1],
}

impl Candidates {
    pub fn of(position: &Position, choices: SquareSet) -> Self {
        let lines = ForcingLines::of(position);
        let longest_seen = |horizon| if horizon == FURTHEST { ForcingLines::LONGEST } else { horizon };
        let wins_within = |length| lines.wins_within(length) & choices;
        let mut defences = [choices; FURTHEST + 1];
        for horizon in 1..=FURTHEST {
            let mut safe = choices - lines.losses_within(longest_seen(horizon));
            // People who face two threats still block one.
            if horizon == 1 && safe.is_empty() {
                safe = choices & threats(position);
            }
            defences[horizon] = if safe.is_empty() { defences[horizon - 1] } else { safe };
        }
        let quickest_wins = (1..=ForcingLines::LONGEST).map(wins_within).find(|moves| !moves.is_empty());
        Self {
            wins: std::array::from_fn(|horizon| wins_within(longest_seen(horizon))),
            quickest_wins: quickest_wins.unwrap_or_default(),
            defences,
        }
    }
}

/// Among the empty squares, it holds those on which the opponent would complete a line.
fn threats(position: &Position) -> SquareSet {
    let theirs = position.pieces(position.mover().opponent());
    let lacking = position.rules().lines().iter().map(|line| line.squares - theirs);
    lacking.filter(|squares| squares.len() == 1).fold(SquareSet::EMPTY, |all, square| all | square)
}
