//! The published method: multilevel coordinate search on inverse binomial sampling.

use crate::Space;
use crate::settings::McsBudget;
use game::Observation;
use likelihood::ibs::Allocation;
use likelihood::{Replay, chance_nll};
use model::Parameter;
use nalgebra::DVector;
use optimize::mcs;
use stats::Seed;
use stats::gaussian::Gaussian;

const LEVELS: usize = 15;
/// Hits are allocated afresh this often, for the best point so far.
const EVALUATIONS_AN_ALLOCATION: u64 = 50;

/// The coordinates of the search's winner. Its own score is too good, so it is not returned.
pub fn search(
    space: &Space,
    observations: &[Observation],
    prior: &Gaussian,
    budget: McsBudget,
    seed: Seed,
    report: impl Fn(f64),
) -> DVector<f64> {
    let axis = |(_, parameter): (usize, &Parameter)| mcs::Axis {
        lower: *parameter.bounds.start(),
        upper: *parameter.bounds.end(),
        initial: parameter.initial,
    };
    let axes: Vec<mcs::Axis> = space.free().map(axis).collect();
    let point_of = |values: &[f64]| {
        DVector::from_vec(
            space
                .free()
                .zip(values)
                .map(|((_, parameter), &value)| parameter.scale.coordinate(value))
                .collect(),
        )
    };
    let (trials, chance) = (observations.len() as f64, chance_nll(observations));
    let options = mcs::Options {
        levels: LEVELS,
        max_evaluations: budget.evaluations,
        noise: (trials * budget.repeats).sqrt().recip(),
        ..mcs::Options::for_dimension(axes.len())
    };
    let allocate = |point: &DVector<f64>, seed: Seed| {
        let planners = [space.planner(point.as_slice())];
        Allocation::from_pilot(
            &Replay { observations, planners: &planners },
            budget.repeats,
            seed.named("pilot"),
        )
    };

    let mut best =
        (f64::INFINITY, space.vector(|parameter| parameter.scale.coordinate(parameter.initial[1])));
    let mut allocation = allocate(&best.1, seed);
    let mut evaluations = 0;
    let outcome = mcs::minimize(&axes, &options, |values| {
        evaluations += 1;
        let seed = seed.nth(evaluations);
        if evaluations % EVALUATIONS_AN_ALLOCATION == 0 {
            allocation = allocate(&best.1, seed);
        }
        let point = point_of(values);
        let replay = Replay { observations, planners: &[space.planner(point.as_slice())] };
        // A bound above chance is enough to turn the search away.
        let nll = allocation
            .estimate_or_give_up(&replay, seed, chance)
            .map_or_else(|hopeless| hopeless.nll_at_least, |estimate| estimate.nll);
        let value = nll - prior.log_density(&point) / trials;
        if value < best.0 {
            best = (value, point);
        }
        report(evaluations as f64 / budget.evaluations as f64);
        value
    });
    point_of(&outcome.best)
}
