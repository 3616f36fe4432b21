//! k-in-a-row puzzles, and how people search them on a sandbox board (Amir, Tyomkin and Hart, 2022).

pub mod agent;
pub mod api;
mod board;
pub mod figures;
pub mod fit;
pub mod generate;
pub mod heatmap;
pub mod log;
pub mod policy;
mod proof;
pub mod puzzle;
pub mod search;
mod shutter;
pub mod stats;
#[cfg(test)]
mod tests;
mod values;
pub mod zero;

/// The files of a small study, whose puzzles are generated and whose people are simulated.
pub const EXAMPLE: [(&str, &str); 3] = embedded::SANDBOX_STUDY;
