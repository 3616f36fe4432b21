//! The gradient and Fisher information of the log-likelihood, from simulations alone.
//!
//! A trial adds (derivative of p) / p to the gradient. The derivative comes from pairs of searches
//! shifted in opposite, random directions, and p from searches that are not shifted. The derivatives
//! of all moves sum to zero however large the shift, so at the true parameters the expected gradient
//! is zero too: large shifts buy precision without the bias of a smoothed likelihood.

mod probe;

use super::Observation;
use crate::model::{Limit, Planner};
use crate::seed::Seed;
use nalgebra::{DMatrix, DVector};
use probe::{Batch, Counts, Derivative, Probe, SEARCHES_A_BLOCK, SETUP_WORK};
use rayon::prelude::*;

/// Planners as a function of real coordinates.
pub struct Family<'a> {
    pub planner: &'a (dyn Fn(&[f64]) -> Planner + Sync),
    /// How far each coordinate is shifted.
    pub steps: Vec<f64>,
}

/// A noisy quadratic picture of a log-likelihood.
#[derive(Clone, Debug)]
pub struct Slope {
    pub at: DVector<f64>,
    /// Rough, and biased by its noise: fit only to rank points that lie far apart.
    pub log_likelihood: f64,
    pub gradient: DVector<f64>,
    /// The Monte Carlo variance of each entry of the gradient.
    pub gradient_noise: DVector<f64>,
    /// The expected Fisher information, with `information_noise` still on its diagonal.
    pub noisy_information: DMatrix<f64>,
    pub information_noise: DVector<f64>,
}

/// Running means for one trial.
#[derive(Clone)]
struct Tally {
    /// By square, as counts a block.
    moves: Vec<Counts>,
    derivatives: Vec<Derivative>,
    /// One over the number of blocks that the means are worth.
    thinness: f64,
    /// Iterations taken, as a share of those allowed: low where the search soon settles.
    persistence: f64,
}

fn blend(old: &mut f64, new: f64, weight: f64) {
    *old += weight * (new - *old);
}

impl Tally {
    fn from_batch(batch: Batch, mean_limit: f64) -> Self {
        let blocks = batch.blocks as f64;
        let a_block =
            |counts: &Counts| Counts { at_centre: counts.at_centre / blocks, around: counts.around / blocks };
        Self {
            moves: batch.moves.iter().map(a_block).collect(),
            derivatives: batch.derivatives,
            thinness: blocks.recip(),
            persistence: batch.iterations / (blocks * SEARCHES_A_BLOCK * mean_limit),
        }
    }

    fn blend(&mut self, other: &Self, weight: f64) {
        let blend_variance = |old: f64, new: f64| (1.0 - weight).powi(2) * old + weight * weight * new;
        for (old, new) in self.moves.iter_mut().zip(&other.moves) {
            blend(&mut old.at_centre, new.at_centre, weight);
            blend(&mut old.around, new.around, weight);
        }
        for (old, new) in self.derivatives.iter_mut().zip(&other.derivatives) {
            old.mean += weight as f32 * (new.mean - old.mean);
            old.variance = blend_variance(old.variance.into(), new.variance.into()) as f32;
        }
        self.thinness = blend_variance(self.thinness, other.thinness);
        blend(&mut self.persistence, other.persistence, weight);
    }

    fn search_cost(&self, mean_limit: f64) -> f64 {
        SETUP_WORK + mean_limit * self.persistence
    }

    /// The chance that an unshifted search plays a square. Until that has been seen a few times, the
    /// more numerous shifted searches stand in.
    fn search_probability(&self, square: usize) -> f64 {
        const BORROWED_HITS: f64 = 4.0;
        let Counts { at_centre, around } = self.moves[square];
        let pooled = (at_centre + around) / SEARCHES_A_BLOCK;
        let borrowed = BORROWED_HITS * self.thinness;
        pooled * (at_centre + borrowed) / (pooled + borrowed)
    }
}

/// What simulations at and near a moving point have shown, as running means.
#[derive(Clone)]
pub struct Survey<'a> {
    observations: &'a [Observation],
    family: &'a Family<'a>,
    /// The running mean of the points, which is where the means of the simulations belong.
    at: DVector<f64>,
    /// Empty before the first round.
    tallies: Vec<Tally>,
}

impl<'a> Survey<'a> {
    pub fn new(observations: &'a [Observation], family: &'a Family<'a>) -> Self {
        Self { observations, family, at: DVector::zeros(family.steps.len()), tallies: Vec::new() }
    }

