//! One hierarchical model of everybody's moves, in which parameters follow formulas.

pub mod checks;
pub mod design;
pub mod doubts;
mod forecast;
pub mod formula;
pub mod population;
pub mod positions;
pub mod power;
pub mod predictors;
pub mod regression;
pub mod sampling;
pub mod surface;
mod terms;

/// Raised whenever the same settings would give other effects, so that a run is never resumed across it.
pub const EFFECTS_VERSION: u32 = 1;
