//! The mixed model.

use nalgebra::{DMatrix, DVector};
use stats::gaussian::Gaussian;
use stats::log_sum_exp;

/// Of a person, a cell and a point. It also writes the gradient.
pub type Likelihood<'a> = &'a (dyn Fn(usize, usize, &[f64], &mut [f64]) -> f64 + Sync);

/// It multiplies a column of the rows, and adds to an axis. Column 0 is the intercept's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coefficient {
    pub axis: usize,
    pub column: usize,
}

/// Overlapping regions, each with one of a person's modes at most. A point belongs most to the nearest centre.
#[derive(Clone)]
pub struct Windows {
    /// Each has a random intercept, and the distance over which one window gives way to another.
    pub axes: Vec<(usize, f64)>,
    /// By window, a coordinate on each of those axes.
    pub centres: Vec<Vec<f64>>,
}

pub struct Hierarchy {
    /// By person, then by cell.
    pub rows: Vec<Vec<Vec<f64>>>,
    pub fixed: Vec<Coefficient>,
    pub random: Vec<Coefficient>,
    /// Of the fixed coefficients.
    pub prior: Gaussian,
    /// The mean of the inverse Wishart prior of the random coefficients' covariance, before each is stretched.
    pub expected_covariance: DMatrix<f64>,
    /// So many people would tell as much as that prior.
    pub prior_people: f64,
    /// By random coefficient, the standard deviation of the normal prior of the log of its stretch; or none at all.
    /// So the prior can be firm about the correlations, which outnumber the people, and leave the spreads to the data.
    pub stretch_sds: Vec<f64>,
    /// Indices into the random coefficients. Those of different blocks are independent.
    pub blocks: Vec<Vec<usize>>,
    /// By axis, how far apart points may well lie.
    pub spread: Vec<f64>,
    /// By axis, the coordinates below and above which the likelihood does not change at all.
    pub plateaus: Vec<[f64; 2]>,
    pub windows: Windows,
}

/// A log-density, and its gradient by the fixed coefficients and then by one person's random ones.
#[derive(Clone, Default)]
pub struct Evaluation {
    pub value: f64,
    pub gradient: DVector<f64>,
}

impl Windows {
    /// The log of a window's share of a point. It also writes the gradient.
    pub(super) fn share(&self, window: usize, point: &[f64], gradient: &mut [f64]) -> f64 {
        let nearness = |centre: &Vec<f64>| {
            self.axes
                .iter()
                .zip(centre)
                .map(|(&(axis, width), own)| -((own - point[axis]) / width).powi(2) / 2.0)
                .sum()
        };
        let logs: Vec<f64> = self.centres.iter().map(nearness).collect();
        let whole = log_sum_exp(&logs);
        gradient.fill(0.0);
        for (at, &(axis, width)) in self.axes.iter().enumerate() {
            let mean: f64 =
                self.centres.iter().zip(&logs).map(|(own, log)| own[at] * (log - whole).exp()).sum();
            gradient[axis] = (self.centres[window][at] - mean) / width.powi(2);
        }
        logs[window] - whole
    }
}

impl Hierarchy {
    pub(super) fn coefficients(&self) -> impl Iterator<Item = &Coefficient> + Clone {
        self.fixed.iter().chain(&self.random)
    }

    /// Its index among the random coefficients.
    pub(super) fn random_intercept(&self, axis: usize) -> Option<usize> {
        self.random.iter().position(|&own| own == Coefficient { axis, column: 0 })
    }

    /// The plateau that holds all of a person's points on this axis: 0 for the lower one, and 1 for the upper.
    pub(super) fn plateau_of(
        &self,
        person: usize,
        axis: usize,
        fixed: &[f64],
        random: &[f64],
    ) -> Option<usize> {
        let [below, above] = self.plateaus[axis];
        let terms = self.coefficients().zip(fixed.iter().chain(random)).filter(|(own, _)| own.axis == axis);
        let mut ends = self.rows[person].iter().map(|row| {
            let coordinate: f64 = terms.clone().map(|(own, value)| value * row[own.column]).sum();
            [coordinate < below, coordinate > above].iter().position(|&is_on| is_on)
        });
        let first = ends.next()??;
        ends.all(|end| end == Some(first)).then_some(first)
    }

    pub(super) fn windows(&self) -> usize {
        self.windows.centres.len()
    }

    /// Without `random`, that of the middle of the population.
    pub fn point(&self, row: &[f64], fixed: &[f64], random: &[f64]) -> Vec<f64> {
        let mut point = vec![0.0; self.spread.len()];
        for (Coefficient { axis, column }, value) in self.coefficients().zip(fixed.iter().chain(random)) {
            point[*axis] += value * row[*column];
        }
        point
    }

    /// Turns a gradient by a point into one by the coefficients.
    pub fn add_gradient(&self, row: &[f64], by_axis: &[f64], gradient: &mut DVector<f64>) {
        for (Coefficient { axis, column }, slope) in self.coefficients().zip(gradient.as_mut_slice()) {
            *slope += by_axis[*axis] * row[*column];
        }
    }

    pub(super) fn mean_row(&self, person: usize) -> Vec<f64> {
        let rows = &self.rows[person];
        (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at]).sum::<f64>() / rows.len() as f64).collect()
    }

    pub(super) fn evaluate(
        &self,
        likelihood: Likelihood,
        person: usize,
        fixed: &[f64],
        random: &[f64],
    ) -> Evaluation {
        let (mut value, mut by_axis) = (0.0, vec![0.0; self.spread.len()]);
        let mut gradient = DVector::zeros(fixed.len() + random.len());
        for (cell, row) in self.rows[person].iter().enumerate() {
            value += likelihood(person, cell, &self.point(row, fixed, random), &mut by_axis);
            self.add_gradient(row, &by_axis, &mut gradient);
        }
        Evaluation { value, gradient }
    }
}
