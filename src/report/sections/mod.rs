//! What the page shows for each kind of run.

mod calibration;
pub mod ceiling;
pub mod comparison;
pub mod design;
pub mod effects;
pub mod emulation;
pub mod fits;
pub mod games;
mod habits;
pub mod ladder;
mod lookahead;
mod move_number;
mod posteriors;
pub mod power;
mod predicted_trials;
pub mod predictions;
pub mod ratings;
pub mod recovery;
pub mod reliability;
mod response_times;
pub mod solved;
pub mod statistics;
mod training;
pub mod trend;
mod warnings;
mod worst_moves;
