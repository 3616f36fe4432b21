//! Optimisers. They know nothing of games.

pub mod gaussian;
pub mod mcs;
pub mod scoring;
