//! Adaptive importance sampling within a box, and chains of equally weighted draws from it.
//!
//! Unlike a sampler that walks, it also tells how much of the posterior the box holds. So modes that lie far
//! apart can be sampled in a box each, and still be weighed against each other.

mod mixture;
#[cfg(test)]
mod tests;

use crate::target::Target;
use mixture::Mixture;
use nalgebra::DVector;
use rand::RngExt;
use rand::seq::SliceRandom;
use stats::{Seed, effective_count, log_sum_exp, shares_of_logs};

pub struct Sampler<'a> {
    target: Target<'a>,
    mixture: Mixture,
    seed: Seed,
    /// Since the adaptation ended.
    pub points: Vec<DVector<f64>>,
    draws: Vec<Draw>,
    /// What those were drawn from, and the logarithm of how many from each.
    proposals: Vec<(Mixture, f64)>,
}

struct Draw {
    probits: DVector<f64>,
    log_density: f64,
    /// Of the density of draws here, from all proposals together.
    log_cover: f64,
}

impl<'a> Sampler<'a> {
    /// Climbs from each start, and adapts in rounds of so many draws, or more in many dimensions. `axis` is that
    /// of the longest ridge.
    pub fn adapt(target: Target<'a>, starts: &[DVector<f64>], axis: usize, round: usize, seed: Seed) -> Self {
        const ROUNDS: std::ops::Range<u64> = 3..8;
        const GOOD_SHARE: f64 = 0.25;
        let round = (round as f64 * mixture::growth(target.lower.len())) as usize;
        let mixture = Mixture::around(&Vec::from_iter(starts.iter().map(|start| target.climb(start))), axis);
        let mut sampler =
            Self { target, mixture, seed, points: Vec::new(), draws: Vec::new(), proposals: Vec::new() };
        let (mut all, mut weights) = (Vec::new(), Vec::new());
        for number in 1..=ROUNDS.end {
            let (probits, log_ratios) = sampler.propose(round, seed.named("adapt").nth(number));
            // One huge weight must not pull every component onto its point.
            let cap = (round as f64).sqrt().recip();
            let shares: Vec<f64> =
                shares_of_logs(&log_ratios).into_iter().map(|share| share.min(cap)).collect();
            let count = effective_count(&shares);
            all.extend(probits);
            weights.extend(shares.into_iter().map(|share| share * count));
            (0..2).for_each(|_| sampler.mixture.learn(&all, &weights));
            if number >= ROUNDS.start && count > GOOD_SHARE * round as f64 {
                break;
            }
        }
        sampler
    }

    fn propose(&self, count: usize, seed: Seed) -> (Vec<DVector<f64>>, Vec<f64>) {
        let mut random = seed.stream();
        let probits: Vec<_> = (0..count).map(|_| self.mixture.draw(&mut random)).collect();
        let ratio = |(probits, density): (&DVector<f64>, f64)| density - self.mixture.log_density(probits);
        let log_ratios = probits.iter().zip(self.target.log_densities(&probits)).map(ratio).collect();
        (probits, log_ratios)
    }

    pub fn draw(&mut self, count: usize) {
        self.draw_from(self.mixture.clone(), count);
    }

    /// Draws around a point that weighs too much, since the mixture has neglected the place (Raftery and Bao, 2010).
    pub fn draw_around(&mut self, point: usize, count: usize) {
        self.draw_from(self.mixture.patch(&self.draws[point].probits), count);
    }

    fn draw_from(&mut self, mixture: Mixture, count: usize) {
        let (mut random, log_count) = (self.seed.nth(self.points.len() as u64).stream(), (count as f64).ln());
        for Draw { probits, log_cover, .. } in &mut self.draws {
            *log_cover = log_sum_exp(&[*log_cover, log_count + mixture.log_density(probits)]);
        }
        let new: Vec<_> = (0..count).map(|_| mixture.draw(&mut random)).collect();
        self.proposals.push((mixture, log_count));
        for (log_density, probits) in self.target.log_densities(&new).into_iter().zip(new) {
            let covers =
                self.proposals.iter().map(|(mixture, log_count)| log_count + mixture.log_density(&probits));
            let log_cover = log_sum_exp(&Vec::from_iter(covers));
            self.points.push(self.target.point(&probits));
            self.draws.push(Draw { probits, log_density, log_cover });
        }
    }

    /// By point. Their exponentials add up to the box's evidence, but for a factor that every box shares.
    pub fn log_weights(&self) -> Vec<f64> {
        self.draws.iter().map(|draw| draw.log_density - draw.log_cover).collect()
    }
}

/// Each chain resamples its own share of the weighted points, in a random order. The copies of a heavy point
/// stay side by side, where R-hat and the effective sample size see them. Gives indices into the weights.
pub fn chains(weights: &[f64], count: usize, length: usize, seed: Seed) -> Vec<Vec<usize>> {
    let (mut random, mut order) = (seed.stream(), Vec::from_iter(0..weights.len()));
    order.shuffle(&mut random);
    let resample = |own: &[usize]| {
        let add = |sum: &mut f64, &at: &usize| {
            *sum += weights[at];
            Some(*sum)
        };
        let (sums, offset): (Vec<f64>, f64) = (own.iter().scan(0.0, add).collect(), random.random());
        let step = sums[own.len() - 1] / length as f64;
        (0..length)
            .map(|kept| own[sums.partition_point(|&sum| sum < (kept as f64 + offset) * step)])
            .collect()
    };
    order.chunks_exact(weights.len() / count).take(count).map(resample).collect()
}
