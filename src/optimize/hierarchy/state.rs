//! Where a chain stands, and the moves that concern everybody.

use super::approximation::{Marginal, factored};
use super::person::{Person, Setting};
use super::problem::{Coefficient, Evaluation, Hierarchy, Likelihood};
use super::saved;
use super::scatter::Scatter;
use crate::hamiltonian::{Hamiltonian, normals};
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::{Seed, Stream};

#[derive(Serialize, Deserialize)]
pub struct State {
    pub fixed: Vec<f64>,
    /// The precision of the random coefficients.
    #[serde(with = "saved")]
    pub population: DMatrix<f64>,
    /// By random coefficient, as logarithms: see [`Hierarchy::stretch_sds`].
    #[serde(default)]
    pub stretches: Vec<f64>,
    pub people: Vec<Person>,
    /// That of the fixed coefficients.
    hamiltonian: Hamiltonian,
    #[serde(default)]
    stretching: Hamiltonian,
}

/// The gradient by the fixed coefficients, when the random ones follow.
pub fn along(marginal: &Marginal, gradient: &DVector<f64>) -> DVector<f64> {
    let (random, fixed) = marginal.following.shape();
    gradient.rows(0, fixed) + marginal.following.tr_mul(&gradient.rows(fixed, random))
}

/// The sum of log-densities with their gradients.
fn total<'a>(
    first: (f64, DVector<f64>),
    others: impl IntoIterator<Item = &'a (f64, DVector<f64>)>,
) -> (f64, DVector<f64>) {
    others.into_iter().fold(first, |(value, gradient), own| (value + own.0, gradient + &own.1))
}

impl State {
    /// Each seed starts the intercepts elsewhere, and each person in another window.
    pub fn new(hierarchy: &Hierarchy, random: &mut Stream) -> Self {
        let nudges = normals(hierarchy.fixed.len(), random);
        let start = |(at, own): (usize, &Coefficient)| {
            hierarchy.prior.mean[at]
                + f64::from(own.column == 0) * nudges[at] * hierarchy.spread[own.axis] / 2.0
        };
        let fixed = Vec::from_iter(hierarchy.fixed.iter().enumerate().map(start));
        let person =
            |index| Person::new(hierarchy, index, &fixed, random.random_range(0..hierarchy.windows()));
        Self {
            people: (0..hierarchy.rows.len()).map(person).collect(),
            population: factored(&hierarchy.expected_covariance * 2.0).inverse(),
            stretches: Vec::new(),
            hamiltonian: Hamiltonian::default(),
            stretching: Hamiltonian::default(),
            fixed,
        }
    }

    /// By person, and with the prior, the precision of the fixed coefficients.
    pub fn marginals(&self, hierarchy: &Hierarchy) -> (Vec<Marginal>, DMatrix<f64>) {
        let of = |person: &Person| person.approximations[person.window].marginal(&self.population);
        let marginals = Vec::from_iter(self.people.iter().map(of));
        let precision =
            marginals.iter().fold(hierarchy.prior.precision.clone(), |sum, own| sum + &own.information);
        (marginals, precision)
    }

    /// Makes every kind of move. Step sizes adapt at the rate `gain`, and the windows may be weighed again. Gives each
    /// person's gradient by the fixed coefficients.
    pub fn iterate(
        &mut self,
        (hierarchy, likelihood): (&Hierarchy, Likelihood),
        (gain, reweighs): (f64, bool),
        seed: Seed,
    ) -> Vec<DVector<f64>> {
        self.stretches.resize(hierarchy.random.len(), 0.0);
        self.move_freely(hierarchy, &mut seed.named("free").stream());
        let setting = Setting { hierarchy, likelihood, fixed: &self.fixed, population: &self.population };
        for person in self.people.iter_mut().filter(|own| own.likelihood.gradient.is_empty()) {
            person.likelihood = person.evaluate(setting, &person.random);
        }
        // With the covariance held, it would fit the people where they are, and refuse their jumps.
        let places = self.people.iter().map(|own| &own.random[..]);
        let (mut scatter, mut random) = (Scatter::of(hierarchy, &self.stretches, places), seed.stream());
        for person in &mut self.people {
            scatter.add(&person.random, -1.0);
            let newcomer = scatter.newcomer();
            person.redraw(setting, &newcomer, gain > 0.0, &mut random);
            person.jump(setting, &newcomer, reweighs, &mut random);
            scatter.add(&person.random, 1.0);
        }
        scatter.stretch(&mut self.stretches, |_| true, &mut random);
        self.population = scatter.draw_precision(&mut random);

        let setting = Setting { hierarchy, likelihood, fixed: &self.fixed, population: &self.population };
        let glide = |own: &mut Person| own.glide(setting, gain, &mut seed.nth(own.index as u64).stream());
        self.people.par_iter_mut().for_each(glide);
        if !hierarchy.stretch_sds.is_empty() && random.random_bool(0.6) {
            self.stretch(hierarchy, likelihood, gain, &mut random);
        }
        self.shift(hierarchy, likelihood, gain, &mut random)
    }

