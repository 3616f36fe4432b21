//! Anything that picks a move.
//!
//! A [`Model`] turns parameter values into a [`Planner`]: plain settings that the one best-first
//! search reads. A variant changes settings, so it costs neither a copy of the search nor speed.

mod heuristic;
pub mod kernel;
mod parameter;
pub mod plain;
mod planner;
mod sampler;
mod search;
mod variants;

#[cfg(test)]
mod tests;

pub use parameter::{LAPSE_RATE, Parameter, STOP_PROB, Scale};
pub use planner::{Limit, Planner};
pub use sampler::Sampler;
pub use search::{Search, Tree};
pub use variants::Model;
