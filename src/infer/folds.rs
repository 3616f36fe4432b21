//! Which fold each trial belongs to.

use anyhow::{Result, ensure};
use data::units::{FOLD, Keys, PARTICIPANT};
use data::{DataError, Frame, Table, Trial, TrialLog};
use stats::Seed;
use std::collections::{BTreeSet, HashMap};

data::columns! {
    pub struct DrawnFold { row: usize, board: String, fold: u32 }
}

pub enum Folds {
    /// The log's own column, if it has one.
    Logged,
    /// By row.
    Drawn(HashMap<usize, u32>),
}

impl Folds {
    const DEFAULT_COUNT: u32 = 5;

    /// The log's folds, or else seeded ones of equal size within each unit and participant.
    pub fn for_crossval(log: &TrialLog, keys: &Keys, count: Option<u32>, seed: Seed) -> Result<Self> {
        ensure!(count.is_none_or(|count| count > 1), "a cross-validation needs at least 2 folds");
        if log.column(FOLD).is_some() {
            if let Some(trial) = log.trials().iter().find(|trial| trial.fold.is_none()) {
                return Err(DataError::at(
                    log.origin(trial),
                    "this trial has no fold; fill in the column, or remove it",
                )
                .into());
            }
            let logged = log.trials().iter().map(|trial| trial.fold).collect::<BTreeSet<_>>().len();
            ensure!(
                count.is_none_or(|count| count as usize == logged),
                "the log's `fold` column has {logged} folds; leave out --folds, or remove that column to draw new ones"
            );
            return Ok(Self::Logged);
        }
        let mut folds = HashMap::new();
        for unit in keys.clone().and(PARTICIPANT).units() {
            let seed = unit.seed(seed.named("folds"));
            let mut order: Vec<usize> = (0..unit.trials.len()).collect();
            order.sort_by_cached_key(|&index| seed.nth(index as u64).bits());
            let numbers = (1..=count.unwrap_or(Self::DEFAULT_COUNT)).cycle();
            folds.extend(order.into_iter().map(|index| unit.trials[index].row).zip(numbers));
        }
        Ok(Self::Drawn(folds))
    }

    /// The folds that a run drew for this log.
    pub fn of_table(table: &Table, log: &TrialLog) -> Result<Self> {
        let [row, board, fold] = [table.require("row")?, table.require("board")?, table.require(FOLD)?];
        let stored: HashMap<&str, _> = table.rows().map(|entry| (entry.text(row), entry)).collect();
        let mut folds = HashMap::new();
        for trial in log.trials() {
            let entry = stored.get(trial.row.to_string().as_str());
            let entry =
                entry.filter(|entry| entry.text(board) == trial.position.to_string()).ok_or_else(|| {
                    let advice =
                        "use the same log and filters as that run, or --average for trials that it never saw";
                    DataError::at(
                        log.origin(trial),
                        format!("{} has no fold for this trial; {advice}", table.origin()),
                    )
                })?;
            let number = entry
                .text(fold)
                .parse()
                .map_err(|_| DataError::at(entry.origin(), "the fold is no whole number"))?;
            folds.insert(trial.row, number);
        }
        Ok(Self::Drawn(folds))
    }

    pub fn of(&self, trial: &Trial) -> Option<u32> {
        match self {
            Self::Logged => trial.fold,
            Self::Drawn(folds) => folds.get(&trial.row).copied(),
        }
    }

    /// Logged folds need no copy.
    pub fn table(&self, log: &TrialLog) -> Option<Frame<DrawnFold>> {
        let Self::Drawn(folds) = self else { return None };
        let row = |trial: &Trial| DrawnFold {
            row: trial.row,
            board: trial.position.to_string(),
            fold: folds[&trial.row],
        };
        Some(log.trials().iter().map(row).collect())
    }
}
