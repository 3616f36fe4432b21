//! The step that minimises `gradient . step + step' hessian step / 2` over a box.

use crate::parabola::{Knot, Parabola};
use nalgebra::{DMatrix, DVector};

pub struct BoxStep<'a> {
    pub gradient: &'a DVector<f64>,
    pub hessian: &'a DMatrix<f64>,
    /// Each coordinate's least and greatest step.
    pub limits: &'a [(f64, f64)],
}

impl BoxStep<'_> {
    /// The change of value that a step brings.
    pub fn change(&self, step: &DVector<f64>) -> f64 {
        step.dot(&(self.gradient + 0.5 * self.hessian * step))
    }

    /// Moves each coordinate in turn to its lowest point, if that changes the value by less than `most_change`.
    fn sweep(&self, mut step: DVector<f64>, most_change: f64) -> DVector<f64> {
        for (axis, &(least, greatest)) in self.limits.iter().enumerate() {
            let origin = Knot { at: step[axis], value: 0.0 };
            let slope = self.gradient[axis] + self.hessian.column(axis).dot(&step);
            let lowest =
                Parabola { origin, slope, curvature: self.hessian[(axis, axis)] }.lowest(least, greatest);
            if lowest.value < most_change {
                step[axis] = lowest.at;
            }
        }
        step
    }

    /// For a positive definite Hessian, where sweeps alone converge. The box need not hold the zero step.
    pub fn to_convex_minimum(&self) -> DVector<f64> {
        const MOST_SWEEPS: usize = 2000;
        let mut step = DVector::zeros(self.limits.len());
        for _ in 0..MOST_SWEEPS {
            let last = step.clone();
            step = self.sweep(step, f64::INFINITY);
            if (last - &step).iter().all(|moved| moved.abs() < 1e-9) {
                break;
            }
        }
        step
    }

    /// For any Hessian. Sweeps find which limits bind, and cope with negative curvature. Newton steps in
    /// the other coordinates then cross narrow valleys.
    pub fn to_local_minimum(&self) -> DVector<f64> {
        const MOST_ROUNDS: usize = 100;
        let (mut step, mut change) = (DVector::zeros(self.limits.len()), 0.0);
        for _ in 0..MOST_ROUNDS {
            let mut next = self.sweep(step.clone(), 0.0);
            self.newton_step(&mut next);
            let next_change = self.change(&next);
            if !next_change.is_finite() || next_change >= change * (1.0 + 1e-12) {
                break;
            }
            (step, change) = (next, next_change);
        }
        step
    }

    /// Moves the coordinates that are off their limits toward their joint minimum, if they have one.
    fn newton_step(&self, step: &mut DVector<f64>) {
        let limits = self.limits;
        let free: Vec<usize> =
            (0..limits.len()).filter(|&i| limits[i].0 < step[i] && step[i] < limits[i].1).collect();
        let Some(factor) = self.hessian.select_rows(&free).select_columns(&free).cholesky() else { return };
        let direction = -factor.solve(&(self.gradient + self.hessian * &*step).select_rows(&free));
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
        let (gradient, hessian) =
            (&DVector::from_row_slice(&gradient), &DMatrix::from_row_slice(2, 2, &hessian));
        BoxStep { gradient, hessian, limits: &[(-limit, limit); 2] }.to_local_minimum()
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

    #[test]
    fn a_bound_on_one_coordinate_moves_the_other() {
        let pair = |first: f64, second: f64| DVector::from_vec(vec![first, second]);
        let (gradient, hessian) = (&pair(-4.0, -2.0), &DMatrix::from_vec(2, 2, vec![2.0, 1.0, 1.0, 2.0]));
        let step =
            |limit| BoxStep { gradient, hessian, limits: &[(-9.0, limit), (-9.0, 9.0)] }.to_convex_minimum();
        assert!((step(9.0) - pair(2.0, 0.0)).norm() < 1e-6);
        assert!((step(1.0) - pair(1.0, 0.5)).norm() < 1e-6);
    }
}
