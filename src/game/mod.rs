//! m,n,k games: boards, lines and the rules of play.

mod census;
mod position;
mod rules;
mod solver;
mod square;

pub use census::Census;
pub use position::{BoardError, MoveError, Player, Position};
pub use rules::{Direction, Line, MAX_K, MAX_SQUARES, MIN_K, Rules};
pub use solver::{Canonical, GameValue, Solver, SolverLimits};
pub use square::{Square, SquareSet};
