//! The fit of one set of moves under a given prior.

use super::published;
use crate::{Fit, Method, Optimizer, Space, Warning};
use game::Observation;
use likelihood::ibs::{Allocation, Nll};
use likelihood::{Perturbation, Replay, chance_nll, exact};
use nalgebra::DVector;
use optimize::scoring::{OtherMode, Outcome, Problem};
use stats::gaussian::{Gaussian, invert};
use stats::{Score, Seed, Surface, Z_90};

/// The likelihood's ridges curve, which a Laplace approximation misses: in simulations, its 90%
/// intervals covered about 85% until they were widened by this factor.
const WIDENING: f64 = 1.25;

/// Where an optimiser ended, and what the likelihood looks like there.
pub struct Mode {
    pub point: DVector<f64>,
    pub score: Score,
    /// Rough, for each observed move; empty if the likelihood is exact.
    probabilities: Vec<f64>,
    other_modes: Vec<OtherMode>,
}

pub fn climb(
    space: &Space,
    problem: &Problem,
    observations: &[Observation],
    method: &Method,
    seed: Seed,
    report: impl Fn(f64),
) -> Mode {
    let options = method.effort.scoring();
    space.with_family(|family| {
        if !space.model.searches() {
            let score = problem
                .maximize_exactly(|point| exact::score(observations, family, point), &space.starts(1)[0]);
            return Mode {
                point: score.at.clone(),
                score,
                probabilities: Vec::new(),
                other_modes: Vec::new(),
            };
        }
        let mut blank = Perturbation::new(observations, family);
        // Where scoring does not find the mode, one round of perturbations measures the uncertainty.
        let mut measured = |best: DVector<f64>, share: f64| {
            blank.explore(&best, options.work * share, 1.0, seed.named("survey"));
            Outcome { best, surface: blank.clone(), other_modes: Vec::new() }
        };
        let Outcome { best, surface, other_modes } = match method.optimizer {
            _ if space.free().next().is_none() => measured(DVector::zeros(0), 0.1),
            Optimizer::Scoring | Optimizer::Posterior => {
                let starts = space.starts(method.effort.starts());
                problem.maximize(&blank, &starts, options, seed, report)
            }
            Optimizer::Mcs => measured(
                published::search(space, observations, &problem.prior, method.mcs, seed, report),
                0.5,
            ),
        };
        Mode {
            point: best,
            score: surface.score().clone(),
            probabilities: surface.probabilities(),
            other_modes,
        }
    })
}

pub fn fit(
    space: &Space,
    prior: Gaussian,
    observations: &[Observation],
    method: &Method,
    seed: Seed,
    report: impl Fn(f64),
) -> Fit {
    let problem = space.problem(prior);
    let mode = climb(space, &problem, observations, method, seed.named("climb"), report);
    let values = space.values(mode.point.as_slice());
    let replay = Replay { observations, planners: &[space.model.planner(&values)] };
    let score = Nll::mean(&if space.model.searches() {
        Allocation::from_guesses(&mode.probabilities, method.repeats).estimate(&replay, seed.named("score"))
    } else {
        replay.score(method.repeats, seed)
    });

    let widening = if space.model.searches() { WIDENING } else { 1.0 };
    let mut covariance = problem.covariance(&mode.score) * widening.powi(2);
    // The intervals must reach any other mode that might be as high.
    for other_mode in mode.other_modes.iter().filter(|other_mode| other_mode.is_credible) {
        let gap = (&other_mode.point - &mode.point) / Z_90;
        covariance += &gap * gap.transpose();
    }
    let mut intervals = vec![None; values.len()];
    for (axis, (index, parameter)) in space.free().enumerate() {
        let reach = Z_90 * covariance[(axis, axis)].sqrt();
        intervals[index] =
            Some([-reach, reach].map(|offset| parameter.bounded_value(mode.point[axis] + offset)));
    }
    let warnings = warnings(space, &problem, observations, &mode, &values);
    Fit {
        values,
        intervals,
        covariance: covariance.as_slice().to_vec(),
        trials: observations.len(),
        score,
        warnings,
        posterior: None,
    }
}

fn warnings(
    space: &Space,
    problem: &Problem,
    observations: &[Observation],
    mode: &Mode,
    values: &[f64],
) -> Vec<Warning> {
    let (moves, free) = (observations.len(), mode.point.len());
    // Random play lets each free parameter gain half a nat by luck; this asks for twice that.
    let gain = mode.score.log_likelihood + moves as f64 * chance_nll(observations);
    let weak_posterior = invert(mode.score.information(1.0) + space.weak_prior().precision);
    let (mut at_bound, mut unconstrained) = (Vec::new(), Vec::new());
    for (axis, (index, parameter)) in space.free().enumerate() {
        if [parameter.bounds.start(), parameter.bounds.end()].contains(&&values[index])
            && !parameter.levels_off_at(values[index])
        {
            at_bound.push(parameter.name.to_string());
        }
        if weak_posterior[(axis, axis)].sqrt() > Warning::UNCONSTRAINED_WIDTH * parameter.prior_sd {
            unconstrained.push(parameter.name.to_string());
        }
    }
    let warnings = [
        (free > 0 && gain < free as f64).then_some(Warning::NoBetterThanChance),
        (moves < Warning::MOVES_A_PARAMETER * free).then_some(Warning::TooFewMoves),
        problem.is_still_rising(&mode.score).then_some(Warning::NotConverged),
        (!mode.other_modes.is_empty()).then_some(Warning::RestartsDisagree),
        (!at_bound.is_empty()).then_some(Warning::AtBound(at_bound)),
        (!unconstrained.is_empty()).then_some(Warning::NotConstrained(unconstrained)),
    ];
    warnings.into_iter().flatten().collect()
}
