//! The shutter: attention to the squares near X's open paths through X's latest mark, the anchor.

use super::board::{Board, Paths};
use game::{Player, Square, SquareSet};
use rand::RngExt;
use stats::Stream;

/// All squares, occupied or not, on X's open paths through the anchor. It is X's even when O moves.
#[derive(Clone, Copy)]
pub struct Core {
    paths: &'static Paths,
    squares: SquareSet,
}

impl Core {
    /// `None` without an anchor or an open path through it: there is then no shutter.
    pub fn of(board: &Board) -> Option<Self> {
        let open = board.open_paths_through(board.anchor()?, Player::X);
        let squares = open.fold(SquareSet::EMPTY, |all, path| all | path.squares);
        (!squares.is_empty()).then_some(Self { paths: board.paths(), squares })
    }

    /// The squares at 0, 1, 2, ... king steps from the core, out to the board's edge.
    pub fn rings(self) -> impl Iterator<Item = SquareSet> {
        let next = move |&(within, _): &(SquareSet, SquareSet)| {
            let grown = self.paths.grow(within);
            (grown != within).then_some((grown, grown - within))
        };
        std::iter::successors(Some((self.squares, self.squares)), next).map(|(_, ring)| ring)
    }

    pub fn distance(self, square: Square) -> usize {
        self.rings().position(|ring| ring.contains(square)).expect("the rings cover the board")
    }

    /// Weight 1 out to the whole part of `size`, and its fractional part in the next ring.
    pub fn shutter(self, size: f64) -> Shutter {
        let mut rings = self.rings();
        let open = rings.by_ref().take(size as usize + 1).fold(SquareSet::EMPTY, |all, ring| all | ring);
        let edge = rings.next().filter(|_| size.fract() > 0.0).unwrap_or_default();
        Shutter { open, edge, edge_weight: size.fract() }
    }

    /// The squares of a shutter that is drawn at random if its size is fractional: in each round of
    /// growth, every neighbour that is already inside gives a square that chance to join.
    pub fn draw(self, size: f64, random: &mut Stream) -> SquareSet {
        let chance = size.fract();
        (0..size.ceil() as usize).fold(self.squares, |inside, _| {
            let grown = self.paths.grow(inside);
            if chance == 0.0 {
                return grown;
            }
            let joins = |&square: &Square| {
                let neighbours = (self.paths.around(square) & inside).len();
                random.random::<f64>() >= (1.0 - chance).powi(neighbours as i32)
            };
            inside | (grown - inside).iter().filter(joins).collect()
        })
    }
}

/// A weight for each square.
#[derive(Clone, Copy)]
pub struct Shutter {
    open: SquareSet,
    edge: SquareSet,
    edge_weight: f64,
}

impl Shutter {
    pub const NONE: Self = Self::only(SquareSet::from_bits(u128::MAX));

    pub const fn only(open: SquareSet) -> Self {
        Self { open, edge: SquareSet::EMPTY, edge_weight: 0.0 }
    }

    pub fn around(board: &Board, size: Option<f64>) -> Self {
        size.and_then(|size| Some(Core::of(board)?.shutter(size))).unwrap_or(Self::NONE)
    }

    /// The empty squares that have a weight, and that weight. A shutter that would hide them all is dropped.
    pub fn weights(self, empty: SquareSet) -> impl Iterator<Item = (Square, f64)> {
        let hides_all = ((self.open | self.edge) & empty).is_empty();
        let Self { open, edge, edge_weight } = if hides_all { Self::NONE } else { self };
        let weighted = move |square| (square, if open.contains(square) { 1.0 } else { edge_weight });
        ((open | edge) & empty).iter().map(weighted)
    }
}
