//! The engine that samples a whole posterior, on an exact or an emulated likelihood.

mod check;
mod sides;
mod summary;
#[cfg(test)]
mod tests;

use super::{Engine, Plan};
use crate::fit::{CHAINS, Mode, Posterior};
use crate::population::pooling::{self, GaussianLikelihood};
use crate::table::Learnt;
use crate::{Effort, Fit, FitOptions, Method, Optimizer, Prior, Space, Task, Warning};
use anyhow::Result;
use data::Choice;
use data::text::rounded;
use likelihood::{Moves, chance_nll};
use nalgebra::DVector;
use optimize::importance::chains;
use optimize::{Target, walk};
use run::{Fingerprint, Outcome, Run, proceed};
use sides::{Correction, Sides, Weighted};
use stats::gaussian::Gaussian;
use stats::{Seed, effective_sample_size, r_hat};

/// Beyond these, a fit warns.
const MOST_R_HAT: f64 = 1.05;
const LEAST_ESS: f64 = 100.0;
const MOST_SHARE_OUTSIDE: f64 = 0.25;
const MOST_SHARE_OF_OTHER_MODE: f64 = 0.1;
/// Per move, beyond the noise of the real searches.
const MOST_NLL_ERROR: f64 = 0.05;

pub struct Sampling;

impl Engine for Sampling {
    fn suits(&self, space: &Space) -> bool {
        space.likelihood.is_some()
    }

    fn prepare<'a>(
        &self,
        run: &Run,
        tasks: &[&'a Task],
        method: &'a Method,
        learnt: &mut Learnt,
    ) -> Result<Outcome<Vec<Plan<'a>>>> {
        let priors = match method.prior {
            Prior::Population => {
                proceed!(pooling::priors(run, "emulated-population", tasks, learnt, &approximate))
            }
            own => tasks.iter().map(|task| (task.space.own_prior(own), None)).collect(),
        };
        let plan = |(&task, (prior, pooled)): (&&'a Task, (Gaussian, Option<Fingerprint>))| Plan {
            fit: Box::new(move |report| Ok(fit(task, &prior, method, report))),
            pooled: Some(Fingerprint::of(&(task.space.emulator(), pooled))),
            optimizer: Optimizer::Posterior.name(),
            prior: method.prior,
            weights_file: None,
        };
        Ok(Outcome::Done(tasks.iter().zip(priors).map(plan).collect()))
    }
}

fn moves(task: &Task, report: &dyn Fn(f64)) -> Box<dyn Moves> {
    task.space.likelihood().expect("the engine suits it").moves(&task.observations, report)
}

fn terms<'a>(space: &'a Space, moves: &'a dyn Moves) -> impl Fn(&[DVector<f64>]) -> Vec<Vec<f32>> + Sync {
    |points| {
        moves.log_probabilities(&Vec::from_iter(points.iter().map(|point| space.vector_at(point.as_slice()))))
    }
}

/// Equally weighted draws on an exact likelihood, chain after chain. Chains that disagree are run again, for longer.
fn walked(space: &Space, moves: &dyn Moves, prior: &Gaussian, count: usize, seed: Seed) -> Weighted {
    let (problem, terms) = (space.problem(prior.clone()), &terms(space, moves));
    let slopes = |point: &DVector<f64>| {
        let (logs, gradient) = moves.with_gradient(&space.vector_at(point.as_slice()));
        (
            stats::total(&logs),
            DVector::from_iterator(point.len(), space.free().map(|(index, _)| gradient[index])),
        )
    };
    let target = Target { terms, prior, lower: problem.lower, upper: problem.upper };
    let thinned = |stride: usize| {
        let all = walk(&target, &slopes, &prior.mean, [CHAINS, stride * count / CHAINS], seed);
        Vec::from_iter(all.into_iter().step_by(stride))
    };
    let mut points = thinned(1);
    let has_mixed = |axis: usize| {
        let trace = Vec::from_iter(
            points.chunks(count / CHAINS).map(|own| own.iter().map(|point| point[axis]).collect()),
        );
        r_hat(&trace) <= MOST_R_HAT && effective_sample_size(&trace) >= LEAST_ESS
    };
    if !(0..prior.mean.len()).all(has_mixed) {
        points = thinned(5);
    }
    Weighted { weights: vec![(points.len() as f64).recip(); points.len()], points }
}

/// One unit's likelihood, from the mean and the covariance of its posterior under the weak prior.
fn approximate(task @ Task { space, seed, .. }: &Task, report: &dyn Fn(f64)) -> GaussianLikelihood {
    const WORTH: usize = 1000;
    let (moves, weak) = (moves(task, &|share| report(0.7 * share)), space.weak_prior());
    let (terms, seed) = (terms(space, &*moves), seed.named("population"));
    let sample = match space.emulated() {
        Some(_) => Sides::adapt(space, &terms, &weak, seed).finish(Correction::default(), WORTH).0,
        None => walked(space, &*moves, &weak, 2 * WORTH, seed),
    };
    GaussianLikelihood::of_posterior(sample.moments(), &weak)
}

