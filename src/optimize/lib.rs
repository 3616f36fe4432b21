//! Optimisers and samplers. They know nothing of games.

mod box_step;
pub mod hierarchy;
pub mod importance;
pub mod mcs;
mod parabola;
pub mod scoring;
