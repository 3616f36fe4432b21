//! The parts that a log was joined from, each a file or a folder of folds: their folds, copies and shared ids.

use super::error::{Origin, quoted};
use super::files::InputFile;
use super::log::{ColumnId, Trial, TrialLog};
use super::repeats::Repeats;
use super::text::counted;
use stats::group_by;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

pub struct Parts<'a> {
    /// Beside the log's files.
    pub files: Vec<&'a InputFile>,
    pub participant: ColumnId,
}

impl Parts<'_> {
    fn file(&self, trial: &Trial) -> &InputFile {
        self.files[trial.file as usize]
    }

    fn path(&self, trial: &Trial) -> &Path {
        let file = self.file(trial);
        file.input.label().parent().filter(|_| file.fold.is_some()).unwrap_or(file.input.label())
    }

    fn are_together(&self, one: &Trial, other: &Trial) -> bool {
        one.file == other.file || self.path(one) == self.path(other)
    }

    fn of<'log>(&self, log: &'log TrialLog) -> Vec<&'log [Trial]> {
        log.trials().chunk_by(|a, b| self.are_together(a, b)).collect()
    }

    fn is_one_persons(&self, log: &TrialLog, part: &[Trial]) -> bool {
        part.iter().all(|trial| log.code(trial, self.participant) == log.code(&part[0], self.participant))
    }

    fn spreads_a_person(&self, log: &TrialLog, part: &[Trial]) -> bool {
        let mut homes = HashMap::new();
        part.iter()
            .any(|trial| *homes.entry(log.code(trial, self.participant)).or_insert(trial.file) != trial.file)
    }

    /// Numbered files are folds only if they hold no folds themselves, and are one person's or were split
    /// from a file beside them. Says whether there were any.
    pub fn take_folds_from_names(&self, log: &mut TrialLog) -> bool {
        let (fold, mut trials, mut taken) = (log.add_column("fold"), std::mem::take(&mut log.trials), false);
        for part in trials.chunk_by_mut(|a, b| self.are_together(a, b)) {
            let Some(first) = &self.file(&part[0]).fold else { continue };
            if part.iter().all(|trial| trial.fold.is_none())
                && (self.is_one_persons(log, part) || (first.was_split && self.spreads_a_person(log, part)))
            {
                for trial in part {
                    trial.fold = self.file(trial).fold.as_ref().map(|file| file.number);
                    log.set_label(trial.row, fold, &trial.fold.unwrap_or_default().to_string());
                }
                taken = true;
            }
        }
        log.trials = trials;
        taken
    }

    /// A folder of folds outranks a file, and a file with folds one without, unless the order of play is
    /// needed. Gives a warning if any part goes.
    pub fn drop_copies(&self, log: &mut TrialLog, needs_order: bool) -> Option<String> {
        let mut parts = self.of(log);
        parts.sort_by_key(|part| {
            (self.file(&part[0]).fold.is_none() != needs_order, part[0].fold.is_none(), Reverse(part.len()))
        });
        let copies = Repeats::new(log, self.participant).copies(&parts);
        let &(copy, original) = copies.first()?;
        let [copy, original] = [copy, original].map(|at| Origin::file(self.path(&parts[at][0])));
        let others = match copies.len() - 1 {
            0 => String::new(),
            more => format!(", and {} or folders like it", counted(more, "more file")),
        };
        let files: HashSet<u32> =
            copies.iter().flat_map(|&(at, _)| parts[at]).map(|trial| trial.file).collect();
        log.trials.retain(|trial| !files.contains(&trial.file));
        Some(format!(
            "left out {copy}, which only repeats trials that are read already (see {original}){others}"
        ))
    }

    /// Of parts that hold one person each, under the same id, though their names do not say so.
    pub fn shared_id(&self, log: &TrialLog) -> Option<String> {
        let occasion = ["session", "experiment"].map(|name| log.column(name));
        let is_named_after = |trial: &Trial| {
            let (file, id) = (self.file(trial), log.label(trial, self.participant));
            let has_own_folder = file.input.label().parent().is_some_and(|folder| folder.ends_with(id));
            file.fold.is_none() && (has_own_folder || file.participant.contains(id))
        };
        let firsts =
            self.of(log).into_iter().filter(|part| self.is_one_persons(log, part)).map(|part| &part[0]);
        let shared = group_by(firsts.filter(|trial| !is_named_after(trial)), |trial| {
            (log.label(trial, self.participant), occasion.map(|column| column.map(|at| log.code(trial, at))))
        });
        let ((id, _), firsts) = shared.iter().find(|(_, firsts)| firsts.len() > 1)?;
        let [one, other] = [firsts[0], firsts[1]].map(|trial| Origin::file(self.path(trial)));
        let source = if self.file(firsts[0]).fold.is_some() { "folder" } else { "file" };
        Some(format!(
            "{one} and {other} both hold participant {}, and count as one person; if they are different \
             people, give --participant-from {source}",
            quoted(id)
        ))
    }
}
