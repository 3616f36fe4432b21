//! The score and the information of a likelihood.

use crate::Seed;
use crate::gaussian::{invert, map_eigenvalues};
use nalgebra::{DMatrix, DVector};

/// The score (the gradient) and the information of a log-likelihood at one point, with their noise.
#[derive(Clone, Debug)]
pub struct Score {
    /// The running mean of the points explored, which is where the means of the simulations belong.
    pub at: DVector<f64>,
    /// Only roughly unbiased: fit to rank points, never to be reported.
    pub log_likelihood: f64,
    pub log_likelihood_variance: f64,
    pub gradient: DVector<f64>,
    /// The Monte Carlo covariance of the gradient.
    pub gradient_noise: DMatrix<f64>,
    /// The expected Fisher information, plus `information_noise`.
    pub noisy_information: DMatrix<f64>,
    pub information_noise: DMatrix<f64>,
}

impl Score {
    pub fn flat(at: DVector<f64>) -> Self {
        let zeros = || DMatrix::zeros(at.len(), at.len());
        Self {
            log_likelihood: 0.0,
            log_likelihood_variance: 0.0,
            gradient: DVector::zeros(at.len()),
            gradient_noise: zeros(),
            noisy_information: zeros(),
            information_noise: zeros(),
            at,
        }
    }

    /// The expected Fisher information. Removing less than all of the noise leaves it too large, but steadier.
    pub fn information(&self, noise_removed: f64) -> DMatrix<f64> {
        // Negative eigenvalues are cut where all directions are equally noisy, so that a noisy one
        // cannot spoil a clear one.
        let root = map_eigenvalues(self.noisy_information.clone(), |value| value.max(1e-9).sqrt());
        let inverse_root = invert(root.clone());
        let signal = &self.noisy_information - &self.information_noise * noise_removed;
        &root * map_eigenvalues(&inverse_root * signal * &inverse_root, |value| value.max(0.0)) * &root
    }
}

/// Running means of simulations, from which a [`Score`] can be read.
pub trait Surface: Clone {
    /// Spends about `work` at `point`, gives the result `weight` in the means, and returns the work spent.
    fn explore(&mut self, point: &DVector<f64>, work: f64, weight: f64, seed: Seed) -> f64;
    fn score(&self) -> &Score;
}
