//! Partial pooling: a normal population, learnt from each unit's likelihood by expectation-maximisation.

use crate::Task;
use crate::table::Learnt;
use anyhow::{Result, ensure};
use nalgebra::{DMatrix, DVector};
use run::{Fingerprint, Outcome, Run, proceed};
use serde::{Deserialize, Serialize};
use stats::gaussian::{Gaussian, invert, map_eigenvalues};
use stats::{Score, group_by};

const MAX_ROUNDS: usize = 2000;

/// A Gaussian approximation of one unit's log-likelihood: `pull . x - x' information x / 2`. No prior is in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GaussianLikelihood {
    pull: Vec<f64>,
    information: Vec<f64>,
}

impl GaussianLikelihood {
    /// What turns the `prior` into a normal posterior of this mean and covariance. Where two modes make the
    /// posterior the wider one, the likelihood only pulls.
    pub fn of_posterior((mean, covariance): (DVector<f64>, DMatrix<f64>), prior: &Gaussian) -> Self {
        let information = map_eigenvalues(invert(covariance) - &prior.precision, |value| value.max(0.0));
        let pull = &information * &mean - prior.gradient(&mean);
        Self { pull: pull.as_slice().to_vec(), information: information.as_slice().to_vec() }
    }

    pub fn new(score: &Score) -> Self {
        let information = score.information(1.0);
        let pull = &information * &score.at + &score.gradient;
        // Monte Carlo noise must not be taken for differences between people.
        let trust = &information * invert(&information + &score.gradient_noise);
        Self {
            pull: (&trust * pull).as_slice().to_vec(),
            information: (trust * information).as_slice().to_vec(),
        }
    }
}

type Approximation<'a> = &'a (dyn Fn(&Task, &dyn Fn(f64)) -> GaussianLikelihood + Sync);
/// A prior, with the fingerprint of the moves behind it.
type Sourced = (Gaussian, Option<Fingerprint>);

/// By task, the prior that is learnt for its model and fold.
pub fn priors(
    run: &Run,
    stage: &'static str,
    tasks: &[&Task],
    learnt: &mut Learnt,
    approximate: Approximation,
) -> Result<Outcome<Vec<Sourced>>> {
    let pool_of = |index: usize| (&tasks[index].space.model.name, tasks[index].fold);
    let pools = group_by(0..tasks.len(), |&index| pool_of(index));
    let members: Vec<&[usize]> = pools.iter().map(|(_, members)| members.as_slice()).collect();
    ensure!(
        members.iter().all(|members| members.len() > 1),
        "--prior population needs several units in every fold; use --prior weak for one"
    );
    let jobs: Vec<_> = tasks.iter().map(|task| task.job(task.fingerprint(), task)).collect();
    let likelihoods = proceed!(run.stage_of_pools(stage, &jobs, &members, |task, progress| {
        Ok(approximate(task, &|share| progress.set(share)))
    }));
    let mut priors = std::collections::HashMap::new();
    for (pool, mut members) in pools {
        // Sums must not depend on the order of the log.
        members.sort_by_key(|&index| &tasks[index].name);
        let Task { space, fold, .. } = *tasks[members[0]];
        members.retain(|&index| likelihoods[index].is_some());
        let source = Fingerprint::of(&members.iter().map(|&index| &jobs[index].inputs).collect::<Vec<_>>());
        let own: Vec<_> = members.iter().filter_map(|&index| likelihoods[index].as_ref()).collect();
        let (prior, converged) = learn(&own, &space.weak_prior(), MAX_ROUNDS);
        if !converged {
            let fold = fold.map(|fold| format!(" in fold {fold}")).unwrap_or_default();
            run.warn(&format!(
                "the population of model {}{fold} has not converged in {MAX_ROUNDS} rounds; the moves say \
                 little about its spread, so do not interpret that",
                space.model.name
            ));
        }
        learnt.add_population(space, fold, &prior, converged);
        priors.insert(pool, (prior, Some(source)));
    }
    Ok(Outcome::Done((0..tasks.len()).map(|index| priors[&pool_of(index)].clone()).collect()))
}

