//! The tiling puzzle of Prystawski et al. (2021): cover the free squares of a 7 by 7 board with pieces
//! that are never turned and never taken back.

mod count;
mod generate;
mod piece;
mod puzzle;

#[cfg(test)]
mod tests;

pub use generate::{DEFAULT_STOP_PROB, Generator, Kind};
pub use piece::{BOARD, Piece, SIDE, draw, parse_walls};
pub use puzzle::{MAX_PIECES, Placement, Puzzle, State, contact};
