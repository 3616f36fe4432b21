//! One trial beside its prediction, and the rows that they give.

use super::task::Task;
use super::{Prediction, oracle, piece_count};
use data::Trial;
use data::frame::{Board, Exact, SquareName};
use game::SquareSet;

data::columns! {
    pub struct PredictedTrial {
        board: Board, n_pieces: usize, mean_iterations: f64, effort: f64, predicted_move: SquareName,
        r#move: Option<SquareName>, move_probability: Option<Exact>, correct: Option<f64>,
        oracle_correct: Option<f64>, predicted_rating: Option<f64>, oracle_rating: Option<f64>,
        rt_ms: Option<Exact>, predicted_rt_ms: Option<f64>,
    }
    pub struct Visits { depth: u32, square: SquareName, visits: f64, share: f64 }
}

/// What was asked, what the person did and what the model would.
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

    pub fn row(&self, predicted_rt_ms: Option<f64>) -> PredictedTrial {
        let Self { trial: Trial { position, rt_ms, .. }, task, prediction, .. } = self;
        let favourite = prediction.favourites(self.offered()).iter().next();
        PredictedTrial {
            board: Board(*position),
            n_pieces: piece_count(position),
            mean_iterations: prediction.mean_iterations,
            effort: prediction.effort,
            predicted_move: SquareName::of(position, favourite.expect("a position in play has a move")),
            r#move: task.response.map(|square| SquareName::of(position, square)),
            move_probability: task.response.map(|square| Exact(prediction.probability(square))),
            correct: self.credit(),
            oracle_correct: oracle::credit(task),
            predicted_rating: task.options.is_none().then_some(prediction.rating),
            oracle_rating: oracle::rating(task),
            rt_ms: rt_ms.map(Exact),
            predicted_rt_ms,
        }
    }

    pub fn visits(&self) -> Vec<Visits> {
        let mut rows = Vec::new();
        for (depth, level) in (1..).zip(self.prediction.visits_by_depth()) {
            let total: f64 = level.iter().map(|(_, visits)| visits).sum();
            for (square, visits) in level {
                let square = SquareName::of(&self.trial.position, square);
                rows.push(Visits { depth, square, visits, share: visits / total });
            }
        }
        rows
    }
}
