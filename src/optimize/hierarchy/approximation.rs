//! A normal approximation of one person's likelihood within one window.
//!
//! Its curvature is the mean over a typical spread of points, as in variational inference. That at the peak
//! alone would miss the walls of a flat top.

use super::problem::{Hierarchy, Likelihood};
use super::saved;
use crate::hamiltonian::normals;
use nalgebra::{Cholesky, DMatrix, DVector, Dyn};
use serde::{Deserialize, Serialize};
use stats::Stream;
use stats::gaussian::map_eigenvalues;

/// `pull . y - y' information y / 2`, where `y` holds the fixed coefficients and then the random ones.
#[derive(Clone, Serialize, Deserialize)]
pub struct Approximation {
    pull: Vec<f64>,
    #[serde(with = "saved")]
    information: DMatrix<f64>,
    /// Of a shift of all the person's points alike.
    #[serde(with = "saved")]
    shift_information: DMatrix<f64>,
    /// The `y` around which it last looked.
    pub centre: Vec<f64>,
    /// By random coefficient, from 0 where the data hold it to 1 where only the population does.
    #[serde(default)]
    pub freedom: Vec<f64>,
}

/// The approximate posterior of a person's random coefficients, given the fixed ones.
pub struct Conditional {
    pub mean: DVector<f64>,
    pub precision: Cholesky<f64, Dyn>,
}

/// What a person says of the fixed coefficients, if the random ones may follow them.
pub struct Marginal {
    /// The change in each random coefficient for a change in each fixed one.
    pub following: DMatrix<f64>,
    pub information: DMatrix<f64>,
    pub pull: DVector<f64>,
}

pub fn factored(precision: DMatrix<f64>) -> Cholesky<f64, Dyn> {
    precision.cholesky().expect("a proper prior keeps it positive")
}

fn not_negative(matrix: DMatrix<f64>) -> DMatrix<f64> {
    map_eigenvalues((matrix.transpose() + matrix) / 2.0, |value| value.max(0.0))
}

impl Approximation {
    pub fn new(hierarchy: &Hierarchy, centre: Vec<f64>) -> Self {
        let shift_information = DMatrix::from_diagonal(
            &DVector::from_column_slice(&hierarchy.spread).map(|spread| (4.0 / spread).powi(2)),
        );
        let size = centre.len();
        let (pull, information) = (vec![0.0; size], DMatrix::zeros(size, size));
        Self { pull, information, shift_information, centre, freedom: Vec::new() }
    }

    /// The information of the random coefficients with the fixed ones, and the precision of the random ones.
    fn blocks(&self, population: &DMatrix<f64>) -> (DMatrix<f64>, Cholesky<f64, Dyn>) {
        let (random, fixed) = (population.nrows(), self.pull.len() - population.nrows());
        let own = self.information.view((fixed, fixed), (random, random));
        (self.information.view((fixed, 0), (random, fixed)).into(), factored(own + population))
    }

    /// `population` is the precision of the random coefficients.
    pub fn conditional(&self, fixed: &[f64], population: &DMatrix<f64>) -> Conditional {
        let (cross, precision) = self.blocks(population);
        let pull =
            DVector::from_column_slice(&self.pull[fixed.len()..]) - cross * DVector::from_column_slice(fixed);
        Conditional { mean: precision.solve(&pull), precision }
    }

    /// The precision of one random coefficient that the data give, with all others held.
    pub fn information_on(&self, hierarchy: &Hierarchy, coefficient: usize) -> f64 {
        let at = hierarchy.fixed.len() + coefficient;
        self.information[(at, at)]
    }

    pub fn marginal(&self, population: &DMatrix<f64>) -> Marginal {
        let (cross, precision) = self.blocks(population);
        let (following, fixed) = (-precision.solve(&cross), cross.ncols());
        let [by_fixed, by_random] =
            [&self.pull[..fixed], &self.pull[fixed..]].map(DVector::from_column_slice);
        Marginal {
            information: self.information.view((0, 0), (fixed, fixed)) + cross.tr_mul(&following),
            pull: by_fixed + following.tr_mul(&by_random),
            following,
        }
    }

