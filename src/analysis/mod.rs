//! Metrics, statistics and ratings.

pub mod elo;
pub mod explanation;
pub mod metrics;
pub mod prediction;
pub mod regression;
pub mod selfplay;
pub mod statistics;
pub mod trend;
