//! Studies: units, folds, fits and the run folder that keeps them.

pub mod assignment;
pub mod comparison;
pub mod fit;
pub mod folds;
pub mod models;
pub mod moments;
pub mod recover;
pub mod run;
pub mod scores;
pub mod units;
