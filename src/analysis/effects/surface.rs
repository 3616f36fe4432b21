//! Metrics as smooth functions of the parameters.
//!
//! An effect needs the depth of millions of parameter vectors, and one search tells little of one vector's. So
//! real searches are made at some thousands of vectors like them, and a polynomial is fitted to those.

use crate::metrics::{Probes, depth::mean_depth};
use infer::Space;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::{Seed, Stream};

const SEARCHES_A_VECTOR: usize = 8;
/// Every so many vectors have their heuristic judged, which has no noise.
const VECTORS_A_QUALITY: usize = 4;
/// In standard deviations of the labels. Beyond, a surface is flat.
const REACH: f64 = 4.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Label {
    coordinates: Vec<f64>,
    depth: f64,
    quality: Option<f64>,
}

pub fn labels(space: &Space, probes: &Probes, vectors: Vec<Vec<f64>>, seed: Seed) -> Vec<Label> {
    let label = |(at, coordinates): (usize, Vec<f64>)| {
        let planner = [space.model.planner(&space.values(&coordinates))];
        let depth = mean_depth(probes.positions(), &planner, SEARCHES_A_VECTOR, seed.nth(at as u64)).value;
        let quality =
            at.is_multiple_of(VECTORS_A_QUALITY).then(|| probes.heuristic_quality(&planner[0])).flatten();
        Label { coordinates, depth, quality }
    };
    if space.model.searches() { vectors.into_par_iter().enumerate().map(label).collect() } else { Vec::new() }
}

#[derive(Clone)]
pub struct Surface {
    pub name: &'static str,
    /// Those on which the metric depends, each with the mean and the standard deviation of its labels.
    axes: Vec<(usize, [f64; 2])>,
    /// Among those, the limit of the search, which bends the surface most.
    limit: Option<usize>,
    is_logarithmic: bool,
    weights: DVector<f64>,
    /// It turns standard normal numbers into errors of the weights.
    error: DMatrix<f64>,
}

impl Surface {
    /// That of planning depth, unless it never changes, and that of heuristic quality, if the probes have values.
    pub fn all(space: &Space, probes: &Probes, labels: &[Label]) -> Vec<Self> {
        let planner = |coordinates: &[f64]| space.model.planner(&space.values(coordinates));
        let Some(Label { coordinates: start, .. }) = labels.first() else { return Vec::new() };
        let is_in_heuristic = |&axis: &usize| {
            let [low, high] = [f64::MIN, f64::MAX].map(|end| {
                let mut moved = start.clone();
                moved[axis] = end;
                probes.heuristic_quality(&planner(&moved))
            });
            low != high
        };
        let searching =
            space.free().enumerate().filter(|(_, (_, own))| own.name != "lapse_rate").map(|(axis, _)| axis);
        let of = |value: fn(&Label) -> Option<f64>| {
            Vec::from_iter(labels.iter().filter_map(|own| Some((&own.coordinates[..], value(own)?))))
        };
        let depth = ("planning_depth", searching.collect(), true, of(|own| Some(own.depth)));
        let quality = (
            "heuristic_quality",
            (0..start.len()).filter(is_in_heuristic).collect(),
            false,
            of(|own| own.quality),
        );
        let fit = |(name, axes, is_logarithmic, points): (_, Vec<usize>, _, Vec<(&[f64], f64)>)| {
            let moments = |axis: usize| {
                (
                    axis,
                    infer::population::predictors::moments(&Vec::from_iter(
                        points.iter().map(|(own, _)| own[axis]),
                    )),
                )
            };
            let limit = space.limit().and_then(|(limit, _)| axes.iter().position(|&axis| axis == limit));
            let varies = !axes.is_empty() && points.iter().any(|(_, value)| *value != points[0].1);
            let (weights, error, axes) =
                (DVector::zeros(0), DMatrix::zeros(0, 0), axes.into_iter().map(moments).collect());
            varies.then(|| Self { name, axes, limit, is_logarithmic, weights, error }.fitted(&points))
        };
        [depth, quality].into_iter().filter_map(fit).collect()
    }

    /// Least squares, or for a logarithmic surface a gamma regression.
    fn fitted(mut self, points: &[(&[f64], f64)]) -> Self {
        const ROUNDS: usize = 12;
        const RIDGE: f64 = 1e-3;
        let mut numbers = Vec::new();
        points.iter().for_each(|(coordinates, _)| self.each_term(coordinates, |term| numbers.push(term)));
        let terms = DMatrix::from_vec(numbers.len() / points.len(), points.len(), numbers);
        let ridge = DMatrix::identity(terms.nrows(), terms.nrows()) * RIDGE;
        let products = (&terms * terms.transpose() + ridge).cholesky().expect("the ridge keeps it positive");
        let values = DVector::from_iterator(points.len(), points.iter().map(|&(_, value)| value));
        let mut residuals = if self.is_logarithmic { values.map(f64::ln) } else { values.clone() };
        self.weights = DVector::zeros(terms.nrows());
        for _ in 0..if self.is_logarithmic { ROUNDS } else { 1 } {
            self.weights += products.solve(&(&terms * residuals));
            let residual = |value: f64, fitted: f64| {
                if self.is_logarithmic { value / fitted.exp() - 1.0 } else { value - fitted }
            };
            residuals = values.zip_map(&terms.tr_mul(&self.weights), residual);
        }
        let deviation = residuals.norm() / (points.len().saturating_sub(terms.nrows()).max(1) as f64).sqrt();
        let identity = DMatrix::identity(terms.nrows(), terms.nrows());
        self.error = products.l().tr_solve_lower_triangular(&identity).expect("it is regular") * deviation;
        self
    }

    #[inline(always)]
    fn each_term(&self, coordinates: &[f64], mut take: impl FnMut(f64)) {
        let standard = |&(axis, [mean, spread]): &(usize, [f64; 2])| {
            ((coordinates[axis] - mean) / spread.max(1e-9)).clamp(-REACH, REACH)
        };
        let places = Vec::from_iter(self.axes.iter().map(standard));
        take(1.0);
        for (at, &place) in places.iter().enumerate() {
            take(place);
            places[..=at].iter().for_each(|other| take(place * other));
            take(place.powi(3));
            if let Some(limit) = self.limit {
                take(places[limit].powi(2) * if at == limit { place * place } else { place });
            }
        }
    }

    pub fn depends_on(&self, axis: usize) -> bool {
        self.axes.iter().any(|&(own, _)| own == axis)
    }

    pub fn at(&self, coordinates: &[f64]) -> f64 {
        let (mut sum, mut weights) = (0.0, self.weights.as_slice().iter());
        self.each_term(coordinates, |term| sum += term * weights.next().expect("each term has one"));
        if self.is_logarithmic { sum.exp() } else { sum }
    }

    /// One that other searches might have given, so that intervals include that error.
    pub fn redrawn(&self, random: &mut Stream) -> Self {
        let noise = DVector::from_fn(self.weights.len(), |_, _| random.sample::<f64, _>(StandardNormal));
        Self {
            weights: &self.weights + &self.error * noise,
            error: DMatrix::zeros(0, 0),
            axes: self.axes.clone(),
            ..*self
        }
    }
}
