//! The tables of `loglik` and `crossval`.

use super::table::print_table;
use super::trial_keys::TrialKeys;
use crate::analysis::prediction::piece_count;
use crate::data::{Cell, CsvFile, TrialLog};
use crate::likelihood::{Observation, chance_nll};
use crate::study::folds::Folds;
use crate::study::run::Run;
use crate::study::scores::Scores;
use crate::study::units::Keys;
use anyhow::Result;

/// Writes `trials.csv`, `units.csv` and `summary.csv`, and prints the summary.
pub fn report<'a>(
    run: &Run,
    log: &'a TrialLog,
    keys: &Keys<'a>,
    folds: &Folds,
    mut models: Vec<Scores<'a>>,
) -> Result<()> {
    let trial_keys = TrialKeys::new(log, folds, &["model", "nll", "nll_se", "n_pieces", "chance_nll"]);
    let mut trials = CsvFile::create(&run.path("trials.csv"), trial_keys.header())?;
    let unit_header =
        keys.names().iter().map(String::as_str).chain(["model", "n_trials", "nll", "nll_se", "chance_nll"]);
    let mut units = CsvFile::create(&run.path("units.csv"), unit_header)?;
    let header = ["model", "n_units", "n_trials", "nll", "nll_se", "nll_sem", "chance_nll"];
    let mut summaries = CsvFile::create(&run.path("summary.csv"), header)?;
    let mut lines = Vec::new();
    for scores in &mut models {
        let name = scores.model.name;
        scores.trials.sort_by_key(|(trial, _)| trial.row);
        for (trial, estimate) in &scores.trials {
            let [nll, error, chance] =
                [estimate.nll, estimate.standard_error(), chance_nll(&[Observation::of(trial)])]
                    .map(Cell::rounded);
            trials.row(
                trial_keys.row(trial, [name.into(), nll, error, piece_count(&trial.position).into(), chance]),
            )?;
        }
        for unit in scores.by_unit(keys) {
            let numbers =
                [unit.estimate.nll, unit.estimate.standard_error(), unit.chance_nll].map(Cell::rounded);
            units.row(
                unit.keys.into_iter().map(Cell::from).chain([name.into(), unit.trials.into()]).chain(numbers),
            )?;
        }
        let summary = scores.summary(keys, &Keys::participant(log));
        let counts = [summary.units, scores.trials.len()];
        let numbers =
            [summary.estimate.nll, summary.estimate.standard_error(), summary.nll_sem, summary.chance_nll];
        summaries
            .row([name.into()].into_iter().chain(counts.map(Cell::from)).chain(numbers.map(Cell::rounded)))?;
        let numbers =
            numbers.map(|number| if number.is_nan() { String::new() } else { format!("{number:.3}") });
        lines.push(
            [name.to_owned()]
                .into_iter()
                .chain(counts.map(|count| count.to_string()))
                .chain(numbers)
                .collect(),
        );
    }
    for file in [trials, units, summaries] {
        file.finish()?;
    }
    Ok(print_table(&header, &lines)?)
}
