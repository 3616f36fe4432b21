//! Trials in memory.

use super::cell::column_key;
use super::error::{DataError, OnInvalid, Origin};
use super::levels::Levels;
use game::{Observation, Position, Square, SquareSet};
use std::collections::HashMap;
use std::sync::Arc;

/// A position that is still in play, and the legal move that was made in it.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// From 1, counted before any filter or skip.
    pub row: usize,
    pub position: Position,
    pub played: Option<Square>,
    /// In a choice between two moves.
    pub options: Option<[Square; 2]>,
    pub rt_ms: Option<f64>,
    pub fold: Option<u32>,
    pub(super) file: u32,
    pub(super) line: u32,
}

impl Trial {
    /// # Panics
    /// If the log was read without its moves.
    pub fn observation(&self) -> Observation {
        let played = self.played.expect("the log was read with its moves");
        Observation { position: self.position, played, offered: self.offered() }
    }

    pub fn offered(&self) -> Option<SquareSet> {
        self.options.map(SquareSet::from_iter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColumnId(usize);

/// A column in which each distinct text is stored once. Code 0 is the blank.
#[derive(Clone, Debug, Default)]
struct Labels {
    code_by_row: Vec<u32>,
    texts: Vec<Arc<str>>,
    code_by_text: HashMap<Arc<str>, u32>,
    levels: Option<Levels>,
}

impl Labels {
    fn code(&self, row: usize) -> u32 {
        self.code_by_row.get(row).copied().unwrap_or(0)
    }

    fn get(&self, row: usize) -> &str {
        match self.code(row) {
            0 => "",
            code => &self.texts[code as usize - 1],
        }
    }

    fn set(&mut self, row: usize, text: &str, expected_rows: usize) {
        let as_above = (self.get(row - 1) == text).then(|| self.code(row - 1));
        let code = as_above.or_else(|| self.code_by_text.get(text).copied()).unwrap_or_else(|| {
            let text: Arc<str> = text.into();
            self.texts.push(text.clone());
            self.code_by_text.insert(text, self.texts.len() as u32);
            self.texts.len() as u32
        });
        if self.code_by_row.capacity() <= row {
            self.code_by_row.reserve_exact(expected_rows.max(row + row / 8) + 1 - self.code_by_row.len());
        }
        if self.code_by_row.len() <= row {
            self.code_by_row.resize(row + 1, 0);
        }
        self.code_by_row[row] = code;
    }
}

#[derive(Clone, Debug, Default)]
pub struct TrialLog {
    pub(super) trials: Vec<Trial>,
    pub(super) files: Vec<Origin>,
    names: Vec<String>,
    labels: Vec<Labels>,
    /// By [`column_key`].
    columns: HashMap<String, ColumnId>,
    /// The [`column_key`] of a column in the input, and our name for it.
    aliases: Vec<(String, &'static str)>,
}

impl TrialLog {
    /// In the input's order.
    pub fn trials(&self) -> &[Trial] {
        &self.trials
    }

    /// `participant`, `fold` and the columns that are carried through, less any that is all blank.
    pub fn label_columns(&self) -> &[String] {
        &self.names
    }

    /// Ignores letter case, and takes spaces for underscores. A column also goes by its name in the input.
    pub fn column(&self, name: &str) -> Option<ColumnId> {
        let key = column_key(name);
        self.columns
            .get(&key)
            .or_else(|| self.columns.get(self.aliases.iter().find(|(theirs, _)| *theirs == key)?.1))
            .copied()
    }

    pub(super) fn add_alias(&mut self, theirs: &str, ours: &'static str) {
        let alias = (column_key(theirs), ours);
        self.aliases.extend((!self.aliases.contains(&alias)).then_some(alias));
    }

    /// Whether any trial had this label, even one that was then left out.
    pub fn has_met(&self, column: ColumnId, label: &str) -> bool {
        self.labels[column.0].code_by_text.contains_key(label)
    }

    /// Those that the column of this name was declared to have.
    pub fn levels(&self, name: &str) -> Option<&Levels> {
        self.labels[self.column(name)?.0].levels.as_ref()
    }

    /// They go after those of earlier tables.
    pub(super) fn declare_levels(&mut self, column: ColumnId, levels: &Levels) {
        self.labels[column.0].levels.get_or_insert_default().0.extend_from_slice(&levels.0);
    }

    pub fn column_name(&self, column: ColumnId) -> &str {
        &self.names[column.0]
    }

    /// A small number that stands for the label in its column; 0 for a blank.
    pub(super) fn code(&self, trial: &Trial, column: ColumnId) -> u32 {
        self.labels[column.0].code(trial.row)
    }

    /// The memory that the labels take when they next outgrow what they have.
    pub(super) fn growth(&self) -> usize {
        self.labels.iter().map(|labels| 80 * labels.texts.len()).sum()
    }

    pub fn label(&self, trial: &Trial, column: ColumnId) -> &str {
        self.labels[column.0].get(trial.row)
    }

    /// A column's distinct labels, in the order of the trials.
    pub fn distinct(&self, column: ColumnId) -> Vec<&str> {
        let mut seen = vec![false; self.labels[column.0].texts.len() + 1];
        let is_first =
            |trial: &&Trial| !std::mem::replace(&mut seen[self.code(trial, column) as usize], true);
        self.trials.iter().filter(is_first).map(|trial| self.label(trial, column)).collect()
    }

    pub fn origin(&self, trial: &Trial) -> Origin {
        self.files[trial.file as usize].at(trial.line)
    }

    /// Refuses work whose results, of so many bytes for each trial, would not fit.
    pub fn require_memory(&self, per_trial: usize) -> anyhow::Result<()> {
        crate::memory::require(self.trials.len().saturating_mul(per_trial)).map_err(|shortage| {
            let advice = "choose fewer with --participant, or allow more memory";
            anyhow::anyhow!("the results for {} trials need {shortage}; {advice}", self.trials.len())
        })
    }

    /// Keeps the trials whose label in this column passes.
    pub fn retain(&mut self, column: ColumnId, mut keep: impl FnMut(&str) -> bool) {
        let labels = &self.labels[column.0];
        self.trials.retain(|trial| keep(labels.get(trial.row)));
    }

    /// Lets `revise` change each trial. One that it finds fault with is reported, and left out.
    pub(super) fn revise(
        &mut self,
        on_invalid: OnInvalid,
        revise: impl Fn(&Self, &Trial) -> Result<Trial, String>,
    ) -> Result<(), DataError> {
        let mut kept = 0;
        for at in 0..self.trials.len() {
            match revise(self, &self.trials[at]) {
                Ok(trial) => (self.trials[kept], kept) = (trial, kept + 1),
                Err(cause) => on_invalid(DataError::at(self.origin(&self.trials[at]), cause))?,
            }
        }
        self.trials.truncate(kept);
        Ok(())
    }

    /// The column of this name, which is added if it is new.
    pub(super) fn add_column(&mut self, name: &str) -> ColumnId {
        self.columns.get(&column_key(name)).copied().unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.labels.push(Labels::default());
            *self.columns.entry(column_key(name)).or_insert(ColumnId(self.names.len() - 1))
        })
    }

    pub(super) fn set_label(&mut self, row: usize, column: ColumnId, text: &str) {
        if !text.is_empty() {
            self.labels[column.0].set(row, text, self.trials.capacity());
        }
    }

    /// Ends the reading: earlier column ids no longer hold.
    pub(super) fn drop_blank_columns(&mut self) {
        let columns = self.names.drain(..).zip(self.labels.drain(..));
        let is_filled = |labels: &Labels| {
            !labels.texts.is_empty() && self.trials.iter().any(|trial| labels.code(trial.row) > 0)
        };
        (self.names, self.labels) = columns.filter(|(_, labels)| is_filled(labels)).unzip();
        self.columns =
            self.names.iter().enumerate().map(|(at, name)| (column_key(name), ColumnId(at))).collect();
    }
}
