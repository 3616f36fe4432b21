//! Which rows of parameters apply to which trials.

use super::Parameters;
use crate::folds::Folds;
use crate::models;
use anyhow::Result;
use data::units::{FOLD, Keys, Unit};
use data::{DataError, Trial, TrialLog};
use stats::group_by;
use std::collections::HashMap;

/// Trials of one unit that share their parameter rows.
pub struct Group<'a> {
    /// Index into [`Assignment::units`].
    pub unit: usize,
    pub name: String,
    /// Blank unless the rows go by fold.
    pub fold: String,
    pub trials: Vec<&'a Trial>,
    /// Indices into [`Parameters::rows`].
    pub rows: Vec<usize>,
}

pub struct Assignment<'a> {
    /// The participant, and every other key that both files have except the fold.
    pub keys: Keys<'a>,
    pub units: Vec<Unit<'a>>,
    pub groups: Vec<Group<'a>>,
    pub folds: Folds,
}

impl Assignment<'_> {
    pub fn seed(&self, group: &Group, seed: stats::Seed) -> stats::Seed {
        self.units[group.unit].seed(seed).named(&group.fold)
    }
}

impl Parameters {
    /// Gives each trial its row, or with `average` all rows that match it.
    pub fn assign<'a>(&self, log: &'a TrialLog, average: bool) -> Result<Assignment<'a>> {
        models::check_boards(log, |rules| self.check_board(rules))?;
        let fold_label = self.labels.iter().position(|label| label.eq_ignore_ascii_case(FOLD));
        let saved = self.file.as_ref().and_then(|file| file.folds.as_ref()).filter(|_| fold_label.is_some());
        let folds = saved.map_or(Ok(Folds::Logged), |table| Folds::of_table(table, log, average))?;
        let fold_label = fold_label.filter(|_| log.trials().iter().any(|trial| folds.of(trial).is_some()));
        let is_key = |&at: &usize| {
            !self.labels[at].eq_ignore_ascii_case(FOLD) && log.column(&self.labels[at]).is_some()
        };
        let shared: Vec<usize> = (0..self.labels.len()).filter(is_key).collect();
        let shared_keys = Keys::new(log, &shared.iter().map(|&at| &self.labels[at]).collect::<Vec<_>>())?;
        let row_key = |&row: &usize| {
            let cell = |at: usize| self.rows[row].labels[at].as_str();
            (shared.iter().map(|&at| cell(at)).collect::<Vec<_>>(), fold_label.map(|at| cell(at).to_owned()))
        };
        let rows_by_key: HashMap<_, _> = group_by(0..self.rows.len(), row_key).into_iter().collect();

        let keys = shared_keys.names().iter().fold(Keys::participant(log), |keys, name| keys.and(name));
        let units = keys.units();
        let mut groups = Vec::new();
        for (index, unit) in units.iter().enumerate() {
            let fold_of = |trial: &&Trial| {
                fold_label.map(|_| folds.of(trial).map(|fold| fold.to_string()).unwrap_or_default())
            };
            for (fold, trials) in group_by(unit.trials.iter().copied(), fold_of) {
                let name = unit.name.clone()
                    + &fold.as_ref().map(|fold| format!(", fold {fold}")).unwrap_or_default();
                let rows =
                    rows_by_key.get(&(shared_keys.of(trials[0]), fold.clone())).cloned().unwrap_or_default();
                if rows.is_empty() || (rows.len() > 1 && !average) {
                    return Err(DataError::at(log.origin(trials[0]), self.mismatch(&name, &rows)).into());
                }
                groups.push(Group { unit: index, name, fold: fold.unwrap_or_default(), trials, rows });
            }
        }
        Ok(Assignment { keys, units, groups, folds })
    }

    fn mismatch(&self, name: &str, rows: &[usize]) -> String {
        let file = self.file.as_ref().map(|file| file.table.origin().to_string()).unwrap_or_default();
        match rows.len() {
            0 => format!(
                "{file} has no row for {name}; add one, or choose trials with --participant or --exclude"
            ),
            count => format!(
                "{count} rows of {file} apply to {name}; give the log the column that tells them apart, pass a \
                 cross-validation's whole folder as --params, or average their predictions with --average"
            ),
        }
    }
}
