//! Individual differences in a hierarchical fit.

use super::sampling::{Posterior, interval};
use crate::individuals::{Individual, Link};
use infer::population::levels::Shown;
use stats::{Bootstrap, Interval, Seed, correlation, covariance, mean};

/// With fewer people, neither a reliability nor a correlation means much.
pub const FEWEST_PEOPLE: usize = 5;

/// Each person's mean over their own cells.
pub struct Individuals<'a> {
    posterior: &'a Posterior<'a>,
    /// By person, then by snapshot, then by quantity.
    values: Vec<Vec<Vec<f64>>>,
}

impl<'a> Individuals<'a> {
    pub fn of(posterior: &'a Posterior) -> Self {
        let Posterior { population, snapshots, .. } = posterior;
        let people = population.regression.design.cells_by_person();
        Self {
            posterior,
            values: people.map(|own| population.of_cells(&Vec::from_iter(own), snapshots)).collect(),
        }
    }

    /// By snapshot, then by person.
    fn draws(&self, quantity: usize) -> Vec<Vec<f64>> {
        (0..self.values[0].len())
            .map(|at| self.values.iter().map(|own| own[at][quantity]).collect())
            .collect()
    }

    /// By person, the mean and the variance of their distance from the others.
    fn moments(&self, quantity: usize) -> Vec<[f64; 2]> {
        let draws = self.draws(quantity);
        let middles = Vec::from_iter(draws.iter().map(|own| mean(own)));
        let of_person = |person: usize| {
            let gaps = Vec::from_iter(draws.iter().zip(&middles).map(|(own, middle)| own[person] - middle));
            [mean(&gaps), covariance(&gaps, &gaps)]
        };
        (0..self.values.len()).map(of_person).collect()
    }

    /// People's true variance is that of their posterior means, plus the mean of their posterior variances.
    pub fn reliability(&self, quantity: usize) -> Individual {
        let of = |people: &[&[f64; 2]]| {
            let [means, variances] = [0, 1].map(|part| Vec::from_iter(people.iter().map(|own| own[part])));
            let between = covariance(&means, &means);
            between / (between + mean(&variances))
        };
        let (people, population) = (self.moments(quantity), &self.posterior.population);
        let resampled = Bootstrap { resamples: 1000, seed: Seed::new(0) }.draws(&people, of);
        let moves = population.regression.design.moves() as f64 / people.len() as f64;
        let reliability = Interval::of_draws(of(&Vec::from_iter(&people)), resampled);
        Individual::new(population.names()[quantity], people.len(), moves, reliability)
    }

    /// `None` unless the predictor is a number that never varies within a person.
    pub fn link(&self, quantity: usize, shown: &Shown) -> Option<Link> {
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        let population = &self.posterior.population;
        let design = &population.regression.design;
        let value = |cells: &[_]| {
            let first = design.value(shown, &cells[0]);
            cells.iter().all(|cell| design.value(shown, cell) == first).then_some(first)
        };
        let covariate: Vec<f64> = design.cells_by_person().map(value).collect::<Option<_>>()?;
        // Each draw gives the correlation in these people. Another sample would differ, as Fisher's transformation says.
        let in_population = |(own, at): (&Vec<f64>, u32)| {
            let error =
                optimize::probit((f64::from(at) * GOLDEN_RATIO).fract()) / (own.len() as f64 - 3.0).sqrt();
            (correlation(own, &covariate).atanh() + error).tanh()
        };
        design.levels[shown.levels.start].is_number.then(|| Link {
            metric: population.names()[quantity].into(),
            model: None,
            covariate: shown.name.clone(),
            n_participants: covariate.len(),
            observed: f64::NAN,
            correlation: interval(&Vec::from_iter(self.draws(quantity).iter().zip(1..).map(in_population))),
        })
    }
}
