//! How long a chain of a hierarchical fit runs.

use crate::population::regression::Regression;
use crate::settings::Effort;
use optimize::hierarchy::{Chain, Draw};
use serde::Serialize;
use stats::effective_sample_size;

/// In iterations.
#[derive(Clone, Copy, Serialize)]
pub struct Length {
    pub warmup: usize,
    /// At least so many are kept.
    pub draws: usize,
    #[serde(flatten)]
    pub run_on: Option<RunOn>,
}

/// A chain runs on until each effect has so many `effective_draws` in it, or it has the most that it may.
#[derive(Clone, Copy, Serialize)]
pub struct RunOn {
    pub effective_draws: usize,
    pub most_draws: usize,
}

impl Length {
    pub fn of(effort: Effort, Regression { space, design, .. }: &Regression) -> Self {
        // Work is counted in draws times moves. A posterior without a search settles sooner.
        let (warmups, draws, effective_draws, most_draws, most_work) = match effort {
            Effort::Quick => ([50, 30], 100, 40, 400, 8_000_000),
            Effort::Standard => ([80, 50], 200, 130, 4_000, 120_000_000),
            Effort::Thorough => ([300, 200], 800, 600, 16_000, 480_000_000),
        };
        let most_draws = (most_work / design.moves()).clamp(2 * draws, most_draws);
        let warmup = warmups[usize::from(!space.model.searches())];
        Self { warmup, draws, run_on: Some(RunOn { effective_draws, most_draws }) }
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
}

/// What all chains together must reach.
#[derive(Clone, Copy)]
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
}

pub type Effects<'a> = dyn Fn(&Draw) -> Vec<f64> + Sync + 'a;

/// Tells when one chain is long enough. That hangs on its own draws alone, so chains can run apart.
pub struct Watch<'a> {
    pub length: Length,
    effects: &'a Effects<'a>,
    /// By draw, then by effect.
    seen: Vec<Vec<f64>>,
    /// Of the effective draws that are wanted.
    share: f64,
}

impl<'a> Watch<'a> {
    pub fn new(length: Length, effects: &'a Effects<'a>) -> Self {
        Self { length, effects, seen: Vec::new(), share: 0.0 }
    }

    /// The share of its work that is done, which is 1 once it may stop.
    pub fn progress(&mut self, chain: &Chain) -> f64 {
        const DRAWS_A_LOOK: usize = 25;
        let (Length { warmup, draws, run_on }, kept) = (self.length, chain.draws.len());
        let least =
            if kept < draws { (chain.iterations() as f64 / (warmup + draws) as f64).min(0.99) } else { 1.0 };
        let Some(RunOn { effective_draws, most_draws }) = run_on else { return least };
        if kept >= draws && kept.is_multiple_of(DRAWS_A_LOOK) {
            self.seen.extend(chain.draws[self.seen.len()..].iter().map(self.effects));
            let worth = |at: usize| effective_sample_size(&[self.seen.iter().map(|own| own[at]).collect()]);
            let fewest = (0..self.seen[0].len()).map(worth).fold(f64::INFINITY, f64::min);
            self.share = self.share.max(fewest / effective_draws as f64);
        }
        least.midpoint(self.share.max(kept as f64 / most_draws as f64).min(1.0))
    }
}
