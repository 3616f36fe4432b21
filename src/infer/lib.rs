//! Fits, as staged jobs: what is pooled, once for each model and fold; then each unit.

pub mod assignment;
pub mod folds;
pub mod models;
mod network;
mod population;
mod published;
mod settings;
mod single;
mod space;
pub mod trial_keys;
mod warnings;

pub use network::{NETWORK_COLUMN, weights_file};
pub use settings::{ALGORITHM_VERSION, Effort, McsBudget, Method, Optimizer, Prior};
pub use single::{Fit, INTERVAL_Z};
pub use space::Space;
pub use warnings::Warning;

use anyhow::{Result, ensure};
use game::Observation;
use model::Planner;
use population::GaussianLikelihood;
use run::fingerprint;
use run::{Fingerprint, Job, Run};
use serde::Serialize;
use serde::de::DeserializeOwned;
use stats::Seed;
use stats::gaussian::Gaussian;
use stats::group_by;

/// The columns of `params.csv` other than keys, parameters and their intervals.
pub const RESULT_COLUMNS: [&str; 11] = [
    "model",
    NETWORK_COLUMN,
    "n_trials",
    "nll",
    "nll_se",
    "n_test",
    "test_nll",
    "test_nll_se",
    "optimizer",
    "prior",
    "warnings",
];

/// One fit to make. All that the fit may see is here, apart from `extra`.
pub struct Task<'a, T> {
    pub name: String,
    pub space: &'a Space,
    /// Tasks of one model and fold make one population.
    pub fold: Option<u32>,
    pub observations: Vec<Observation>,
    /// By observation, whether it only tells a network when to stop. If empty, those are drawn.
    pub is_validation: Vec<bool>,
    pub seed: Seed,
    /// For the work that follows the fit, such as held-out trials, with its fingerprint.
    pub extra: (T, Fingerprint),
}

/// The prior that was learnt for one model and fold.
pub struct Population<'a> {
    pub space: &'a Space,
    pub fold: Option<u32>,
    pub prior: Gaussian,
    /// Of the moves that it was learnt from. Its own numbers will not do: machines round their last
    /// digits differently, and shards must still agree.
    source: Fingerprint,
}

pub struct Fitted<'a, R> {
    /// By task; `None` where the job failed.
    pub results: Vec<Option<(Fit, R)>>,
    pub populations: Vec<Population<'a>>,
}

impl<T> Task<'_, T> {
    fn pool(&self) -> (&str, Option<u32>) {
        (&self.space.model.name, self.fold)
    }

    fn job<U>(&self, mut inputs: Fingerprint, task: U) -> Job<U> {
        if let Some(statements) = self.space.model.statements() {
            inputs = Fingerprint::of(&(inputs, statements));
        }
        Job { name: self.name.clone(), inputs, cost: self.observations.len() as u64, task }
    }
}

/// Fits every task, and lets `then` use each fit within the same job.
pub fn fit_all<'a, T: Sync, R: Serialize + DeserializeOwned + Send>(
    run: &Run,
    tasks: &[Task<'a, T>],
    method: &Method,
    then: impl Fn(&Task<T>, &Fit, Planner) -> R + Sync,
) -> Result<Fitted<'a, R>> {
    let (of_network, of_parameters): (Vec<_>, Vec<_>) =
        tasks.iter().partition(|task| task.space.model.is_network);
    let networks = if of_network.is_empty() { Vec::new() } else { network::train_all(run, &of_network)? };
    let is_pooled = method.prior == Prior::Population && !of_parameters.is_empty();
    let populations = if is_pooled { learn_populations(run, &of_parameters, method)? } else { Vec::new() };
    let job = |task| {
        let task: &Task<T> = task;
        let population = populations
            .iter()
            .find(|population| (&*population.space.model.name, population.fold) == task.pool());
        let prior = population
            .map_or_else(|| task.space.own_prior(method.prior), |population| population.prior.clone());
        let network =
            networks.iter().find(|network| task.space.model.is_network && network.fold == task.fold);
        let pooled =
            population.map(|population| &population.source).or(network.map(|network| &network.source));
        task.job(
            Fingerprint::of(&(fingerprint(&task.observations), &task.extra.1, pooled)),
            (task, prior, network),
        )
    };
    let jobs: Vec<_> = tasks.iter().map(job).collect();
    let results = run.old_stage("fit", &jobs, |(task, prior, network), progress| {
        const CLIMBING_SHARE: f64 = 0.85;
        let report = |share: f64| progress.set(CLIMBING_SHARE * share.min(1.0));
        let (fit, planner) = match network {
            Some(network) => network.fit(task)?,
            None => {
                let fit =
                    single::fit(task.space, prior.clone(), &task.observations, method, task.seed, report);
                let planner = task.space.model.planner(&fit.values);
                (fit, planner)
            }
        };
        let sequel = then(task, &fit, planner);
        Ok((fit, sequel))
    })?;
    let fitted_models = group_by(tasks, |task| &*task.space.model.name);
    models::save(
        run,
        &fitted_models.iter().map(|(_, tasks)| tasks[0].space.model.clone()).collect::<Vec<_>>(),
    )?;
    Ok(Fitted { results, populations })
}

fn learn_populations<'a, T: Sync>(
    run: &Run,
    tasks: &[&Task<'a, T>],
    method: &Method,
) -> Result<Vec<Population<'a>>> {
    let pools = group_by(0..tasks.len(), |&index| tasks[index].pool());
    ensure!(
        pools.iter().all(|(_, members)| members.len() > 1),
        "--prior population needs several units in every fold; use --prior weak for one"
    );
    let effort = if method.effort == Effort::Thorough { Effort::Standard } else { Effort::Quick };
    let method = Method { optimizer: Optimizer::Scoring, effort, ..*method };
    let jobs: Vec<_> = tasks.iter().map(|task| task.job(fingerprint(&task.observations), task)).collect();
    let members: Vec<&[usize]> = pools.iter().map(|(_, members)| members.as_slice()).collect();
    let likelihoods = run.old_stage_of_pools("population", &jobs, &members, |task, progress| {
        let problem = task.space.problem(task.space.weak_prior());
        let seed = task.seed.named("population");
        let mode = single::climb(task.space, &problem, &task.observations, &method, seed, |share| {
            progress.set(share)
        });
        Ok(GaussianLikelihood::new(&mode.score))
    })?;
    let learn = |(_, mut members): (_, Vec<usize>)| {
        // Sums must not depend on the order of the log.
        members.sort_by_key(|&index| &tasks[index].name);
        let Task { space, fold, .. } = *tasks[members[0]];
        members.retain(|&index| likelihoods[index].is_some());
        let source = Fingerprint::of(&members.iter().map(|&index| &jobs[index].inputs).collect::<Vec<_>>());
        let likelihoods: Vec<&GaussianLikelihood> =
            members.iter().filter_map(|&index| likelihoods[index].as_ref()).collect();
        Population { space, fold, prior: population::learn(&likelihoods, &space.weak_prior()), source }
    };
    Ok(pools.into_iter().map(learn).collect())
}
