//! The tables of `loglik` and `crossval`.

use super::table::{print_line, print_table};
use analysis::comparison::standings;
use analysis::prediction::piece_count;
use analysis::scores::{Scored, Scores, Summary};
use anyhow::Result;
use data::units::Keys;
use data::{Cell, CsvFile, TrialLog};
use infer::folds::Folds;
use infer::trial_keys::TrialKeys;
use likelihood::chance_nll;
use run::Run;

/// What a cross-validation adds to the tables.
pub struct Comparison {
    /// The index of the model that the others are set against.
    pub reference: usize,
    /// By model, the fits that had not converged.
    pub unconverged: Vec<usize>,
}

/// Writes `trials.csv`, `units.csv` and `summary.csv`, and prints the summary.
pub fn report<'a>(
    run: &Run,
    log: &'a TrialLog,
    keys: &Keys<'a>,
    folds: &Folds,
    mut models: Vec<Scores<'a>>,
    comparison: Option<Comparison>,
) -> Result<()> {
    // Accuracy comes last in both tables, and only in a comparison.
    let columns = |all: &'static [&'static str]| &all[..all.len() - usize::from(comparison.is_none())];
    let trial_columns = columns(&["model", "nll", "nll_se", "n_pieces", "chance_nll", "accuracy"]);
    let unit_columns = columns(&["model", "n_trials", "nll", "nll_se", "chance_nll", "accuracy"]);
    let trial_keys = TrialKeys::new(log, folds, trial_columns);
    let mut trials = CsvFile::create(&run.path("trials.csv"), trial_keys.header())?;
    let unit_header = keys.names().iter().map(String::as_str).chain(unit_columns.iter().copied());
    let mut units = CsvFile::create(&run.path("units.csv"), unit_header)?;
    for scores in &mut models {
        let name = &*scores.model.name;
        scores.trials.sort_by_key(|scored| scored.trial.row);
        for &Scored { trial, estimate, accuracy } in &scores.trials {
            let (pieces, chance) = (piece_count(&trial.position) as f64, chance_nll(&[trial.observation()]));
            let numbers =
                [estimate.nll, estimate.standard_error(), pieces, chance, accuracy].map(Cell::rounded);
            trials.row(
                trial_keys.row(trial, [name.into()].into_iter().chain(numbers).take(trial_columns.len())),
            )?;
        }
        for unit in scores.by_unit(keys) {
            let numbers = [unit.estimate.nll, unit.estimate.standard_error(), unit.chance_nll, unit.accuracy];
            let cells = [name.into(), unit.trials.into()].into_iter().chain(numbers.map(Cell::rounded));
            units.row(unit.keys.into_iter().map(Cell::from).chain(cells.take(unit_columns.len())))?;
        }
    }
    trials.finish()?;
    units.finish()?;
    let summaries: Vec<Summary> =
        models.iter().map(|scores| scores.summary(keys, &Keys::participant(log))).collect();
    summarise(run, &models, &summaries, comparison)
}

fn summarise(
    run: &Run,
    models: &[Scores],
    summaries: &[Summary],
    comparison: Option<Comparison>,
) -> Result<()> {
    let number = |value: f64| {
        (Cell::rounded(value), if value.is_nan() { String::new() } else { format!("{value:.3}") })
    };
    let count = |count: usize| (Cell::from(count), count.to_string());
    let text = |text: &str| (Cell::from(text), text.to_owned());
    let mut header = vec!["model", "n_units", "n_trials", "nll", "nll_se", "nll_sem", "chance_nll"];
    let row = |(scores, summary): (&Scores, &Summary)| {
        let numbers =
            [summary.estimate.nll, summary.estimate.standard_error(), summary.nll_sem(), summary.chance_nll];
        [text(&scores.model.name), count(summary.units), count(scores.trials.len())]
            .into_iter()
            .chain(numbers.map(number))
            .collect()
    };
    let mut rows: Vec<Vec<(Cell, String)>> = models.iter().zip(summaries).map(row).collect();
    let mut shown = header.clone();
    if let Some(Comparison { reference, unconverged }) = &comparison {
        header.extend(["accuracy", "reference", "nll_diff", "nll_diff_sem", "n_best", "n_unconverged"]);
        let people: Vec<_> = summaries.iter().map(|summary| summary.people.clone()).collect();
        for (index, standing) in standings(&people, *reference).into_iter().enumerate() {
            rows[index].extend([number(summaries[index].accuracy), text(&models[*reference].model.name)]);
            rows[index].extend([standing.difference, standing.difference_sem].map(number));
            rows[index].extend([standing.best_for, unconverged[index]].map(count));
        }
        shown.push("accuracy");
        if models.len() > 1 {
            shown = vec![
                "model",
                "nll",
                "nll_se",
                "accuracy",
                "nll_diff",
                "nll_diff_sem",
                "n_best",
                "n_unconverged",
            ];
        }
    }
    let is_shown = |(column, _): &(usize, _)| shown.contains(&header[*column]);
    let mut file = CsvFile::create(&run.path("summary.csv"), &header)?;
    let mut lines: Vec<(f64, Vec<String>)> = Vec::new();
    for (row, summary) in rows.into_iter().zip(summaries) {
        let (cells, texts): (Vec<Cell>, Vec<String>) = row.into_iter().unzip();
        file.row(cells)?;
        lines.push((
            summary.estimate.nll,
            texts.into_iter().enumerate().filter(is_shown).map(|(_, text)| text).collect(),
        ));
    }
    file.finish()?;
    lines.sort_by(|a, b| a.0.total_cmp(&b.0));
    print_table(&shown, &lines.into_iter().map(|(_, line)| line).collect::<Vec<_>>())?;
    if let Some(Comparison { reference, .. }) = comparison.filter(|_| models.len() > 1) {
        print_line(format_args!(
            "nll_diff is paired by participant, against {}; below 0 is better. Chance scores {:.3}.",
            models[reference].model.name, summaries[reference].chance_nll
        ))?;
    }
    Ok(())
}
