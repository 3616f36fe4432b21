//! Agents for the tiling puzzle, and their comparison with people (Prystawski et al., 2021).

pub mod agent;
pub mod board;
pub mod lapse;
pub mod log;
pub mod puzzles;
pub mod record;
pub mod training;
pub mod values;

/// Raised whenever the same command would give other results, so that old jobs are not mixed with new.
pub const ALGORITHM_VERSION: u32 = 1;
