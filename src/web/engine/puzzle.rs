//! Puzzles that are played to their end.

use crate::state::Outcome;
use anyhow::{Context, Result};
use game::{Position, Square, SquareSet};
use model::horizon::{Tactic, TacticKind};
use seed::Seed;

/// How the move ends the puzzle. It goes on while the move keeps a forced win.
pub fn outcome(position: &Position, square: Square) -> Option<Outcome> {
    match Tactic::of(position, None).filter(|tactic| tactic.right.contains(square)) {
        None => Some(Outcome::Failed),
        Some(tactic) if tactic.kind == TacticKind::Avoid => Some(Outcome::Solved),
        Some(_) => position.after(square).winner().map(|_| Outcome::Solved),
    }
}

/// Every move of a forcing line threatens to win, so the defence blocks one such threat.
pub fn defence(position: &Position, seed: Seed) -> Result<Square> {
    let (rules, attacker) = (position.rules(), position.pieces(position.mover().opponent()));
    let is_threat = |&square: &Square| rules.is_win(attacker.with(square));
    let threats: SquareSet = position.empty_squares().iter().filter(is_threat).collect();
    (!threats.is_empty()).then(|| threats.any(&mut seed.stream())).context("there is no threat to block")
}
