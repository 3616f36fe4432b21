//! One chain: its warm-up, the moves that concern everybody, and what it keeps.

use super::approximation::{Marginal, factored};
use super::person::{Person, Setting};
use super::problem::{Evaluation, Hierarchy, Likelihood};
use super::saved;
use super::scatter::Scatter;
use crate::hamiltonian::{Hamiltonian, normals};
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::Seed;

/// Rounds in which the approximations find their modes, before the chain starts.
const FIRST_LOOKS: usize = 10;
/// In the first of them, each stays at the centre of its window.
const HELD_LOOKS: usize = 3;
/// They look again at these shares of the warm-up, as the population settles.
const LATER_LOOKS: [f64; 8] = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7];
const SNAPSHOTS: usize = 100;

/// In iterations.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Length {
    pub warmup: usize,
    pub draws: usize,
}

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
    windows: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Chain {
    iteration: usize,
    fixed: Vec<f64>,
    /// The precision of the random coefficients.
    #[serde(with = "saved")]
    population: DMatrix<f64>,
    people: Vec<Person>,
    hamiltonian: Hamiltonian,
    /// See [`Hierarchy::dwells_on_outliers`]. They are chosen in the warm-up.
    #[serde(default)]
    outliers: Vec<usize>,
    pub draws: Vec<Draw>,
    pub snapshots: Vec<Snapshot>,
    /// By person, the mean gradient by the fixed coefficients: which way that person pulls them.
    pub scores: Vec<Vec<f64>>,
}

/// The gradient by the fixed coefficients, when the random ones follow.
fn along(marginal: &Marginal, gradient: &DVector<f64>) -> DVector<f64> {
    let (random, fixed) = marginal.following.shape();
    gradient.rows(0, fixed) + marginal.following.tr_mul(&gradient.rows(fixed, random))
}

impl Chain {
    /// Each seed starts the intercepts elsewhere, and each person in another window.
    pub fn new(hierarchy: &Hierarchy, seed: Seed) -> Self {
        let mut random = seed.named("start").stream();
        let nudges = normals(hierarchy.fixed.len(), &mut random);
        let start = |(at, own): (usize, &super::Coefficient)| {
            hierarchy.prior.mean[at]
                + f64::from(own.column == 0) * nudges[at] * hierarchy.spread[own.axis] / 2.0
        };
        let fixed = Vec::from_iter(hierarchy.fixed.iter().enumerate().map(start));
        let person =
            |index| Person::new(hierarchy, index, &fixed, random.random_range(0..hierarchy.windows()));
        Self {
            iteration: 0,
            people: (0..hierarchy.rows.len()).map(person).collect(),
            population: factored(&hierarchy.expected_covariance * 2.0).inverse(),
            hamiltonian: Hamiltonian::new(),
            outliers: Vec::new(),
            scores: vec![vec![0.0; fixed.len()]; hierarchy.rows.len()],
            draws: Vec::new(),
            snapshots: Vec::new(),
            fixed,
        }
    }

    /// Does one iteration, and gives the share of all that is done.
    pub fn advance(
        &mut self,
        hierarchy: &Hierarchy,
        likelihood: Likelihood,
        length: Length,
        seed: Seed,
    ) -> f64 {
        let (seed, done) = (seed.nth(self.iteration as u64), self.iteration.checked_sub(FIRST_LOOKS));
        match done {
            None => {
                self.look(hierarchy, likelihood, if self.iteration == 0 { 1.0 } else { 0.75 }, seed);
                self.climb(hierarchy);
            }
            Some(done) => {
                if LATER_LOOKS.iter().any(|share| (share * length.warmup as f64) as usize == done) {
                    self.look(hierarchy, likelihood, 0.4, seed);
                }
                let gain = if done < length.warmup { (4.0 / (done + 10) as f64).powf(0.7) } else { 0.0 };
                let scores = self.iterate(hierarchy, likelihood, gain, seed);
                if let Some(kept) = done.checked_sub(length.warmup) {
                    self.keep(scores, kept, length.draws);
                }
            }
        }
        self.iteration += 1;
        self.iteration as f64 / (FIRST_LOOKS + length.warmup + length.draws) as f64
    }

