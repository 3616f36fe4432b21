//! Descriptions of moves that show where a model is like people, and where it is like another model.

pub mod disagreement;
mod moves;
mod sources;

pub use moves::{STATISTICS, Statistics};
pub use sources::{DescribedTrial, Mean, Sources, Summary};
