//! Inverse binomial sampling (van Opheusden, Acerbi and Ma, 2020).
//!
//! A trial is simulated until its `H`-th hit. If that takes `n` draws, the sum of 1/j for j from `H`
//! to `n - 1` is an unbiased estimate of -log p, and the sum of 1/j^2 one of its variance. One run
//! to `H` hits costs the same as `H` runs to one, and has up to 1.6 times less variance.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::Seed;

/// With a lower lapse rate, one odd move could take millions of searches.
pub const LEAST_LAPSE_RATE: f64 = 1e-4;

pub trait Simulator: Sync {
    fn trials(&self) -> usize;

    /// Lends a function that simulates one trial from a seed, and tells whether it hit.
    fn with_trial<T>(&self, trial: usize, work: impl FnOnce(&mut dyn FnMut(Seed) -> bool) -> T) -> T;
}

/// A negative log-likelihood with its Monte Carlo variance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Nll {
    pub nll: f64,
    pub variance: f64,
}

impl Nll {
    /// The mean of independent estimates.
    pub fn mean(estimates: &[Self]) -> Self {
        let count = estimates.len() as f64;
        Self {
            nll: estimates.iter().map(|estimate| estimate.nll).sum::<f64>() / count,
            variance: estimates.iter().map(|estimate| estimate.variance).sum::<f64>() / (count * count),
        }
    }

    pub fn estimate(self) -> stats::Estimate {
        stats::Estimate { value: self.nll, se: self.variance.sqrt() }
    }
}

/// Sampling was cut short. This is a bound on what the estimate would have been, and no estimate.
#[derive(Debug)]
pub struct Hopeless {
    pub nll_at_least: f64,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    hits: u64,
    draws: u64,
}

impl Tally {
    fn draw_while(
        &mut self,
        simulator: &impl Simulator,
        trial: usize,
        seed: Seed,
        unfinished: impl Fn(&Self) -> bool,
    ) {
        if unfinished(self) {
            let seed = seed.nth(trial as u64);
            simulator.with_trial(trial, |hits| {
                while unfinished(self) {
                    self.hits += u64::from(hits(seed.nth(self.draws)));
                    self.draws += 1;
                }
            });
        }
    }

    /// The estimate if all missing hits came at once: exact when none is missing, else a lower bound.
    fn estimate(self, wanted: u64) -> Nll {
        let terms = (wanted..self.draws + wanted - self.hits).map(|j| 1.0 / j as f64);
        let add = |sum: Nll, term: f64| Nll { nll: sum.nll + term, variance: sum.variance + term * term };
        terms.fold(Nll::default(), add)
    }
}

/// How many hits each trial is sampled to.
pub struct Allocation(Vec<u64>);

impl Allocation {
    /// The cheapest way to about the precision of `repeats` hits on every trial: hits go as
    /// sqrt(p(1 - p)). The guesses must not come from draws that the estimate uses.
    pub fn from_guesses(probabilities: &[f64], repeats: f64) -> Self {
        let guesses = || probabilities.iter().map(|p| p.clamp(1e-6, 0.95));
        let factor = repeats * guesses().map(|p| ((1.0 - p) / p).sqrt()).sum::<f64>()
            / guesses().map(|p| 1.0 - p).sum::<f64>();
        Self(guesses().map(|p| (factor * (p * (1.0 - p)).sqrt()).round().max(1.0) as u64).collect())
    }

    /// The same, with guesses from a short pilot run.
    pub fn from_pilot(simulator: &impl Simulator, repeats: f64, seed: Seed) -> Self {
        let (fewest, most) = ((2.0 * repeats) as u64 + 8, (20.0 * repeats) as u64 + 40);
        let guess = |trial| {
            let mut tally = Tally::default();
            tally.draw_while(simulator, trial, seed, |tally| {
                tally.draws < fewest || (tally.hits == 0 && tally.draws < most)
            });
            (tally.hits as f64 + 0.3) / (tally.draws as f64 + 1.0)
        };
        let guesses: Vec<f64> = (0..simulator.trials()).into_par_iter().with_max_len(1).map(guess).collect();
        Self::from_guesses(&guesses, repeats)
    }

    /// An estimate for each trial.
    pub fn estimate(&self, simulator: &impl Simulator, seed: Seed) -> Vec<Nll> {
        let mut tallies = vec![Tally::default(); self.0.len()];
        self.advance(simulator, seed, &mut tallies, u64::MAX)
    }

    /// The mean over trials, unless it turns out early to lie above `hopeless_nll`.
    pub fn estimate_or_give_up(
        &self,
        simulator: &impl Simulator,
        seed: Seed,
        hopeless_nll: f64,
    ) -> Result<Nll, Hopeless> {
        let mut tallies = vec![Tally::default(); self.0.len()];
        // All trials advance in step, so that when we stop cannot depend on the threads.
        let mut draws_a_hit = 32;
        loop {
            let so_far = Nll::mean(&self.advance(simulator, seed, &mut tallies, draws_a_hit));
            if tallies.iter().zip(&self.0).all(|(tally, &wanted)| tally.hits == wanted) {
                return Ok(so_far);
            }
            if so_far.nll > hopeless_nll {
                return Err(Hopeless { nll_at_least: so_far.nll });
            }
            draws_a_hit *= 4;
        }
    }

