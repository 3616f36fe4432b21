//! Sets the emulator against real searches, on the very moves that are fitted.
//!
//! Its errors in single positions need no allowance: it is trained to give the mean of the true probabilities
//! over positions that look alike, so the posterior is the right one for somebody who knows only that much.
//! What does need one is an error that favours one mode in move after move.

use super::sides::{Correction, Modes};
use crate::Task;
use likelihood::ibs::Nll;
use likelihood::{Moves, Replay};
use stats::{Estimate, Seed};

/// So many standard errors are no accident.
pub const CLEAR: f64 = 3.0;

/// The mean NLL under the average of these vectors: by real searches, and by the emulator.
pub fn scores(task: &Task, moves: &dyn Moves, vectors: &[Vec<f64>], repeats: f64, seed: Seed) -> (Nll, f64) {
    let guesses = moves.mean_probabilities(&task.coordinates(vectors));
    let nll = -guesses.iter().map(|guess| guess.ln()).sum::<f64>() / guesses.len() as f64;
    if task.space.emulated().is_none() {
        return (Nll { nll, variance: 0.0 }, nll);
    }
    let planners: Vec<_> = vectors.iter().map(|values| task.space.model.planner(values)).collect();
    let replay = Replay { observations: &task.observations, planners: &planners };
    (replay.mean_score(repeats, &guesses, seed), nll)
}

pub struct Comparison {
    /// Of the deep mode, and of the shallow one.
    pub vectors: [Vec<f64>; 2],
    /// The log-likelihood of the deep mode minus that of the shallow one, as the fit uses it.
    pub advantage: Estimate,
    pub correction: Correction,
    /// Whether real searches went into the correction, and with them their noise.
    pub is_measured: bool,
    /// Whether real searches show a larger error than the emulator's validation allows.
    pub is_surprise: bool,
}

/// `divergence` is the emulator's, per move. An error of that size has a variance of twice as much in one
/// move's log-probability under each mode, and may shift their mean by about as much as itself.
pub fn compare(task: &Task, moves: &dyn Moves, modes: &Modes, divergence: f64, repeats: f64) -> Comparison {
    let (count, vectors) = (
        task.observations.len() as f64,
        modes.points.each_ref().map(|point| task.space.values(point.as_slice())),
    );
    let [scattered, systematic] =
        [4.0 * divergence * count, (divergence * count).powi(2)].map(|part| part * modes.separation.powi(2));
    let (emulated, expected) = (moves.log_likelihoods(&task.coordinates(&vectors)), scattered + systematic);
    let (mut error, mut noise) = (0.0, f64::INFINITY);
    // A measurement that is noisier than the error that it looks for would gain little, and tie the result to the seed.
    let is_measured = 2.0 * count / repeats < expected;
    if is_measured {
        let of = |side: usize| {
            // Shallow searches are cheap. Together these have the noise of `repeats` on each side.
            let repeats = repeats * [0.6, 3.0][side];
            scores(task, moves, &vectors[side..=side], repeats, task.seed.named("check").nth(side as u64))
        };
        let [(deep, deep_emulated), (shallow, shallow_emulated)] = [0, 1].map(of);
        error = count * ((shallow.nll - deep.nll) - (shallow_emulated - deep_emulated));
        noise = count.powi(2) * (deep.variance + shallow.variance);
    }
    let is_surprise = error.powi(2) > CLEAR.powi(2) * (expected + noise);
    let (scattered, systematic) = if is_surprise { (0.0, error.powi(2)) } else { (scattered, systematic) };
    let (expected, whole) = (scattered + systematic, scattered + systematic + noise);
    let left = |variance: f64| (variance * (1.0 - variance / whole)).sqrt();
    let correction = Correction { shift: error * expected / whole, doubt: left(systematic) };
    let advantage = Estimate { value: emulated[0] - emulated[1] + correction.shift, se: left(expected) };
    Comparison { vectors, advantage, correction, is_measured, is_surprise }
}
