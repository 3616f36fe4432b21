//! What is made of the draws of a hierarchical fit: effects in natural units, their checks, and a study's power.

pub mod checks;
pub mod doubts;
mod forecast;
pub mod population;
pub mod power;
pub mod sampling;
pub mod surface;

pub use forecast::USABLE_SHARE;

/// Raised whenever the same settings would give other effects, so that a run is never resumed across it.
pub const EFFECTS_VERSION: u32 = 1;
