//! What a model predicts in given positions, and how well that matches what people did.

pub mod fixations;
pub mod gaze;
mod jobs;
pub mod measures;
pub mod oracle;
pub mod response_time;
mod sampling;
pub mod task;

pub use jobs::{Predictor, predict_log};
pub use sampling::{MAX_SAMPLES, Prediction, Sampling};

use data::{Trial, TrialLog};
use game::{Position, SquareSet};
use task::Task;

/// Rises with any change to what a saved job holds, or to the draws behind it.
pub const ALGORITHM_VERSION: u32 = 1;

/// Where a trial stands in [`TrialLog::trials`], and in every list that runs beside it.
pub fn place(log: &TrialLog, trial: &Trial) -> usize {
    log.trials().partition_point(|other| other.row < trial.row)
}

pub fn piece_count(position: &Position) -> usize {
    position.rules().square_count() - position.empty_squares().len()
}

/// One trial: what was asked, what the person did and what the model would.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub trial: &'a Trial,
    pub task: &'a Task,
    pub prediction: &'a Prediction,
    /// The share of the gaze on each empty square, in reading order.
    pub attention: Option<&'a [f64]>,
}

impl Case<'_> {
    pub fn offered(&self) -> SquareSet {
        self.task.offered().unwrap_or(self.trial.position.empty_squares())
    }

    /// 1 if the person took the most probable square, else 0. Squares that tie share the point.
    pub fn credit(&self) -> Option<f64> {
        let response = self.task.response?;
        let favourites = self.prediction.favourites(self.offered());
        Some(f64::from(favourites.contains(response)) / favourites.len() as f64)
    }
}
