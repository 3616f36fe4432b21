//! Optimisers. They know nothing of games.

mod box_step;
pub mod mcs;
mod parabola;
pub mod scoring;
