//! Takes trials from a layout, checks them, and adds them to the log.

use super::cell::{has_exponent, is_missing_id};
use super::decode::require_memory;
use super::error::{DataError, Fault, OnInvalid, Origin, quoted, refuse};
use super::files::InputFile;
use super::ids::composed;
use super::levels::Levels;
use super::log::{ColumnId, Trial, TrialLog};
use super::options::{Need, ReadOptions};
use super::times::{TimeColumn, TimeUnit, median_time};
use game::{Position, Square};
use std::borrow::Cow;
use std::collections::HashSet;

const MAX_TRIALS: usize = 100_000_000;
/// The memory for labels is checked anew after so many.
const CHECKED_LABELS: usize = 1 << 18;

/// A trial as a layout reads it, unchecked.
pub struct Draft<'a> {
    pub position: Position,
    pub played: Option<Square>,
    /// In the file's unit: see [`Intake::settle_times`].
    pub time: Option<f64>,
    pub fold: Option<u32>,
    pub participant: Option<Cow<'a, str>>,
    pub labels: Vec<(ColumnId, Cow<'a, str>)>,
}

impl Draft<'_> {
    fn check(&self, need: Need) -> Result<(), Fault> {
        self.position.check_in_play()?;
        match self.played {
            Some(square) => self.position.check_move(square)?,
            None if need == Need::Moves => refuse!("the move is missing"),
            None => {}
        }
        match self.participant.as_deref() {
            Some("") => Err("the participant is missing".into()),
            Some(id) if is_missing_id(id) => {
                refuse!("the participant is {}, which marks a missing value", quoted(id))
            }
            Some(id) if has_exponent(id) => refuse!(
                "a spreadsheet has rounded the participant's id to {id}, and may have merged people; \
                 go back to the original file"
            ),
            _ => Ok(()),
        }
    }
}

/// The log so far, over all files.
#[derive(Default)]
pub struct Reading {
    pub log: TrialLog,
    /// Trials met, valid or not.
    pub rows: usize,
    pub warnings: Vec<String>,
    /// The first, and how many.
    pub negative_times: Option<(Origin, usize)>,
    /// The ids that psiTurk made.
    pub assignments: HashSet<String>,
    unchecked_labels: usize,
}

/// The reading of one file.
pub struct Intake<'a> {
    pub options: &'a ReadOptions,
    pub file: &'a InputFile,
    /// The layout and the choices made, for the line that says what was recognised.
    pub findings: Vec<String>,
    reading: &'a mut Reading,
    on_invalid: OnInvalid<'a>,
    origin: Origin,
    first_trial: usize,
    participant: ColumnId,
    fold: ColumnId,
}

impl<'a> Intake<'a> {
    pub fn new(
        file: &'a InputFile,
        origin: Origin,
        options: &'a ReadOptions,
        reading: &'a mut Reading,
        on_invalid: OnInvalid<'a>,
    ) -> Self {
        let log = &mut reading.log;
        log.files.push(origin.clone());
        let (participant, fold) = (log.add_column("participant"), log.add_column("fold"));
        let (first_trial, findings) = (log.trials.len(), Vec::new());
        Self { options, file, findings, reading, on_invalid, origin, first_trial, participant, fold }
    }

    /// Names what errors count, if not the file's lines.
    pub fn count_in(&mut self, unit: &'static str) {
        self.origin = self.origin.counted_in(unit);
        self.reading.log.files.pop();
        self.reading.log.files.push(self.origin.clone());
    }

    pub fn column(&mut self, name: &str) -> ColumnId {
        self.reading.log.add_column(name)
    }

    /// Lets formulas and flags call one of our columns as the file does.
    pub fn alias(&mut self, theirs: &str, ours: &'static str) {
        self.reading.log.add_alias(theirs, ours);
    }

    pub fn mark_as_assignment(&mut self, id: &str) {
        self.reading.assignments.insert(composed(id).into());
    }

    /// Those of this file so far.
    pub fn trials(&self) -> &[Trial] {
        &self.reading.log.trials[self.first_trial..]
    }

    pub fn declare_levels(&mut self, column: ColumnId, levels: Option<&Levels>) {
        levels.into_iter().for_each(|levels| self.reading.log.declare_levels(column, levels));
    }

    pub fn note(&mut self, finding: impl Into<String>) {
        self.findings.push(finding.into());
    }

    pub fn warn(&mut self, doubt: impl std::fmt::Display) {
        self.reading.warnings.push(format!("{}: {doubt}", self.origin));
    }

