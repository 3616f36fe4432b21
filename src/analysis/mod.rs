//! Metrics, statistics and ratings.

pub mod elo;
pub mod regression;
pub mod trend;
