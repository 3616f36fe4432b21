//! Optimisers. They know nothing of games.

pub mod mcs;
pub mod scoring;
