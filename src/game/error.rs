//! What can be wrong with a board or a move.

use super::Player;
use super::limits::{MAX_K, MAX_SIDE, MAX_SQUARES, MIN_K};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    #[error(
        "the board is {rows} by {cols}; it needs 2 to {MAX_SIDE} rows (joined by `/`) and columns, \
         and at most {MAX_SQUARES} squares"
    )]
    Size { rows: usize, cols: usize },
    #[error("k is {k}; the run that wins must be {MIN_K} to {MAX_K} long")]
    RunLength { k: usize },
    #[error("{k} in a row does not fit on a board of {rows} by {cols}; give the run that wins with --k")]
    NoRoomToWin { rows: usize, cols: usize, k: usize },
    #[error("the board's rows differ in length")]
    Ragged,
    #[error("the board holds {0:?}; write it with `x`, `o` and `.`, and `/` between rows")]
    Character(char),
    #[error("a piece lies outside the board")]
    OffBoard,
    #[error("both players hold {0}")]
    SharedSquare(String),
    #[error(
        "impossible piece counts: {x} x (black) and {o} o (white), though x moves first; \
         for a puzzle position, add a `to_move` column"
    )]
    PieceCounts { x: usize, o: usize },
    #[error("the game is already over: {0} has a full line; give the board as it was before the move")]
    Won(Player),
    #[error("the game is already over: the board is full; give the board as it was before the move")]
    Full,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("{name:?} is not a square of this board, which runs from a1 (bottom left) to {last}")]
    NoSuchSquare { name: String, last: String },
    #[error("the move {0} is on an occupied square; give the board as it was before the move")]
    Occupied(String),
}
