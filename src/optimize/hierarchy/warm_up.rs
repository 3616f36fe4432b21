//! How the approximations find their modes, and a chain its start.

use super::approximation::factored;
use super::chain::Snapshot;
use super::person::Setting;
use super::problem::{Hierarchy, Likelihood};
use super::state::State;
use nalgebra::DVector;
use rayon::prelude::*;
use stats::Seed;

/// Rounds in which the approximations find their modes, before the chain starts.
pub const FIRST_LOOKS: usize = 8;
/// In the first of them, each stays at the centre of its window.
const HELD_LOOKS: usize = 3;
/// They look again at these shares of the warm-up, as the population settles.
pub const LATER_LOOKS: [f64; 6] = [0.05, 0.15, 0.3, 0.45, 0.6, 0.75];

impl State {
    /// Moves each approximation towards its mode, and mixes in a new look around.
    pub fn look(&mut self, hierarchy: &Hierarchy, likelihood: Likelihood, iteration: usize, seed: Seed) {
        let weight = match iteration {
            0 => 1.0,
            1..FIRST_LOOKS => 0.75,
            _ => 0.4,
        };
        // A narrow population would draw every approximation into one mode, and the others would be forgotten.
        let wide =
            factored(factored(self.population.clone()).inverse() + &hierarchy.expected_covariance).inverse();
        let setting = Setting { hierarchy, likelihood, fixed: &self.fixed, population: &wide };
        self.people.par_iter_mut().for_each(|person| {
            let mut random = seed.named("look").nth(person.index as u64).stream();
            for window in 0..hierarchy.windows() {
                if person.is_hopeless(window) {
                    continue;
                }
                let mut own = person.approximations[window].clone();
                let density = |place: &[f64]| {
                    person.posterior(setting, place, window, &person.evaluate(setting, place)).value
                };
                if iteration > 0 {
                    // The chain may have found a better mode by itself.
                    if iteration > FIRST_LOOKS && window == person.window {
                        own.centre = [&self.fixed[..], &person.random].concat();
                    }
                    own.follow(hierarchy, (&self.fixed, &wide), iteration <= HELD_LOOKS, density);
                }
                own.learn(
                    (hierarchy, likelihood),
                    [person.index, window],
                    &self.population,
                    weight,
                    &mut random,
                );
                person.approximations[window] = own;
            }
        });
    }

    /// Moves each approximation to where the chains have been in its window. One that the warm-up left at the end of a ridge
    /// would keep the person from jumping.
    pub fn review(
        &mut self,
        hierarchy: &Hierarchy,
        likelihood: Likelihood,
        snapshots: &[Snapshot],
        seed: Seed,
    ) {
        const FEWEST_VISITS: usize = 3;
        const WEIGHT: f64 = 0.6;
        self.people.par_iter_mut().for_each(|person| {
            let (index, mut random) = (person.index, seed.nth(person.index as u64).stream());
            for window in 0..hierarchy.windows() {
                let visits = snapshots.iter().filter(|own| own.windows[index] == window);
                let places = Vec::from_iter(
                    visits.map(|own| DVector::from_vec([&own.fixed[..], &own.random[index]].concat())),
                );
                person.expect_in(window, places.len() as f64 / snapshots.len() as f64);
                if places.len() >= FEWEST_VISITS {
                    let own = &mut person.approximations[window];
                    own.centre = (places.iter().sum::<DVector<f64>>() / places.len() as f64).data.into();
                    own.learn(
                        (hierarchy, likelihood),
                        [index, window],
                        &self.population,
                        WEIGHT,
                        &mut random,
                    );
                }
            }
        });
    }

    /// Steps towards the approximate mode, since a chain that starts far from it would refuse every move.
    pub fn climb(&mut self, hierarchy: &Hierarchy) {
        const LONGEST_STEP: f64 = 0.4;
        let ((marginals, precision), prior) = (self.marginals(hierarchy), &hierarchy.prior);
        let mode = factored(precision)
            .solve(&marginals.iter().fold(&prior.precision * &prior.mean, |sum, own| sum + &own.pull));
        let step = mode - DVector::from_column_slice(&self.fixed);
        let in_spreads =
            step.iter().zip(&hierarchy.fixed).map(|(step, own)| step.abs() / hierarchy.spread[own.axis]);
        let share = (LONGEST_STEP / in_spreads.fold(0.0, f64::max)).min(0.7);
        self.fixed.iter_mut().zip(&step).for_each(|(value, step)| *value += share * step);
        for person in &mut self.people {
            person.random = person.approximations[person.window]
                .conditional(&self.fixed, &self.population)
                .mean
                .data
                .into();
        }
    }
}
