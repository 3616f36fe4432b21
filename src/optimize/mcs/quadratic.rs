//! A quadratic model of the objective.

use super::evaluator::Sample;
use crate::parabola::{Knot, Parabola};
use nalgebra::{DMatrix, DVector};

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
}
