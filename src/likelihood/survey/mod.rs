//! The gradient and Fisher information of the log-likelihood, from simulations alone.
//!
//! A trial adds (derivative of p) / p to the gradient. The derivative comes from pairs of searches
//! shifted in opposite, random directions, and p from searches that are not shifted. The derivatives
//! of all moves sum to zero however large the shift, so at the true parameters the expected gradient
//! is zero too: large shifts buy precision without the bias of a smoothed likelihood.

mod probe;

use super::Observation;
use crate::gaussian::{invert, map_eigenvalues};
use crate::model::{Limit, Planner};
use crate::seed::Seed;
use nalgebra::{DMatrix, DVector};
use probe::{Batch, Counts, Derivative, Effects, Probe, SEARCHES_A_BLOCK, SETUP_WORK};
use rayon::prelude::*;

/// Planners as a function of real coordinates.
pub struct Family<'a> {
    pub planner: &'a (dyn Fn(&[f64]) -> Planner + Sync),
    /// The largest useful shift of each coordinate.
    pub reach: DVector<f64>,
}

/// A noisy quadratic picture of a log-likelihood.
#[derive(Clone, Debug)]
pub struct Slope {
    /// The running mean of the points explored, which is where the means of the simulations belong.
    pub at: DVector<f64>,
    /// Only roughly unbiased: fit to rank points, never to be reported.
    pub log_likelihood: f64,
    pub log_likelihood_variance: f64,
    pub gradient: DVector<f64>,
    /// The Monte Carlo covariance of the gradient.
    pub gradient_noise: DMatrix<f64>,
    /// The expected Fisher information, plus `information_noise`.
    noisy_information: DMatrix<f64>,
    information_noise: DMatrix<f64>,
}

impl Slope {
    fn flat(at: DVector<f64>) -> Self {
        let zeros = || DMatrix::zeros(at.len(), at.len());
        Self {
            log_likelihood: 0.0,
            log_likelihood_variance: 0.0,
            gradient: DVector::zeros(at.len()),
            gradient_noise: zeros(),
            noisy_information: zeros(),
            information_noise: zeros(),
            at,
        }
    }

    /// The expected Fisher information. Removing less than all of the noise leaves it too large, but steadier.
    pub fn information(&self, noise_removed: f64) -> DMatrix<f64> {
        // Negative eigenvalues are cut where all directions are equally noisy, so that a noisy one
        // cannot spoil a clear one.
        let root = map_eigenvalues(self.noisy_information.clone(), |value| value.max(1e-9).sqrt());
        let inverse_root = invert(root.clone());
        let signal = &self.noisy_information - &self.information_noise * noise_removed;
        &root * map_eigenvalues(&inverse_root * signal * &inverse_root, |value| value.max(0.0)) * &root
    }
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

/// Until unshifted searches have played a square about this often, the shifted ones stand in.
const BORROWED_HITS: f64 = 4.0;
/// A move that only shifted searches play would get a huge weight, so its probability is taken to be
/// at least this share of what all searches show.
const LEAST_SHARE: f64 = 0.5;
/// Each direction is shifted so far that it changes log probabilities with this variance.
const SHIFT_INFORMATION: f64 = 0.06;
/// The weight of the latest round in the shape of the shifts.
const SHAPE_WEIGHT: f64 = 0.25;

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
        for (old, new) in self.moves.iter_mut().zip(&other.moves) {
            blend(&mut old.at_centre, new.at_centre, weight);
            blend(&mut old.around, new.around, weight);
        }
        for (old, new) in self.derivatives.as_flattened_mut().iter_mut().zip(other.derivatives.as_flattened())
        {
            *old += weight as f32 * (new - *old);
        }
        self.thinness = (1.0 - weight).powi(2) * self.thinness + weight * weight * other.thinness;
        blend(&mut self.persistence, other.persistence, weight);
    }

    fn search_cost(&self, mean_limit: f64) -> f64 {
        SETUP_WORK + mean_limit * self.persistence
    }

    /// The chance that an unshifted search plays a square.
    fn search_probability(&self, square: usize) -> f64 {
        let Counts { at_centre, around } = self.moves[square];
        let pooled = (at_centre + around) / SEARCHES_A_BLOCK;
        let borrowed = BORROWED_HITS * self.thinness;
        pooled * ((at_centre + borrowed) / (pooled + borrowed)).max(LEAST_SHARE)
    }

    /// Roughly the Monte Carlo variance of that chance.
    fn search_variance(&self, searched: f64) -> f64 {
        let own_share = searched / (searched + BORROWED_HITS * self.thinness);
        let shifted_share = (1.0 - own_share * own_share) / (SEARCHES_A_BLOCK - 1.0);
        searched * (1.0 - searched) * self.thinness * (own_share * own_share + shifted_share)
    }
}

/// What simulations at and near a moving point have shown, as running means.
#[derive(Clone)]
pub struct Survey<'a> {
    observations: &'a [Observation],
    family: &'a Family<'a>,
    slope: Slope,
    /// Empty before the first round.
    tallies: Vec<Tally>,
    /// A steady running mean of the information in one trial, which shapes the shifts.
    sensitivity: DMatrix<f64>,
}

