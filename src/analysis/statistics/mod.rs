//! Descriptions of moves that show where a model is like people, and where it is like another model.

pub mod disagreement;
mod moves;

pub use moves::{STATISTICS, Statistics};

use super::prediction::Prediction;
use data::Trial;
use rayon::prelude::*;

/// The statistics of one kind of mover in each of some trials.
pub struct Source {
    pub name: &'static str,
    pub by_trial: Vec<Statistics>,
}

impl Source {
    /// `None` unless every trial has a move.
    pub fn human(trials: &[&Trial]) -> Option<Self> {
        let played = |trial: &&Trial| Some(Statistics::of_move(&trial.position, trial.played?));
        Some(Self { name: "human", by_trial: trials.par_iter().map(played).collect::<Option<_>>()? })
    }

    pub fn model<'a>(trials: &[&Trial], prediction: impl Fn(&Trial) -> &'a Prediction + Sync) -> Self {
        let expected = |trial: &&Trial| {
            let prediction = prediction(trial);
            Statistics::expected(&trial.position, |square| prediction.probability(square))
        };
        Self { name: "model", by_trial: trials.par_iter().map(expected).collect() }
    }

    pub fn random(trials: &[&Trial]) -> Self {
        let expected = |trial: &&Trial| {
            let each = 1.0 / trial.position.empty_squares().len() as f64;
            Statistics::expected(&trial.position, |_| each)
        };
        Self { name: "random", by_trial: trials.par_iter().map(expected).collect() }
    }

    /// One statistic in the trials at these places, where it is defined.
    pub fn values(&self, statistic: usize, places: &[usize]) -> Vec<f64> {
        places.iter().map(|&at| self.by_trial[at].0[statistic]).filter(|value| !value.is_nan()).collect()
    }
}
