//! Partial pooling: a normal population, learnt from each unit's likelihood by expectation-maximisation.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};
use stats::Score;
use stats::gaussian::{Gaussian, invert};

/// A Gaussian approximation of one unit's log-likelihood: `pull . x - x' information x / 2`. No prior is in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GaussianLikelihood {
    pull: Vec<f64>,
    information: Vec<f64>,
}

impl GaussianLikelihood {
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

/// The distribution of a further unit. The weak prior holds the mean, and gives the covariance the
/// worth of a few units, so that a small study stays close to it.
pub fn learn(likelihoods: &[&GaussianLikelihood], weak: &Gaussian) -> Gaussian {
    const ROUNDS: usize = 200;
    const PRIOR_UNITS: f64 = 8.0;
    // The weak prior is wider than any one population.
    let expected_covariance = invert(weak.precision.clone()) * 0.4;
    let (size, units) = (weak.mean.len(), likelihoods.len() as f64);
    let (mut mean, mut covariance) = (weak.mean.clone(), expected_covariance.clone());
    let mut mean_covariance = covariance.clone();
    for _ in 0..ROUNDS {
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
    }
    Gaussian { mean, precision: invert(covariance + mean_covariance) }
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
        let population = learn(&units.iter().collect::<Vec<_>>(), &weak);
        assert!((population.mean[0] - 1.0).abs() < 0.06, "{population:?}");
        assert!((population.precision[0].powf(-0.5) - 0.5).abs() < 0.06, "{population:?}");
    }
}
