//! Optimisers and samplers. They know nothing of games.

mod box_step;
mod hamiltonian;
pub mod hierarchy;
pub mod importance;
pub mod mcs;
mod parabola;
pub mod scoring;
mod target;
mod walk;

pub use target::{Target, Terms, probit};
pub use walk::walk;
