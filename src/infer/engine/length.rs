//! How long the chains of a hierarchical fit run.

use crate::fit::CHAINS;
use crate::population::regression::Regression;
use crate::settings::Effort;
use optimize::hierarchy::{Chain, Draw};
use rayon::prelude::*;
use serde::Serialize;
use stats::{effective_sample_size, r_hat};

/// In iterations of one chain.
#[derive(Clone, Copy, Serialize)]
pub struct Length {
    pub warmup: usize,
    /// At least so many are kept.
    pub draws: usize,
    #[serde(flatten)]
    pub run_on: Option<RunOn>,
}

/// The chains run on until every effect has converged, or each has the most draws that it may.
#[derive(Clone, Copy, Serialize)]
pub struct RunOn {
    #[serde(flatten)]
    pub until: Convergence,
    pub most_draws: usize,
}

impl Length {
    pub fn of(effort: Effort, Regression { space, design, .. }: &Regression) -> Self {
        // Work is counted in draws times moves. A posterior without a search settles sooner.
        // The aim is stricter than what is asked of a result, since the metrics that are watched are only rough.
        let (warmups, draws, most_draws, most_work, [r_hat, ess]) = match effort {
            Effort::Quick => ([50, 30], 100, 400, 8_000_000, [1.04, 130.0]),
            Effort::Standard => ([80, 50], 200, 4_000, 120_000_000, [1.018, 450.0]),
            Effort::Thorough => ([300, 200], 800, 16_000, 480_000_000, [1.01, 2000.0]),
        };
        let most_draws = (most_work / design.moves()).clamp(2 * draws, most_draws);
        let warmup = warmups[usize::from(!space.model.searches())];
        Self { warmup, draws, run_on: Some(RunOn { until: Convergence { r_hat, ess }, most_draws }) }
    }

    /// That of a run which an earlier release began.
    pub fn of_version_1(effort: Effort) -> Self {
        let [warmup, draws] = match effort {
            Effort::Quick => [60, 200],
            Effort::Standard => [120, 560],
            Effort::Thorough => [400, 2400],
        };
        Self { warmup, draws, run_on: None }
    }

    /// Chains that run on until they agree share a job. Those of a set length have one each.
    pub fn jobs(self) -> usize {
        if self.run_on.is_some() { 1 } else { CHAINS }
    }
}

/// What all chains together must reach.
#[derive(Clone, Copy, Serialize)]
pub struct Convergence {
    pub r_hat: f64,
    pub ess: f64,
}

impl Convergence {
    pub fn of(effort: Effort) -> Self {
        if effort == Effort::Quick {
            Self { r_hat: 1.05, ess: 100.0 }
        } else {
            Self { r_hat: 1.02, ess: 400.0 }
        }
    }

    pub fn holds(self, r_hat: f64, ess: f64) -> bool {
        r_hat <= self.r_hat && ess >= self.ess
    }

    /// Roughly, of the draws that it takes. R-hat nears 1 as the inverse of their number.
    fn share_in(self, chains: &[Vec<f64>]) -> f64 {
        (effective_sample_size(chains) / self.ess).min((self.r_hat - 1.0) / (r_hat(chains) - 1.0).abs())
    }
}

pub type Effects<'a> = Box<dyn Fn(&Draw) -> Vec<f64> + Sync + 'a>;
/// From some first draws, the effects that must converge.
pub type Watched<'a> = dyn Fn(&[Draw]) -> Effects<'a> + Sync + 'a;

/// Tells when chains that advance in step are long enough.
pub struct Watch<'a, 'b> {
    length: Length,
    run_on: RunOn,
    watched: &'b Watched<'a>,
    effects: Option<Effects<'a>>,
    /// By chain, draw and effect.
    seen: Vec<Vec<Vec<f64>>>,
    /// Of the draws that are needed.
    share: f64,
}

impl<'a, 'b> Watch<'a, 'b> {
    /// Chains of a set length need none.
    pub fn new(length: Length, watched: &'b Watched<'a>) -> Option<Self> {
        Some(Self { length, run_on: length.run_on?, watched, effects: None, seen: Vec::new(), share: 0.0 })
    }

    /// The share of the work that is done, which is 1 once they may stop.
    pub fn progress(&mut self, chains: &[Chain]) -> f64 {
        const DRAWS_A_LOOK: usize = 25;
        let (Length { warmup, draws, .. }, RunOn { until, most_draws }) = (self.length, self.run_on);
        let (least, kept) = (chains[0].share_done(warmup, draws), chains[0].draws.len());
        if least == 1.0 && kept.is_multiple_of(DRAWS_A_LOOK) {
            let effects = &*self.effects.get_or_insert_with(|| (self.watched)(&chains[0].draws[..draws]));
            self.seen.resize(chains.len(), Vec::new());
            for (seen, chain) in self.seen.iter_mut().zip(chains) {
                seen.par_extend(chain.draws[seen.len()..].par_iter().map(effects));
            }
            let share = |effect: usize| {
                let trace = |chain: &Vec<Vec<f64>>| chain.iter().map(|draw| draw[effect]).collect();
                until.share_in(&Vec::from_iter(self.seen.iter().map(trace)))
            };
            let slowest = (0..self.seen[0][0].len()).into_par_iter().map(share).reduce(|| 1.0, f64::min);
            self.share = self.share.max(slowest);
        }
        0.25 * least + 0.75 * self.share.max(kept as f64 / most_draws as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use stats::Seed;

    #[test]
    fn chains_that_disagree_are_not_done_however_well_each_mixes() {
        let chains = |shift: f64, draws: u64| {
            let chain = |number: u64| {
                (0..draws).map(|at| Seed::new(number).nth(at).uniform() + shift * number as f64).collect()
            };
            Vec::from_iter((0..4).map(chain))
        };
        let until = Convergence::of(Effort::Standard);
        assert!(until.share_in(&chains(0.0, 200)) >= 1.0);
        assert!((0.3..0.8).contains(&until.share_in(&chains(0.0, 50))));
        assert!(Convergence { ess: 1.0, ..until }.share_in(&chains(0.1, 200)) < 0.5);
    }
}
