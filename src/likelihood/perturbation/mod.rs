//! The gradient and Fisher information of the log-likelihood, from simulations alone: a
//! simultaneous-perturbation estimate (Spall, 1992).
//!
//! A trial adds (derivative of p) / p to the gradient. The derivative comes from pairs of searches
//! shifted in opposite, random directions, and p from searches that are not shifted. The derivatives
//! of all moves sum to zero however large the shift, so at the true parameters the expected gradient
//! is zero too: large shifts buy precision with little of the bias of a smoothed likelihood.

mod perturbed;
mod tally;
#[cfg(test)]
mod tests;

use crate::Family;
use game::Observation;
use nalgebra::{DMatrix, DVector};
use perturbed::{Effects, Perturbed};
use rayon::prelude::*;
use stats::gaussian::{invert, map_eigenvalues};
use stats::{Score, Seed, Surface};
use tally::{SEARCHES_A_BLOCK, SETUP_WORK, Tally, calibrate};

/// With fewer searches a trial behind the means, too many moves go unseen, and the gradient is biased
/// towards large weights and lapses.
const FEWEST_SEARCHES: f64 = 150.0;
/// Each direction is shifted so far that it changes log probabilities with this variance.
const SHIFT_INFORMATION: f64 = 0.06;
/// The weight of the latest round in the shape of the shifts.
const SHAPE_WEIGHT: f64 = 0.25;

/// What simulations at and near a moving point have shown, as running means.
#[derive(Clone)]
pub struct Perturbation<'a> {
    observations: &'a [Observation],
    family: &'a Family<'a>,
    score: Score,
    /// Empty before the first round.
    tallies: Vec<Tally>,
    /// A steady running mean of the information in one trial, which shapes the shifts.
    sensitivity: DMatrix<f64>,
}

impl<'a> Perturbation<'a> {
    pub fn new(observations: &'a [Observation], family: &'a Family<'a>) -> Self {
        // Until more is known, each coordinate is shifted by about half its reach.
        let sensitivity =
            DMatrix::from_diagonal(&family.reach.map(|reach| 3.0 * SHIFT_INFORMATION / (reach * reach)));
        let score = Score::flat(DVector::zeros(family.reach.len()));
        Self { observations, family, score, tallies: Vec::new(), sensitivity }
    }

    /// Shifts are longest in the directions that change the moves least, such as all weights together.
    fn inverse_shape(&self, axes: &[usize]) -> DMatrix<f64> {
        let limit = DMatrix::from_diagonal(&self.family.reach.map(|reach| reach.powi(-2)));
        let precision = &self.sensitivity / SHIFT_INFORMATION + limit;
        map_eigenvalues(precision.select_rows(axes).select_columns(axes), f64::sqrt)
    }

    /// Blocks by trial, so as to give the gradient the least variance: rare moves and cheap
    /// searches get more.
    fn allocate(&self, work: f64, mean_work: f64, lapse_rate: f64, seed: Seed) -> Vec<usize> {
        let spread_and_cost = |trial: usize| {
            let Some(tally) = self.tallies.get(trial) else { return (1.0, SETUP_WORK + mean_work) };
            let Observation { position, played, .. } = &self.observations[trial];
            // Half a hit more, so that a move not yet seen is looked for.
            let searched = tally.probabilities[played.index()] + 0.5 * tally.inverse_ess / SEARCHES_A_BLOCK;
            let probability = searched + lapse_rate / position.empty_squares().len() as f64;
            (searched.sqrt() / probability, tally.search_cost(mean_work))
        };
        let trials: Vec<(f64, f64)> = (0..self.observations.len()).map(spread_and_cost).collect();
        let total: f64 = trials.iter().map(|(spread, cost)| spread * cost.sqrt()).sum();
        let factor = work * trials.len() as f64 / (SEARCHES_A_BLOCK * total);
        let blocks = |(trial, (spread, cost)): (usize, &(f64, f64))| {
            ((factor * spread / cost.sqrt() + seed.nth(trial as u64).uniform()) as usize).max(1)
        };
        trials.iter().enumerate().map(blocks).collect()
    }

    /// A rough probability for each observed move.
    pub fn probabilities(&self) -> Vec<f64> {
        let lapse_rate = (self.family.planner)(self.score.at.as_slice()).lapse_rate;
        let probability = |(tally, Observation { position, played, .. }): (&Tally, &Observation)| {
            (1.0 - lapse_rate) * tally.probabilities[played.index()]
                + lapse_rate / position.empty_squares().len() as f64
        };
        self.tallies.iter().zip(self.observations).map(probability).collect()
    }

