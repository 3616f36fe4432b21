//! Boards and the rules of play: m,n,k games, their forcing lines and their exact solver.

mod census;
mod forcing;
mod position;
mod rules;
mod solver;
mod square;
mod symmetry;

pub use census::Census;
pub use forcing::ForcingLines;
pub use position::{BoardError, MoveError, Observation, Player, Position};
pub use rules::{Direction, Line, MAX_K, MAX_SQUARES, MIN_K, Rules};
pub use solver::{GameValue, Solution, Solver, SolverLimits};
pub use square::{Square, SquareSet};
pub use symmetry::{Canonical, Symmetry, View};

#[cfg(test)]
#[path = "../../tests/reference_data.rs"]
#[expect(dead_code)]
mod reference_data;
