//! Planning depth on a person's own positions, with its interval.

use crate::gaussian::map_eigenvalues;
use crate::likelihood::Observation;
use crate::model::{Limit, Planner, Sampler};
use crate::seed::Seed;
use crate::study::fit::{Fit, Space};
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const PRECISE_SEARCHES: usize = 2000;
const ROUGH_SEARCHES: usize = 100;
/// With 79 draws, the 4th and the 76th bound a central 90%.
const DRAWS: usize = 79;
const INTERVAL_RANKS: [usize; 2] = [3, 75];

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Depths {
    pub truth: f64,
    pub estimate: f64,
    pub interval: [f64; 2],
}

fn mean_depth(probes: &[Observation], planner: &Planner, searches: usize, seed: Seed) -> f64 {
    let depth = |index: usize| {
        let seed = seed.nth(index as u64);
        let limit = Limit::Fixed(planner.limit.quantile((index as f64 + 0.5) / searches as f64));
        Sampler::at(&probes[seed.bits() as usize % probes.len()].position, |sampler| {
            sampler.search(&Planner { limit, ..*planner }, seed.nth(0));
            sampler.planning_depth()
        })
    };
    (0..searches).into_par_iter().map(depth).sum::<usize>() as f64 / searches as f64
}

impl Depths {
    pub fn measure(space: &Space, probes: &[Observation], truth: &[f64], fit: &Fit, seed: Seed) -> Self {
        let precise = |values| {
            mean_depth(probes, &space.model.planner(values), PRECISE_SEARCHES, seed.named("precise"))
        };
        let point = DVector::from_vec(
            space.free().map(|(index, parameter)| parameter.scale.coordinate(fit.values[index])).collect(),
        );
        let covariance = DMatrix::from_column_slice(point.len(), point.len(), &fit.covariance);
        let interval = Self::interval(space, probes, &point, covariance, seed);
        Self { truth: precise(truth), estimate: precise(&fit.values), interval }
    }

    /// The central 90% of depths under a normal distribution of coordinates.
    pub fn interval(
        space: &Space,
        probes: &[Observation],
        mean: &DVector<f64>,
        covariance: DMatrix<f64>,
        seed: Seed,
    ) -> [f64; 2] {
        let root = map_eigenvalues(covariance, |variance| variance.max(0.0).sqrt());
        let mut stream = seed.named("draws").stream();
        let draw = |index: usize| {
            let point =
                mean + &root * DVector::from_fn(mean.len(), |_, _| stream.sample::<f64, _>(StandardNormal));
            mean_depth(
                probes,
                &space.model.planner(&space.values(point.as_slice())),
                ROUGH_SEARCHES,
                seed.nth(index as u64),
            )
        };
        let mut depths: Vec<f64> = (0..DRAWS).map(draw).collect();
        depths.sort_by(f64::total_cmp);
        INTERVAL_RANKS.map(|rank| depths[rank])
    }
}
