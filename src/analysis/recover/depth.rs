//! Planning depth on probe positions, with its Monte Carlo error and its interval.

use super::summary::Recovered;
use game::{Observation, Position};
use infer::{Fit, Space};
use model::{Limit, Planner, Sampler};
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use stats::gaussian::map_eigenvalues;
use stats::{Estimate, Seed, covariance, mean};

const PRECISE_SEARCHES: usize = 2000;
const ROUGH_SEARCHES: usize = 100;
/// The 4th and the 76th of [`Depths::DRAWS`] bound a central 90%.
const INTERVAL_RANKS: [usize; 2] = [3, 75];

pub struct Depths;

fn positions(observations: &[Observation]) -> Vec<Position> {
    observations.iter().map(|observation| observation.position).collect()
}

fn mean_depth(probes: &[Position], planner: &Planner, searches: usize, seed: Seed) -> Estimate {
    let depths = Depths::sample(probes, planner, searches, seed, |sampler| sampler.planning_depth() as f64);
    Estimate::of_strata(depths)
}

/// The central 90% of depths under a normal distribution of coordinates.
fn central_depths(
    space: &Space,
    probes: &[Position],
    (centre, spread): (&DVector<f64>, DMatrix<f64>),
    searches: impl Fn(&Planner) -> usize,
    seed: Seed,
) -> [f64; 2] {
    let root = map_eigenvalues(spread, |variance| variance.max(0.0).sqrt());
    let mut stream = seed.named("draws").stream();
    let draw = |index: usize| {
        let offset = DVector::from_fn(centre.len(), |_, _| stream.sample::<f64, _>(StandardNormal));
        let planner = space.model.planner(&space.values((centre + &root * offset).as_slice()));
        let Estimate { value: depth, se: error } =
            mean_depth(probes, &planner, searches(&planner), seed.nth(index as u64));
        (depth, error * error)
    };
    let (mut depths, noises): (Vec<f64>, Vec<f64>) = (0..Depths::DRAWS).map(draw).unzip();
    depths.sort_by(f64::total_cmp);
    // Each draw's own Monte Carlo error widens the spread. It is taken out, as far as the draws can tell.
    let (middle, total, noise) = (mean(&depths), covariance(&depths, &depths), mean(&noises));
    let least_detectable = noise * (2.0 / Depths::DRAWS as f64).sqrt();
    let shrinkage = if total > 0.0 { ((total - noise).max(least_detectable) / total).sqrt() } else { 1.0 };
    INTERVAL_RANKS.map(|rank| middle + shrinkage.min(1.0) * (depths[rank] - middle))
}

impl Depths {
    /// Parameter vectors behind an interval.
    pub const DRAWS: usize = 79;

    /// Reads each of `searches` searches from random probes. Each has its iteration limit from its own
    /// equally likely slice of the limits, in order.
    pub fn sample<T: Send>(
        probes: &[Position],
        planner: &Planner,
        searches: usize,
        seed: Seed,
        read: impl Fn(&Sampler) -> T + Sync,
    ) -> Vec<T> {
        let search = |index: usize| {
            let seed = seed.nth(index as u64);
            let survival = (index as f64 + seed.nth(1).uniform()) / searches as f64;
            let limit = Limit::Fixed(planner.limit.quantile(survival));
            Sampler::at(&probes[(seed.bits() % probes.len() as u64) as usize], |sampler| {
                sampler.search(&planner.with_limit(limit), seed.nth(0));
                read(sampler)
            })
        };
        (0..searches).into_par_iter().map(search).collect()
    }

    /// On a simulated person's own positions.
    pub fn measure(space: &Space, probes: &[Observation], truth: &[f64], fit: &Fit, seed: Seed) -> Recovered {
        let probes = positions(probes);
        let precise = |values| {
            mean_depth(&probes, &space.model.planner(values), PRECISE_SEARCHES, seed.named("precise")).value
        };
        let interval = Self::interval_of_fit(space, &probes, fit, |_| ROUGH_SEARCHES, seed);
        Recovered { truth: precise(truth), estimate: precise(&fit.values), interval }
    }

    /// The central 90% of depths under a fit's uncertainty, with so many `searches` for each draw.
    pub fn interval_of_fit(
        space: &Space,
        probes: &[Position],
        fit: &Fit,
        searches: impl Fn(&Planner) -> usize,
        seed: Seed,
    ) -> [f64; 2] {
        let point = DVector::from_vec(
            space.free().map(|(index, parameter)| parameter.scale.coordinate(fit.values[index])).collect(),
        );
        let covariance = DMatrix::from_column_slice(point.len(), point.len(), &fit.covariance);
        central_depths(space, probes, (&point, covariance), searches, seed)
    }

    /// The central 90% of depths under a normal distribution of coordinates.
    pub fn interval(
        space: &Space,
        probes: &[Observation],
        mean: &DVector<f64>,
        covariance: DMatrix<f64>,
        seed: Seed,
    ) -> [f64; 2] {
        central_depths(space, &positions(probes), (mean, covariance), |_| ROUGH_SEARCHES, seed)
    }
}
