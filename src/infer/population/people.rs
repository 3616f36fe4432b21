//! A population to plan with: the built-in one, or that of a pilot study.

use super::regression::{PEOPLES_SHARES, SPREADS_WORTH};
use crate::Space;
use crate::draws::Vector;
use data::{Frame, Input};
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use stats::Seed;
use stats::gaussian::{invert, map_eigenvalues};

data::columns! {
    /// `mean` holds at the average predictors. `slope_sd` is that of a difference between conditions, or over two
    /// standard deviations of a number.
    pub struct Place { model: String, parameter: String, mean: f64, slope_sd: f64 }
}

/// A row of `spread.csv`, on the fitting scales. It ends with the covariances of people's levels.
pub type Spread = Vector<Place>;

/// People's linear predictors are normal.
pub struct People {
    pub mean: DVector<f64>,
    pub covariance: DMatrix<f64>,
    pub slope_covariance: DMatrix<f64>,
}

impl People {
    /// As a hierarchical fit expects them, before it has seen any.
    pub fn expected(space: &Space) -> Self {
        let weak = space.weak_prior();
        let [covariance, slope_covariance] =
            PEOPLES_SHARES.map(|share| invert(weak.precision.clone()) * share);
        Self { mean: weak.mean, covariance, slope_covariance }
    }

    /// Like real people under this model, or else under its nearest relative.
    pub fn built_in(space: &Space) -> Self {
        let input = Input::Bytes { name: "spread.csv".into(), bytes: embedded::SPREAD.as_bytes().into() };
        let (table, model) = (Frame::<Spread>::read(&input).expect("it is sound"), &space.model);
        let relative = if model.has_horizon() { "horizon" } else { "main" };
        let is_listed = table.iter().any(|row| row.head.model == model.name);
        Self::of_table(space, &table, if is_listed { &model.name } else { relative })
    }

    /// A parameter that the `model` lacks in the table is as expected, and unrelated to those that it has.
    pub fn of_table(space: &Space, table: &Frame<Spread>, model: &str) -> Self {
        let (names, expected) =
            (Vec::from_iter(space.free().map(|(_, own)| &*own.name)), Self::expected(space));
        let row =
            |name: &&str| table.iter().find(|row| row.head.model == model && row.head.parameter == *name);
        let (rows, size) = (Vec::from_iter(names.iter().map(row)), names.len());
        let covariance = DMatrix::from_fn(size, size, |first, second| match (rows[first], rows[second]) {
            (None, None) => expected.covariance[(first, second)],
            (own, _) => {
                own.and_then(|own| own.value(names[second])).filter(|_| rows[second].is_some()).unwrap_or(0.0)
            }
        });
        let stretches = DVector::from_fn(size, |at, _| {
            let known = rows[at].map(|row| row.head.slope_sd).filter(|own| *own > 0.0);
            known.map_or(1.0, |own| own / expected.slope_covariance[(at, at)].sqrt())
        });
        Self {
            mean: DVector::from_fn(size, |at, _| rows[at].map_or(expected.mean[at], |row| row.head.mean)),
            // Rounding may have cost it a direction.
            covariance: map_eigenvalues(covariance, |variance| variance.max(1e-6)),
            slope_covariance: expected.slope_covariance.component_mul(&(&stretches * stretches.transpose())),
        }
    }

    /// Around the fitted values of a `pilot`, beside which these count as a few more people.
    pub fn with_fits(self, space: &Space, pilot: &[Vec<f64>]) -> Self {
        let point = |values: &Vec<f64>| {
            let each = space.free().map(|(at, own)| {
                own.scale.coordinate(values[at].clamp(*own.bounds.start(), *own.bounds.end()))
            });
            DVector::from_vec(each.collect())
        };
        let points = Vec::from_iter(pilot.iter().map(point));
        if points.is_empty() {
            return self;
        }
        let mean = points.iter().sum::<DVector<f64>>() / points.len() as f64;
        let gaps = points.iter().map(|own| own - &mean);
        let scatter = gaps.fold(self.covariance * SPREADS_WORTH, |sum, gap| sum + &gap * gap.transpose());
        Self { covariance: scatter / (SPREADS_WORTH + (points.len() - 1) as f64), mean, ..self }
    }

    /// The parameter values of so many people.
    pub fn draw(&self, space: &Space, count: usize, seed: Seed) -> Vec<Vec<f64>> {
        let (root, mut random) = (map_eigenvalues(self.covariance.clone(), f64::sqrt), seed.stream());
        let mut normals = || self.mean.map(|_| optimize::probit(random.random()));
        (0..count).map(|_| space.values((&self.mean + &root * normals()).as_slice())).collect()
    }
}
