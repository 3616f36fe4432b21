//! The engine that finds a posterior's mode, by Fisher scoring or multilevel coordinate search.

mod published;
mod single;

use super::{Engine, Plan};
use crate::population::pooling::{self, GaussianLikelihood};
use crate::table::Learnt;
use crate::{Effort, Method, Optimizer, Prior, Space, Task};
use anyhow::Result;
use data::Choice;
use run::{Outcome, Run, proceed};
use stats::gaussian::Gaussian;

pub struct Optimization;

impl Engine for Optimization {
    fn suits(&self, _: &Space) -> bool {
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
            Prior::Population => {
                proceed!(pooling::priors(run, "population", tasks, learnt, &|task, report| approximate(
                    task, method, report
                )))
            }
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
            optimizer: match method.optimizer {
                _ if !task.space.model.searches() => "exact",
                Optimizer::Mcs => Optimizer::Mcs.name(),
                _ => Optimizer::Scoring.name(),
            },
            prior: method.prior,
            weights_file: None,
        };
        Ok(Outcome::Done(tasks.iter().zip(priors).map(plan).collect()))
    }
}

/// One unit's likelihood, from its score and information near its mode under the weak prior.
fn approximate(task: &Task, method: &Method, report: &dyn Fn(f64)) -> GaussianLikelihood {
    let effort = if method.effort == Effort::Thorough { Effort::Standard } else { Effort::Quick };
    let method = Method { optimizer: Optimizer::Scoring, effort, ..*method };
    let (problem, seed) = (task.space.problem(task.space.weak_prior()), task.seed.named("population"));
    GaussianLikelihood::new(
        &single::climb(task.space, &problem, &task.observations, &method, seed, report).score,
    )
}
