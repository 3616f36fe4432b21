//! Estimators of how probable a model finds the moves that were played.

pub mod emulated;
pub mod exact;
mod family;
pub mod ibs;
mod perturbation;

pub use family::Family;
pub use perturbation::Perturbation;

use game::Observation;
use ibs::Nll;
use model::{Planner, Sampler};
use rayon::prelude::*;
use stats::Seed;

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

fn any_of(planners: &[Planner], seed: Seed) -> &Planner {
    &planners[(seed.bits() % planners.len() as u64) as usize]
}

/// For each trial, whether the planner's most probable move is the one played. Moves that tie share
/// the credit. Lapses favour no move, so only `searches` are sampled.
pub fn accuracy(observations: &[Observation], planners: &[Planner], searches: u64, seed: Seed) -> Vec<f64> {
    let credit = |(trial, Observation { position, played }): (usize, &Observation)| {
        let weights = planners[0].exact_probabilities(position, None).unwrap_or_else(|| {
            let mut counts = vec![0.0; position.rules().square_count()];
            Sampler::at(position, |sampler| {
                for seed in (0..searches).map(|draw| seed.nth(trial as u64).nth(draw)) {
                    counts[sampler.search(any_of(planners, seed), seed).square().index()] += 1.0;
                }
            });
            counts
        });
        let highest = weights.iter().copied().fold(0.0, f64::max);
        let favourites = weights.iter().filter(|&&weight| weight == highest).count();
        f64::from(weights[played.index()] == highest) / favourites as f64
    };
    observations.par_iter().enumerate().with_max_len(1).map(credit).collect()
}

impl ibs::Simulator for Replay<'_> {
    fn trials(&self) -> usize {
        self.observations.len()
    }

    fn with_trial<T>(&self, trial: usize, work: impl FnOnce(&mut dyn FnMut(Seed) -> bool) -> T) -> T {
        let Observation { position, played } = &self.observations[trial];
        Sampler::at(position, |sampler| {
            work(&mut |seed| sampler.choose(any_of(self.planners, seed), seed).0 == *played)
        })
    }
}