    fn advance(
        &self,
        simulator: &impl Simulator,
        seed: Seed,
        tallies: &mut [Tally],
        draws_a_hit: u64,
    ) -> Vec<Nll> {
        let advance = |(trial, (tally, &wanted)): (usize, (&mut Tally, &u64))| {
            let most_draws = wanted.saturating_mul(draws_a_hit);
            tally.draw_while(simulator, trial, seed, |tally| tally.hits < wanted && tally.draws < most_draws);
            tally.estimate(wanted)
        };
        tallies.par_iter_mut().zip(&self.0).enumerate().with_max_len(1).map(advance).collect()
    }
}

/// An estimate for each trial, after a pilot run.
pub fn score(simulator: &impl Simulator, repeats: f64, seed: Seed) -> Vec<Nll> {
    Allocation::from_pilot(simulator, repeats, seed.named("pilot")).estimate(simulator, seed.named("score"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    struct Coins {
        probabilities: Vec<f64>,
        draws: AtomicU64,
    }

    impl Coins {
        fn new(probabilities: &[f64], copies: usize) -> Self {
            Self { probabilities: probabilities.repeat(copies), draws: AtomicU64::new(0) }
        }
    }

    impl Simulator for Coins {
        fn trials(&self) -> usize {
            self.probabilities.len()
        }

        fn with_trial<T>(&self, trial: usize, work: impl FnOnce(&mut dyn FnMut(Seed) -> bool) -> T) -> T {
            work(&mut |seed| {
                self.draws.fetch_add(1, Relaxed);
                seed.uniform() < self.probabilities[trial]
            })
        }
    }

    fn assert_calibrated(estimates: &[Nll], truth: f64) {
        let mean = Nll::mean(estimates);
        assert!((mean.nll - truth).abs() < 3.5 * mean.estimate().se, "{mean:?} against {truth}");
        let scatter = estimates.iter().map(|estimate| (estimate.nll - truth).powi(2)).sum::<f64>();
        let claimed = estimates.iter().map(|estimate| estimate.variance).sum::<f64>();
        assert!((scatter / claimed - 1.0).abs() < 0.06, "variance ratio {}", scatter / claimed);
    }

    #[test]
    fn mean_and_variance_match_known_probabilities() {
        for (index, p) in [0.01_f64, 0.2, 0.7].into_iter().enumerate() {
            for hits in [1, 2, 10] {
                let coins = Coins::new(&[p], 20_000);
                let estimates =
                    Allocation(vec![hits; 20_000]).estimate(&coins, Seed::new(hits).nth(index as u64));
                assert_calibrated(&estimates, -p.ln());
            }
        }
    }

    #[test]
    fn a_pilot_brings_no_bias() {
        assert_calibrated(&score(&Coins::new(&[0.05], 20_000), 3.0, Seed::new(1)), -0.05_f64.ln());
    }

    #[test]
    fn allocation_beats_equal_repeats() {
        let probabilities = [0.002, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8];
        let (equal, allocated) = (Coins::new(&probabilities, 50), Coins::new(&probabilities, 50));
        let even = Nll::mean(&Allocation(vec![20; 400]).estimate(&equal, Seed::new(1)));
        let tuned = Nll::mean(&score(&allocated, 20.0, Seed::new(1)));
        let price = |estimate: Nll, coins: &Coins| estimate.variance * coins.draws.load(Relaxed) as f64;
        let informed = Coins::new(&probabilities, 50);
        let ideal = Allocation::from_guesses(&informed.probabilities, 20.0).estimate(&informed, Seed::new(1));
        assert!(price(Nll::mean(&ideal), &informed) < 0.6 * price(even, &equal));
        // A pilot costs draws, and its guesses are rough: it keeps about two thirds of that saving.
        assert!(price(tuned, &allocated) < 0.8 * price(even, &equal));
    }

    #[test]
    fn hopeless_parameters_stop_early_with_a_bound_and_good_ones_are_untouched() {
        let allocation = Allocation(vec![2; 100]);
        let never = Coins::new(&[0.0], 100);
        let bound = allocation.estimate_or_give_up(&never, Seed::new(1), 3.2).unwrap_err();
        assert!(bound.nll_at_least > 3.2 && never.draws.load(Relaxed) <= 100 * 64);

        let good = Coins::new(&[0.3, 0.3, 0.3, 0.002], 25);
        let whole = Nll::mean(&allocation.estimate(&good, Seed::new(1)));
        assert_eq!(allocation.estimate_or_give_up(&good, Seed::new(1), 3.2).unwrap(), whole);
    }
}
