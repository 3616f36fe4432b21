//! Parameter recovery: people with known parameters, and how well their fits find them.

mod summary;

pub use summary::{Measure, Recovered};

use crate::lookahead::{MEASURES, measures, summary};
use crate::metrics::depth::{Spread, draws_of_fit, mean_depth, normal_draws};
use anyhow::Context;
use data::Trial;
use data::units::Unit;
use game::{Observation, Position};
use infer::{Fit, Space, Task};
use model::{Planner, Sampler};
use nalgebra::DVector;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;
use stats::gaussian::{invert, map_eigenvalues};
use stats::{Interval, Seed};
use std::ops::RangeInclusive;

/// True values for `people`. Each free parameter is uniform on its scale within its range, one person
/// from each equal slice, so that even a few people span it.
pub fn draw_truths(
    space: &Space,
    ranges: &[RangeInclusive<f64>],
    people: usize,
    seed: Seed,
) -> Vec<Vec<f64>> {
    let mut points = vec![Vec::new(); people];
    for (index, parameter) in space.free() {
        let seed = seed.named(&parameter.name);
        let [low, high] =
            [ranges[index].start(), ranges[index].end()].map(|&value| parameter.scale.coordinate(value));
        let mut slices: Vec<usize> = (0..people).collect();
        slices.shuffle(&mut seed.stream());
        for (point, slice) in points.iter_mut().zip(slices) {
            point
                .push(low + (high - low) * (slice as f64 + seed.nth(slice as u64).uniform()) / people as f64);
        }
    }
    points.iter().map(|point| space.values(point)).collect()
}

/// True values for `people`, each from the weak prior within the bounds of the fit.
pub fn draw_from_prior(space: &Space, people: usize, seed: Seed) -> anyhow::Result<Vec<Vec<f64>>> {
    const MOST_TRIES: usize = 100_000;
    let (problem, mut random) = (space.problem(space.weak_prior()), seed.stream());
    let (root, size) =
        (map_eigenvalues(problem.prior.precision, |value| value.sqrt().recip()), problem.lower.len());
    let mut draw = || {
        &problem.prior.mean + &root * DVector::from_fn(size, |_, _| random.sample::<f64, _>(StandardNormal))
    };
    let person = |_| {
        let point =
            (0..MOST_TRIES).map(|_| draw()).find(|point| problem.lower <= *point && *point <= problem.upper);
        Ok(space.values(point.context("--from-prior: the bounds hold too little of the prior")?.as_slice()))
    };
    (0..people).map(person).collect()
}

const PRECISE_SEARCHES: usize = 2000;
const ROUGH_SEARCHES: usize = 100;

fn positions_of(task: &Task) -> Vec<Position> {
    task.observations.iter().map(|observation| observation.position).collect()
}

/// A simulated person's true and fitted depth, on their own positions. `planners` predict the fit's moves.
pub fn depths(task: &Task, truth: &[f64], fit: &Fit, planners: &[Planner]) -> Recovered {
    let (probes, seed) = (positions_of(task), task.seed.named("depth"));
    let precise = |planners| mean_depth(&probes, planners, PRECISE_SEARCHES, seed.named("precise")).value;
    let spread =
        Spread::of(&probes, &draws_of_fit(task.space, fit, planners, seed), |_| ROUGH_SEARCHES, seed);
    let true_planner = [task.space.model.planner(truth)];
    let truth = precise(&true_planner);
    let rank = fit.posterior.as_ref().map(|_| Recovered::rank_among(truth, spread.0.iter().copied()));
    Recovered { truth, estimate: precise(planners), interval: spread.interval(), rank }
}

/// A simulated person's true and fitted horizon.
pub fn horizons(task: &Task, truth: &[f64], fit: &Fit, planners: &[Planner]) -> Recovered {
    let of = |planners: &[Planner]| summary(&measures(planners), MEASURES[0]);
    let (truth, estimate) = (of(&[task.space.model.planner(truth)]).value, of(planners));
    let Interval { low, high, .. } = match fit.posterior {
        Some(_) => estimate,
        None => of(&draws_of_fit(task.space, fit, planners, task.seed.named("horizon"))),
    };
    let rank = fit
        .posterior
        .as_ref()
        .map(|_| Recovered::rank_among(truth, measures(planners).iter().map(MEASURES[0].1)));
    Recovered { truth, estimate: estimate.value, interval: [low, high], rank }
}

/// The central 90% of horizons under the weak prior.
pub fn prior_horizons(space: &Space, seed: Seed) -> anyhow::Result<[f64; 2]> {
    let planners =
        Vec::from_iter(draw_from_prior(space, 2000, seed)?.iter().map(|own| space.model.planner(own)));
    let Interval { low, high, .. } = summary(&measures(&planners), MEASURES[0]);
    Ok([low, high])
}

/// The central 90% of depths under the weak prior.
pub fn prior_depths(task: &Task, seed: Seed) -> [f64; 2] {
    let weak = task.space.weak_prior();
    let draws = normal_draws(task.space, &weak.mean, invert(weak.precision), seed);
    Spread::of(&positions_of(task), &draws, |_| ROUGH_SEARCHES, seed).interval()
}

/// The trials of the `person`-th unit; with `moves`, that many, running on into the next units.
pub fn trials<'a>(units: &[Unit<'a>], person: usize, moves: Option<usize>) -> Vec<&'a Trial> {
    let first = person % units.len();
    let trials = units.iter().cycle().skip(first).flat_map(|unit| &unit.trials);
    trials.take(moves.unwrap_or(units[first].trials.len())).copied().collect()
}

/// Unless it `keeps_options`, every move is free.
pub fn play(trials: &[&Trial], keeps_options: bool, planner: &Planner, seed: Seed) -> Vec<Observation> {
    let observe = |(index, trial): (u64, &&Trial)| {
        let (position, offered) = (trial.position, trial.offered().filter(|_| keeps_options));
        let played =
            Sampler::offering(&position, offered, |sampler| sampler.choose(planner, seed.nth(index)).0);
        Observation { position, played, offered }
    };
    (0..).zip(trials).map(observe).collect()
}
