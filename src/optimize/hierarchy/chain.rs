//! One chain: its schedule, and what it keeps.

use super::approximation::factored;
use super::person::Person;
use super::problem::{Hierarchy, Likelihood};
use super::saved;
use super::state::{State, along};
use super::warm_up::{FIRST_LOOKS, LATER_LOOKS};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::Seed;

/// A chain that has kept so many keeps every other one.
const MOST_SNAPSHOTS: usize = 160;
/// The approximations are reviewed at so many draws, and whenever those have doubled. Changes that grow ever rarer leave the
/// chain's limit as it is (Chimisov, Łatuszyński and Roberts, 2018).
const FIRST_REVIEW: usize = 32;

#[derive(Clone, Serialize, Deserialize)]
pub struct Draw {
    pub fixed: Vec<f64>,
    /// The lower Cholesky factor of the random coefficients' covariance.
    #[serde(with = "saved")]
    pub root: DMatrix<f64>,
}

/// A draw with everybody's random coefficients.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    pub fixed: Vec<f64>,
    /// By person.
    pub random: Vec<Vec<f64>>,
    pub(super) windows: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Chain {
    iteration: usize,
    #[serde(flatten)]
    state: State,
    pub draws: Vec<Draw>,
    pub snapshots: Vec<Snapshot>,
    /// By person, the mean gradient by the fixed coefficients: which way that person pulls them.
    pub scores: Vec<Vec<f64>>,
}

impl Chain {
    pub fn new(hierarchy: &Hierarchy, seed: Seed) -> Self {
        Self {
            iteration: 0,
            state: State::new(hierarchy, &mut seed.named("start").stream()),
            draws: Vec::new(),
            snapshots: Vec::new(),
            scores: vec![vec![0.0; hierarchy.fixed.len()]; hierarchy.rows.len()],
        }
    }

    /// Does one iteration. After so many of `warmup`, each gives a draw.
    pub fn advance(&mut self, hierarchy: &Hierarchy, likelihood: Likelihood, warmup: usize, seed: Seed) {
        let (iteration, seed) = (self.iteration, seed.nth(self.iteration as u64));
        self.iteration += 1;
        let Some(done) = iteration.checked_sub(FIRST_LOOKS) else {
            self.state.look(hierarchy, likelihood, iteration, seed);
            return self.state.climb(hierarchy);
        };
        if LATER_LOOKS.iter().any(|share| (share * warmup as f64) as usize == done) {
            self.state.look(hierarchy, likelihood, iteration, seed);
        }
        let gain = if done < warmup { (4.0 / (done + 10) as f64).powf(0.7) } else { 0.0 };
        let scores =
            self.state.iterate((hierarchy, likelihood), (gain, done < warmup && done % 4 == 0), seed);
        if done >= warmup {
            self.keep(scores);
        }
    }

    /// Does one iteration of each, with a seed of its own. Now and then they learn from each other where people have been.
    pub fn advance_all(
        chains: &mut [Self],
        hierarchy: &Hierarchy,
        likelihood: Likelihood,
        warmup: usize,
        seed: Seed,
    ) {
        let kept = chains[0].draws.len();
        let is_review = kept >= FIRST_REVIEW && kept.is_power_of_two();
        let seen = is_review.then(|| Vec::from_iter(chains.iter().flat_map(|own| own.snapshots.clone())));
        chains.par_iter_mut().enumerate().for_each(|(number, chain)| {
            let seed = seed.nth(number as u64);
            if let Some(seen) = &seen {
                chain.state.review(hierarchy, likelihood, seen, seed.named("review").nth(kept as u64));
            }
            chain.advance(hierarchy, likelihood, warmup, seed);
        });
    }

    /// The share of the work for a warm-up and so many draws that is done. It is 1 once they are there.
    pub fn share_done(&self, warmup: usize, draws: usize) -> f64 {
        const ITERATIONS_A_LOOK: usize = 15;
        let work =
            |iterations: usize| (iterations + (ITERATIONS_A_LOOK - 1) * iterations.min(FIRST_LOOKS)) as f64;
        let share = work(self.iteration) / work(FIRST_LOOKS + warmup + draws);
        if self.draws.len() < draws { share.min(0.99) } else { 1.0 }
    }

    fn keep(&mut self, scores: Vec<DVector<f64>>) {
        let State { fixed, population, people, .. } = &self.state;
        self.draws
            .push(Draw { fixed: fixed.clone(), root: factored(factored(population.clone()).inverse()).l() });
        let count = self.draws.len();
        for (means, score) in self.scores.iter_mut().zip(scores) {
            means.iter_mut().zip(&score).for_each(|(mean, own)| *mean += (own - *mean) / count as f64);
        }
        if count.is_multiple_of((count / MOST_SNAPSHOTS + 1).next_power_of_two()) {
            let (random, windows) = people.iter().map(|own| (own.random.clone(), own.window)).unzip();
            self.snapshots.push(Snapshot { fixed: fixed.clone(), random, windows });
        }
        if self.snapshots.len() >= MOST_SNAPSHOTS {
            self.snapshots = self.snapshots.drain(..).skip(1).step_by(2).collect();
        }
    }

    /// Which way other data would pull the fixed coefficients. If they came from the snapshot, and the
    /// likelihood is right, it is 0 on average.
    pub fn score_of(&self, hierarchy: &Hierarchy, likelihood: Likelihood, at: &Snapshot) -> Vec<f64> {
        let of = |person: &Person| {
            let own = hierarchy.evaluate(likelihood, person.index, &at.fixed, &at.random[person.index]);
            along(
                &person.approximations[at.windows[person.index]].marginal(&self.state.population),
                &own.gradient,
            )
        };
        self.state.people.iter().map(of).sum::<DVector<f64>>().data.into()
    }
}
