//! The use cases: tables and options in, and out a result that owns its columns.

pub mod batch;
pub mod ceiling;
pub mod convert;
pub mod crossval;
pub mod design;
pub mod effects;
pub mod elo;
pub mod emulate;
pub mod explain;
pub mod fit;
pub mod input;
pub mod ladder;
pub mod loglik;
pub mod metrics;
pub mod models;
pub mod play;
pub mod player;
pub mod power;
pub mod recover;
pub mod reliability;
pub mod scores;
pub mod selfplay;
pub mod simulate;
pub mod solve;
pub mod statistics;
pub mod trend;