    fn measure_score(&self, at: DVector<f64>) -> Score {
        let axes = at.len();
        let effects = Effects::at(self.family, at.as_slice());
        let lapse_rate = effects.centre.lapse_rate;
        let mut score = Score::flat(at);
        let (mut derivative, mut noise) = (DVector::zeros(axes), DVector::zeros(axes));
        for (tally, Observation { position, played, .. }) in self.tallies.iter().zip(self.observations) {
            let uniform = (position.empty_squares().len() as f64).recip();
            for square in position.empty_squares().iter() {
                let searched = tally.probabilities[square.index()];
                let probability = (1.0 - lapse_rate) * searched + lapse_rate * uniform;
                for (axis, halves) in tally.derivatives[square.index() * axes..][..axes].iter().enumerate() {
                    let [first, second] = halves.map(|half| (1.0 - lapse_rate) * f64::from(half) / 2.0);
                    derivative[axis] = first + second + (uniform - searched) * effects.lapse_slopes[axis];
                    noise[axis] = first - second;
                }
                score.noisy_information.ger(probability.recip(), &derivative, &derivative, 1.0);
                score.information_noise.ger(probability.recip(), &noise, &noise, 1.0);
                if square == *played {
                    // Noise lowers a logarithm by about half its variance, more so in a smaller sample.
                    let variance = tally.variance(searched) / (probability * probability);
                    score.log_likelihood += probability.ln() + variance / 2.0;
                    score.log_likelihood_variance += variance;
                    score.gradient.axpy(probability.recip(), &derivative, 1.0);
                    score.gradient_noise.ger(probability.powi(-2), &noise, &noise, 1.0);
                }
            }
        }
        score
    }
}

impl Surface for Perturbation<'_> {
    /// Spends about `work` iterations a trial at `point`, and returns what it did spend. The result
    /// gets `weight` in the means, or less if it rests on few searches.
    fn explore(&mut self, point: &DVector<f64>, work: f64, weight: f64, seed: Seed) -> f64 {
        let effects = Effects::at(self.family, point.as_slice());
        let inverse_shape = self.inverse_shape(&effects.shifted_axes);
        let (family, shape) = (self.family, invert(inverse_shape.clone()));
        let perturbed =
            Perturbed { family, point: point.as_slice(), effects: &effects, shape, inverse_shape };
        let mean_work = effects.centre.mean_work();
        let first_work = FEWEST_SEARCHES / 2.0 * (SETUP_WORK + mean_work);
        let work = if self.tallies.is_empty() { work.max(first_work) } else { work };
        let blocks = self.allocate(work, mean_work, effects.centre.lapse_rate, seed.named("rounding"));
        let searches = SEARCHES_A_BLOCK * blocks.iter().sum::<usize>() as f64 / blocks.len() as f64;
        let weight = weight.min(2.0 * searches / (FEWEST_SEARCHES + searches));
        let simulate = |trial: usize, so_far: Option<&Tally>| {
            let expected = |square| so_far.map_or(0.0, |tally| tally.probabilities[square]);
            perturbed.run(&self.observations[trial], blocks[trial], expected, seed.nth(trial as u64))
        };
        let mut at = point.clone();
        if self.tallies.is_empty() {
            let trials = (0..blocks.len()).into_par_iter().with_max_len(1);
            self.tallies = trials.map(|trial| simulate(trial, None)).collect();
        } else {
            at = self.score.at.lerp(point, weight);
            let tallies = self.tallies.par_iter_mut().enumerate().with_max_len(1);
            tallies.for_each(|(trial, tally)| tally.blend(&simulate(trial, Some(tally)), weight));
        }
        calibrate(&mut self.tallies);
        self.score = self.measure_score(at);
        let sensitivity = self.score.information(1.0) / blocks.len() as f64;
        self.sensitivity += SHAPE_WEIGHT * (sensitivity - &self.sensitivity);
        let cost = |(tally, &blocks): (&Tally, &usize)| {
            blocks as f64 * SEARCHES_A_BLOCK * tally.search_cost(mean_work)
        };
        self.tallies.iter().zip(&blocks).map(cost).sum::<f64>() / blocks.len() as f64
    }

    fn score(&self) -> &Score {
        &self.score
    }
}
