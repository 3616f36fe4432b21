//! Estimators of how probable a model finds the moves that were played.

mod chooser;
mod counted;
pub mod emulated;
pub mod exact;
mod family;
mod habits;
mod held_out;
mod horizon;
pub mod ibs;
mod interface;
mod lapses;
mod perturbation;
mod plain;
mod replay;

pub use family::Family;
pub use habits::Habits;
pub use held_out::{HeldOut, Precision};
pub use interface::{Likelihood, Moves, Players, Question, Situations, with_lapses};
pub use perturbation::Perturbation;
pub use replay::{Replay, chance_nll};

/// The likelihood of a model that gives its probabilities outright.
pub fn exactly(model: &std::sync::Arc<model::Model>) -> std::sync::Arc<dyn Likelihood> {
    match model.has_horizon() {
        true => with_lapses(model, horizon::Horizon(model.clone())),
        false => with_lapses(model, plain::Plain(model.clone())),
    }
}
