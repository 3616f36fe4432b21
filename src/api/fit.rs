//! Fits a model to each unit's moves.

use crate::lookahead::{Lookahead, TacticsRow, yardstick};
use crate::metrics::{Measured, MetricsRow, tabulate};
use analysis::metrics::standing::UnderPrior;
use analysis::metrics::{METRICS_VERSION, Metrics, Probes};
use anyhow::{Result, ensure};
use data::text::counted;
use data::units::{Keys, Unit, observations};
use data::{Choice, Frame, TrialLog};
use game::Rules;
use infer::draws::Posteriors;
use infer::models::identity;
use infer::table::{FitRow, Learnt, is_result_column};
use infer::{FitOptions, Prior, Space, Task, fit_all};
use model::Model;
use rayon::prelude::*;
use run::{Finished, Outcome, Run, Session, proceed};
use serde::{Deserialize, Serialize};
use serde_json::json;
use stats::group_by;
use std::collections::HashMap;
use std::sync::Arc;

data::tables! {
    pub struct Fits {
        params: Frame<FitRow>, learnt: Learnt, posteriors: Posteriors, metrics: Option<Frame<MetricsRow>>,
        tactics: Option<Frame<TacticsRow>>,
    }
}

/// What a job works out after its fit.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Sequel {
    Whole {
        search: Option<Metrics>,
        lookahead: Box<Lookahead>,
    },
    /// Jobs from before version 0.2.0 have no horizon, and their probes had no last moves. Both take a moment to mend.
    Search(Option<Metrics>),
}

