//! Planners' moves, set against the observed ones.

use crate::exact;
use crate::ibs::{self, Nll};
use game::Observation;
use model::{Planner, Sampler};
use stats::Seed;

/// The negative log-likelihood a move of playing at random.
pub fn chance_nll(observations: &[Observation]) -> f64 {
    let nll = |observation: &Observation| (observation.question().1.len() as f64).ln();
    observations.iter().map(nll).sum::<f64>() / observations.len() as f64
}

pub struct Replay<'a> {
    pub observations: &'a [Observation],
    /// With several, each move comes from one of them at random.
    pub planners: &'a [Planner],
}

impl Replay<'_> {
    /// An estimate for each trial; the exact value where the model gives one.
    pub fn score(&self, repeats: f64, seed: Seed) -> Vec<Nll> {
        if self.planners.iter().any(Planner::searches) {
            return ibs::score(self, repeats, seed);
        }
        let exact = |probability: f64| Nll { nll: -probability.ln(), variance: 0.0 };
        exact::played_probabilities(self.observations, self.planners).into_iter().map(exact).collect()
    }
}

pub(crate) fn any_of(planners: &[Planner], seed: Seed) -> &Planner {
    &planners[(seed.bits() % planners.len() as u64) as usize]
}

impl ibs::Simulator for Replay<'_> {
    fn trials(&self) -> usize {
        self.observations.len()
    }

    fn with_trial<T>(&self, trial: usize, work: impl FnOnce(&mut dyn FnMut(Seed) -> bool) -> T) -> T {
        let Observation { position, played, offered } = &self.observations[trial];
        Sampler::offering(position, *offered, |sampler| {
            work(&mut |seed| sampler.choose(any_of(self.planners, seed), seed).0 == *played)
        })
    }
}