    fn place_people(&mut self, places: Vec<(DVector<f64>, Evaluation)>) {
        for (person, (place, likelihood)) in self.people.iter_mut().zip(places) {
            (person.random, person.likelihood) = (place.data.into(), likelihood);
        }
    }

    /// Moves the fixed coefficients, with everybody following as far as their data let them.
    fn shift(
        &mut self,
        hierarchy: &Hierarchy,
        likelihood: Likelihood,
        gain: f64,
        random: &mut Stream,
    ) -> Vec<DVector<f64>> {
        let setting = Setting { hierarchy, likelihood, fixed: &self.fixed, population: &self.population };
        let (marginals, precision) = self.marginals(hierarchy);
        let term = |setting: Setting, person: &Person, place: &[f64], likelihood: &Evaluation| {
            let Evaluation { value, gradient } = person.posterior(setting, place, person.window, likelihood);
            (value, along(&marginals[person.index], &gradient))
        };
        let prior = |at: &DVector<f64>| (hierarchy.prior.log_density(at), hierarchy.prior.gradient(at));
        let terms =
            Vec::from_iter(self.people.iter().map(|own| term(setting, own, &own.random, &own.likelihood)));
        let start = DVector::from_column_slice(&self.fixed);
        let visit = |displacement: &DVector<f64>| {
            let fixed = &start + displacement;
            let setting = Setting { fixed: fixed.as_slice(), ..setting };
            let follow = |person: &Person| {
                let place = DVector::from_column_slice(&person.random)
                    + &marginals[person.index].following * displacement;
                let there = person.evaluate(setting, place.as_slice());
                (term(setting, person, place.as_slice(), &there), (place, there))
            };
            let (terms, places): (Vec<_>, Vec<_>) = self.people.par_iter().map(follow).unzip();
            let (value, gradient) = total(prior(&fixed), &terms);
            (value, gradient, (fixed, places))
        };
        let here = total(prior(&start), &terms);
        if let Some((fixed, places)) =
            self.hamiltonian.transition((&factored(precision), true), here, gain, random, visit)
        {
            self.fixed = fixed.data.into();
            self.place_people(places);
        }
        terms.into_iter().map(|(_, score)| score).collect()
    }

    /// Moves the stretches, with the covariance following, and everybody as far as their data let them. Where those
    /// say little, the people and their spread would otherwise hold each other in place.
    fn stretch(&mut self, hierarchy: &Hierarchy, likelihood: Likelihood, gain: f64, random: &mut Stream) {
        let setting = Setting { hierarchy, likelihood, fixed: &self.fixed, population: &self.population };
        let freedom = |own: &Person| DVector::from_column_slice(&own.approximations[own.window].freedom);
        let precisions = DVector::from_column_slice(&hierarchy.stretch_sds).map(|own| own.powi(-2));
        let start = DVector::from_column_slice(&self.stretches);
        let prior = |at: DVector<f64>| {
            (-at.dot(&at.component_mul(&precisions)) / 2.0, -at.component_mul(&precisions))
        };
        // The last parts are the Jacobian of the move, and the normal density's constant.
        let term = |setting: Setting,
                    person: &Person,
                    by: &DVector<f64>,
                    place: &DVector<f64>,
                    there: &Evaluation| {
            let Evaluation { value, gradient } =
                person.posterior(setting, place.as_slice(), person.window, there);
            let (freedom, pull) = (freedom(person), setting.population * place);
            let by_place = gradient.rows(setting.fixed.len(), place.len()).component_mul(&freedom);
            let lag = freedom.add_scalar(-1.0);
            (value + lag.dot(by), (by_place + pull).component_mul(place) + lag)
        };
        let visit = |by: &DVector<f64>| {
            let shrinking = by.map(|own| (-own).exp());
            let population = self.population.component_mul(&(&shrinking * shrinking.transpose()));
            let setting = Setting { population: &population, ..setting };
            let follow = |person: &Person| {
                let factors = freedom(person).component_mul(by).map(f64::exp);
                let place = DVector::from_column_slice(&person.random).component_mul(&factors);
                let there = person.evaluate(setting, place.as_slice());
                (term(setting, person, by, &place, &there), (place, there))
            };
            let (terms, places): (Vec<_>, Vec<_>) = self.people.par_iter().map(follow).unzip();
            let (value, gradient) = total(prior(&start + by), &terms);
            (value, gradient, (&start + by, population, places))
        };
        let still = |own: &Person| {
            term(setting, own, &(&start * 0.0), &DVector::from_column_slice(&own.random), &own.likelihood)
        };
        let here = total(prior(start.clone()), &Vec::from_iter(self.people.iter().map(still)));
        let held = self.people.iter().map(|own| freedom(own).map(|free| (1.0 - free) * (2.0 - free)));
        let mass = factored(DMatrix::from_diagonal(&held.fold(precisions.clone(), |sum, own| sum + own)));
        if let Some((stretches, population, places)) =
            self.stretching.transition((&mass, true), here, gain, random, visit)
        {
            (self.stretches, self.population) = (stretches.data.into(), population);
            self.place_people(places);
        }
    }
}
