//! Typed results. A row's type is the one statement of its columns, from which it is written and read back.

mod board;
mod columns;
mod rows;
mod tables;
#[cfg(test)]
mod tests;

pub use board::{Board, LAST_MOVES, SquareName, with_last_move};
pub use columns::{Columns, Exact, OrBlank, REWRITE, Saved, Sink};
pub use rows::{Frame, Keyed, read_plain, scan};
pub use tables::Tables;
