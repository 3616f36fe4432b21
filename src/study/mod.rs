//! Studies: units, folds, fits and the run folder that keeps them.

pub mod run;