impl<'a> Survey<'a> {
    pub fn new(observations: &'a [Observation], family: &'a Family<'a>) -> Self {
        // Until more is known, each coordinate is shifted by about half its reach.
        let sensitivity =
            DMatrix::from_diagonal(&family.reach.map(|reach| 3.0 * SHIFT_INFORMATION / (reach * reach)));
        Self {
            observations,
            family,
            slope: Slope::flat(DVector::zeros(family.reach.len())),
            tallies: Vec::new(),
            sensitivity,
        }
    }

    /// Shifts are longest in the directions that change the moves least, such as all weights together.
    fn probe<'p>(&self, point: &'p [f64], effects: &'p Effects) -> Probe<'p>
    where
        'a: 'p,
    {
        let axes = &effects.shifted_axes;
        let limit = DMatrix::from_diagonal(&self.family.reach.map(|reach| reach.powi(-2)));
        let precision =
            (&self.sensitivity / SHIFT_INFORMATION + limit).select_rows(axes).select_columns(axes);
        let inverse_shape = map_eigenvalues(precision, f64::sqrt);
        Probe { family: self.family, point, effects, shape: invert(inverse_shape.clone()), inverse_shape }
    }

    /// Spends about `work` iterations a trial at `point`, and gives them `weight` in the means.
    /// Returns the work planned, which is more if `work` would not give each trial one block.
    pub fn explore(&mut self, point: &DVector<f64>, work: f64, weight: f64, seed: Seed) -> f64 {
        let effects = Effects::at(self.family, point.as_slice());
        let probe = self.probe(point.as_slice(), &effects);
        let mean_limit = match effects.centre.limit {
            Limit::Geometric(stop_prob) => stop_prob.recip(),
            Limit::Fixed(iterations) => iterations.into(),
        };
        let blocks = self.allocate(work, mean_limit, effects.centre.lapse_rate, seed.named("rounding"));
        let simulate = |trial: usize| {
            Tally::from_batch(
                probe.run(&self.observations[trial], blocks[trial], seed.nth(trial as u64)),
                mean_limit,
            )
        };
        let mut at = point.clone();
        if self.tallies.is_empty() {
            self.tallies = (0..blocks.len()).into_par_iter().with_max_len(1).map(simulate).collect();
        } else {
            at = self.slope.at.lerp(point, weight);
            let tallies = self.tallies.par_iter_mut().enumerate().with_max_len(1);
            tallies.for_each(|(trial, tally)| tally.blend(&simulate(trial), weight));
        }
        self.slope = self.measure_slope(at);
        let sensitivity = self.slope.information(1.0) / blocks.len() as f64;
        self.sensitivity += SHAPE_WEIGHT * (sensitivity - &self.sensitivity);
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

    /// A rough probability for each observed move.
    pub fn probabilities(&self) -> Vec<f64> {
        let lapse_rate = (self.family.planner)(self.slope.at.as_slice()).lapse_rate;
        let probability = |(tally, Observation { position, played }): (&Tally, &Observation)| {
            (1.0 - lapse_rate) * tally.search_probability(played.index())
                + lapse_rate / position.empty_squares().len() as f64
        };
        self.tallies.iter().zip(self.observations).map(probability).collect()
    }

    pub fn slope(&self) -> &Slope {
        &self.slope
    }

    fn measure_slope(&self, at: DVector<f64>) -> Slope {
        let axes = at.len();
        let effects = Effects::at(self.family, at.as_slice());
        let lapse_rate = effects.centre.lapse_rate;
        let mut slope = Slope::flat(at);
        let (mut derivative, mut noise) = (DVector::zeros(axes), DVector::zeros(axes));
        for (tally, Observation { position, played }) in self.tallies.iter().zip(self.observations) {
            let uniform = (position.empty_squares().len() as f64).recip();
            for square in position.empty_squares().iter() {
                let searched = tally.search_probability(square.index());
                let probability = (1.0 - lapse_rate) * searched + lapse_rate * uniform;
                for (axis, halves) in tally.derivatives[square.index() * axes..][..axes].iter().enumerate() {
                    let [first, second] = halves.map(|half| (1.0 - lapse_rate) * f64::from(half) / 2.0);
                    derivative[axis] = first + second + (uniform - searched) * effects.lapse_slopes[axis];
                    noise[axis] = first - second;
                }
                slope.noisy_information.ger(probability.recip(), &derivative, &derivative, 1.0);
                slope.information_noise.ger(probability.recip(), &noise, &noise, 1.0);
                if square == *played {
                    // Noise lowers a logarithm by about half its variance, more so in a thinner survey.
                    let variance = tally.search_variance(searched) / (probability * probability);
                    slope.log_likelihood += probability.ln() + variance / 2.0;
                    slope.log_likelihood_variance += variance;
                    slope.gradient.axpy(probability.recip(), &derivative, 1.0);
                    slope.gradient_noise.ger(probability.powi(-2), &noise, &noise, 1.0);
                }
            }
        }
        slope
    }
}
