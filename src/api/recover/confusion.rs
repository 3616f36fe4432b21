//! Model recovery: which model wins, when each in turn made the moves.

use super::design::Study;
use analysis::comparison::standings;
use anyhow::Result;
use data::Frame;
use data::units::PARTICIPANT;
use infer::table::FitRow;
use infer::{Space, Task, fit_all};
use likelihood::Replay;
use likelihood::ibs::Nll;
use run::{Outcome, fingerprint, proceed};

data::columns! {
    pub struct Confusion {
        true_model: String, fitted_model: String, n_best: usize, share: f64, nll_diff: f64, nll_diff_sem: f64,
    }
}

/// Each model is scored on fresh moves of the same person in the same positions, which rewards what
/// cross-validation rewards at a fifth of its cost.
pub(super) fn recover(study: &Study, spaces: &[Space]) -> Result<Outcome<(Frame<FitRow>, Frame<Confusion>)>> {
    let (count, name) = (spaces.len(), |at: usize| spaces[at].model.name.clone());
    // For each `count` tasks: the true model, the person's number, and the fresh moves.
    let (mut tasks, mut people) = (Vec::new(), Vec::new());
    for (maker, space) in spaces.iter().enumerate() {
        let seed = study.seed.named(&space.model.name);
        let truths = study.truths(space, maker, seed)?;
        for (person, truth) in truths.iter().enumerate() {
            let seed = seed.nth(person as u64);
            let [moves, test] = ["moves", "test"]
                .map(|name| study.play(person, &space.model.planner(truth), seed.named(name)));
            tasks.extend(spaces.iter().map(|space| {
                let name =
                    format!("simulated person {} of {}, model {}", person + 1, name(maker), space.model.name);
                Task {
                    sequel: fingerprint(&test),
                    ..Task::new(name, space, moves.clone(), seed.named(&space.model.name))
                }
            }));
            people.push((maker, person + 1, test));
        }
    }
    let method = study.method.with_rough_score();
    let fitted = proceed!(fit_all(study.run, &tasks, &method, |at, _, planners| {
        Replay { observations: &people[at / count].2, planners }
            .score(study.method.repeats, tasks[at].seed.named("test"))
    }));

    // By true and fitted model.
    let mut scores = vec![vec![Vec::new(); count]; count];
    for done in &fitted.done {
        let (maker, person, _) = people[done.index / count];
        scores[maker][done.index % count].push((person, Nll::mean(&done.sequel).nll));
    }
    let mut confusion = Frame::default();
    for (maker, scores) in scores.iter().enumerate() {
        let standings = standings(scores, maker);
        let total: usize = standings.iter().map(|standing| standing.best_for).sum();
        confusion.extend(standings.iter().enumerate().map(|(at, standing)| Confusion {
            true_model: name(maker),
            fitted_model: name(at),
            n_best: standing.best_for,
            share: standing.best_for as f64 / total as f64,
            nll_diff: standing.difference,
            nll_diff_sem: standing.difference_sem,
        }));
    }
    let keys = |at: usize| vec![name(people[at / count].0), people[at / count].1.to_string()];
    Ok(Outcome::Done((fitted.params(&["true_model", PARTICIPANT], keys, |test| Some(test)), confusion)))
}
