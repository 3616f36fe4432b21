//! The simulations of one trial in one round.

use super::tally::{Counts, Derivative, SEARCHES_A_BLOCK, Tally};
use crate::Family;
use game::Observation;
use model::{Limit, Planner, Sampler, Search};
use nalgebra::{DMatrix, DVector};
use stats::Seed;

/// How each coordinate acts on the planner near one point.
pub struct Effects {
    pub centre: Planner,
    pub lapse_slopes: Vec<f64>,
    stop_slopes: Vec<f64>,
    /// The coordinates that act on more than the lapse rate and the stop probability, whose
    /// derivatives need no second search.
    pub shifted_axes: Vec<usize>,
}

fn stop_prob(planner: &Planner) -> f64 {
    match planner.limit {
        Limit::Geometric(stop_prob) => stop_prob,
        Limit::Fixed(_) => 0.0,
    }
}

impl Effects {
    /// Nearer to 1, second iterations become too rare to show what they would change.
    const HIGHEST_STOP_PROB: f64 = 0.9;

    pub fn at(family: &Family, point: &[f64]) -> Self {
        const NUDGE: f64 = 1e-6;
        let mut centre = (family.planner)(point);
        if let Limit::Geometric(stop_prob) = &mut centre.limit {
            *stop_prob = stop_prob.min(Self::HIGHEST_STOP_PROB);
        }
        let mut effects =
            Self { centre, lapse_slopes: Vec::new(), stop_slopes: Vec::new(), shifted_axes: Vec::new() };
        for axis in 0..point.len() {
            let pair = |distance: f64| {
                [-distance, distance].map(|nudge| {
                    let mut nudged = point.to_vec();
                    nudged[axis] += nudge;
                    (family.planner)(&nudged)
                })
            };
            let [below, above] = pair(NUDGE);
            effects.lapse_slopes.push((above.lapse_rate - below.lapse_rate) / (2.0 * NUDGE));
            effects.stop_slopes.push((stop_prob(&above) - stop_prob(&below)) / (2.0 * NUDGE));
            // A count of iterations moves only in whole steps.
            let [below, above] = pair(family.reach[axis]);
            let limit = if stop_prob(&above) > 0.0 { below.limit } else { above.limit };
            if (Planner { lapse_rate: below.lapse_rate, limit, ..above }) != below {
                effects.shifted_axes.push(axis);
            }
        }
        effects
    }
}

/// One bit of the seed for each of the first 64 axes, and a further seed for each further 64.
pub fn random_sign(seed: Seed, axis: usize) -> f64 {
    let word = if axis < 64 { seed } else { seed.nth(axis as u64 / 64) };
    if word.bits() >> (axis % 64) & 1 == 1 { 1.0 } else { -1.0 }
}

pub struct Perturbed<'a> {
    pub family: &'a Family<'a>,
    pub point: &'a [f64],
    pub effects: &'a Effects,
    /// Over the shifted axes. A pair is shifted by this times a vector of random signs.
    pub shape: DMatrix<f64>,
    pub inverse_shape: DMatrix<f64>,
}