    /// Spends about `work` iterations a trial at `point`, and gives them `weight` in the means.
    /// Returns the work planned, which is more if `work` would not give each trial one block.
    pub fn explore(&mut self, point: &DVector<f64>, work: f64, weight: f64, seed: Seed) -> f64 {
        let probe = Probe::new(self.family, point.as_slice());
        let mean_limit = match probe.centre.limit {
            Limit::Geometric(stop_prob) => stop_prob.recip(),
            Limit::Fixed(iterations) => iterations.into(),
        };
        let blocks = self.allocate(work, mean_limit, probe.centre.lapse_rate, seed.named("rounding"));
        let simulate = |trial: usize| {
            Tally::from_batch(
                probe.run(&self.observations[trial], blocks[trial], seed.nth(trial as u64)),
                mean_limit,
            )
        };
        if self.tallies.is_empty() {
            self.at = point.clone();
            self.tallies = (0..blocks.len()).into_par_iter().with_max_len(1).map(simulate).collect();
        } else {
            self.at += weight * (point - &self.at);
            let tallies = self.tallies.par_iter_mut().enumerate().with_max_len(1);
            tallies.for_each(|(trial, tally)| tally.blend(&simulate(trial), weight));
        }
        let cost = |(tally, &blocks): (&Tally, &usize)| {
            blocks as f64 * SEARCHES_A_BLOCK * tally.search_cost(mean_limit)
        };
        self.tallies.iter().zip(&blocks).map(cost).sum::<f64>() / blocks.len() as f64
    }

    /// Blocks by trial, so as to give the gradient the least variance: rare moves and cheap
    /// searches get more.
    fn allocate(&self, work: f64, mean_limit: f64, lapse_rate: f64, seed: Seed) -> Vec<usize> {
        let spread_and_cost = |trial: usize| {
            let Some(tally) = self.tallies.get(trial) else { return (1.0, SETUP_WORK + mean_limit) };
            let Observation { position, played } = &self.observations[trial];
            // Half a hit more, so that a move not yet seen is looked for.
            let searched = tally.search_probability(played.index()) + 0.5 * tally.thinness / SEARCHES_A_BLOCK;
            let probability = searched + lapse_rate / position.empty_squares().len() as f64;
            (searched.sqrt() / probability, tally.search_cost(mean_limit))
        };
        let trials: Vec<(f64, f64)> = (0..self.observations.len()).map(spread_and_cost).collect();
        let total: f64 = trials.iter().map(|(spread, cost)| spread * cost.sqrt()).sum();
        let factor = work * trials.len() as f64 / (SEARCHES_A_BLOCK * total);
        let blocks = |(trial, (spread, cost)): (usize, &(f64, f64))| {
            ((factor * spread / cost.sqrt() + seed.nth(trial as u64).uniform()) as usize).max(1)
        };
        trials.iter().enumerate().map(blocks).collect()
    }

    /// Averages in a survey of the same trials.
    pub fn absorb(&mut self, other: &Self, weight: f64) {
        self.at += weight * (&other.at - &self.at);
        self.tallies.iter_mut().zip(&other.tallies).for_each(|(tally, other)| tally.blend(other, weight));
    }

    /// A rough probability for each observed move.
    pub fn probabilities(&self) -> Vec<f64> {
        let lapse_rate = (self.family.planner)(self.at.as_slice()).lapse_rate;
        let probability = |(tally, Observation { position, played }): (&Tally, &Observation)| {
            (1.0 - lapse_rate) * tally.search_probability(played.index())
                + lapse_rate / position.empty_squares().len() as f64
        };
        self.tallies.iter().zip(self.observations).map(probability).collect()
    }

    pub fn slope(&self) -> Slope {
        let axes = self.at.len();
        let probe = Probe::new(self.family, self.at.as_slice());
        let lapse_rate = probe.centre.lapse_rate;
        let mut slope = Slope {
            at: self.at.clone(),
            log_likelihood: 0.0,
            gradient: DVector::zeros(axes),
            gradient_noise: DVector::zeros(axes),
            noisy_information: DMatrix::zeros(axes, axes),
            information_noise: DVector::zeros(axes),
        };
        let (mut derivative, mut noise) = (DVector::zeros(axes), DVector::zeros(axes));
        for (tally, Observation { position, played }) in self.tallies.iter().zip(self.observations) {
            let uniform = (position.empty_squares().len() as f64).recip();
            for square in position.empty_squares().iter() {
                let searched = tally.search_probability(square.index());
                let probability = (1.0 - lapse_rate) * searched + lapse_rate * uniform;
                for (axis, estimate) in tally.derivatives[square.index() * axes..][..axes].iter().enumerate()
                {
                    derivative[axis] = (1.0 - lapse_rate) * f64::from(estimate.mean)
                        + (uniform - searched) * probe.lapse_slopes[axis];
                    noise[axis] = (1.0 - lapse_rate).powi(2) * f64::from(estimate.variance);
                }
                slope.noisy_information.ger(probability.recip(), &derivative, &derivative, 1.0);
                slope.information_noise.axpy(probability.recip(), &noise, 1.0);
                if square == *played {
                    slope.log_likelihood += probability.ln();
                    slope.gradient.axpy(probability.recip(), &derivative, 1.0);
                    slope.gradient_noise.axpy(probability.powi(-2), &noise, 1.0);
                }
            }
        }
        slope
    }
}
