//! A puzzle, and the placements that can be made in it.

use super::piece::{BOARD, Piece, SIDE};
use game::SquareSet;
use serde::{Deserialize, Serialize};

pub const MAX_PIECES: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Puzzle {
    pub walls: SquareSet,
    /// At most [`MAX_PIECES`].
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    /// Index into [`Puzzle::pieces`].
    pub piece: usize,
    pub squares: SquareSet,
}

/// What has been placed so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct State {
    pub covered: SquareSet,
    /// A bit for each piece.
    used: u16,
}

impl State {
    pub fn of(placements: &[Placement]) -> Self {
        placements.iter().fold(Self::default(), |state, &placement| state.after(placement))
    }

    pub fn has_used(self, piece: usize) -> bool {
        self.used >> piece & 1 == 1
    }

    pub fn after(self, Placement { piece, squares }: Placement) -> Self {
        Self { covered: self.covered | squares, used: self.used | 1 << piece }
    }
}

impl Puzzle {
    pub fn free_squares(&self, state: State) -> SquareSet {
        BOARD.squares() - self.walls - state.covered
    }

    /// All that are legal, by piece. An attempt ends when there is none.
    pub fn placements(&self, state: State) -> Vec<Placement> {
        let free = self.free_squares(state);
        let places =
            |piece: usize| self.pieces[piece].places(free).map(move |squares| Placement { piece, squares });
        (0..self.pieces.len()).filter(|&piece| !state.has_used(piece)).flat_map(places).collect()
    }

    /// 100, halved for each square that is left free.
    pub fn reward(&self, state: State) -> f64 {
        100.0 / (1u64 << self.free_squares(state).len()) as f64
    }
}

/// For each direction, the squares one step from these. Those off the board are lost.
fn steps(squares: SquareSet) -> [SquareSet; 4] {
    const LEFT_EDGE: u128 = BOARD.squares().bits() / ((1 << SIDE) - 1);
    let bits = squares.bits();
    [bits >> SIDE, bits << SIDE, (bits & !LEFT_EDGE) >> 1, bits << 1 & !LEFT_EDGE]
        .map(|moved| SquareSet::from_bits(moved) & BOARD.squares())
}

pub(super) fn neighbours(squares: SquareSet) -> SquareSet {
    steps(squares).into_iter().fold(SquareSet::EMPTY, |all, moved| all | moved)
}

/// How many of the placed squares' sides touch the edge, a wall or an earlier piece.
pub fn contact(placed: SquareSet, free_before: SquareSet) -> usize {
    4 * placed.len() - steps(placed).iter().map(|&moved| (moved & free_before).len()).sum::<usize>()
}
