//! What a model predicts in given positions, and how well that matches what people did.

pub mod case;
pub mod fixations;
pub mod gaze;
mod jobs;
pub mod measures;
pub mod oracle;
pub mod response_time;
mod sampling;
pub mod task;
pub mod trials;

pub use jobs::predict_log;
pub use sampling::{MAX_SAMPLES, Prediction, Sampling};

use data::{Trial, TrialLog};
use game::Position;

/// Rises with any change to what a saved job holds, or to the draws behind it.
pub const ALGORITHM_VERSION: u32 = 1;

/// Where a trial stands in [`TrialLog::trials`], and in every list that runs beside it.
pub fn place(log: &TrialLog, trial: &Trial) -> usize {
    log.trials().partition_point(|other| other.row < trial.row)
}

pub fn piece_count(position: &Position) -> usize {
    position.rules().square_count() - position.empty_squares().len()
}
