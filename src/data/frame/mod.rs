//! Typed results. A row's type is the one statement of its columns, from which it is written and read back.

mod board;
mod cell;
mod columns;
mod rows;
mod tables;
#[cfg(test)]
mod tests;

pub use board::{Board, LAST_MOVES, SquareName, with_last_move};
pub use cell::Cell;
pub use columns::{Columns, Exact, OrBlank, Saved, Sink};
pub use rows::{Frame, Keyed, Tabular, scan};
pub use tables::Tables;

/// What to do about a saved table that has been changed.
pub const REWRITE: &str = "repeat the run's command to write the tables again";
