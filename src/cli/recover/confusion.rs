//! Model recovery: which model wins, when each in turn made the moves.

use super::Args;
use crate::common::Common;
use crate::fitting::{FitRow, FitTable};
use crate::table::{print_line, print_table};
use analysis::comparison::standings;
use analysis::recover::{draw_truths, play, positions};
use anyhow::{Result, ensure};
use data::units::{PARTICIPANT, Unit};
use data::{Cell, CsvFile};
use infer::{Effort, Method, Prior, Space, Task, fit_all};
use likelihood::Replay;
use likelihood::ibs::Nll;
use model::Model;
use run::Run;
use run::fingerprint;
use std::sync::Arc;

pub fn check(method: Method) -> Result<()> {
    ensure!(
        method.prior != Prior::Population,
        "model recovery fits each person alone; use --prior weak or none"
    );
    Ok(())
}

/// Each model is scored on fresh moves of the same person in the same positions, which rewards what
/// cross-validation rewards at a fifth of its cost.
pub fn run(args: &Args, spaces: &[Space], units: &[Unit], run: Run, common: &Common) -> Result<()> {
    let method = args.fitting.method()?;
    let (test_repeats, method) = (method.repeats, Method { repeats: Effort::Quick.repeats(), ..method });
    let models: Vec<Arc<Model>> = spaces.iter().map(|space| space.model.clone()).collect();
    let mut tasks = Vec::new();
    for (maker, true_space) in spaces.iter().enumerate() {
        let (model, seed) = (&true_space.model, common.seed().named(&true_space.model.name));
        let truths = draw_truths(
            true_space,
            &args.ranges(model, &models)?,
            args.people as usize,
            seed.named("truths"),
        );
        for (person, truth) in truths.iter().enumerate() {
            let (positions, seed) =
                (positions(units, person, args.moves.map(|moves| moves as usize)), seed.nth(person as u64));
            let [moves, test] =
                ["moves", "test"].map(|name| play(&positions, &model.planner(truth), seed.named(name)));
            tasks.extend(spaces.iter().map(|space| Task {
                name: format!(
                    "simulated person {} of {}, model {}",
                    person + 1,
                    model.name,
                    space.model.name
                ),
                space,
                fold: None,
                observations: moves.clone(),
                is_validation: Vec::new(),
                seed: seed.named(&space.model.name),
                extra: ((maker, person + 1, test.clone()), fingerprint(&test)),
            }));
        }
    }
    let fitted = fit_all(&run, &tasks, &method, |task, _, planner| {
        let planners = [planner];
        Replay { observations: &task.extra.0.2, planners: &planners }
            .score(test_repeats, task.seed.named("test"))
    })?;

    // By true and fitted model.
    let mut scores = vec![vec![Vec::new(); models.len()]; models.len()];
    let mut rows = Vec::new();
    for (index, (task, result)) in tasks.iter().zip(&fitted.results).enumerate() {
        let (Some((fit, test)), (maker, person, _)) = (result, &task.extra.0) else { continue };
        scores[*maker][index % models.len()].push((*person, Nll::mean(test).nll));
        let keys = vec![models[*maker].name.to_owned(), person.to_string()];
        rows.push(FitRow { keys, model: &task.space.model, fold: None, fit, test: Some(test) });
    }
    FitTable { key_names: vec!["true_model".into(), PARTICIPANT.into()], method, rows, populations: &[] }
        .write(&run)?;
    report(&run, &models, &scores)?;
    run.old_finish()
}

fn report(run: &Run, models: &[Arc<Model>], scores: &[Vec<Vec<(usize, f64)>>]) -> Result<()> {
    let header = ["true_model", "fitted_model", "n_best", "share", "nll_diff", "nll_diff_sem"];
    let mut file = CsvFile::create(&run.path("confusion.csv"), header)?;
    let mut lines = Vec::new();
    for (maker, scores) in scores.iter().enumerate() {
        let standings = standings(scores, maker);
        let people: usize = standings.iter().map(|standing| standing.best_for).sum();
        let mut line = vec![models[maker].name.to_owned()];
        for (model, standing) in models.iter().zip(standings) {
            let share = standing.best_for as f64 / people as f64;
            let labels =
                [models[maker].name.as_str().into(), model.name.as_str().into(), standing.best_for.into()];
            file.row(
                labels
                    .into_iter()
                    .chain([share, standing.difference, standing.difference_sem].map(Cell::rounded)),
            )?;
            line.push(format!("{share:.2}"));
        }
        lines.push(line);
    }
    file.finish()?;
    print_line("The share of each true model's people whom each fitted model predicts best:")?;
    let header: Vec<&str> =
        ["true model"].into_iter().chain(models.iter().map(|model| &*model.name)).collect();
    Ok(print_table(&header, &lines)?)
}