    fn look(&mut self, hierarchy: &Hierarchy, likelihood: Likelihood, weight: f64, seed: Seed) {
        // A narrow population would draw every approximation into one mode, and the others would be forgotten.
        let wide =
            factored(factored(self.population.clone()).inverse() + &hierarchy.expected_covariance).inverse();
        let setting = Setting { hierarchy, likelihood, fixed: &self.fixed, population: &wide };
        self.people.par_iter_mut().for_each(|person| {
            let mut random = seed.named("look").nth(person.index as u64).stream();
            for window in 0..hierarchy.windows() {
                let mut own = person.approximations[window].clone();
                let density = |place: &[f64]| {
                    person.posterior(setting, place, window, &person.evaluate(setting, place)).value
                };
                if self.iteration > 0 {
                    // The chain may have found a better mode by itself.
                    if self.iteration > FIRST_LOOKS && window == person.window {
                        own.centre = [&self.fixed[..], &person.random].concat();
                    }
                    own.follow(hierarchy, (&self.fixed, &wide), self.iteration <= HELD_LOOKS, density);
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

    /// By person, and with the prior, the precision of the fixed coefficients.
    fn marginals(&self, hierarchy: &Hierarchy) -> (Vec<Marginal>, DMatrix<f64>) {
        let of = |person: &Person| person.approximations[person.window].marginal(&self.population);
        let marginals = Vec::from_iter(self.people.iter().map(of));
        let precision =
            marginals.iter().fold(hierarchy.prior.precision.clone(), |sum, own| sum + &own.information);
        (marginals, precision)
    }

    /// Steps towards the approximate mode, since a chain that starts far from it would refuse every move.
    fn climb(&mut self, hierarchy: &Hierarchy) {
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

    /// Gives each person's score.
    fn iterate(
        &mut self,
        hierarchy: &Hierarchy,
        likelihood: Likelihood,
        gain: f64,
        seed: Seed,
    ) -> Vec<DVector<f64>> {
        let mut likelihoods = self.jump(
            hierarchy,
            likelihood,
            gain > 0.0 && self.iteration.is_multiple_of(3),
            seed.named("jumps"),
        );
        let setting = Setting { hierarchy, likelihood, fixed: &self.fixed, population: &self.population };
        self.people.par_iter_mut().zip(&mut likelihoods).for_each(|(person, own)| {
            person.glide(setting, own, gain, &mut seed.nth(person.index as u64).stream())
        });

        if hierarchy.dwells_on_outliers {
            self.dwell(hierarchy, likelihood, &mut likelihoods, gain, seed.named("outliers"));
        }

        let setting = Setting { hierarchy, likelihood, fixed: &self.fixed, population: &self.population };
        let ((marginals, precision), mut random) = (self.marginals(hierarchy), seed.named("all").stream());
        let term = |setting: Setting, person: &Person, place: &[f64], likelihood: &Evaluation| {
            let Evaluation { value, gradient } = person.posterior(setting, place, person.window, likelihood);
            (value, along(&marginals[person.index], &gradient))
        };
        let total = |fixed: &DVector<f64>, terms: &[(f64, DVector<f64>)]| {
            let prior = (hierarchy.prior.log_density(fixed), hierarchy.prior.gradient(fixed));
            terms.iter().fold(prior, |(value, gradient), own| (value + own.0, gradient + &own.1))
        };
        let terms = Vec::from_iter(
            self.people
                .iter()
                .zip(&likelihoods)
                .map(|(person, own)| term(setting, person, &person.random, own)),
        );
        let start = DVector::from_column_slice(&self.fixed);
        let visit = |displacement: &DVector<f64>| {
            let fixed = &start + displacement;
            let setting = Setting { fixed: fixed.as_slice(), ..setting };
            let follow = |person: &Person| {
                let place = DVector::from_column_slice(&person.random)
                    + &marginals[person.index].following * displacement;
                (term(setting, person, place.as_slice(), &person.evaluate(setting, place.as_slice())), place)
            };
            let (terms, places): (Vec<_>, Vec<_>) = self.people.par_iter().map(follow).unzip();
            let (value, gradient) = total(&fixed, &terms);
            (value, gradient, (fixed, places))
        };
        let moved = self.hamiltonian.transition(
            &factored(precision),
            total(&start, &terms),
            gain,
            &mut random,
            visit,
        );
        if let Some((fixed, places)) = moved {
            self.fixed = fixed.data.into();
            self.people.iter_mut().zip(places).for_each(|(person, place)| person.random = place.data.into());
        }
        terms.into_iter().map(|(_, score)| score).collect()
    }

    /// Moves the outliers and draws the covariance, many times in turn, at about the cost of moving half the people.
    fn dwell(
        &mut self,
        hierarchy: &Hierarchy,
        likelihood: Likelihood,
        known: &mut [Evaluation],
        gain: f64,
        seed: Seed,
    ) {
        /// Of all people's squares along one coefficient.
        const LEAST_SHARE: f64 = 0.4;
        const MOST_ROUNDS: usize = 20;
        if gain > 0.0 {
            let squares = |at: usize| self.people.iter().map(|own| own.random[at].powi(2)).sum::<f64>();
            let squares = Vec::from_iter((0..hierarchy.random.len()).map(squares));
            let stands_out = |own: &&Person| {
                own.random.iter().zip(&squares).any(|(own, all)| own * own > LEAST_SHARE * all)
            };
            self.outliers = self.people.iter().filter(stands_out).map(|own| own.index).collect();
        }
        let (rounds, mut random) =
            (self.people.len().checked_div(2 * self.outliers.len()).unwrap_or(0), seed.stream());
        for _ in 0..rounds.min(MOST_ROUNDS) {
            self.population = Scatter::of(hierarchy, self.people.iter().map(|own| &own.random[..]))
                .draw_precision(&mut random);
            let setting = Setting { hierarchy, likelihood, fixed: &self.fixed, population: &self.population };
            self.outliers
                .iter()
                .for_each(|&at| self.people[at].glide(setting, &mut known[at], 0.0, &mut random));
        }
    }

    /// Lets one person after another jump, and then draws the covariance. With that held, it would fit the people
    /// where they are, and refuse their jumps. Gives each person's likelihood.
    fn jump(
        &mut self,
        hierarchy: &Hierarchy,
        likelihood: Likelihood,
        reweighs: bool,
        seed: Seed,
    ) -> Vec<Evaluation> {
        let setting = Setting { hierarchy, likelihood, fixed: &self.fixed, population: &self.population };
        let (mut scatter, mut random) =
            (Scatter::of(hierarchy, self.people.iter().map(|own| &own.random[..])), seed.stream());
        let jump = |person: &mut Person| {
            scatter.add(&person.random, -1.0);
            let likelihood = person.jump(setting, &scatter.newcomer(), reweighs, &mut random);
            scatter.add(&person.random, 1.0);
            likelihood
        };
        let likelihoods = self.people.iter_mut().map(jump).collect();
        self.population = scatter.draw_precision(&mut random);
        likelihoods
    }

    fn keep(&mut self, scores: Vec<DVector<f64>>, kept: usize, wanted: usize) {
        let root = factored(factored(self.population.clone()).inverse()).l();
        self.draws.push(Draw { fixed: self.fixed.clone(), root });
        for (sums, score) in self.scores.iter_mut().zip(scores) {
            sums.iter_mut().zip(&score).for_each(|(sum, own)| *sum += own / wanted as f64);
        }
        if kept.is_multiple_of(wanted.div_ceil(SNAPSHOTS)) {
            let (random, windows) = self.people.iter().map(|own| (own.random.clone(), own.window)).unzip();
            self.snapshots.push(Snapshot { fixed: self.fixed.clone(), random, windows });
        }
    }

    /// Which way other data would pull the fixed coefficients. If they came from the snapshot, and the
    /// likelihood is right, it is 0 on average.
    pub fn score_of(&self, hierarchy: &Hierarchy, likelihood: Likelihood, at: &Snapshot) -> Vec<f64> {
        let of = |person: &Person| {
            let own = hierarchy.evaluate(likelihood, person.index, &at.fixed, &at.random[person.index]);
            along(&person.approximations[at.windows[person.index]].marginal(&self.population), &own.gradient)
        };
        self.people.iter().map(of).sum::<DVector<f64>>().data.into()
    }
}
