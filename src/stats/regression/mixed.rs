//! A linear mixed model: estimates by restricted maximum likelihood, and t and F tests.

use super::deviance::{Criterion, MAX_SPREAD, Model};
use super::satterthwaite::Satterthwaite;
use crate::{Estimate, mean, standard_deviation};
use anyhow::{Context, Result, ensure};
use nalgebra::{DMatrix, DVector};
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

/// Each further random slope adds a whole row to the covariance that must be searched for.
const MAX_RANDOM_TERMS: usize = 4;

#[derive(Clone, Debug)]
pub struct Observation {
    pub predictors: Vec<f64>,
    pub response: f64,
}

/// What differs from person to person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RandomEffects {
    /// Ordinary least squares.
    None,
    Intercepts,
    /// Intercepts and slopes, correlated.
    Slopes,
}

#[derive(Clone, Copy, Debug)]
pub struct Coefficient {
    pub estimate: Estimate,
    /// Of the t distribution behind its test and its interval.
    pub degrees_of_freedom: f64,
    /// Its standard deviation across people, if it is random.
    pub person_sd: Option<f64>,
}

impl Coefficient {
    /// Two-sided.
    pub fn p_value(&self) -> f64 {
        let f = (self.estimate.value / self.estimate.se).powi(2);
        FTest { f, numerator: 1, denominator: self.degrees_of_freedom }.p_value()
    }
}

/// A statistic and its two degrees of freedom.
#[derive(Clone, Copy, Debug)]
pub struct FTest {
    pub f: f64,
    pub numerator: usize,
    pub denominator: f64,
}

impl FTest {
    pub fn p_value(&self) -> f64 {
        let null = FisherSnedecor::new(self.numerator as f64, self.denominator);
        null.ok().filter(|_| !self.f.is_nan()).map_or(f64::NAN, |null| null.sf(self.f))
    }
}

#[derive(Clone, Debug)]
pub struct MixedFit {
    /// The intercept, then one for each predictor.
    pub coefficients: Vec<Coefficient>,
    pub residual_sd: f64,
    /// Some combination of the random effects has no variance.
    pub singular: bool,
    /// Maximised with the predictors' fixed effects.
    pub log_likelihood: f64,
    /// Twice what they add to it.
    pub chi_square: f64,
    /// Of all the tested predictors together.
    pub test: FTest,
}

/// Fits the observations of each person. All have the same predictors, of which there is at least one.
pub fn fit_mixed(people: &[Vec<Observation>], effects: RandomEffects) -> Result<MixedFit> {
    fit_controlled(people, effects, 0)
}

