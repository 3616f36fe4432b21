//! Boards and the rules of play: m,n,k games, their forcing lines and their exact solver.

mod census;
mod error;
mod forcing;
mod limits;
mod player;
mod position;
mod rules;
mod solver;
mod square;
mod symmetry;

pub use census::Census;
pub use error::{BoardError, MoveError};
pub use forcing::ForcingLines;
pub use limits::{MAX_K, MAX_SQUARES, MIN_K};
pub use player::Player;
pub use position::{Observation, Position};
pub use rules::{Direction, Line, Rules};
pub use solver::{GameValue, Solution, Solver, SolverLimits};
pub use square::{Square, SquareSet};
pub use symmetry::{Canonical, Symmetry, View};

#[cfg(test)]
#[path = "../../tests/reference_data.rs"]
#[expect(dead_code)]
mod reference_data;
