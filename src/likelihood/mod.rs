//! Estimators of how probable a model finds the moves that were played.

pub mod ibs;
mod survey;

pub use survey::{Family, Slope, Survey};

use crate::game::{Position, Square};
use crate::model::{Planner, Sampler};
use crate::seed::Seed;

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub position: Position,
    pub played: Square,
}

impl Observation {
    /// # Panics
    /// If the log was read without its moves.
    pub fn of(trial: &crate::data::Trial) -> Self {
        Self { position: trial.position, played: trial.played.expect("the log was read with its moves") }
    }
}

/// The negative log-likelihood a move of playing at random.
pub fn chance_nll(observations: &[Observation]) -> f64 {
    let nll = |observation: &Observation| (observation.position.empty_squares().len() as f64).ln();
    observations.iter().map(nll).sum::<f64>() / observations.len() as f64
}

/// A planner's moves, set against the observed ones.
pub struct Replay<'a> {
    pub observations: &'a [Observation],
    /// With several, each move comes from one of them at random.
    pub planners: &'a [Planner],
}

impl ibs::Simulator for Replay<'_> {
    fn trials(&self) -> usize {
        self.observations.len()
    }

    fn with_trial<T>(&self, trial: usize, work: impl FnOnce(&mut dyn FnMut(Seed) -> bool) -> T) -> T {
        let Observation { position, played } = &self.observations[trial];
        Sampler::at(position, |sampler| {
            work(&mut |seed| {
                let planner = &self.planners[(seed.bits() % self.planners.len() as u64) as usize];
                sampler.choose(planner, seed).0 == *played
            })
        })
    }
}
