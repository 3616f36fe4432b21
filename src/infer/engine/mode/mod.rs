//! The engine that finds a posterior's mode, by Fisher scoring or multilevel coordinate search.

mod population;
mod published;
mod single;

use super::{Engine, Plan};
use crate::table::Learnt;
use crate::{Effort, Method, Optimizer, Prior, Task};
use anyhow::{Result, ensure};
use data::Choice;
use model::Model;
use population::GaussianLikelihood;
use run::{Fingerprint, Outcome, Run, fingerprint, proceed};
use stats::gaussian::Gaussian;
use stats::group_by;

pub struct Optimization;

impl Engine for Optimization {
    fn suits(&self, _: &Model, _: &Method) -> bool {
        true
    }

    fn prepare<'a>(
        &self,
        run: &Run,
        tasks: &[&'a Task],
        method: &'a Method,
        learnt: &mut Learnt,
    ) -> Result<Outcome<Vec<Plan<'a>>>> {
        let priors = match method.prior {
            Prior::Population => proceed!(learn_populations(run, tasks, method, learnt)),
            own => tasks.iter().map(|task| (task.space.own_prior(own), None)).collect(),
        };
        let plan = |(&task, (prior, pooled)): (&&'a Task, (Gaussian, _))| Plan {
            fit: Box::new(move |report| {
                let fit =
                    single::fit(task.space, prior.clone(), &task.observations, method, task.seed, report);
                let planner = task.space.model.planner(&fit.values);
                Ok((fit, vec![planner]))
            }),
            pooled,
            optimizer: if task.space.model.searches() { method.optimizer.name() } else { "exact" },
            prior: method.prior,
            weights_file: None,
        };
        Ok(Outcome::Done(tasks.iter().zip(priors).map(plan).collect()))
    }
}

/// A prior, with the fingerprint of the moves behind it.
type Sourced = (Gaussian, Option<Fingerprint>);

/// By task, the prior that is learnt for its model and fold.
fn learn_populations(
    run: &Run,
    tasks: &[&Task],
    method: &Method,
    learnt: &mut Learnt,
) -> Result<Outcome<Vec<Sourced>>> {
    let pool_of = |index: usize| (&tasks[index].space.model.name, tasks[index].fold);
    let pools = group_by(0..tasks.len(), |&index| pool_of(index));
    let members: Vec<&[usize]> = pools.iter().map(|(_, members)| members.as_slice()).collect();
    ensure!(
        members.iter().all(|members| members.len() > 1),
        "--prior population needs several units in every fold; use --prior weak for one"
    );
    let effort = if method.effort == Effort::Thorough { Effort::Standard } else { Effort::Quick };
    let method = Method { optimizer: Optimizer::Scoring, effort, ..*method };
    let jobs: Vec<_> = tasks.iter().map(|task| task.job(fingerprint(&task.observations), task)).collect();
    let likelihoods = proceed!(run.stage_of_pools("population", &jobs, &members, |task, progress| {
        let (problem, seed) = (task.space.problem(task.space.weak_prior()), task.seed.named("population"));
        let mode = single::climb(task.space, &problem, &task.observations, &method, seed, |share| {
            progress.set(share)
        });
        Ok(GaussianLikelihood::new(&mode.score))
    }));
    let mut priors = std::collections::HashMap::new();
    for (pool, mut members) in pools {
        // Sums must not depend on the order of the log.
        members.sort_by_key(|&index| &tasks[index].name);
        let Task { space, fold, .. } = *tasks[members[0]];
        members.retain(|&index| likelihoods[index].is_some());
        let source = Fingerprint::of(&members.iter().map(|&index| &jobs[index].inputs).collect::<Vec<_>>());
        let own: Vec<_> = members.iter().filter_map(|&index| likelihoods[index].as_ref()).collect();
        let prior = population::learn(&own, &space.weak_prior());
        learnt.add_population(space, fold, &prior);
        priors.insert(pool, (prior, Some(source)));
    }
    Ok(Outcome::Done((0..tasks.len()).map(|index| priors[&pool_of(index)].clone()).collect()))
}
