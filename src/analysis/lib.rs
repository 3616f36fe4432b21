//! Metrics, statistics and ratings.

pub mod comparison;
pub mod design;
pub mod effects;
pub mod elo;
pub mod explanation;
pub mod games;
pub mod individuals;
pub mod lookahead;
pub mod metrics;
pub mod power;
pub mod prediction;
pub mod proofs;
pub mod recover;
pub mod scores;
pub mod selfplay;
pub mod statistics;
pub mod trend;
