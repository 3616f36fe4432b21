//! The side experiments, each whole: rules, models, logs, use cases and figures.

pub mod network;
pub mod sandbox;
pub mod tiling;

#[cfg(test)]
#[path = "../../tests/reference_data.rs"]
#[expect(dead_code)]
mod reference_data;
