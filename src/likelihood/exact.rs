//! The likelihood of a model that gives its probabilities outright.

use super::Family;
use game::Observation;
use model::Planner;
use nalgebra::DVector;
use rayon::prelude::*;
use stats::Score;

fn probabilities(planner: &Planner, observation: &Observation) -> Vec<f64> {
    planner
        .exact_probabilities(&observation.position, observation.offered)
        .expect("the model does not search")
}

/// Of each observed move, where it comes from any of the planners.
pub fn played_probabilities(observations: &[Observation], planners: &[Planner]) -> Vec<f64> {
    let of = |Observation { position, played, offered }: &Observation| {
        Planner::mean_probabilities(planners, position, *offered).expect("the model does not search")
            [played.index()]
    };
    observations.par_iter().map(of).collect()
}

/// The log-likelihood with its gradient and Fisher information, by central differences.
pub fn score(observations: &[Observation], family: &Family, point: &DVector<f64>) -> Score {
    const NUDGE: f64 = 1e-5;
    /// Sums are taken chunk by chunk, so that the threads cannot change their rounding.
    const CHUNK: usize = 16;
    let nudged = |axis: usize| {
        [-NUDGE, NUDGE].map(|nudge| {
            let mut nudged = point.clone();
            nudged[axis] += nudge;
            (family.planner)(nudged.as_slice())
        })
    };
    let centre = (family.planner)(point.as_slice());
    let pairs: Vec<_> = (0..point.len()).map(nudged).collect();
    let add = |mut score: Score, observation: &Observation| {
        let at_centre = probabilities(&centre, observation);
        let of = |planner| probabilities(planner, observation);
        let around: Vec<_> = pairs.iter().map(|pair| pair.each_ref().map(of)).collect();
        for square in observation.question().1.iter() {
            let index = square.index();
            let change = |axis: usize, _| (around[axis][1][index] - around[axis][0][index]) / (2.0 * NUDGE);
            let derivative = DVector::from_fn(point.len(), change);
            score.noisy_information.ger(at_centre[index].recip(), &derivative, &derivative, 1.0);
            if square == observation.played {
                score.log_likelihood += at_centre[index].ln();
                score.gradient += derivative / at_centre[index];
            }
        }
        score
    };
    let flat = || Score::flat(point.clone());
    let mut total = flat();
    for batch in observations.chunks(64 * CHUNK) {
        for part in batch.par_chunks(CHUNK).map(|chunk| chunk.iter().fold(flat(), add)).collect::<Vec<_>>() {
            total.log_likelihood += part.log_likelihood;
            total.gradient += part.gradient;
            total.noisy_information += part.noisy_information;
        }
    }
    total
}
