//! Fits without each fold in turn, and scores the moves that were held out.

use crate::fit::{tell_warnings, unit_keys};
use crate::scores::{Likelihoods, tabulate};
use analysis::scores::{Scored, Scores};
use anyhow::{Context, Result, ensure};
use data::units::{FOLD, Keys, Unit, observations};
use data::{Frame, Trial, TrialLog};
use game::Observation;
use infer::draws::Posteriors;
use infer::folds::{Copies, FoldRow, Folds};
use infer::models::fingerprint_for;
use infer::table::{FitRow, Learnt};
use infer::{FitOptions, Space, Task, Warning, fit_all};
use likelihood::{Habits, HeldOut as TestScores, Precision, Replay};
use model::Model;
use run::{Fingerprint, Finished, Outcome, Run, Session, proceed};
use serde_json::json;
use stats::{Seed, group_by};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// For each model: the training moves of every fold, and the scores.
const BYTES_PER_TRIAL: usize = 1500;

pub struct Options {
    pub models: Vec<Arc<Model>>,
    /// The model that the others are compared with; by default `main`, or else the first.
    pub reference: Option<String>,
    /// How many to draw, if the log has none.
    pub folds: Option<u32>,
    pub by: Option<Vec<String>>,
    pub fit: FitOptions,
    /// Whether people may repeat the moves of their training folds.
    pub habits: bool,
    /// Without it, a log that seems to hold copied trials is refused.
    pub copies: Option<Copies>,
}

data::tables! {
    pub struct CrossValidation {
        scores: Likelihoods, params: Frame<FitRow>, learnt: Learnt, posteriors: Posteriors,
        folds: Option<Frame<FoldRow>>,
    }
}

pub fn crossval(
    log: &TrialLog,
    options: &Options,
    session: &Session,
) -> Result<Outcome<Finished<CrossValidation>>> {
    let models = &options.models;
    ensure!(!models.is_empty(), "give at least one model");
    let place_of = |name: &str| models.iter().position(|model| model.name.eq_ignore_ascii_case(name));
    let reference = match &options.reference {
        Some(name) => place_of(name)
            .with_context(|| format!("--reference: {name:?} is not among the models of --model"))?,
        None => place_of(&Model::main().name).unwrap_or(0),
    };
    if options.habits {
        log.require_free_moves("--habits")?;
    }
    let (method, spaces) = options.fit.settle("crossval", models, log, session)?;
    let (test_repeats, method) = (method.repeats, method.with_rough_score());
    let keys = unit_keys(log, options.by.as_deref())?;
    // Five is the usual number of folds, also in a log.
    let (units, count) = (keys.units(), options.folds.unwrap_or(5).max(2) as usize);
    let training = |unit: &Unit| std::iter::repeat_n(unit.trials.len() * (count - 1) / count, count);
    Space::require_memory(&spaces, units.iter().flat_map(training), session)?;
    log.require_memory(BYTES_PER_TRIAL * models.len())?;
    let (folds, saved_folds) =
        Folds::for_crossval(log, &keys, options.folds, options.copies, session.seed())?;
    let (mut tasks, held_out) = tasks(&spaces, &units, &folds, session.seed())?;
    let person = Keys::participant(log);
    let has_several =
        |unit: &Unit| unit.trials.iter().any(|trial| person.of(trial) != person.of(unit.trials[0]));
    for (task, (unit, _)) in
        tasks.iter_mut().zip(&held_out).filter(|(_, (unit, _))| options.habits && has_several(unit))
    {
        task.sequel = Fingerprint::of(&(
            &task.sequel,
            Vec::from_iter(unit.trials.iter().map(|trial| person.of(trial))),
        ));
    }
    let mut settings =
        json!({ "by": keys.names(), "test_repeats": test_repeats, "fit": options.fit.recorded(method) });
    // Left out otherwise, so that released folders resume.
    if options.habits {
        settings["habits"] = true.into();
    }
    let run = Run::open(session, "crossval", &settings)?;

    let fitted = proceed!(fit_all(&run, &tasks, &method, |at, fit, planners| {
        let ((unit, test), fold) = (&held_out[at], tasks[at].fold.unwrap_or_default());
        // All models share it, and with it their random draws.
        let seed = unit.seed(session.seed()).named("test").nth(fold.into());
        let score = |training: &[Observation], test: &[Observation], seed: Seed| {
            let training = Replay { observations: training, planners };
            let habits = if options.habits {
                Habits::learn(&training, seed.named("habits"))
            } else {
                Habits::default()
            };
            let (repeats, guesses) = (method.test_repeats(unit.trials.len()), tasks[at].guesses(fit, test));
            let precision =
                Precision { repeats, fewest: method.accuracy_searches(), guesses: guesses.as_deref() };
            Replay { observations: test, planners }.held_out(&habits, precision, seed)
        };
        if !(options.habits && has_several(unit)) {
            return score(&tasks[at].observations, &observations(test.iter().copied()), seed);
        }
        // People who share their parameters do not share their habits.
        let others = unit.trials.iter().copied().filter(|trial| folds.of(trial) != Some(fold));
        let training: HashMap<_, _> = group_by(others, |trial| person.of(trial)).into_iter().collect();
        let of_person = |(id, places): (Vec<&str>, Vec<usize>)| {
            let own = observations(training.get(&id).into_iter().flatten().copied());
            let scores = score(&own, &observations(places.iter().map(|&at| test[at])), seed.named(id[0]));
            (places, scores)
        };
        interleaved(group_by(0..test.len(), |&at| person.of(test[at])).into_iter().map(of_person).collect())
    }));

    let mut scores: Vec<_> = models.iter().map(|model| Scores { model, trials: Vec::new() }).collect();
    let mut unconverged = vec![0; models.len()];
    for done in &fitted.done {
        let place = place_of(&done.task.space.model.name).expect("each task is of one of the models");
        let scored = |(at, &trial): (usize, _)| Scored {
            trial,
            estimate: done.sequel.scores[at],
            accuracy: done.sequel.accuracy[at],
            deviation: done.sequel.deviations.get(at).copied(),
        };
        scores[place].trials.extend(held_out[done.index].1.iter().enumerate().map(scored));
        unconverged[place] += usize::from(done.fit.warnings.contains(&Warning::NotConverged));
    }
    let fold_keys = |at: usize| {
        held_out[at]
            .0
            .keys
            .iter()
            .map(|&key| key.into())
            .chain(tasks[at].fold.map(|fold| fold.to_string()))
            .collect()
    };
    let key_names = [keys.names(), &[FOLD.into()]].concat();
    let posteriors = fitted.posteriors(&key_names, fold_keys);
    let params = fitted.params(&key_names, fold_keys, |test| Some(&test.scores));
    tell_warnings(&params, session);
    let scores = tabulate(log, &keys, &folds, scores, Some((reference, &unconverged)));
    run.finish(CrossValidation {
        scores,
        params,
        learnt: fitted.learnt,
        posteriors,
        folds: Some(saved_folds),
    })
}

