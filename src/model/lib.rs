//! Anything that picks a move.
//!
//! A [`Model`] turns parameter values into a [`Planner`]: plain settings that the searches read.
//! Most variants change settings only, so they cost no copy of the search.

mod bias;
mod catalogue;
pub mod convnet;
mod definition;
mod feature;
mod file;
mod heuristic;
pub mod horizon;
pub mod kernel;
mod name;
mod parameter;
mod pattern;
pub mod plain;
mod planner;
mod policy;
mod sampler;
mod search;

#[cfg(test)]
mod tests;

pub use bias::Cue;
pub use catalogue::UnknownModel;
pub use definition::{Group, Hold, Model};
pub use heuristic::{Heuristic, Present};
pub use name::Name;
pub use parameter::{Effect, Parameter, Scale};
pub use pattern::{Pattern, centrality, occupancy};
pub use planner::{Algorithm, Limit, Planner};
pub use policy::Policy;
pub use sampler::Sampler;
pub use search::{Search, Tree, WIN};

#[cfg(test)]
#[path = "../../tests/reference_data.rs"]
#[expect(dead_code)]
mod reference_data;
