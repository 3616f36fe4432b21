//! Which fold each trial belongs to.

mod copies;
mod saved;

pub use copies::Copies;
pub use saved::{FoldRow, Source, require_same_trials};

use anyhow::{Result, ensure};
use data::units::{FOLD, Keys, PARTICIPANT};
use data::{DataError, Frame, Trial, TrialLog};
use stats::Seed;
use std::collections::{BTreeSet, HashMap};

pub enum Folds {
    /// The log's own column, if it has one.
    Logged,
    /// By row.
    Drawn(HashMap<usize, u32>),
}

impl Folds {
    const DEFAULT_COUNT: u32 = 5;

    /// With the table by which later commands know the trials and their folds.
    pub fn for_crossval(
        log: &TrialLog,
        keys: &Keys,
        count: Option<u32>,
        copies: Option<Copies>,
        seed: Seed,
    ) -> Result<(Self, Frame<FoldRow>)> {
        let (originals, plain) =
            (copies::originals(log, copies)?, Self::logged_or_drawn(log, keys, count, seed)?);
        let row = |trial: &Trial| {
            let original = originals.get(&trial.row).copied();
            let (source, like) = match (original.filter(|_| copies == Some(Copies::SameFold)), &plain) {
                (Some(original), _) => (Source::Copy, original),
                (None, Self::Logged) => (Source::Log, trial),
                (None, Self::Drawn(_)) => (Source::Drawn, trial),
            };
            FoldRow::new(log, trial, plain.of(like).expect("every trial has a fold"), source, original)
        };
        let table: Frame<FoldRow> = log.trials().iter().map(row).collect();
        Ok((Self::Drawn(table.iter().map(|own| (own.row, own.fold)).collect()), table))
    }

    /// The log's folds, or else seeded ones of equal size within each unit and participant.
    fn logged_or_drawn(log: &TrialLog, keys: &Keys, count: Option<u32>, seed: Seed) -> Result<Self> {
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

    pub fn of(&self, trial: &Trial) -> Option<u32> {
        match self {
            Self::Logged => trial.fold,
            Self::Drawn(folds) => folds.get(&trial.row).copied(),
        }
    }
}
