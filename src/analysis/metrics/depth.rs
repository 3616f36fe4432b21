//! Planning depth on probe positions: of one planner or of many, with its error and its spread.

use game::Position;
use infer::{Fit, Space};
use model::{Limit, Planner, Sampler};
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use stats::gaussian::map_eigenvalues;
use stats::{Estimate, Seed, covariance, mean};

/// Parameter vectors behind an interval. The 4th and the 76th bound a central 90%.
pub const DRAWS: usize = 79;
const INTERVAL_RANKS: [usize; 2] = [3, 75];

fn by_work(planners: &[Planner]) -> Vec<&Planner> {
    let mut sorted = Vec::from_iter(planners);
    sorted.sort_by(|a, b| a.mean_work().total_cmp(&b.mean_work()));
    sorted
}

/// Reads each of `searches` searches from random probes. The planners take equal turns, from the shallowest
/// to the deepest, and the iteration limits are spread evenly over their distribution.
pub fn sample<T: Send>(
    probes: &[Position],
    planners: &[Planner],
    searches: usize,
    seed: Seed,
    read: impl Fn(&Sampler) -> T + Sync,
) -> Vec<T> {
    const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
    let (planners, offset) = (by_work(planners), seed.uniform());
    let search = |index: usize| {
        let seed = seed.nth(index as u64);
        let share = (index as f64 + seed.nth(1).uniform()) / searches as f64;
        let planner = planners[((share * planners.len() as f64) as usize).min(planners.len() - 1)];
        let survival =
            if planners.len() == 1 { share } else { 1.0 - (offset + index as f64 * GOLDEN_RATIO).fract() };
        Sampler::at(&probes[(seed.bits() % probes.len() as u64) as usize], |sampler| {
            sampler.search(&planner.with_limit(Limit::Fixed(planner.limit.quantile(survival))), seed.nth(0));
            read(sampler)
        })
    };
    (0..searches).into_par_iter().map(search).collect()
}

pub fn mean_depth(probes: &[Position], planners: &[Planner], searches: usize, seed: Seed) -> Estimate {
    Estimate::of_strata(sample(probes, planners, searches, seed, |sampler| sampler.planning_depth() as f64))
}

/// [`DRAWS`] planners from a normal distribution of coordinates.
pub fn normal_draws(
    space: &Space,
    centre: &DVector<f64>,
    covariance: DMatrix<f64>,
    seed: Seed,
) -> Vec<Planner> {
    let (root, mut stream) =
        (map_eigenvalues(covariance, |variance| variance.max(0.0).sqrt()), seed.named("draws").stream());
    let draw = |_| {
        let offset = DVector::from_fn(centre.len(), |_, _| stream.sample::<f64, _>(StandardNormal));
        space.model.planner(&space.values((centre + &root * offset).as_slice()))
    };
    (0..DRAWS).map(draw).collect()
}

/// [`DRAWS`] of a posterior's planners, evenly spread from the shallowest to the deepest.
pub fn spread_draws(planners: &[Planner]) -> Vec<Planner> {
    let sorted = by_work(planners);
    (0..DRAWS).map(|at| sorted[(2 * at + 1) * sorted.len() / (2 * DRAWS)].clone()).collect()
}

/// [`DRAWS`] planners that show a fit's uncertainty. `planners` are those that predict its moves.
pub fn draws_of_fit(space: &Space, fit: &Fit, planners: &[Planner], seed: Seed) -> Vec<Planner> {
    if fit.posterior.is_some() {
        return spread_draws(planners);
    }
    let point = DVector::from_vec(
        space.free().map(|(index, parameter)| parameter.scale.coordinate(fit.values[index])).collect(),
    );
    normal_draws(space, &point, DMatrix::from_column_slice(point.len(), point.len(), &fit.covariance), seed)
}

/// The depths of [`DRAWS`] planners, in rising order.
pub struct Spread(pub Vec<f64>);

impl Spread {
    pub fn of(
        probes: &[Position],
        draws: &[Planner],
        searches: impl Fn(&Planner) -> usize,
        seed: Seed,
    ) -> Self {
        let measure = |(index, planner): (u64, &Planner)| {
            let depth = mean_depth(probes, std::slice::from_ref(planner), searches(planner), seed.nth(index));
            (depth.value, depth.se * depth.se)
        };
        let (mut depths, noises): (Vec<f64>, Vec<f64>) = (0..).zip(draws).map(measure).unzip();
        depths.sort_by(f64::total_cmp);
        // Each draw's own Monte Carlo error widens the spread. It is taken out, as far as the draws can tell.
        let (middle, total, noise) = (mean(&depths), covariance(&depths, &depths), mean(&noises));
        let least_detectable = noise * (2.0 / DRAWS as f64).sqrt();
        let shrinkage =
            if total > 0.0 { ((total - noise).max(least_detectable) / total).sqrt() } else { 1.0 };
        Self(depths.into_iter().map(|depth| middle + shrinkage.min(1.0) * (depth - middle)).collect())
    }

    /// The central 90%.
    pub fn interval(&self) -> [f64; 2] {
        INTERVAL_RANKS.map(|rank| self.0[rank])
    }
}
