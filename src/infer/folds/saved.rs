//! A cross-validation's record of its trials. Whatever takes its fits checks the log against it here.

use super::Folds;
use anyhow::{Result, bail};
use data::units::{FOLD, Keys, PARTICIPANT};
use data::{Choice, DataError, Input, Row, Table, Trial, TrialLog};
use run::Session;
use stats::group_by;
use std::collections::HashMap;

data::choice! {
    /// Where a trial's fold came from.
    pub enum Source {
        Log = "log",
        Drawn = "drawn",
        Copy = "copy",
    }
}

data::columns! {
    /// Before version 0.2.0 only drawn folds had a table, with the first three columns.
    pub struct FoldRow {
        row: usize, board: String, fold: u32, participant: Option<String>, r#move: Option<String>,
        source: Option<String>, copy_of: Option<usize>,
    }
}

impl FoldRow {
    pub(super) fn new(
        log: &TrialLog,
        trial: &Trial,
        fold: u32,
        source: Source,
        original: Option<&Trial>,
    ) -> Self {
        Self {
            row: trial.row,
            board: trial.position.to_string(),
            fold,
            participant: cell(log, trial, PARTICIPANT),
            r#move: cell(log, trial, "move"),
            source: Some(source.name().into()),
            copy_of: original.map(|own| own.row),
        }
    }

    pub fn source(&self) -> Source {
        self.source.as_deref().and_then(Source::named).unwrap_or(Source::Drawn)
    }
}

/// What a saved table has in this column for this trial, if the log tells.
fn cell(log: &TrialLog, trial: &Trial, column: &str) -> Option<String> {
    let (position, rules) = (trial.position, trial.position.rules());
    match column {
        "board" => Some(position.to_string()),
        "move" => trial.played.map(|square| rules.square_name(square)),
        "n_pieces" => Some((rules.square_count() - position.empty_squares().len()).to_string()),
        FOLD => trial.fold.map(|fold| fold.to_string()),
        label => log.column(label).map(|at| log.label(trial, at).into()),
    }
}

/// Whether every fold is the log's own.
fn is_logged(table: &Table) -> bool {
    table.column("source").is_some_and(|at| table.rows().all(|row| row.text(at) == Source::Log.name()))
}

/// The entry of each trial, which must agree with it in all that the table records.
fn entries<'a>(table: &'a Table, log: &TrialLog, with_fold: bool, advice: &str) -> Result<Vec<Row<'a>>> {
    let number = table.require("row")?;
    let by_row: HashMap<&str, Row> = table.rows().map(|entry| (entry.text(number), entry)).collect();
    let names = [PARTICIPANT, "board", "move", "n_pieces"].into_iter().chain(with_fold.then_some(FOLD));
    let columns = Vec::from_iter(names.filter_map(|name| Some((name, table.column(name)?))));
    let entry = |trial: &Trial| {
        let refuse = |why: &str| {
            DataError::at(
                log.origin(trial),
                format!("{} has no fold for this trial{why}; {advice}", table.origin()),
            )
        };
        let entry = *by_row.get(trial.row.to_string().as_str()).ok_or_else(|| refuse(""))?;
        for &(name, at) in &columns {
            if let Some(own) = cell(log, trial, name).filter(|own| *own != entry.key(at)) {
                bail!(refuse(&format!(", whose {name} is {own:?} here and {:?} there", entry.text(at))));
            }
        }
        Ok(entry)
    };
    log.trials().iter().map(entry).collect()
}

/// Refuses a log that is not, row for row, that of the cross-validation `run`.
pub fn require_same_trials(run: &Input, log: &TrialLog, session: &Session) -> Result<()> {
    let saved = run.find("folds.csv");
    let table = Table::read(saved.clone().map_or_else(|| run.part("trials.csv"), Ok)?)?;
    entries(
        &table,
        log,
        saved.is_none() || is_logged(&table),
        "give the log that the cross-validation was run on",
    )?;
    if table.column("move").is_none() {
        session.warn(format_args!(
            "{run} is from an earlier planfit, and cannot show that these are its moves; repeat its command, which \
             checks them and fits nothing again"
        ));
    }
    Ok(())
}

/// Refuses a log with a person's old trials in new folds. Other games share only a few openings with them.
fn refuse_moved_folds(table: &Table, log: &TrialLog) -> Result<()> {
    let names = Vec::from_iter(
        [PARTICIPANT, "board", "move"].into_iter().filter(|name| table.column(name).is_some()),
    );
    if !names.contains(&"move") {
        return Ok(());
    }
    let (columns, fold) =
        (Vec::from_iter(names.iter().filter_map(|name| table.column(name))), table.require(FOLD)?);
    let content = |entry: &Row| Vec::from_iter(columns.iter().map(|&at| Some(entry.key(at).into_owned())));
    let saved: HashMap<_, _> = group_by(table.rows(), content).into_iter().collect();
    let people = table.column(PARTICIPANT).map(|at| group_by(table.rows(), |entry| entry.key(at)));
    let sizes: HashMap<_, _> = people.into_iter().flatten().map(|(id, own)| (id, own.len())).collect();
    for person in Keys::participant(log).units() {
        let known = Vec::from_iter(person.trials.iter().filter_map(|&trial| {
            let alike = saved.get(&Vec::from_iter(names.iter().map(|name| cell(log, trial, name))))?;
            Some((trial, trial.fold?.to_string(), alike))
        }));
        let size = person.keys.first().and_then(|&id| sizes.get(id)).copied().unwrap_or(table.rows().len());
        let moved = known.iter().find(|(_, own, alike)| alike.iter().all(|entry| entry.text(fold) != own));
        if let Some((trial, own, alike)) = moved.filter(|_| 2 * known.len() > size.min(person.trials.len())) {
            let cause = format!(
                "this trial is in fold {own}, but was in fold {} ({}), so the fit that would predict it has seen it; \
                 give the log its old folds, or for other trials remove the column `fold` and give --average",
                alike[0].text(fold),
                alike[0].origin()
            );
            bail!(DataError::at(log.origin(trial), cause));
        }
    }
    Ok(())
}

impl Folds {
    /// Those by which the fits of a cross-validation with this `table` predict a log. An `average` needs no drawn ones.
    pub fn of_table(table: &Table, log: &TrialLog, average: bool) -> Result<Self> {
        if average || is_logged(table) {
            return refuse_moved_folds(table, log).map(|()| Self::Logged);
        }
        let advice = "use the same log and filters as that run, or --average for trials that it never saw";
        let fold = table.require(FOLD)?;
        let of = |(trial, entry): (&Trial, Row)| {
            let number = entry.text(fold).parse();
            Ok((trial.row, number.map_err(|_| DataError::at(entry.origin(), "the fold is no whole number"))?))
        };
        log.trials()
            .iter()
            .zip(entries(table, log, false, advice)?)
            .map(of)
            .collect::<Result<_>>()
            .map(Self::Drawn)
    }
}