/// The same, where so many of the last predictors are `controls`. They get no random slopes, and no part in the test.
pub fn fit_controlled(
    people: &[Vec<Observation>],
    effects: RandomEffects,
    controls: usize,
) -> Result<MixedFit> {
    let all: Vec<&Observation> = people.iter().flatten().collect();
    let fixed = 1 + all.first().context("there are no values")?.predictors.len();
    let random = match effects {
        RandomEffects::None => 0,
        RandomEffects::Intercepts => 1,
        RandomEffects::Slopes => fixed - controls,
    };
    check_size(people, [fixed, random], effects)?;

    // Standard scores keep the search and the cross products well scaled in any units.
    let response = Scale::of(all.iter().map(|row| row.response)).context("all its values are the same")?;
    let predictors: Option<Vec<Scale>> =
        (0..fixed - 1).map(|i| Scale::of(all.iter().map(|row| row.predictors[i]))).collect();
    let predictors = predictors.context("a predictor has only one value")?;
    let cross_products = |rows: &Vec<Observation>| {
        let scores = DMatrix::from_fn(rows.len(), fixed + 1, |row, column| match column {
            0 => 1.0,
            _ if column == fixed => response.score(rows[row].response),
            _ => predictors[column - 1].score(rows[row].predictors[column - 1]),
        });
        scores.tr_mul(&scores)
    };
    let people: Vec<DMatrix<f64>> = people.iter().map(cross_products).collect();
    let observations = all.len();
    let model =
        |left_out, criterion| Model { people: &people, observations, fixed, left_out, random, criterion };
    let tested = fixed - 1 - controls;

    let restricted = model(0, Criterion::Restricted).solve()?;
    let information = restricted.products.view((0, 0), (fixed, fixed)).into_owned().cholesky();
    let information = information.filter(|factor| factor.l_dirty().diagonal().min() > 1e-6);
    let information = information.context("one predictor is a combination of the others")?;
    let is_bounded = restricted.spread.iter().all(|entry| entry.abs() < 0.1 * MAX_SPREAD);
    let has_error = restricted.residual_variance > 1e-10 && is_bounded;
    ensure!(has_error, "the model fits its values exactly, which leaves no error to test against");

    let mut to_units = DMatrix::from_diagonal_element(fixed, fixed, response.sd);
    for (index, scale) in predictors.iter().enumerate() {
        to_units[(index + 1, index + 1)] = response.sd / scale.sd;
        to_units[(0, index + 1)] = -response.sd * scale.mean / scale.sd;
    }
    let mut estimates: DVector<f64> =
        &to_units * information.solve(&restricted.products.column(fixed).rows(0, fixed));
    estimates[0] += response.mean;
    let errors = Satterthwaite::new(&model(0, Criterion::Restricted), &restricted, &to_units);
    let spread =
        to_units.view((0, 0), (random, random)) * &restricted.spread * restricted.residual_variance.sqrt();
    let coefficient = |index: usize| Coefficient {
        estimate: Estimate { value: estimates[index], se: errors.covariance[(index, index)].sqrt() },
        degrees_of_freedom: errors.of_contrast(&DVector::from_fn(fixed, |at, _| f64::from(at == index))),
        person_sd: (index < random).then(|| spread.row(index).norm()),
    };

    let (f, denominator) = errors.of_slopes(&estimates, tested);
    let full = model(0, Criterion::MaximumLikelihood).solve()?.deviance;
    let chi_square = (model(tested, Criterion::MaximumLikelihood).solve()?.deviance - full).max(0.0);
    Ok(MixedFit {
        coefficients: (0..fixed).map(coefficient).collect(),
        residual_sd: response.sd * restricted.residual_variance.sqrt(),
        singular: (0..random).any(|index| restricted.spread[(index, index)].abs() < 1e-3),
        log_likelihood: -0.5 * full - observations as f64 * response.sd.ln(),
        chi_square,
        test: FTest { f, numerator: tested, denominator },
    })
}

/// Whether the data can carry the model.
fn check_size(people: &[Vec<Observation>], [fixed, random]: [usize; 2], kind: RandomEffects) -> Result<()> {
    let (count, observations) = (people.len(), people.iter().map(Vec::len).sum::<usize>());
    let changes = |rows: &&Vec<Observation>| rows.iter().any(|row| row.predictors != rows[0].predictors);
    let changing = people.iter().filter(changes).count();
    let is_enough = match kind {
        RandomEffects::None => observations > fixed,
        RandomEffects::Intercepts if changing == 0 => count > fixed,
        RandomEffects::Intercepts => count > 1 && observations >= count + fixed,
        RandomEffects::Slopes => {
            ensure!(random <= MAX_RANDOM_TERMS, "random slopes take at most {MAX_RANDOM_TERMS} levels");
            ensure!(
                changing >= 2 && observations > count * random,
                "random slopes need a predictor that changes within people, and more than {random} values a person"
            );
            true
        }
    };
    ensure!(is_enough, "too few values ({observations}) or people ({count}) for this model");
    Ok(())
}

struct Scale {
    mean: f64,
    sd: f64,
}

impl Scale {
    /// `None` if the values differ by no more than rounding.
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.collect();
        let (mean, sd) = (mean(&values), standard_deviation(&values));
        (sd > 1e-12 * mean.abs()).then_some(Self { mean, sd })
    }

    fn score(&self, value: f64) -> f64 {
        (value - self.mean) / self.sd
    }
}