    /// The id for a file that names nobody.
    pub fn participant_from_path(&mut self) -> &'a str {
        let source = if self.file.is_named_after_folder { "folder" } else { "file" };
        let finding = format!("participant from the {source}'s name");
        if !self.findings.contains(&finding) {
            self.note(finding);
        }
        &self.file.participant
    }

    /// Refuses at once what is too large. Room made in one step needs half of what growing would.
    pub fn expect_trials(&mut self, count: usize) -> Result<(), DataError> {
        let refuse = |fault: Fault| fault.at(self.origin.clone());
        if self.reading.log.trials.len() + count > MAX_TRIALS {
            return Err(refuse(format!("it passes the limit of {MAX_TRIALS} trials; split it").into()));
        }
        let per_trial = size_of::<Trial>() + size_of::<u32>() * self.reading.log.label_columns().len();
        let trials = &mut self.reading.log.trials;
        if trials.capacity() - trials.len() < count {
            let more = count.max(trials.len() / 8);
            require_memory(more * per_trial).map_err(refuse)?;
            trials.reserve_exact(more);
        }
        Ok(())
    }

    /// That of the trial that was added last.
    pub fn row(&self) -> usize {
        self.reading.rows
    }

    /// For what is learnt only after a trial, such as the result of its game.
    pub fn set_label(&mut self, row: usize, column: ColumnId, text: &str) {
        self.reading.log.set_label(row, column, text);
    }

    /// Marks the game of the last trial, if it is still open, as lost by this participant.
    pub fn lose_on_time(&mut self, loser: &str) {
        let (opponent, result, log) = (self.column("opponent"), self.column("result"), &mut self.reading.log);
        let Some(&last) = log.trials[self.first_trial..].last() else { return };
        let is_open = last.played.is_some_and(|square| last.position.after(square).check_in_play().is_ok());
        if is_open && log.code(&last, result) == 0 {
            let is_own = log.label(&last, self.participant) == loser;
            log.set_label(last.row, result, if is_own { "loss" } else { "win" });
            log.set_label(last.row, opponent, if is_own { "" } else { loser });
        }
    }

    /// Reports a fault in something that is not itself a trial.
    pub fn reject(&mut self, line: u32, fault: Fault) -> Result<(), DataError> {
        (self.on_invalid)(fault.at(self.origin.at(line)))
    }

    pub fn add(&mut self, line: u32, draft: Result<Draft, Fault>) -> Result<(), DataError> {
        self.reading.rows += 1;
        let row = self.reading.rows;
        let named = self.options.participant_from.map(|_| Cow::from(&self.file.participant));
        let draft = draft.map(|draft| Draft { participant: named.or(draft.participant), ..draft });
        // A choice stands for the move, and is looked for when all is read.
        let is_choice = |draft: &Draft| draft.played.is_none() && self.reading.log.column("choice").is_some();
        let need = if draft.as_ref().is_ok_and(is_choice) { Need::Boards } else { self.options.need };
        let draft = match draft.and_then(|draft| draft.check(need).map(|()| draft)) {
            Ok(draft) => draft,
            Err(fault) => return self.reject(line, fault),
        };
        let Draft { position, played, mut time, fold, participant, labels } = draft;
        self.expect_trials(1)?;
        self.reading.unchecked_labels += labels.len() + 2;
        if self.reading.unchecked_labels > CHECKED_LABELS {
            self.reading.unchecked_labels = 0;
            let growth = self.reading.log.growth() + 80 * CHECKED_LABELS;
            require_memory(growth).map_err(|fault| fault.at(self.origin.clone()))?;
        }
        // A computer's clock can be set back.
        if time.take_if(|time| *time < 0.0).is_some() {
            self.reading.negative_times.get_or_insert_with(|| (self.origin.at(line), 0)).1 += 1;
        }
        let log = &mut self.reading.log;
        let file = log.files.len() as u32 - 1;
        log.trials.push(Trial { row, position, played, options: None, rt_ms: time, fold, file, line });
        log.set_label(row, self.participant, &composed(&participant.unwrap_or_default()));
        if let Some(fold) = fold {
            log.set_label(row, self.fold, &fold.to_string());
        }
        for (column, text) in labels {
            log.set_label(row, column, &text);
        }
        Ok(())
    }

    /// Turns this file's times into milliseconds. A unit that the file names outranks the user's.
    pub fn settle_times(&mut self, column: &TimeColumn, named: Option<TimeUnit>) -> Result<(), DataError> {
        let Some(median) = median_time(self.trials()) else { return Ok(()) };
        let stated = named.or(self.options.time_unit);
        if stated != Some(TimeUnit::Seconds) && column.has_thousands_separators(stated) {
            let cause = "the response times seem to have thousands separators, such as 7.223 for 7223; \
                         save the file without them";
            return Err(DataError::at(self.origin.clone(), cause));
        }
        let suggested = TimeUnit::suggested_by(median);
        let unit = stated.or(suggested).ok_or_else(|| {
            let cause = format!(
                "the median response time is {median}, which could be seconds or milliseconds; \
                 say which with --time-unit s or --time-unit ms"
            );
            DataError::at(self.origin.clone(), cause)
        })?;
        let spelled = unit.spelled_out();
        if suggested.is_some_and(|suggested| suggested != unit) {
            self.warn(format!("the median response time is {median} {spelled}; is that the right unit?"));
        }
        self.note(format!("times {} {spelled}", if stated.is_some() { "in" } else { "assumed to be" }));
        for trial in &mut self.reading.log.trials[self.first_trial..] {
            trial.rt_ms = trial.rt_ms.map(|time| unit.in_milliseconds(time));
        }
        Ok(())
    }
}
