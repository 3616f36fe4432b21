//! Normal densities and quadratic forms over a box.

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

/// The step within `lower..=upper` that maximises `gradient . step - step' curvature step / 2`.
/// The curvature is positive definite.
pub fn best_step_within(
    gradient: &DVector<f64>,
    curvature: &DMatrix<f64>,
    lower: &DVector<f64>,
    upper: &DVector<f64>,
) -> DVector<f64> {
    let mut step: DVector<f64> = DVector::zeros(gradient.len());
    // Coordinate ascent converges on a concave quadratic, and ten dimensions cost next to nothing.
    for _ in 0..2000 {
        let mut largest_change: f64 = 0.0;
        for axis in 0..step.len() {
            let slope = gradient[axis] - curvature.column(axis).dot(&step);
            let next = (step[axis] + slope / curvature[(axis, axis)]).clamp(lower[axis], upper[axis]);
            largest_change = largest_change.max((next - step[axis]).abs());
            step[axis] = next;
        }
        if largest_change < 1e-9 {
            break;
        }
    }
    step
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_on_one_coordinate_moves_the_other() {
        let pair = |first: f64, second: f64| DVector::from_vec(vec![first, second]);
        let (gradient, curvature) = (pair(4.0, 2.0), DMatrix::from_vec(2, 2, vec![2.0, 1.0, 1.0, 2.0]));
        let step = |limit| best_step_within(&gradient, &curvature, &pair(-9.0, -9.0), &pair(limit, 9.0));
        assert!((step(9.0) - pair(2.0, 0.0)).norm() < 1e-6);
        assert!((step(1.0) - pair(1.0, 0.5)).norm() < 1e-6);
    }
}
