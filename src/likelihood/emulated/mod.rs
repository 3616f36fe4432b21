//! A learned likelihood: a network that gives a model's move probabilities, without noise, in microseconds.
//!
//! ```text
//! logit(square) = board(position)[square] . player(parameters)
//! ```
//!
//! The board's side is worked out once for each position, from patterns and a few fixed searches. Any number
//! of parameter vectors then cost one matrix product. Lapses are mixed in exactly. It is trained on the
//! model's own searches in simulated positions, and never sees a human move.

mod emulator;
mod evaluator;
mod extras;
mod features;
mod learner;
mod lesson;
mod network;
mod region;
mod sights;
mod start;
mod tuning;
mod validation;

pub use emulator::{Coverage, Emulator};
pub use evaluator::Emulated;
pub use learner::{Course, Learner};
pub use lesson::Teacher;
pub use network::Lesson;
pub use sights::Sights;
pub use start::stand_in;
pub use tuning::Person;
pub use validation::{Exam, divergence};