/// Puts the scores of several people, each with their places among all held-out trials, into one order.
fn interleaved(people: Vec<(Vec<usize>, TestScores)>) -> TestScores {
    let mut trials = Vec::from_iter(people.iter().flat_map(|(places, own)| {
        places
            .iter()
            .enumerate()
            .map(move |(at, place)| (place, own.scores[at], own.accuracy[at], own.deviations[at]))
    }));
    trials.sort_by_key(|trial| trial.0);
    let (scores, accuracy, deviations) = trials.into_iter().map(|(_, a, b, c)| (a, b, c)).collect();
    TestScores { scores, accuracy, deviations }
}

type HeldOut<'a> = (&'a Unit<'a>, Vec<&'a Trial>);

fn tasks<'a>(
    spaces: &'a [Space],
    units: &'a [Unit],
    folds: &Folds,
    seed: Seed,
) -> Result<(Vec<Task<'a>>, Vec<HeldOut<'a>>)> {
    let (mut tasks, mut held_out) = (Vec::new(), Vec::new());
    for (space, unit) in spaces.iter().flat_map(|space| units.iter().map(move |unit| (space, unit))) {
        let numbers: BTreeSet<u32> = unit.trials.iter().filter_map(|trial| folds.of(trial)).collect();
        ensure!(
            numbers.len() > 1,
            "{} has moves in only one fold, so nothing can be held out; use --exclude or a coarser --by",
            unit.name
        );
        for &fold in &numbers {
            let (test, training): (Vec<&Trial>, Vec<&Trial>) =
                unit.trials.iter().partition(|trial| folds.of(trial) == Some(fold));
            let next_fold = numbers.iter().find(|&&other| other > fold).or(numbers.first()).copied();
            tasks.push(Task {
                name: format!("{}, fold {fold}, model {}", unit.name, space.model.name),
                space,
                fold: Some(fold),
                is_validation: training.iter().map(|trial| folds.of(trial) == next_fold).collect(),
                observations: observations(training),
                seed: unit.seed(seed).named(&space.model.name).nth(fold.into()),
                sequel: fingerprint_for(&space.model, &observations(test.iter().copied())),
            });
            held_out.push((unit, test));
        }
    }
    Ok((tasks, held_out))
}
