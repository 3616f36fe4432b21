//! k-in-a-row puzzles, and how people search them on a sandbox board (Amir, Tyomkin and Hart, 2022).

pub mod agent;
mod board;
pub mod fit;
pub mod generate;
pub mod heatmap;
pub mod log;
mod paths;
pub mod policy;
pub mod proof;
pub mod puzzle;
pub mod search;
mod shutter;
pub mod stats;
pub mod strategy;
#[cfg(test)]
mod tests;
mod values;
pub mod zero;

/// Raised whenever the same command would give other results, so that old jobs are not mixed with new.
pub const ALGORITHM_VERSION: u32 = 1;
