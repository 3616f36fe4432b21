//! The share of a person's placements that an agent must put down to chance.

use super::agent::Agent;
use crate::tiling::board::{Placement, Puzzle, State};
use infer::INTERVAL_Z;
use serde::{Deserialize, Serialize};

/// The probability of one placement that was made.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Evidence {
    by_choice: f64,
    by_lapse: f64,
}

impl Evidence {
    pub fn of(agent: Agent, puzzle: &Puzzle, placements: &[Placement]) -> Vec<Self> {
        let at = |step: usize| {
            let state = State::of(&placements[..step]);
            let [by_choice, by_lapse] = [agent, Agent::Random]
                .map(|agent| agent.shortlist(puzzle, state).probability(placements[step]));
            Self { by_choice, by_lapse }
        };
        (0..placements.len()).map(at).collect()
    }

    fn probability(self, lapse: f64) -> f64 {
        (1.0 - lapse) * self.by_choice + lapse * self.by_lapse
    }
}

pub struct LapseFit {
    /// Maximum likelihood. NaN if no placement tells the agent from chance.
    pub lapse: f64,
    /// 90%, by the likelihood ratio.
    pub interval: [f64; 2],
    /// A placement.
    pub nll: f64,
    pub chance_nll: f64,
}

/// Where `holds` ends on the way from `inside` to `outside`.
fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    if holds(outside) {
        return outside;
    }
    for _ in 0..40 {
        let middle = inside.midpoint(outside);
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside
}

impl LapseFit {
    /// The log-likelihood is concave in the lapse rate.
    pub fn of(evidence: &[Evidence]) -> Self {
        let nll = |lapse| evidence.iter().map(|one| -one.probability(lapse).ln()).sum::<f64>();
        let slope = |lapse| {
            evidence.iter().map(|one| (one.by_lapse - one.by_choice) / one.probability(lapse)).sum::<f64>()
        };
        let lapse = boundary(0.0, 1.0, |lapse| slope(lapse) >= 0.0);
        let least = nll(lapse);
        let is_told = evidence.iter().any(|one| one.by_choice != one.by_lapse);
        Self {
            lapse: if is_told { lapse } else { f64::NAN },
            interval: [0.0, 1.0]
                .map(|end| boundary(lapse, end, |other| nll(other) <= least + INTERVAL_Z.powi(2) / 2.0)),
            nll: least / evidence.len() as f64,
            chance_nll: nll(1.0) / evidence.len() as f64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_is_that_of_the_formula() {
        let fit = |hits, misses| {
            let evidence = [(hits, 1.0), (misses, 0.0)]
                .map(|(count, by_choice)| vec![Evidence { by_choice, by_lapse: 0.25 }; count]);
            LapseFit::of(&evidence.concat())
        };
        // A lapse misses three times in four, and the standard error is sqrt(0.3 * 0.7 / 1000) / 0.75.
        let LapseFit { lapse, interval: [low, high], .. } = fit(700, 300);
        assert!((lapse - 0.4).abs() < 1e-9 && ((high - low) / 2.0 / INTERVAL_Z - 0.01932).abs() < 1e-4);
        assert_eq!([fit(10, 0).lapse, fit(1, 9).lapse], [0.0, 1.0]);
        assert!(fit(0, 0).lapse.is_nan());
    }
}
