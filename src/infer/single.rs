//! The fit of one set of moves under a given prior.

use super::{Method, Optimizer, Space, Warning, published};
use game::Observation;
use likelihood::ibs::{Allocation, Estimate};
use likelihood::{Replay, Survey, chance_nll, exact};
use nalgebra::DVector;
use optimize::scoring::{Outcome, Problem, Rival};
use serde::{Deserialize, Serialize};
use stats::Seed;
use stats::Slope;
use stats::Surface;
use stats::gaussian::{Gaussian, invert};

/// Intervals are central, and nominally cover 90%.
pub const INTERVAL_Z: f64 = 1.644_853_626_951_472_2;

/// The likelihood's ridges curve, which a Laplace approximation misses: in simulations, its 90%
/// intervals covered about 85% until they were widened by this factor.
const WIDENING: f64 = 1.25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fit {
    /// By parameter of the model.
    pub values: Vec<f64>,
    /// `None` for a parameter that was held fixed.
    pub intervals: Vec<Option<[f64; 2]>>,
    /// Of the free parameters' coordinates, column by column.
    pub covariance: Vec<f64>,
    pub trials: usize,
    /// In-sample, from fresh draws, without the prior.
    pub score: Estimate,
    pub warnings: Vec<Warning>,
}

/// Where an optimiser ended, and what the likelihood looks like there.
pub struct Summit {
    pub point: DVector<f64>,
    pub slope: Slope,
    /// Rough, for each observed move; empty if the likelihood is exact.
    probabilities: Vec<f64>,
    rivals: Vec<Rival>,
}

pub fn climb(
    space: &Space,
    problem: &Problem,
    observations: &[Observation],
    method: &Method,
    seed: Seed,
    report: impl Fn(f64),
) -> Summit {
    let options = method.effort.scoring();
    space.with_family(|family| {
        if !space.model.searches() {
            let slope = problem
                .maximize_exactly(|point| exact::slope(observations, family, point), &space.starts(1)[0]);
            return Summit { point: slope.at.clone(), slope, probabilities: Vec::new(), rivals: Vec::new() };
        }
        let mut blank = Survey::new(observations, family);
        // Where the survey does not climb, it only measures the uncertainty.
        let mut surveyed = |best: DVector<f64>, share: f64| {
            blank.explore(&best, options.work * share, 1.0, seed.named("survey"));
            Outcome { best, surface: blank.clone(), rivals: Vec::new() }
        };
        let Outcome { best, surface, rivals } = match method.optimizer {
            _ if space.free().next().is_none() => surveyed(DVector::zeros(0), 0.1),
            Optimizer::Scoring => {
                let starts = space.starts(method.effort.starts());
                problem.maximize(&blank, &starts, options, seed, report)
            }
            Optimizer::Mcs => surveyed(
                published::search(space, observations, &problem.prior, method.mcs, seed, report),
                0.5,
            ),
        };
        Summit { point: best, slope: surface.slope().clone(), probabilities: surface.probabilities(), rivals }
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
    let summit = climb(space, &problem, observations, method, seed.named("climb"), report);
    let values = space.values(summit.point.as_slice());
    let replay = Replay { observations, planners: &[space.model.planner(&values)] };
    let score = Estimate::mean(&if space.model.searches() {
        Allocation::from_guesses(&summit.probabilities, method.repeats).estimate(&replay, seed.named("score"))
    } else {
        replay.score(method.repeats, seed)
    });

    let widening = if space.model.searches() { WIDENING } else { 1.0 };
    let mut covariance = problem.covariance(&summit.slope) * widening.powi(2);
    // The intervals must reach any other hill that might be as high.
    for rival in summit.rivals.iter().filter(|rival| rival.is_credible) {
        let gap = (&rival.point - &summit.point) / INTERVAL_Z;
        covariance += &gap * gap.transpose();
    }
    let mut intervals = vec![None; values.len()];
    for (axis, (index, parameter)) in space.free().enumerate() {
        let reach = INTERVAL_Z * covariance[(axis, axis)].sqrt();
        intervals[index] =
            Some([-reach, reach].map(|offset| parameter.bounded_value(summit.point[axis] + offset)));
    }
    let warnings = warnings(space, &problem, observations, &summit, &values);
    Fit {
        values,
        intervals,
        covariance: covariance.as_slice().to_vec(),
        trials: observations.len(),
        score,
        warnings,
    }
}

fn warnings(
    space: &Space,
    problem: &Problem,
    observations: &[Observation],
    summit: &Summit,
    values: &[f64],
) -> Vec<Warning> {
    let (moves, free) = (observations.len(), summit.point.len());
    // Random play lets each free parameter gain half a nat by luck; this asks for twice that.
    let gain = summit.slope.log_likelihood + moves as f64 * chance_nll(observations);
    let weak_posterior = invert(summit.slope.information(1.0) + space.weak_prior().precision);
    let (mut at_bound, mut unconstrained) = (Vec::new(), Vec::new());
    for (axis, (index, parameter)) in space.free().enumerate() {
        if [parameter.bounds.start(), parameter.bounds.end()].contains(&&values[index]) {
            at_bound.push(parameter.name.to_string());
        }
        if weak_posterior[(axis, axis)].sqrt() > Warning::UNCONSTRAINED_WIDTH * parameter.prior_sd {
            unconstrained.push(parameter.name.to_string());
        }
    }
    let warnings = [
        (free > 0 && gain < free as f64).then_some(Warning::NoBetterThanChance),
        (moves < Warning::MOVES_A_PARAMETER * free).then_some(Warning::TooFewMoves),
        problem.is_still_rising(&summit.slope).then_some(Warning::NotConverged),
        (!summit.rivals.is_empty()).then_some(Warning::RestartsDisagree),
        (!at_bound.is_empty()).then_some(Warning::AtBound(at_bound)),
        (!unconstrained.is_empty()).then_some(Warning::NotConstrained(unconstrained)),
    ];
    warnings.into_iter().flatten().collect()
}
