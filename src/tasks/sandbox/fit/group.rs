//! What the fits say of the group: mean likelihoods, tests, and the share of people with each strategy.

use super::{Fit, Model, PersonFit};
use crate::sandbox::strategy::Strategy;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use stats::Bootstrap;
use stats::Interval;
use stats::{mean, standard_error};

/// One model's fit to each person.
pub struct Column<'a> {
    pub model: Model,
    pub fits: Vec<&'a Fit>,
}

pub fn by_model(people: &[PersonFit]) -> Vec<Column<'_>> {
    let column = |(index, first): (usize, &Fit)| Column {
        model: first.model,
        fits: people.iter().map(|person| &person.fits[index]).collect(),
    };
    people.iter().take(1).flat_map(|first| &first.fits).enumerate().map(column).collect()
}

impl Column<'_> {
    pub fn logliks(&self) -> Vec<f64> {
        self.fits.iter().map(|fit| fit.loglik).collect()
    }

    /// Of the people who could be folded.
    pub fn cv_logliks(&self) -> Vec<f64> {
        self.fits.iter().filter_map(|fit| fit.cv_loglik).collect()
    }

    pub fn aic(&self) -> f64 {
        self.fits.iter().map(|fit| fit.aic()).sum()
    }

    /// The paper's figure, which counts each person as one placement and charges for no parameter.
    pub fn paper_aic(&self) -> f64 {
        -2.0 * self.logliks().iter().sum::<f64>()
    }
}

/// A likelihood-ratio test of one more parameter for each person.
pub struct Test {
    pub smaller: Model,
    pub larger: Model,
    pub statistic: f64,
    pub df: usize,
    pub p: f64,
    /// The mean gain in held-out log-likelihood a placement, and its standard error across people.
    pub cv_gain: [f64; 2],
}

impl Test {
    fn new(smaller: &Column, larger: &Column) -> Self {
        let pairs = || larger.fits.iter().zip(&smaller.fits);
        let statistic: f64 =
            pairs().map(|(more, less)| 2.0 * (more.summed_loglik() - less.summed_loglik())).sum();
        let gains: Vec<f64> =
            pairs().filter_map(|(more, less)| Some(more.cv_loglik? - less.cv_loglik?)).collect();
        let df = larger.fits.len();
        let p = ChiSquared::new(df as f64).map_or(f64::NAN, |null| null.sf(statistic.max(0.0)));
        let cv_gain = [mean(&gains), standard_error(&gains)];
        Self { smaller: smaller.model, larger: larger.model, statistic, df, p, cv_gain }
    }
}

/// Of every two models of one strategy that differ in one parameter.
pub fn tests(columns: &[Column]) -> Vec<Test> {
    let pairs = columns.iter().flat_map(|larger| columns.iter().map(move |smaller| (smaller, larger)));
    let nested = pairs.filter(|(smaller, larger)| {
        smaller.model.strategy == larger.model.strategy
            && smaller.model.parameter_count() + 1 == larger.model.parameter_count()
    });
    nested.map(|(smaller, larger)| Test::new(smaller, larger)).collect()
}

/// How many people a strategy suits best, and their share.
pub fn share(people: &[PersonFit], strategy: Strategy, bootstrap: Bootstrap) -> (usize, Interval) {
    let uses: Vec<f64> =
        people.iter().map(|person| f64::from(person.best().model.strategy == strategy)).collect();
    (uses.iter().sum::<f64>() as usize, bootstrap.mean(&uses))
}
