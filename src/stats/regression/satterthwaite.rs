//! Degrees of freedom for t and F tests in a mixed model, after Satterthwaite (1946) and Fai and
//! Cornelius (1996).
//!
//! An estimated variance v is taken to be a scaled chi-square, which has 2 / Var(ln v) degrees of freedom.
//! With the residual variance profiled out, that is 1 / (g' H⁻¹ g + 1 / (n - p)). Here g is the gradient of
//! ln v and H the Hessian of the restricted deviance, both over the entries of L.

use super::deviance::{Model, Solution};
use crate::gaussian::{invert, map_eigenvalues};
use nalgebra::{DMatrix, DVector};

/// Of the finite differences, relative to each entry's own scale.
const STEP: f64 = 0.005;
/// A flatter direction, as in a singular fit, does not change the covariance either.
const LEAST_CURVATURE: f64 = 1e-5;

pub struct Satterthwaite {
    /// Of the coefficients.
    pub covariance: DMatrix<f64>,
    /// Its derivative along each entry of L.
    derivatives: Vec<DMatrix<f64>>,
    inverse_hessian: DMatrix<f64>,
    residual_freedom: f64,
}

impl Satterthwaite {
    /// `best` is the model's solution, and `to_units` maps its coefficients to those that are tested.
    pub fn new(model: &Model, best: &Solution, to_units: &DMatrix<f64>) -> Self {
        let spread = &best.spread;
        let entries: Vec<f64> = model.triangle().map(|index| spread[index]).collect();
        let scale = |(row, column)| 0.3 + spread[(row, column)].abs() + spread[(row, row)].abs();
        let scales: Vec<f64> = model.triangle().map(scale).collect();
        let moved = |steps: &[(usize, f64)]| {
            let mut entries = entries.clone();
            steps.iter().for_each(|&(entry, step)| entries[entry] += step * scales[entry]);
            model.at(&entries)
        };
        let covariance = |solution: &Solution| {
            let information = solution.products.view((0, 0), (model.fixed, model.fixed)).into_owned();
            let inverse = information.clone().cholesky().map_or_else(|| invert(information), |l| l.inverse());
            to_units * inverse * to_units.transpose() * solution.residual_variance
        };
        let derivative = |entry, step: f64| {
            (covariance(&moved(&[(entry, step)])) - covariance(&moved(&[(entry, -step)]))) / (2.0 * step)
        };
        let hessian = |step: f64| {
            DMatrix::from_fn(entries.len(), entries.len(), |first, second| {
                let corner =
                    |a: f64, b: f64| a * b * moved(&[(first, a * step), (second, b * step)]).deviance;
                (corner(1.0, 1.0) + corner(1.0, -1.0) + corner(-1.0, 1.0) + corner(-1.0, -1.0))
                    / (4.0 * step * step)
            })
        };
        let inverse = |curvature: f64| if curvature > LEAST_CURVATURE { curvature.recip() } else { 0.0 };
        Self {
            covariance: covariance(best),
            derivatives: (0..entries.len()).map(|at| extrapolated(&|step| derivative(at, step))).collect(),
            inverse_hessian: map_eigenvalues(extrapolated(&hessian), inverse),
            residual_freedom: (model.observations - model.fixed) as f64,
        }
    }

    /// For the t test of a weighted sum of the coefficients.
    pub fn of_contrast(&self, weights: &DVector<f64>) -> f64 {
        let along = |matrix: &DMatrix<f64>| weights.dot(&(matrix * weights));
        let gradient =
            DVector::from_vec(self.derivatives.iter().map(along).collect()) / along(&self.covariance);
        (gradient.dot(&(&self.inverse_hessian * &gradient)) + self.residual_freedom.recip()).recip()
    }

    /// The F statistic of so many coefficients after the intercept, and its denominator's degrees of freedom.
    /// These give F the mean of its uncorrelated parts' squared t statistics.
    pub fn of_slopes(&self, estimates: &DVector<f64>, count: usize) -> (f64, f64) {
        let parts = self.covariance.view((1, 1), (count, count)).into_owned().symmetric_eigen();
        let (mut sum_of_squares, mut freedoms) = (0.0, Vec::new());
        for (part, variance) in parts.eigenvectors.column_iter().zip(&parts.eigenvalues) {
            let weights = part.into_owned().insert_row(0, 0.0).resize_vertically(estimates.len(), 0.0);
            sum_of_squares += weights.dot(estimates).powi(2) / variance;
            freedoms.push(self.of_contrast(&weights));
        }
        let fewest = freedoms.iter().copied().fold(f64::INFINITY, f64::min);
        let excess: f64 = freedoms.iter().map(|freedom| (freedom - 2.0).recip()).sum();
        // With two degrees of freedom or fewer, a square has no mean.
        let freedom = if fewest > 2.0 { 2.0 + count as f64 / excess } else { fewest };
        (sum_of_squares / count as f64, freedom)
    }
}

/// Richardson's extrapolation of a central difference to a step of 0.
fn extrapolated(difference: &dyn Fn(f64) -> DMatrix<f64>) -> DMatrix<f64> {
    (difference(STEP) * 4.0 - difference(2.0 * STEP)) / 3.0
}