    /// Moves its centre towards the approximate mean, as far as the `density` of the random coefficients rises. While
    /// it `is_held`, it moves only on the axes without windows: a mode may show once those suit it.
    pub fn follow(
        &mut self,
        hierarchy: &Hierarchy,
        (fixed, population): (&[f64], &DMatrix<f64>),
        is_held: bool,
        density: impl Fn(&[f64]) -> f64,
    ) {
        const LONGEST_STEP: f64 = 0.7;
        let Conditional { mut mean, precision } = self.conditional(fixed, population);
        // The person's points stay where they were when the intercepts move.
        let mut start = DVector::from_column_slice(&self.centre[fixed.len()..]);
        for ((own, old), new) in hierarchy.fixed.iter().zip(&self.centre).zip(fixed) {
            hierarchy
                .random
                .iter()
                .zip(&mut start)
                .filter(|(other, _)| *other == own)
                .for_each(|(_, value)| *value += old - new);
        }
        if is_held {
            let places = Vec::from_iter(
                hierarchy.windows.axes.iter().filter_map(|&(axis, _)| hierarchy.random_intercept(axis)),
            );
            let (gaps, covariances) =
                ((&start - &mean).select_rows(&places), precision.inverse().select_columns(&places));
            mean += &covariances * factored(covariances.select_rows(&places)).solve(&gaps);
        }
        let step = mean - &start;
        let in_spreads =
            hierarchy.random.iter().zip(&step).map(|(own, step)| step.abs() / hierarchy.spread[own.axis]);
        let (share, before) =
            ((LONGEST_STEP / in_spreads.fold(0.0, f64::max)).min(1.0), density(start.as_slice()));
        // The mean of a skewed density lies a little lower than its peak.
        let end = [1.0, 0.4, 0.15]
            .into_iter()
            .map(|part| &start + &step * (part * share))
            .find(|end| density(end.as_slice()) > before - 1.0);
        self.centre = fixed.iter().chain(&end.unwrap_or(start)).copied().collect();
    }

    /// Mixes in a new look around its centre, with this `weight`.
    pub fn learn(
        &mut self,
        (hierarchy, likelihood): (&Hierarchy, Likelihood),
        [person, window]: [usize; 2],
        population: &DMatrix<f64>,
        weight: f64,
        random: &mut Stream,
    ) {
        let (axes, size) = (hierarchy.spread.len(), self.centre.len());
        let precision = factored(&self.shift_information + shift_prior(hierarchy, population));
        // Opposite pairs of shifts at right angles, each as long as a normal draw usually is.
        let frame = DMatrix::from_column_slice(axes, axes, normals(axes * axes, random).as_slice()).qr().q();
        let radius = (axes as f64).sqrt();
        let shifts = precision.l().tr_solve_lower_triangular(&frame).expect("it is regular") * radius;
        let inverse = (precision.l() * frame).transpose() / radius;

        let (mut gradient, mut information) = (DVector::zeros(size), DMatrix::zeros(size, size));
        let (mut shift_information, mean_row) = (DMatrix::zeros(axes, axes), hierarchy.mean_row(person));
        let (fixed, own) = self.centre.split_at(hierarchy.fixed.len());
        // The window counts as one more cell.
        for (cell, row) in hierarchy.rows[person].iter().chain([&mean_row]).enumerate() {
            let point = DVector::from_vec(hierarchy.point(row, fixed, own));
            let [above, below] = [1.0, -1.0].map(|sign| {
                let mut slopes = DMatrix::zeros(axes, axes);
                for (shift, slopes) in shifts.column_iter().zip(slopes.as_mut_slice().chunks_mut(axes)) {
                    let shifted = &point + shift * sign;
                    match cell < hierarchy.rows[person].len() {
                        true => likelihood(person, cell, shifted.as_slice(), slopes),
                        false => hierarchy.windows.share(window, shifted.as_slice(), slopes),
                    };
                }
                slopes
            });
            hierarchy.add_gradient(row, ((&above + &below).column_mean() / 2.0).as_slice(), &mut gradient);
            let curvature = (below - above) * &inverse / 2.0;
            for (at, first) in hierarchy.coefficients().enumerate() {
                for (other, second) in hierarchy.coefficients().enumerate() {
                    information[(other, at)] +=
                        curvature[(first.axis, second.axis)] * row[first.column] * row[second.column];
                }
            }
            shift_information += curvature;
        }
        let information = not_negative(information);
        let pull = gradient + &information * DVector::from_column_slice(&self.centre);
        self.pull.iter_mut().zip(&pull).for_each(|(old, new)| *old += weight * (new - *old));
        self.information += (information - &self.information) * weight;
        self.shift_information += (not_negative(shift_information) - &self.shift_information) * weight;
        let of_data = self.information.diagonal();
        let each =
            of_data.iter().skip(hierarchy.fixed.len()).zip(population.diagonal().data.as_vec().clone());
        self.freedom =
            each.map(|(of_data, of_population)| of_population / (of_population + of_data)).collect();
    }
}

/// The precision of a shift of all of a person's points. An axis without a random intercept gets only small shifts.
fn shift_prior(hierarchy: &Hierarchy, population: &DMatrix<f64>) -> DMatrix<f64> {
    let intercept = |axis| hierarchy.random_intercept(axis);
    DMatrix::from_fn(hierarchy.spread.len(), hierarchy.spread.len(), |row, column| {
        match intercept(row).zip(intercept(column)) {
            Some(place) => population[place],
            None => f64::from(row == column) * (4.0 / hierarchy.spread[row]).powi(2),
        }
    })
}