/// `by` names the columns that get one fit for each combination; by default, the participant.
pub fn fit(
    log: &TrialLog,
    model: &Arc<Model>,
    by: Option<&[String]>,
    options: &FitOptions,
    session: &Session,
) -> Result<Outcome<Finished<Fits>>> {
    let (method, spaces) = options.settle("fit", std::slice::from_ref(model), log, session)?;
    let space = &spaces[0];
    let keys = unit_keys(log, by)?;
    let units = keys.units();
    Space::require_memory(&spaces, units.iter().map(|unit| unit.trials.len()), session)?;
    let (name, fit) = (identity(model), options.recorded(method));
    let run = Run::open(
        session,
        "fit",
        &json!({ "model": name, "by": keys.names(), "fit": fit, "metrics": METRICS_VERSION }),
    )?;

    let games: Vec<Rules> = units.iter().map(commonest_game).collect();
    let of_game = |(rules, _)| (rules, Probes::built_in(rules));
    let probes: HashMap<_, _> = group_by(&games, |&&rules| rules).into_iter().map(of_game).collect();
    let digests: HashMap<_, _> = probes.iter().map(|(rules, probes)| (rules, probes.digest())).collect();
    let task = |(unit, rules): (&Unit, &Rules)| {
        let (moves, seed) =
            (observations(unit.trials.iter().copied()), unit.seed(session.seed()).named(&model.name));
        Task { sequel: digests[rules].clone(), ..Task::new(unit.name.clone(), space, moves, seed) }
    };
    let tasks: Vec<_> = units.iter().zip(&games).map(task).collect();
    let yardstick = yardstick()?;
    let look = |at: usize, fitted: (&_, &[_])| {
        Lookahead::of(&tasks[at], fitted, &yardstick, method.effort, units[at].seed(session.seed()))
    };
    let measure = |at: usize, fit: &_, planners: &[_]| {
        let seed = tasks[at].seed.named("metrics");
        model
            .searches()
            .then(|| Metrics::of_fit(&probes[&games[at]], space, fit, planners, method.effort, seed))
    };
    let fitted = proceed!(fit_all(&run, &tasks, &method, |at, fit, planners| Sequel::Whole {
        search: measure(at, fit, planners),
        lookahead: look(at, (fit, planners)).into(),
    }));
    let complete = |done: &'_ infer::Done<Sequel>| match &done.sequel {
        Sequel::Whole { search, lookahead } => (search.clone(), Lookahead::clone(lookahead)),
        Sequel::Search(search) => {
            let draws =
                done.fit.posterior.as_ref().map_or(std::slice::from_ref(&done.fit.values), |own| &own.draws);
            let planners =
                Vec::from_iter(draws.iter().filter(|_| !model.is_network).map(|own| model.planner(own)));
            let again = || measure(done.index, &done.fit, &planners);
            (
                search.clone().filter(|_| !model.reads_history()).or_else(again),
                look(done.index, (&done.fit, &planners)),
            )
        }
    };
    let sequels: Vec<_> = fitted.done.par_iter().map(complete).collect();

    let unit_keys = |at: usize| units[at].keys.iter().map(|&key| key.into()).collect();
    let (params, posteriors) =
        (fitted.params(keys.names(), unit_keys, |_| None), fitted.posteriors(keys.names(), unit_keys));
    tell_warnings(&params, session);
    let has_weak_prior = model.searches() && method.prior == Prior::Weak;
    let under_prior: HashMap<_, _> = probes
        .iter()
        .filter(|_| has_weak_prior)
        .filter_map(|(rules, own)| Some((rules, UnderPrior::of(space, own)?)))
        .collect();
    let of_yardstick = UnderPrior::horizons(&yardstick);
    let of_own =
        (model.has_horizon() && method.prior == Prior::Weak).then(|| UnderPrior::horizons(space)).flatten();
    let (mut measured, mut tactics) = (Vec::new(), Frame::new(keys.names()));
    for (done, (search, lookahead)) in fitted.done.iter().zip(&sequels) {
        let (keys, rules) = (&units[done.index].keys, &games[done.index]);
        lookahead.rows(model).for_each(|row| tactics.push(keys, row));
        measured.push(Measured {
            keys: keys.clone(),
            prior: Some(method.prior.name()),
            warnings: &done.fit.warnings,
            values: &done.fit.values,
            search: search.as_ref().map(|metrics| (&probes[rules], metrics)),
            under_prior: under_prior.get(rules).copied(),
            horizon: Some(
                lookahead.horizon(if lookahead.is_own() { &of_own } else { &of_yardstick }.as_deref()),
            ),
        });
    }
    let metrics = Some(tabulate(keys.names(), model, measured, session));
    run.finish(Fits { params, learnt: fitted.learnt, posteriors, metrics, tactics: Some(tactics) })
}

/// The board and k whose probes measure this unit.
fn commonest_game(unit: &Unit) -> Rules {
    let games = group_by(&unit.trials, |trial| trial.position.rules());
    games.iter().max_by_key(|(_, trials)| trials.len()).expect("a unit has a trial").0
}

pub(crate) fn unit_keys<'a>(log: &'a TrialLog, by: Option<&[String]>) -> Result<Keys<'a>> {
    let Some(names) = by else { return Ok(Keys::participant(log)) };
    for name in names {
        ensure!(
            !is_result_column(name),
            "--by: params.csv has a column `{name}` of its own; rename the log's"
        );
    }
    Keys::new(log, names)
}

/// Says how the fits were made, and how many have each kind of warning.
pub(crate) fn tell_warnings(params: &Frame<FitRow>, session: &Session) {
    let used = |choice: fn(&FitRow) -> &str| {
        params.groups(|row| choice(row)).into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(", ")
    };
    let (optimizers, priors) = (used(|row| &row.account.optimizer), used(|row| &row.account.prior));
    session.note(format_args!("Optimizer: {optimizers}. Prior: {priors}."));
    for (title, warnings) in group_by(params.iter().flat_map(|row| row.warnings()), |warning| warning.title())
    {
        let fits = counted(params.len(), "fit");
        session.warn(format_args!("{title}, in {} of {fits}: {}", warnings.len(), warnings[0].advice()));
    }
}
