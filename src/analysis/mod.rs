//! Metrics, statistics and ratings.
