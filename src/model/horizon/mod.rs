//! The model `horizon`: a player who sees forcing lines up to some length, and otherwise follows a heuristic.
//!
//! On each move the player draws a horizon for attack, one for defence, and a state. The horizons leave some
//! moves as candidates, and a softmax of the state's heuristic picks one. The draws are few enough to sum over, so
//! the likelihood is exact. [`Horizon`] does so plainly; [`Situation`] and [`Player`] do it fast, with a gradient.

mod candidates;
mod kernel;
mod measures;
mod parameters;
mod player;
mod settings;
mod shared;
mod situation;
mod tactic;
mod terms;
#[cfg(test)]
mod tests;

pub use measures::Measures;
pub use parameters::gradient;
pub use player::Player;
pub use settings::{Horizon, Setting};
pub(crate) use shared::SharedSituation;
pub use situation::Situation;
pub use tactic::{Tactic, TacticKind};
pub use terms::Term;

/// The last step of a horizon, which sees longer lines too.
pub const FURTHEST: usize = 4;