/// The distribution of a further unit, and whether it has converged. The weak prior holds the mean, and
/// gives the covariance the worth of a few units, so that a small study stays close to it.
fn learn(likelihoods: &[&GaussianLikelihood], weak: &Gaussian, max_rounds: usize) -> (Gaussian, bool) {
    const ROUNDS_A_CHECK: usize = 200;
    /// Of the way that is left, relative to the population's own spread.
    const TOLERANCE: f64 = 0.01;
    const PRIOR_UNITS: f64 = 8.0;
    // The weak prior is wider than any one population.
    let expected_covariance = invert(weak.precision.clone()) * 0.4;
    let (size, units) = (weak.mean.len(), likelihoods.len() as f64);
    let (mut mean, mut covariance) = (weak.mean.clone(), expected_covariance.clone());
    let mut mean_covariance = covariance.clone();
    let mut converged = false;
    for round in 1..=max_rounds {
        let (last_mean, last_covariance) = (mean.clone(), covariance.clone());
        let precision = invert(covariance.clone());
        let mut scatter = &expected_covariance * PRIOR_UNITS;
        let (mut mean_precision, mut mean_pull) = (weak.precision.clone(), &weak.precision * &weak.mean);
        for unit in likelihoods {
            let pull = DVector::from_column_slice(&unit.pull);
            let uncertainty = invert(DMatrix::from_column_slice(size, size, &unit.information) + &precision);
            let gap = &uncertainty * (&pull + &precision * &mean) - &mean;
            // What this unit says of the mean, once its own position is integrated out.
            let passed_on = &precision * &uncertainty;
            mean_precision += &precision - &passed_on * &precision;
            mean_pull += passed_on * pull;
            scatter += &gap * gap.transpose() + uncertainty;
        }
        covariance = scatter / (units + PRIOR_UNITS);
        mean_covariance = invert(mean_precision);
        mean = &mean_covariance * mean_pull;
        if round % ROUNDS_A_CHECK == 0 {
            let whitening = map_eigenvalues(precision, f64::sqrt);
            let widening = &whitening * (&covariance - last_covariance) * &whitening;
            let step = widening.amax().max((whitening * (&mean - last_mean)).amax());
            // Where the units say nothing, a round goes only the prior's share of the way.
            converged = step * (units + PRIOR_UNITS) / PRIOR_UNITS < TOLERANCE;
            if converged {
                break;
            }
        }
    }
    (Gaussian { mean, precision: invert(covariance + mean_covariance) }, converged)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::RngExt;
    use rand_distr::StandardNormal;
    use stats::Seed;

    #[test]
    fn the_population_is_told_apart_from_the_error_of_each_fit() {
        let mut stream = Seed::new(1).stream();
        let mut normal = || stream.sample::<f64, _>(StandardNormal);
        // True values are 1 +- 0.5, and each is measured with an error of 0.5.
        let unit = |_| GaussianLikelihood {
            pull: vec![4.0 * (1.0 + 0.5 * normal() + 0.5 * normal())],
            information: vec![4.0],
        };
        let units: Vec<GaussianLikelihood> = (0..1000).map(unit).collect();
        // It expects a variance of 0.4 and the raw fits have 0.5, so 0.25 must come from the method.
        let weak = Gaussian::independent(DVector::zeros(1), &DVector::repeat(1, 1.0));
        let (population, converged) = learn(&units.iter().collect::<Vec<_>>(), &weak, MAX_ROUNDS);
        assert!(converged);
        assert!((population.mean[0] - 1.0).abs() < 0.06, "{population:?}");
        assert!((population.precision[0].powf(-0.5) - 0.5).abs() < 0.06, "{population:?}");
    }

    #[test]
    fn many_vague_units_get_more_rounds_until_they_converge() {
        let unit = |index: usize| GaussianLikelihood {
            pull: vec![[-0.22, 0.22][index % 2]],
            information: vec![0.02],
        };
        let units: Vec<GaussianLikelihood> = (0..300).map(unit).collect();
        let weak = Gaussian::independent(DVector::zeros(1), &DVector::repeat(1, 1.0));
        let converged = |rounds| learn(&units.iter().collect::<Vec<_>>(), &weak, rounds).1;
        assert_eq!([200, MAX_ROUNDS].map(converged), [false, true]);
    }
}
