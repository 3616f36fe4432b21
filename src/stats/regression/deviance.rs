//! The deviance of a linear mixed model, with the coefficients and the residual variance profiled out.
//!
//! A person's responses have covariance s²(I + Z L L' Z'), where Z is the first few columns of the design
//! X, and L is lower triangular. Eliminating the random effects from each person's cross products of
//! [Z L, X, y] leaves the generalised least-squares problem, and the pivots give the determinant.

use super::simplex::minimize;
use nalgebra::{DMatrix, DVector};
use std::f64::consts::TAU;

/// The most that a random effect may spread, in residual standard deviations.
pub const MAX_SPREAD: f64 = 1e4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Criterion {
    MaximumLikelihood,
    Restricted,
}

pub struct Model<'a> {
    /// Each person's cross products of [X, y].
    pub people: &'a [DMatrix<f64>],
    pub observations: usize,
    /// How many leading columns of X have a fixed effect.
    pub fixed: usize,
    /// But so many that follow the intercept have none.
    pub left_out: usize,
    /// How many leading columns of X have a random effect.
    pub random: usize,
    pub criterion: Criterion,
}

pub struct Solution {
    pub deviance: f64,
    /// L.
    pub spread: DMatrix<f64>,
    /// [X, y]' (I + Z L L' Z')⁻¹ [X, y], summed over people.
    pub products: DMatrix<f64>,
    pub residual_variance: f64,
}

impl Model<'_> {
    /// A column of L may change its sign freely, which leaves no false minimum at a zero variance.
    pub fn solve(&self) -> anyhow::Result<Solution> {
        if self.random == 0 {
            return Ok(self.at(&[]));
        }
        let deviance = |entries: &[f64]| {
            let is_allowed = entries.iter().all(|entry| entry.abs() <= MAX_SPREAD);
            if is_allowed { self.at(entries).deviance } else { f64::INFINITY }
        };
        let entries = self.triangle().map(|(row, column)| f64::from(row == column));
        let identity = DVector::from_vec(entries.collect());
        let starts = [0.1, 0.3, 1.0, 3.0, 10.0, 100.0].map(|spread| spread * &identity);
        Ok(self.at(minimize(&deviance, &starts, 1e-14 * self.observations as f64)?.as_slice()))
    }

    /// The places of the entries of L.
    pub fn triangle(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.random).flat_map(|row| (0..=row).map(move |column| (row, column)))
    }

    pub fn at(&self, entries: &[f64]) -> Solution {
        let (random, width) = (self.random, self.people[0].nrows());
        let size = random + width;
        // Each entry of L adds a multiple of one column of Z to one column of Z L.
        let terms: Vec<((usize, usize), f64)> = self.triangle().zip(entries.iter().copied()).collect();
        let mut products = vec![0.0; width * width];
        let mut log_determinant = 0.0;
        let mut work = vec![0.0; size * size];
        for person in self.people {
            let person = person.as_slice();
            work.fill(0.0);
            for row in 0..width {
                work[(random + row) * size + random..][..width]
                    .copy_from_slice(&person[row * width..][..width]);
            }
            for &((source, target), weight) in &terms {
                for column in 0..width {
                    work[target * size + random + column] += weight * person[source * width + column];
                }
                for &((other_source, other_target), other_weight) in &terms {
                    work[target * size + other_target] +=
                        weight * other_weight * person[source * width + other_source];
                }
            }
            for effect in 0..random {
                work[effect * size + effect] += 1.0;
            }
            log_determinant += eliminate(&mut work, size, 0..random);
            for row in 0..width {
                for column in row..width {
                    products[row * width + column] += work[(random + row) * size + random + column];
                }
            }
        }
        let symmetric =
            DMatrix::from_fn(width, width, |row, column| products[row.min(column) * width + row.max(column)]);
        let log_information =
            eliminate(&mut products, width, [0].into_iter().chain(1 + self.left_out..self.fixed));
        let (freedom, penalty) = match self.criterion {
            Criterion::MaximumLikelihood => (self.observations as f64, 0.0),
            Criterion::Restricted => ((self.observations - self.fixed) as f64, log_information),
        };
        let residual_variance = products[width * width - 1] / freedom;
        let mut spread = DMatrix::zeros(random, random);
        terms.into_iter().for_each(|(index, weight)| spread[index] = weight);
        let deviance = log_determinant + penalty + freedom * (1.0 + (TAU * residual_variance).ln());
        Solution { deviance, spread, products: symmetric, residual_variance }
    }
}

/// Gaussian elimination of some unknowns, in rising order, of a symmetric matrix, of which only the upper triangle is
/// used. Returns the log determinant of their block.
fn eliminate(matrix: &mut [f64], size: usize, unknowns: impl Iterator<Item = usize>) -> f64 {
    let mut log_determinant = 0.0;
    for pivot in unknowns {
        let diagonal = matrix[pivot * size + pivot];
        log_determinant += diagonal.ln();
        for row in pivot + 1..size {
            let multiple = matrix[pivot * size + row] / diagonal;
            for column in row..size {
                matrix[row * size + column] -= multiple * matrix[pivot * size + column];
            }
        }
    }
    log_determinant
}
