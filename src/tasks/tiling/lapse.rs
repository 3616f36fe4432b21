//! The share of a person's placements that an agent must put down to chance.

use super::agent::Agent;
use crate::tiling::board::{Placement, Puzzle, State};
use serde::{Deserialize, Serialize};
use stats::{Interval, Z_90, root};

/// The probability of one placement that was made.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Probability {
    by_choice: f64,
    by_lapse: f64,
}

impl Probability {
    pub fn of(agent: Agent, puzzle: &Puzzle, placements: &[Placement]) -> Vec<Self> {
        let at = |step: usize| {
            let state = State::of(&placements[..step]);
            let [by_choice, by_lapse] = [agent, Agent::Random]
                .map(|agent| agent.shortlist(puzzle, state).probability(placements[step]));
            Self { by_choice, by_lapse }
        };
        (0..placements.len()).map(at).collect()
    }

    fn at(self, lapse: f64) -> f64 {
        (1.0 - lapse) * self.by_choice + lapse * self.by_lapse
    }
}

data::columns! {
    /// The lapse rate is NaN if no placement tells the agent from chance. Its interval is 90%, by the
    /// likelihood ratio. The negative log-likelihoods are per placement.
    pub struct LapseFit { n_placements: usize, lapse: Interval, nll: f64, chance_nll: f64 }
}

impl LapseFit {
    /// The log-likelihood is concave in the lapse rate.
    pub fn of(choices: &[Probability]) -> Self {
        let nll = |lapse| choices.iter().map(|one| -one.at(lapse).ln()).sum::<f64>();
        let slope =
            |lapse| choices.iter().map(|one| (one.by_lapse - one.by_choice) / one.at(lapse)).sum::<f64>();
        let lapse = root(slope, 0.0, 1.0);
        let least = nll(lapse);
        let excess = |other| nll(other) - least - Z_90.powi(2) / 2.0;
        let ends = [root(excess, 0.0, lapse), root(|other| -excess(other), lapse, 1.0)];
        let is_told = choices.iter().any(|one| one.by_choice != one.by_lapse);
        Self {
            n_placements: choices.len(),
            lapse: Interval::new(if is_told { lapse } else { f64::NAN }, ends),
            nll: least / choices.len() as f64,
            chance_nll: nll(1.0) / choices.len() as f64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_is_that_of_the_formula() {
        let fit = |hits, misses| {
            let choices = [(hits, 1.0), (misses, 0.0)]
                .map(|(count, by_choice)| vec![Probability { by_choice, by_lapse: 0.25 }; count]);
            LapseFit::of(&choices.concat()).lapse
        };
        // A lapse misses three times in four, and the standard error is sqrt(0.3 * 0.7 / 1000) / 0.75.
        let [lapse, low, high] = fit(700, 300).numbers();
        assert!((lapse - 0.4).abs() < 1e-9 && ((high - low) / 2.0 / Z_90 - 0.01932).abs() < 1e-4);
        assert_eq!([fit(10, 0).value, fit(1, 9).value], [0.0, 1.0]);
        assert!(fit(0, 0).value.is_nan());
    }
}
