//! Fits as staged jobs: what each engine pools, and then a job for each unit.

use crate::engine::{ENGINES, Plan};
use crate::parameters::checksum;
use crate::table::{Account, Diagnostics, FitRow, HeldOut, Learnt};
use crate::{Fit, Method, Task, Warning, models};
use anyhow::Result;
use data::{Choice, Frame};
use likelihood::ibs::Nll;
use model::Planner;
use run::{Fingerprint, FollowedBy, Outcome, Run, proceed};
use serde::Serialize;
use serde::de::DeserializeOwned;
use stats::{Interval, group_by};

/// A task whose job did not fail.
pub struct Done<'a, R> {
    /// Into the tasks.
    pub index: usize,
    pub task: &'a Task<'a>,
    pub fit: Fit,
    /// What the work after the fit gave.
    pub sequel: R,
}

pub struct Fitted<'a, R> {
    pub done: Vec<Done<'a, R>>,
    pub learnt: Learnt,
    plans: Vec<Plan<'a>>,
}

fn plan_all<'a>(
    run: &Run,
    tasks: &'a [Task],
    method: &'a Method,
) -> Result<Outcome<(Vec<Plan<'a>>, Learnt)>> {
    let (mut plans, mut learnt, mut left) = (Vec::new(), Learnt::default(), Vec::from_iter(0..tasks.len()));
    for engine in ENGINES {
        let own: Vec<usize> = left.extract_if(.., |at| engine.suits(tasks[*at].space)).collect();
        if !own.is_empty() {
            let of_engine: Vec<&Task> = own.iter().map(|&at| &tasks[at]).collect();
            plans.extend(own.into_iter().zip(proceed!(engine.prepare(run, &of_engine, method, &mut learnt))));
        }
    }
    tasks.iter().for_each(|task| models::attach(run, &task.space.model));
    plans.sort_by_key(|&(at, _)| at);
    Ok(Outcome::Done((plans.into_iter().map(|(_, plan)| plan).collect(), learnt)))
}

/// Fits every task. Within the same job, `then` gets the task's index, its fit, and what predicts its moves.
pub fn fit_all<'a, R: Serialize + DeserializeOwned>(
    run: &Run,
    tasks: &'a [Task],
    method: &'a Method,
    then: impl Fn(usize, &Fit, &[Planner]) -> R + Sync,
) -> Result<Outcome<Fitted<'a, R>>> {
    const FITTING_SHARE: f64 = 0.85;
    let (plans, learnt) = proceed!(plan_all(run, tasks, method).followed_by(&[tasks.len()]));
    let job = |(index, task): (usize, &Task)| {
        task.job(Fingerprint::of(&(task.fingerprint(), &task.sequel, &plans[index].pooled)), index)
    };
    let jobs: Vec<_> = tasks.iter().enumerate().map(job).collect();
    let results = proceed!(run.stage("fit", &jobs, |&index, progress| {
        let (fit, planners) = (plans[index].fit)(&|share| progress.set(FITTING_SHARE * share.min(1.0)))?;
        let sequel = then(index, &fit, &planners);
        Ok((fit, sequel))
    }));
    let done = results.into_iter().enumerate().filter_map(|(index, result)| {
        result.map(|(fit, sequel)| Done { index, task: &tasks[index], fit, sequel })
    });
    Ok(Outcome::Done(Fitted { done: done.collect(), learnt, plans }))
}

impl<R> Fitted<'_, R> {
    /// Of all models, each once.
    pub(crate) fn parameter_names(&self) -> Vec<String> {
        let all = self.done.iter().flat_map(|done| &done.task.space.model.parameters);
        group_by(all, |parameter| parameter.name).into_iter().map(|(name, _)| name.to_string()).collect()
    }

    /// `keys` is by task; `test` finds the scores of held-out moves, if there are any.
    pub fn params(
        &self,
        key_names: &[impl AsRef<str>],
        keys: impl Fn(usize) -> Vec<String>,
        test: impl Fn(&R) -> Option<&[Nll]>,
    ) -> Frame<FitRow> {
        let (names, mut frame) = (self.parameter_names(), Frame::new(key_names));
        for Done { index, task, fit, sequel } in &self.done {
            let (model, plan, blank) = (&task.space.model, &self.plans[*index], [f64::NAN; 2]);
            let of = |at: usize| Interval::new(fit.values[at], fit.intervals[at].unwrap_or(blank));
            let estimate =
                |name: &str| (name.into(), model.index_of(name).map_or(Interval::new(f64::NAN, blank), of));
            let account = Account {
                n_trials: fit.trials,
                nll: fit.score.estimate(),
                test: test(sequel)
                    .map(|test| HeldOut { n_test: test.len(), test_nll: Nll::mean(test).estimate() }),
                optimizer: plan.optimizer.into(),
                prior: plan.prior.name().into(),
                warnings: Warning::joined(&fit.warnings),
            };
            let parameters = names.iter().map(|name| estimate(name)).collect();
            let posterior = fit.posterior.as_ref();
            let diagnostics = posterior.map(|own| Diagnostics {
                r_hat: own.r_hat,
                ess: own.ess.round(),
                emulator_nll: own.emulator_nll,
                checksum: Some(checksum(
                    model.parameters.iter().map(|own| &*own.name).zip(fit.values.iter().copied()),
                )),
            });
            let shrunk = |name: &String| {
                Some(posterior?.shrinkage[model.index_of(name)?]).filter(|share| !share.is_nan())
            };
            let shrinkage = names.iter().map(shrunk).collect();
            let network = plan.weights_file.clone();
            frame.push(
                &keys(*index),
                FitRow { model: model.name.clone(), parameters, account, network, diagnostics, shrinkage },
            );
        }
        frame
    }
}
