//! Metrics, statistics and ratings.

pub mod elo;
