//! Trials in memory.

use super::cell::column_key;
use super::error::Origin;
use game::{Observation, Position, Square};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// A position that is still in play, and the legal move that was made in it.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// From 1, counted before any filter or skip.
    pub row: usize,
    pub position: Position,
    pub played: Option<Square>,
    pub rt_ms: Option<f64>,
    pub fold: Option<u32>,
    pub(super) file: u32,
    pub(super) line: u32,
}

impl Trial {
    /// # Panics
    /// If the log was read without its moves.
    pub fn observation(&self) -> Observation {
        Observation { position: self.position, played: self.played.expect("the log was read with its moves") }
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
}

impl Labels {
    fn get(&self, row: usize) -> &str {
        match self.code_by_row.get(row) {
            None | Some(0) => "",
            Some(&code) => &self.texts[code as usize - 1],
        }
    }

    fn set(&mut self, row: usize, text: &str) {
        let code = self.code_by_text.get(text).copied().unwrap_or_else(|| {
            let text: Arc<str> = text.into();
            self.texts.push(text.clone());
            self.code_by_text.insert(text, self.texts.len() as u32);
            self.texts.len() as u32
        });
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

    /// Ignores letter case, and takes spaces for underscores.
    pub fn column(&self, name: &str) -> Option<ColumnId> {
        let key = column_key(name);
        self.names.iter().position(|known| column_key(known) == key).map(ColumnId)
    }

    pub fn label(&self, trial: &Trial, column: ColumnId) -> &str {
        self.labels[column.0].get(trial.row)
    }

    /// A column's distinct labels, in the order of the trials.
    pub fn distinct(&self, column: ColumnId) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.trials.iter().map(|trial| self.label(trial, column)).filter(|&text| seen.insert(text)).collect()
    }

    pub fn origin(&self, trial: &Trial) -> Origin {
        self.files[trial.file as usize].at(trial.line)
    }

    /// Keeps the trials whose label in this column passes.
    pub fn retain(&mut self, column: ColumnId, mut keep: impl FnMut(&str) -> bool) {
        let labels = &self.labels[column.0];
        self.trials.retain(|trial| keep(labels.get(trial.row)));
    }

    /// The column of this name, which is added if it is new.
    pub(super) fn add_column(&mut self, name: &str) -> ColumnId {
        self.column(name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.labels.push(Labels::default());
            ColumnId(self.names.len() - 1)
        })
    }

    pub(super) fn set_label(&mut self, row: usize, column: ColumnId, text: &str) {
        if !text.is_empty() {
            self.labels[column.0].set(row, text);
        }
    }

    /// Ends the reading: earlier column ids no longer hold.
    pub(super) fn drop_blank_columns(&mut self) {
        let columns = self.names.drain(..).zip(self.labels.drain(..));
        (self.names, self.labels) = columns.filter(|(_, labels)| !labels.texts.is_empty()).unzip();
    }
}
