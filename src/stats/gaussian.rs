//! Normal densities, and functions of their matrices.

use nalgebra::{DMatrix, DVector};

/// A normal density. A precision of zero makes it flat.
#[derive(Clone, Debug)]
pub struct Gaussian {
    pub mean: DVector<f64>,
    pub precision: DMatrix<f64>,
}

impl Gaussian {
    pub fn independent(mean: DVector<f64>, deviations: &DVector<f64>) -> Self {
        Self { mean, precision: DMatrix::from_diagonal(&deviations.map(|deviation| deviation.powi(-2))) }
    }

    /// Up to a constant.
    pub fn log_density(&self, point: &DVector<f64>) -> f64 {
        0.5 * (point - &self.mean).dot(&self.gradient(point))
    }

    pub fn gradient(&self, point: &DVector<f64>) -> DVector<f64> {
        &self.precision * (&self.mean - point)
    }
}

/// A symmetric matrix with a function applied to its eigenvalues.
pub fn map_eigenvalues(matrix: DMatrix<f64>, function: impl Fn(f64) -> f64) -> DMatrix<f64> {
    if matrix.is_empty() {
        return matrix;
    }
    let mut eigen = matrix.symmetric_eigen();
    eigen.eigenvalues.apply(|value| *value = function(*value));
    eigen.recompose()
}

/// The inverse of a covariance or a precision. A direction without information comes out huge, not infinite.
pub fn invert(matrix: DMatrix<f64>) -> DMatrix<f64> {
    map_eigenvalues(matrix, |value| value.max(1e-9).recip())
}