impl Perturbed<'_> {
    /// `expected` guesses each square's probability, from earlier rounds.
    pub fn run(
        &self,
        observation: &Observation,
        blocks: usize,
        expected: impl Fn(usize) -> f64,
        seed: Seed,
    ) -> Tally {
        let Effects { centre, shifted_axes, .. } = self.effects;
        let (squares, axes) = (observation.position.rules().square_count(), self.point.len());
        let (mut moves, mut derivatives) = (vec![Counts::default(); squares], vec![[0.0; 2]; squares * axes]);
        let (mut work, mut stop_scores) = (0.0, vec![[0.0; 2]; squares]);
        let searches = blocks as f64 * SEARCHES_A_BLOCK;
        let mut note = |search: &Search, limit, half: usize| {
            work += f64::from(search.iterations) * centre.iteration_work();
            stop_scores[search.square().index()][half] += self.stop_score(search, limit) / (searches / 2.0);
        };
        let mut shifted = self.point.to_vec();
        let mut signs = DVector::zeros(shifted_axes.len());
        let (mut shift, mut response) = (signs.clone(), signs.clone());
        Sampler::at(&observation.position, |sampler| {
            for block in 0..blocks {
                // Limits are drawn one from each slice of their distribution.
                let limit = |seed: Seed| {
                    Limit::Fixed(centre.limit.quantile((block as f64 + seed.uniform()) / blocks as f64))
                };
                let seed = seed.nth(block as u64);
                let own_limit = limit(seed);
                let search = sampler.search(&centre.with_limit(own_limit), seed.nth(2));
                moves[search.square().index()].at_centre += 1.0;
                note(search, own_limit, (seed.nth(3).bits() % 2) as usize);
                for half in [0, 1] {
                    let seed = seed.nth(half as u64);
                    for (axis, sign) in signs.iter_mut().enumerate() {
                        *sign = random_sign(seed.nth(1), axis);
                    }
                    shift.gemv(1.0, &self.shape, &signs, 0.0);
                    let limit = limit(seed);
                    // The two share their random draws, so they differ only where the shift matters.
                    let [above, below] = [1.0, -1.0].map(|side| {
                        for (&axis, shift) in shifted_axes.iter().zip(&shift) {
                            shifted[axis] = self.point[axis] + side * shift;
                        }
                        let mut planner = (self.family.planner)(&shifted);
                        if let Limit::Geometric(_) = planner.limit {
                            planner.limit = limit;
                        }
                        let search = sampler.search(&planner, seed.nth(0));
                        moves[search.square().index()].around += 1.0;
                        note(search, limit, half);
                        search.square().index()
                    });
                    if above != below {
                        response.gemv(0.5 / blocks as f64, &self.inverse_shape, &signs, 0.0);
                        for (&axis, &change) in shifted_axes.iter().zip(&response) {
                            derivatives[below * axes + axis][half] -= change as f32;
                            derivatives[above * axes + axis][half] += change as f32;
                        }
                    }
                }
            }
        });
        self.add_stop_derivatives(&mut derivatives, &stop_scores, expected);
        for counts in &mut moves {
            counts.at_centre /= blocks as f64;
            counts.around /= blocks as f64;
        }
        let (empty, probabilities) = (observation.position.empty_squares(), vec![0.0; squares]);
        let (inverse_ess, persistence) = ((blocks as f64).recip(), work / (searches * centre.mean_work()));
        Tally { empty, moves, derivatives, probabilities, inverse_ess, persistence }
    }

    /// The derivative of the log probability of the search's length, with which the move played is credited.
    ///
    /// Crediting every change of mind would be less noisy, but biased: a move that was only ever
    /// preferred in passing would get a derivative and no probability to divide it by.
    fn stop_score(&self, search: &Search, limit: Limit) -> f64 {
        let Limit::Geometric(stop_prob) = self.effects.centre.limit else { return 0.0 };
        // A search that settled early shows only that its limit was not reached.
        let stopped = if limit == Limit::Fixed(search.iterations) { stop_prob.recip() } else { 0.0 };
        let went_on = if stopped > 0.0 { search.iterations - 1 } else { search.iterations };
        stopped - f64::from(went_on) / (1.0 - stop_prob)
    }

    /// The scores sum to zero on average, so taking each square's `expected` share of their actual
    /// sum removes noise and nothing else.
    fn add_stop_derivatives(
        &self,
        derivatives: &mut [Derivative],
        stop_scores: &[[f64; 2]],
        expected: impl Fn(usize) -> f64,
    ) {
        for half in 0..2 {
            let total: f64 = stop_scores.iter().map(|scores| scores[half]).sum();
            for (square, scores) in stop_scores.iter().enumerate() {
                let derivative = scores[half] - total * expected(square);
                for (axis, slope) in self.effects.stop_slopes.iter().enumerate() {
                    derivatives[square * self.point.len() + axis][half] += (slope * derivative) as f32;
                }
            }
        }
    }
}
