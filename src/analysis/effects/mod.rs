//! What is made of the draws of a hierarchical fit: effects in natural units, and their checks.

pub mod checks;
pub mod doubts;
pub mod people;
pub mod population;
pub mod sampling;
pub mod surface;

/// Raised whenever the same settings would give other effects, so that a run is never resumed across it.
pub const EFFECTS_VERSION: u32 = 2;
