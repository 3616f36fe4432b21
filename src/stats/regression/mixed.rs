//! A linear mixed model: estimates by restricted maximum likelihood, and a likelihood-ratio test.

use super::deviance::{Criterion, MAX_SPREAD, Model};
use crate::{Estimate, mean, standard_deviation};
use anyhow::{Context, Result, ensure};
use nalgebra::{DMatrix, DVector};
use statrs::distribution::{ChiSquared, ContinuousCDF};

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
    /// Of the t distribution behind the interval.
    pub degrees_of_freedom: usize,
    /// Its standard deviation across people, if it is random.
    pub person_sd: Option<f64>,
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
    pub p_value: f64,
}

/// Fits the observations of each person. All have the same predictors, of which there is at least one.
pub fn fit_mixed(people: &[Vec<Observation>], effects: RandomEffects) -> Result<MixedFit> {
    let all: Vec<&Observation> = people.iter().flatten().collect();
    let fixed = 1 + all.first().context("there are no values")?.predictors.len();
    let random = match effects {
        RandomEffects::None => 0,
        RandomEffects::Intercepts => 1,
        RandomEffects::Slopes => fixed,
    };
    let freedom = degrees_of_freedom(people, fixed, effects)?;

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
    let solve = |fixed, criterion| Model { people: &people, observations, fixed, random, criterion }.solve();

    let restricted = solve(fixed, Criterion::Restricted)?;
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
    let covariance = &to_units * information.inverse() * to_units.transpose() * restricted.residual_variance;
    let spread =
        to_units.view((0, 0), (random, random)) * &restricted.spread * restricted.residual_variance.sqrt();
    let coefficient = |index: usize| Coefficient {
        estimate: Estimate { value: estimates[index], se: covariance[(index, index)].sqrt() },
        degrees_of_freedom: freedom[usize::from(index > 0)],
        person_sd: (index < random).then(|| spread.row(index).norm()),
    };

    let full = solve(fixed, Criterion::MaximumLikelihood)?.deviance;
    let chi_square = (solve(1, Criterion::MaximumLikelihood)?.deviance - full).max(0.0);
    Ok(MixedFit {
        coefficients: (0..fixed).map(coefficient).collect(),
        residual_sd: response.sd * restricted.residual_variance.sqrt(),
        singular: (0..random).any(|index| restricted.spread[(index, index)].abs() < 1e-3),
        log_likelihood: -0.5 * full - observations as f64 * response.sd.ln(),
        chi_square,
        p_value: ChiSquared::new((fixed - 1) as f64)?.sf(chi_square),
    })
}