impl Task<'_> {
    /// A planner for each draw under the weak prior. Its space must have a likelihood.
    pub fn posterior(&self, effort: Effort) -> Vec<model::Planner> {
        let method = FitOptions { effort, ..FitOptions::default() }.method(Optimizer::Posterior);
        fit(self, &self.space.weak_prior(), &method.expect("the defaults agree"), &|_| ()).1
    }
}

fn fit(task: &Task, prior: &Gaussian, method: &Method, report: &dyn Fn(f64)) -> (Fit, Vec<model::Planner>) {
    let Task { space, observations, seed, .. } = task;
    let (moves, divergence) =
        (&*moves(task, &|share| report(0.3 * share)), space.emulated().map(|own| own.divergence));
    let (terms, [worth, kept]) = (terms(space, moves), method.draws());
    let (sample, chains, compared, shares) = if let Some(divergence) = divergence {
        let sides = Sides::adapt(space, &terms, prior, seed.named("sample"));
        report(0.35);
        let compared =
            sides.modes.as_ref().map(|modes| check::compare(task, moves, modes, divergence, method.repeats));
        report(0.5);
        let (sample, shares) =
            sides.finish(compared.as_ref().map(|found| found.correction).unwrap_or_default(), worth);
        let chains = chains(&sample.weights, CHAINS, kept / CHAINS, seed.named("chains"));
        (sample, chains, compared, shares)
    } else {
        let sample = walked(space, moves, prior, method.walked_draws(), seed.named("sample"));
        let chains = Vec::from_iter(0..sample.points.len())
            .chunks(sample.points.len() / CHAINS)
            .map(Vec::from)
            .collect();
        (sample, chains, None, Vec::new())
    };
    report(0.6);

    let trace =
        |axis| chains.iter().map(|chain| chain.iter().map(|&at| sample.points[at][axis]).collect()).collect();
    let traces: Vec<Vec<Vec<f64>>> = (0..prior.mean.len()).map(trace).collect();
    // As they are written, so that a result in memory equals one that is read back.
    let written = |point: &DVector<f64>| {
        space.values(point.as_slice()).into_iter().map(|value| rounded(value, 6)).collect()
    };
    let draws: Vec<Vec<f64>> = chains.concat().into_iter().map(|at| written(&sample.points[at])).collect();
    let predicting = Posterior::thinned(&draws);
    let (score, emulator_nll) = check::scores(
        task,
        moves,
        &predicting,
        method.check_repeats(observations.len()),
        seed.named("score"),
    );
    let covariance = sample.moments().1;
    let summary::Marginals { intervals, shrinkage, at_bound } =
        summary::marginals(space, &sample, &covariance);
    let modes = compared.iter().flat_map(|found| {
        let advantage =
            |sign: f64| stats::Estimate { value: sign * found.advantage.value, ..found.advantage };
        [(0, 1.0), (1, -1.0)].map(|(at, sign)| Mode {
            values: found.vectors[at].clone(),
            probability: shares[at],
            advantage: advantage(sign),
        })
    });
    let posterior = Posterior {
        r_hat: traces.iter().map(|trace| r_hat(trace)).fold(f64::NAN, f64::max),
        ess: traces.iter().map(|trace| effective_sample_size(trace)).fold(f64::NAN, f64::min),
        modes: modes.collect(),
        draws,
        emulator_nll: divergence.map_or(f64::NAN, |_| emulator_nll),
        shrinkage,
    };

    let (count, free) = (observations.len(), prior.mean.len());
    let is_outside = |values: &&Vec<f64>| space.emulated().is_some_and(|own| own.is_outside(values));
    let is_off = divergence.is_some_and(|own| own > crate::emulators::WORST_DIVERGENCE)
        || (score.nll - emulator_nll).abs() > MOST_NLL_ERROR + check::CLEAR * score.estimate().se;
    let is_mixed = posterior.r_hat <= MOST_R_HAT && posterior.ess >= LEAST_ESS;
    let warnings = [
        // Random play lets each free parameter gain half a nat by luck; this asks for twice that.
        (count as f64 * (chance_nll(observations) - emulator_nll) < free as f64)
            .then_some(Warning::NoBetterThanChance),
        (count < Warning::MOVES_A_PARAMETER * free).then_some(Warning::TooFewMoves),
        (!is_mixed).then_some(Warning::ChainsDisagree),
        (compared.as_ref().is_some_and(|found| found.is_measured)
            && shares.iter().all(|&share| share > MOST_SHARE_OF_OTHER_MODE))
        .then_some(Warning::ModeInDoubt),
        (is_off || compared.is_some_and(|found| found.is_surprise)).then_some(Warning::EmulatorIsOff),
        (predicting.iter().filter(is_outside).count() as f64 > MOST_SHARE_OUTSIDE * predicting.len() as f64)
            .then_some(Warning::OutsideTraining),
        at_bound,
    ];
    let planners = posterior.draws.iter().map(|values| space.model.planner(values)).collect();
    let fit = Fit {
        values: space.values(sample.typical(space).as_slice()),
        intervals,
        covariance: covariance.as_slice().to_vec(),
        trials: count,
        score,
        warnings: warnings.into_iter().flatten().collect(),
        posterior: Some(posterior),
    };
    (fit, planners)
}
