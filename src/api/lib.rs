//! The use cases: tables and options in, and out a result that owns its columns.

pub mod crossval;
pub mod fit;
pub mod loglik;
pub mod metrics;
pub mod recover;
pub mod scores;