/// For the intercept and for the slopes, after checking that the data can carry the model.
fn degrees_of_freedom(people: &[Vec<Observation>], fixed: usize, kind: RandomEffects) -> Result<[usize; 2]> {
    let (count, observations) = (people.len(), people.iter().map(Vec::len).sum::<usize>());
    let changes = |rows: &&Vec<Observation>| rows.iter().any(|row| row.predictors != rows[0].predictors);
    let changing = people.iter().filter(changes).count();
    let freedom = match kind {
        RandomEffects::None => [observations.saturating_sub(fixed); 2],
        RandomEffects::Intercepts if changing == 0 => [count.saturating_sub(fixed); 2],
        RandomEffects::Intercepts => [count - 1, (observations + 1).saturating_sub(count + fixed)],
        RandomEffects::Slopes => {
            ensure!(fixed <= MAX_RANDOM_TERMS, "random slopes take at most {MAX_RANDOM_TERMS} levels");
            ensure!(
                changing >= 2 && observations > count * fixed,
                "random slopes need a predictor that changes within people, and more than {fixed} values a person"
            );
            [count - 1, changing - 1]
        }
    };
    ensure!(!freedom.contains(&0), "too few values ({observations}) or people ({count}) for this model");
    Ok(freedom)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;
    use rand_distr::{Distribution, StandardNormal};

    /// Five sessions a person, with no mean slope. Intercepts and residuals have a deviation of 1.
    fn null_study(seed: u64, people: usize, slope_sd: f64) -> Vec<Vec<Observation>> {
        let mut stream = Seed::new(seed).stream();
        let mut normal = || -> f64 { StandardNormal.sample(&mut stream) };
        let person = |_| {
            let (intercept, slope) = (normal(), slope_sd * normal());
            let mut response = |at: f64| intercept + slope * (at - 3.0) + normal();
            let session = |at| Observation { predictors: vec![at], response: response(at) };
            [1.0, 2.0, 3.0, 4.0, 5.0].map(session).to_vec()
        };
        (0..people).map(person).collect()
    }

    fn false_positive_rate(studies: u64, slope_sd: f64, effects: RandomEffects) -> f64 {
        let rejects =
            |&seed: &u64| fit_mixed(&null_study(seed, 30, slope_sd), effects).unwrap().p_value < 0.05;
        let rejected = (0..studies).filter(rejects).count();
        println!("slope SD {slope_sd}, {effects:?}: {rejected} of {studies} rejected");
        rejected as f64 / studies as f64
    }

    #[test]
    fn one_null_in_twenty_is_rejected() {
        assert!((0.035..0.065).contains(&false_positive_rate(6000, 0.0, RandomEffects::Intercepts)));
    }

    #[test]
    fn when_slopes_differ_only_random_slopes_keep_that_rate() {
        assert!(false_positive_rate(400, 0.5, RandomEffects::Intercepts) > 0.12);
        assert!((0.025..0.085).contains(&false_positive_rate(400, 0.5, RandomEffects::Slopes)));
    }

    fn assert_close(found: f64, expected: f64) {
        assert!((found - expected).abs() < 1e-4 * expected.abs(), "{found} is not {expected}");
    }

    #[test]
    fn two_sessions_give_the_paired_t_test() {
        let mut people = null_study(3, 12, 0.0);
        people.iter_mut().for_each(|rows| rows.truncate(2));
        let gains: Vec<f64> = people.iter().map(|rows| rows[1].response - rows[0].response).collect();
        let fit = fit_mixed(&people, RandomEffects::Intercepts).unwrap();
        let (slope, se) = (fit.coefficients[1].estimate, standard_deviation(&gains) / 12f64.sqrt());
        assert_close(slope.value, mean(&gains));
        assert_close(slope.se, se);
        let interval = slope.t_interval(fit.coefficients[1].degrees_of_freedom as f64);
        assert_close(interval.high - slope.value, 2.200_985 * se);
        assert_close(fit.chi_square, 12.0 * (1.0 + (mean(&gains) / se).powi(2) / 11.0).ln());
    }

    #[test]
    fn balanced_random_slopes_give_the_t_test_of_each_persons_slope() {
        let people = null_study(4, 20, 1.0);
        let own_slope = |rows: &Vec<Observation>| {
            rows.iter().map(|row| (row.predictors[0] - 3.0) * row.response / 10.0).sum()
        };
        let slopes: Vec<f64> = people.iter().map(own_slope).collect();
        let slope = fit_mixed(&people, RandomEffects::Slopes).unwrap().coefficients[1].estimate;
        assert_close(slope.value, mean(&slopes));
        assert_close(slope.se, standard_deviation(&slopes) / 20f64.sqrt());
    }

    #[test]
    fn data_that_cannot_carry_the_model_are_refused() {
        let refusal = |change: fn(usize, &mut Observation), people: usize| {
            let mut study = null_study(5, people, 0.0);
            for (person, rows) in study.iter_mut().enumerate() {
                rows.iter_mut().for_each(|row| change(person, row));
            }
            fit_mixed(&study, RandomEffects::Intercepts).unwrap_err().to_string()
        };
        assert!(refusal(|_, row| row.response = 0.1, 6).contains("are the same"));
        assert!(refusal(|person, row| row.response = person as f64, 6).contains("exactly"));
        assert!(refusal(|_, row| row.response = row.predictors[0], 6).contains("exactly"));
        assert!(refusal(|_, row| row.predictors.push(2.0 * row.predictors[0]), 6).contains("combination"));
        assert!(refusal(|_, _| (), 1).contains("too few"));
    }
}
