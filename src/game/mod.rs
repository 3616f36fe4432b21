//! m,n,k games: boards, lines and the rules of play.

mod position;
mod rules;
mod solver;
mod square;

pub use position::{BoardError, MoveError, Player, Position};
pub use rules::{Direction, Line, MAX_K, MAX_SQUARES, Rules};
pub use solver::{GameValue, Solution, Solver, SolverLimits};
pub use square::{Square, SquareSet};
