//! The files and the summary that `solve` ends with.

use super::proofs::Verdict;
use crate::common::Common;
use crate::table::{print_line, print_table};
use anyhow::Result;
use data::{Cell, ColumnId, CsvFile, Trial, TrialLog};
use game::{GameValue, Rules};
use run::Run;
use std::collections::HashMap;
use std::fmt::Display;

const MOVE_COLUMNS: [&str; 2] = ["square", "value"];
const TRIAL_COLUMNS: [&str; 6] = ["board", "to_move", "value", "move", "move_value", "blunder"];

pub fn write(run: &Run, log: &TrialLog, verdicts: &[Verdict], common: &Common) -> Result<()> {
    write_values(run, log, verdicts)?;
    summarise(log, verdicts, common)?;
    match log.column("participant") {
        Some(participant) if log.trials().iter().any(|trial| trial.played.is_some()) => {
            write_blunders(run, log, participant, verdicts)
        }
        _ => Ok(()),
    }
}

fn or_unknown(proved: Option<impl Display>) -> Cell {
    proved.map_or_else(|| "unknown".into(), |proved| proved.to_string().into())
}

/// A column of the log that has the name of one of ours gets `log_` before it.
fn header(log: &TrialLog, ours: &[&str]) -> Vec<String> {
    let is_ours = |name: &str| {
        let mut reserved = ["row"].iter().chain(&MOVE_COLUMNS).chain(&TRIAL_COLUMNS);
        reserved.any(|reserved| log.column(reserved) == log.column(name))
    };
    let carried = log.label_columns().iter().map(|name| {
        let prefixed = std::iter::successors(Some(format!("log_{name}")), |name| Some(format!("log_{name}")));
        let renamed = prefixed.take_while(|_| is_ours(name)).find(|name| log.column(name).is_none());
        renamed.unwrap_or_else(|| name.clone())
    });
    ["row".to_owned()].into_iter().chain(carried).chain(ours.iter().map(|&name| name.to_owned())).collect()
}

fn write_values(run: &Run, log: &TrialLog, verdicts: &[Verdict]) -> Result<()> {
    let columns: Vec<ColumnId> = log.label_columns().iter().filter_map(|name| log.column(name)).collect();
    let mut moves = CsvFile::create(&run.path("moves.csv"), header(log, &MOVE_COLUMNS))?;
    // The table serves as a log of probes, whose values hold only for their own k.
    let k_of = |trial: &Trial| trial.position.rules().k();
    let adds_k =
        log.column("k").is_none() && log.trials().iter().any(|trial| k_of(trial) != Rules::FOUR_IN_A_ROW.k());
    let trial_header = header(log, &TRIAL_COLUMNS).into_iter().chain(adds_k.then(|| "k".into()));
    let mut trials = CsvFile::create(&run.path("trials.csv"), trial_header)?;
    for (trial, verdict) in log.trials().iter().zip(verdicts) {
        let Trial { row, position, played, .. } = *trial;
        let keys = || [row.into()].into_iter().chain(columns.iter().map(|&key| log.label(trial, key).into()));
        let name = |square| Cell::from(position.rules().square_name(square));
        for &(square, value) in &verdict.moves {
            moves.row(keys().chain([name(square), or_unknown(value)]))?;
        }
        let of_position =
            [position.to_string().into(), position.mover().to_string().into(), or_unknown(verdict.value)];
        let of_move = played.map(|square| {
            [name(square), or_unknown(verdict.move_value(square)), or_unknown(verdict.is_blunder(square))]
        });
        trials.row(
            keys()
                .chain(of_position)
                .chain(of_move.unwrap_or_default())
                .chain(adds_k.then(|| k_of(trial).into())),
        )?;
    }
    moves.finish()?;
    Ok(trials.finish()?)
}

fn summarise(log: &TrialLog, verdicts: &[Verdict], common: &Common) -> Result<()> {
    let positions: Vec<_> = verdicts.iter().map(|verdict| verdict.value).collect();
    let played: Vec<_> = (log.trials().iter().zip(verdicts))
        .filter_map(|(trial, verdict)| Some(verdict.move_value(trial.played?)))
        .collect();
    let moves: Vec<_> = verdicts.iter().flat_map(|verdict| &verdict.moves).map(|&(_, value)| value).collect();
    let mut rows = Vec::new();
    for (what, values) in [("positions", &positions), ("played moves", &played), ("moves", &moves)] {
        let outcomes = [Some(GameValue::Win), Some(GameValue::Draw), Some(GameValue::Loss), None];
        let counts = outcomes.map(|outcome| values.iter().filter(|&&value| value == outcome).count());
        if !values.is_empty() {
            let numbers = [values.len()].into_iter().chain(counts).map(|count| count.to_string());
            rows.push([what.to_owned()].into_iter().chain(numbers).collect());
        }
    }
    print_table(&["", "total", "win", "draw", "loss", "unknown"], &rows)?;
    if positions.contains(&None) || moves.contains(&None) {
        common.warn("some values are unknown, which does not mean drawn; a larger --nodes may prove them");
    }
    Ok(())
}

#[derive(Default)]
struct Tally {
    moves: usize,
    already_lost: usize,
    blunders: usize,
    unknown: usize,
}

impl Tally {
    const COLUMNS: [&str; 7] = [
        "n_moves",
        "n_lost",
        "n_blunders",
        "n_unknown",
        "blunder_rate",
        "blunder_rate_min",
        "blunder_rate_max",
    ];

    fn add(&mut self, value: Option<GameValue>, is_blunder: Option<bool>) {
        self.moves += 1;
        self.already_lost += usize::from(value == Some(GameValue::Loss));
        self.blunders += usize::from(is_blunder == Some(true));
        self.unknown += usize::from(is_blunder.is_none());
    }

    fn counts(&self) -> [usize; 4] {
        [self.moves, self.already_lost, self.blunders, self.unknown]
    }

    /// Among judged moves; if no unknown move is a blunder; if all are.
    fn rates(&self) -> [f64; 3] {
        let Self { moves, blunders, unknown, .. } = *self;
        [(blunders, moves - unknown), (blunders, moves), (blunders + unknown, moves)]
            .map(|(part, whole)| part as f64 / whole as f64)
    }
}

fn write_blunders(run: &Run, log: &TrialLog, participant: ColumnId, verdicts: &[Verdict]) -> Result<()> {
    let mut tallies: HashMap<&str, Tally> = HashMap::new();
    for (trial, verdict) in log.trials().iter().zip(verdicts) {
        if let Some(played) = trial.played {
            let tally = tallies.entry(log.label(trial, participant)).or_default();
            tally.add(verdict.value, verdict.is_blunder(played));
        }
    }
    let header: Vec<&str> = ["participant"].into_iter().chain(Tally::COLUMNS).collect();
    let mut file = CsvFile::create(&run.path("blunders.csv"), &header)?;
    let mut shown = Vec::new();
    for (id, tally) in log.distinct(participant).into_iter().filter_map(|id| Some((id, tallies.get(id)?))) {
        let counts = tally.counts();
        file.row(
            [id.into()].into_iter().chain(counts.map(Cell::from)).chain(tally.rates().map(Cell::rounded)),
        )?;
        let [rate, ..] = tally.rates();
        let rate = if rate.is_nan() { String::new() } else { format!("{rate:.3}") };
        shown.push([id.to_owned()].into_iter().chain(counts.map(|n| n.to_string())).chain([rate]).collect());
    }
    file.finish()?;
    print_line("")?;
    Ok(print_table(&header[..6], &shown)?)
}
