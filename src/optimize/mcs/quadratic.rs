//! A quadratic model of the objective, and its minimum over a box.

use super::evaluator::Sample;
use super::parabola::{Knot, Parabola};
use nalgebra::{DMatrix, DVector};

const MAX_ROUNDS: usize = 100;

pub struct Quadratic {
    pub center: Sample,
    pub gradient: DVector<f64>,
    /// Symmetric, and possibly indefinite.
    pub hessian: DMatrix<f64>,
}

impl Quadratic {
    pub fn flat(center: Sample) -> Self {
        let dimension = center.point.len();
        Self { center, gradient: DVector::zeros(dimension), hessian: DMatrix::zeros(dimension, dimension) }
    }

    /// The change of value that the model expects from a step.
    pub fn change(&self, step: &DVector<f64>) -> f64 {
        step.dot(&(&self.gradient + 0.5 * &self.hessian * step))
    }

    /// The model along one coordinate through the centre.
    pub fn section(&self, coordinate: usize) -> Parabola {
        Parabola {
            origin: Knot { at: self.center.point[coordinate], value: self.center.value },
            slope: self.gradient[coordinate],
            curvature: self.hessian[(coordinate, coordinate)],
        }
    }

    pub fn recenter(&mut self, center: Sample) {
        let step = DVector::from_column_slice(&center.point) - DVector::from_column_slice(&self.center.point);
        self.gradient += &self.hessian * step;
        self.center = center;
    }

    /// A step to a local minimum of the model, given each coordinate's least and greatest step.
    ///
    /// Exact moves along single coordinates find which limits bind, and cope with negative curvature.
    /// Newton steps in the other coordinates then cross narrow valleys.
    pub fn best_step(&self, limits: &[(f64, f64)]) -> DVector<f64> {
        let mut step = DVector::zeros(limits.len());
        let mut change = 0.0;
        for _ in 0..MAX_ROUNDS {
            let mut next = step.clone();
            for (coordinate, &(least, greatest)) in limits.iter().enumerate() {
                let origin = Knot { at: next[coordinate], value: 0.0 };
                let slope = self.gradient[coordinate] + self.hessian.column(coordinate).dot(&next);
                let lowest = Parabola { origin, slope, ..self.section(coordinate) }.lowest(least, greatest);
                if lowest.value < 0.0 {
                    next[coordinate] = lowest.at;
                }
            }
            self.newton_step(&mut next, limits);
            let next_change = self.change(&next);
            if !next_change.is_finite() || next_change >= change * (1.0 + 1e-12) {
                break;
            }
            (step, change) = (next, next_change);
        }
        step
    }

    /// Moves the coordinates that are off their limits toward their joint minimum, if they have one.
    fn newton_step(&self, step: &mut DVector<f64>, limits: &[(f64, f64)]) {
        let free: Vec<usize> =
            (0..limits.len()).filter(|&i| limits[i].0 < step[i] && step[i] < limits[i].1).collect();
        let Some(factor) = self.hessian.select_rows(&free).select_columns(&free).cholesky() else { return };
        let direction = -factor.solve(&(&self.gradient + &self.hessian * &*step).select_rows(&free));
        let moves = || free.iter().copied().zip(direction.iter().copied());
        let share = moves()
            .map(|(i, along)| room(limits[i].0 - step[i], limits[i].1 - step[i], along))
            .fold(1.0, f64::min);
        for (i, along) in moves() {
            step[i] = (step[i] + share * along).max(limits[i].0).min(limits[i].1);
        }
    }
}

/// The largest multiple of `along` that stays between `least` (not above 0) and `greatest` (not below 0).
pub fn room(least: f64, greatest: f64, along: f64) -> f64 {
    if along == 0.0 { f64::INFINITY } else { (least / along).max(greatest / along) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best_step(gradient: [f64; 2], hessian: [f64; 4], limit: f64) -> DVector<f64> {
        let model = Quadratic {
            center: Sample { point: vec![0.0; 2], value: 0.0 },
            gradient: DVector::from_row_slice(&gradient),
            hessian: DMatrix::from_row_slice(2, 2, &hessian),
        };
        model.best_step(&[(-limit, limit); 2])
    }

    #[test]
    fn finds_the_minimum_in_a_narrow_valley_on_a_face_and_off_a_saddle() {
        let near = |step: DVector<f64>, expected: [f64; 2]| {
            (step - DVector::from_row_slice(&expected)).norm() < 1e-8
        };
        assert!(near(best_step([-1e-4, 1e-4], [1.0, 0.9999, 0.9999, 1.0], 5.0), [1.0, -1.0]));
        assert!(near(best_step([-10.0, 0.0], [2.0, 1.0, 1.0, 2.0], 1.0), [1.0, -0.5]));
        assert!(near(best_step([0.0, -0.1], [1.0, 0.0, 0.0, -1.0], 1.0), [0.0, 1.0]));
    }
}
