//! A posterior within a box, seen through the probit of each coordinate, where it has no edges.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use statrs::function::erf::{erfc, erfc_inv};
use stats::gaussian::Gaussian;
use stats::total;
use std::f64::consts::{SQRT_2, TAU};

/// Points whose likelihoods are worked out together. It fills the tiles of an emulator's product.
const BATCH: usize = 120;

/// By point, the log-likelihood of each observation.
pub type Terms<'a> = &'a (dyn Fn(&[DVector<f64>]) -> Vec<Vec<f32>> + Sync);

#[derive(Clone)]
pub struct Target<'a> {
    pub terms: Terms<'a>,
    pub prior: &'a Gaussian,
    pub lower: DVector<f64>,
    pub upper: DVector<f64>,
}

/// The value that this share of a standard normal distribution lies below.
pub fn probit(share: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * share)
}

impl Target<'_> {
    pub(super) fn point(&self, probits: &DVector<f64>) -> DVector<f64> {
        probits.zip_zip_map(&self.lower, &self.upper, |probit, low, high| {
            low + (high - low) * erfc(-probit / SQRT_2) / 2.0
        })
    }

    /// Of the prior, as a density of the probits.
    fn log_prior(&self, probits: &DVector<f64>, point: &DVector<f64>) -> f64 {
        self.prior.log_density(point) + (&self.upper - &self.lower).product().ln()
            - probits.norm_squared() / 2.0
    }

    /// Up to a constant that is the same for every box.
    pub(super) fn log_densities(&self, probits: &[DVector<f64>]) -> Vec<f64> {
        let of_batch = |batch: &[DVector<f64>]| {
            let points: Vec<_> = batch.iter().map(|probits| self.point(probits)).collect();
            let each = (self.terms)(&points).into_iter().zip(batch).zip(points);
            Vec::from_iter(
                each.map(|((terms, probits), point)| total(&terms) + self.log_prior(probits, &point)),
            )
        };
        probits.par_chunks(BATCH).flat_map_iter(of_batch).collect()
    }

    /// How fast each coordinate changes with its probit.
    fn stretch(&self, probits: &DVector<f64>) -> DVector<f64> {
        (&self.upper - &self.lower).zip_map(probits, |width, at| width * (-at * at / 2.0).exp() / TAU.sqrt())
    }

    /// One log-density, and its gradient by the probits. `slopes` gives those of the likelihood at a point.
    pub(super) fn with_gradient(
        &self,
        probits: &DVector<f64>,
        slopes: impl Fn(&DVector<f64>) -> (f64, DVector<f64>),
    ) -> (f64, DVector<f64>) {
        let point = self.point(probits);
        let (value, gradient) = slopes(&point);
        let gradient =
            (gradient + self.prior.gradient(&point)).component_mul(&self.stretch(probits)) - probits;
        (value + self.log_prior(probits, &point), gradient)
    }

    /// A mode near `start`, as probits, and the precision there. The observations' own gradients give the
    /// curvature (Berndt, Hall, Hall and Hausman, 1974).
    pub(super) fn climb(&self, start: &DVector<f64>) -> Gaussian {
        const MOST_STEPS: usize = 40;
        const NUDGE: f64 = 0.004;
        const NEGLIGIBLE_NATS: f64 = 0.05;
        let inside = |at: f64, low: f64, high: f64| probit(((at - low) / (high - low)).clamp(0.1, 0.9));
        let (size, mut mean) = (start.len(), start.zip_zip_map(&self.lower, &self.upper, inside));
        let (mut precision, mut height) = (DMatrix::identity(size, size), f64::NEG_INFINITY);
        for _ in 0..MOST_STEPS {
            let nudged = |at: usize| {
                let mut probits = mean.clone();
                probits[at / 2] += [NUDGE, -NUDGE][at % 2];
                self.point(&probits)
            };
            let terms = (self.terms)(&Vec::from_iter((0..2 * size).map(nudged)));
            let slope =
                |row, axis: usize| f64::from(terms[2 * axis][row] - terms[2 * axis + 1][row]) / (2.0 * NUDGE);
            let slopes = DMatrix::from_fn(terms[0].len(), size, |row: usize, axis| slope(row, axis));
            let stretch = self.stretch(&mean);
            let gradient =
                slopes.row_sum_tr() + self.prior.gradient(&self.point(&mean)).component_mul(&stretch) - &mean;
            precision = slopes.tr_mul(&slopes)
                + self.prior.precision.component_mul(&(&stretch * stretch.transpose()));
            precision += DMatrix::identity(size, size);
            let Some(factor) = precision.clone().cholesky() else { break };
            let step = factor.solve(&gradient);
            let tries = [0.1, 0.4, 1.0, 2.5].map(|gain| &mean + &step * gain);
            let best = self.log_densities(&tries).into_iter().zip(tries).max_by(|a, b| a.0.total_cmp(&b.0));
            let Some(better) = best.filter(|(next, _)| *next > height + NEGLIGIBLE_NATS) else { break };
            (height, mean) = better;
        }
        Gaussian { mean, precision }
    }
}
