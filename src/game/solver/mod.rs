//! Exact values of positions and moves under perfect play.
//!
//! A value is two proofs: whether the mover can force a win, and whether the other side can. Each position
//! is solved from an empty table, so what gets proved depends on that position and the limits alone.

mod bits;
mod board;
mod pairing;
mod pruning;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod threats;

use super::{Canonical, Player, Position, Square};
use rayon::prelude::*;
use search::Search;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::fmt;

/// The result of perfect play, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameValue {
    Loss,
    Draw,
    Win,
}

impl GameValue {
    pub const fn for_opponent(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

impl std::str::FromStr for GameValue {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        [Self::Loss, Self::Draw, Self::Win].into_iter().find(|value| value.to_string() == text).ok_or(())
    }
}

impl fmt::Display for GameValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SolverLimits {
    /// Nodes for a position's value. Its moves, where asked for, share as many again.
    pub nodes: u64,
    /// The most that one thread's table may take, in MiB.
    pub memory_mib: usize,
}

impl SolverLimits {
    pub const DEFAULT: Self = Self { nodes: 50_000_000, memory_mib: 256 };
}

/// In all results, `None` is a value that was not proved within the limits.
#[derive(Clone, Copy, Debug)]
pub struct Solver {
    limits: SolverLimits,
}

/// What one search proved.
pub struct Solution {
    /// Always what [`Solver::value`] gives.
    pub value: Option<GameValue>,
    /// In reading order, for the player who makes them; empty unless asked for.
    pub moves: Vec<(Square, Option<GameValue>)>,
    pub nodes: u64,
}

impl Solver {
    pub const fn new(limits: SolverLimits) -> Self {
        Self { limits }
    }

    /// The game may be over.
    pub fn value(&self, position: &Position) -> Option<GameValue> {
        self.solve(position, false).value
    }

    /// [`Self::value`] of each position, in parallel. Repeats and mirror images are solved once.
    pub fn values(&self, positions: &[Position]) -> Vec<Option<GameValue>> {
        let images: Vec<Position> = positions.iter().map(|position| Canonical::of(position).image).collect();
        let distinct: Vec<Position> = HashSet::<Position>::from_iter(images.clone()).into_iter().collect();
        let values: HashMap<_, _> =
            distinct.par_iter().with_max_len(1).map(|image| (image, self.value(image))).collect();
        images.iter().map(|image| values[image]).collect()
    }

    pub fn solve(&self, position: &Position, with_moves: bool) -> Solution {
        let canonical = Canonical::of(position);
        let image = canonical.image;
        let mut solution = match (image.rules().square_count(), image.rules().lines().len()) {
            (..=64, ..=64) => self.solve_in::<1, 1>(&image, with_moves),
            (..=64, ..=192) => self.solve_in::<1, 3>(&image, with_moves),
            _ => self.solve_in::<2, MAX_LINE_WORDS>(&image, with_moves),
        };
        if !solution.moves.is_empty() {
            let on_image: HashMap<_, _> = solution.moves.into_iter().collect();
            let squares = position.empty_squares().iter();
            solution.moves = squares.map(|square| (square, on_image[&canonical.square(square)])).collect();
        }
        solution
    }

    fn solve_in<const S: usize, const L: usize>(&self, position: &Position, with_moves: bool) -> Solution {
        let mut search =
            Search::<S, L>::new(position.rules(), self.limits.memory_mib.saturating_mul(1 << 20));
        let mut root = [Claim::new(*position, GameValue::Win)];
        settle(&mut search, &mut root, self.limits.nodes);
        let [root] = root;
        let mut moves = Vec::new();
        if with_moves && position.check_in_play().is_ok() {
            // On a symmetric board, moves that mirror each other share a claim.
            let mut mirrors: Vec<(Position, Vec<Square>)> = Vec::new();
            for square in position.empty_squares().iter() {
                let image = Canonical::of(&position.after(square)).image;
                match mirrors.iter_mut().find(|(known, _)| *known == image) {
                    Some((_, same)) => same.push(square),
                    None => mirrors.push((image, vec![square])),
                }
            }
            let claims = mirrors.iter().map(|(_, same)| Claim::new(position.after(same[0]), root.at_most));
            let mut claims = Vec::from_iter(claims);
            settle(&mut search, &mut claims, self.limits.nodes);
            for ((_, same), claim) in mirrors.iter().zip(claims) {
                moves.extend(same.iter().map(|&square| (square, claim.value())));
            }
        }
        Solution { value: root.value(), moves, nodes: search.nodes() }
    }
}

/// Room for the lines of the board that has the most.
const MAX_LINE_WORDS: usize = 6;

/// What is proved of a position's value for x, who is the mover in a canonical position.
struct Claim {
    position: Position,
    at_least: GameValue,
    at_most: GameValue,
}

impl Claim {
    fn new(position: Position, at_most: GameValue) -> Self {
        let (at_least, at_most) = match position.winner() {
            Some(Player::X) => (GameValue::Win, GameValue::Win),
            Some(Player::O) => (GameValue::Loss, GameValue::Loss),
            None if position.empty_squares().is_empty() => (GameValue::Draw, GameValue::Draw),
            None => (GameValue::Loss, at_most),
        };
        Self { position, at_least, at_most }
    }

    fn value(&self) -> Option<GameValue> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }
}

/// Gives each open question a turn, and longer turns each round, so that a hard proof neither starves the
/// easy ones nor is finished when an easy one makes it needless.
fn settle<const S: usize, const L: usize>(search: &mut Search<S, L>, claims: &mut [Claim], budget: u64) {
    use GameValue::{Draw, Loss, Win};
    let end = search.nodes().saturating_add(budget);
    let mut turn: u64 = 1000;
    while search.nodes() < end && claims.iter().any(|claim| claim.value().is_none()) {
        let mut can_win = |position: &Position, player| {
            search.can_win(position, player, end.min(search.nodes().saturating_add(turn)))
        };
        for claim in claims.iter_mut() {
            if claim.value().is_none() && claim.at_most == Win {
                match can_win(&claim.position, Player::X) {
                    Some(true) => claim.at_least = Win,
                    Some(false) => claim.at_most = Draw,
                    None => {}
                }
            }
            if claim.value().is_none() && claim.at_least == Loss {
                match can_win(&claim.position, Player::O) {
                    Some(true) => claim.at_most = Loss,
                    Some(false) => claim.at_least = Draw,
                    None => {}
                }
            }
        }
        turn = turn.saturating_mul(2);
    }
}
