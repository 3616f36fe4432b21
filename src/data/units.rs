//! A unit is the set of trials that gets one parameter vector.

use crate::{ColumnId, Trial, TrialLog};
use anyhow::{Context, Result};
use game::Observation;
use stats::{Seed, group_by};

pub const PARTICIPANT: &str = "participant";
pub const FOLD: &str = "fold";

/// The columns of a log that tell units apart.
#[derive(Clone)]
pub struct Keys<'a> {
    log: &'a TrialLog,
    names: Vec<String>,
    columns: Vec<ColumnId>,
}

impl<'a> Keys<'a> {
    pub fn new(log: &'a TrialLog, names: &[impl AsRef<str>]) -> Result<Self> {
        let mut keys = Self { log, names: Vec::new(), columns: Vec::new() };
        for name in names.iter().map(AsRef::as_ref) {
            log.column(name).with_context(|| {
                format!(
                    "the log has no column `{name}` to group by; it has: {}",
                    log.label_columns().join(", ")
                )
            })?;
            keys = keys.and(name);
        }
        Ok(keys)
    }

    /// The participant, or no key at all if the log names none.
    pub fn participant(log: &'a TrialLog) -> Self {
        Self { log, names: Vec::new(), columns: Vec::new() }.and(PARTICIPANT)
    }

    /// Adds a column, if the log has it.
    pub fn and(mut self, name: &str) -> Self {
        if let Some(column) = self.log.column(name).filter(|column| !self.columns.contains(column)) {
            self.names.push(self.log.column_name(column).into());
            self.columns.push(column);
        }
        self
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn of(&self, trial: &Trial) -> Vec<&'a str> {
        self.columns.iter().map(|&column| self.log.label(trial, column)).collect()
    }

    /// Such as "participant 7, session 2". Different keys always read differently.
    pub fn describe(&self, keys: &[&str]) -> String {
        let is_plain = |key: &str| {
            !key.is_empty() && key.chars().all(|mark| mark.is_alphanumeric() || "-_.".contains(mark))
        };
        let part = |(name, key): (&String, &&str)| {
            if is_plain(key) { format!("{name} {key}") } else { format!("{name} {key:?}") }
        };
        let parts: Vec<String> = self.names.iter().zip(keys).map(part).collect();
        if parts.is_empty() { "all trials".into() } else { parts.join(", ") }
    }

    pub fn units(&self) -> Vec<Unit<'a>> {
        let unit = |(keys, trials): (Vec<&'a str>, _)| Unit { name: self.describe(&keys), keys, trials };
        let agree = |a: &Trial, b: &Trial| {
            self.columns.iter().all(|&at| self.log.code(a, at) == self.log.code(b, at))
        };
        let stretches = group_by(self.log.trials().chunk_by(agree), |stretch| self.of(&stretch[0]));
        stretches.into_iter().map(|(keys, own)| unit((keys, own.into_iter().flatten().collect()))).collect()
    }
}

pub struct Unit<'a> {
    pub keys: Vec<&'a str>,
    pub name: String,
    /// In the log's order.
    pub trials: Vec<&'a Trial>,
}

impl Unit<'_> {
    /// Depends on the unit's ids, and on nobody else in the log.
    pub fn seed(&self, seed: Seed) -> Seed {
        self.keys.iter().fold(seed, |seed, key| seed.named(key))
    }
}

pub fn observations<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> Vec<Observation> {
    trials.into_iter().map(Trial::observation).collect()
}
