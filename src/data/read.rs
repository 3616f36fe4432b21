//! The one way in for trials: from paths or rows to a checked log.

use super::error::{DataError, Origin};
use super::files::{self, InputFile};
use super::ids::doubtful_ids;
use super::intake::{Intake, OnInvalid, ReadOptions, Reading};
use super::layouts;
use super::log::TrialLog;
use super::sheet::{Sheet, Texts};
use stats::group_by;
use std::collections::HashMap;
use std::path::PathBuf;

pub struct Loaded {
    /// It is empty if every row was invalid.
    pub log: TrialLog,
    /// One line on the layouts met and the choices made.
    pub recognised: String,
    pub warnings: Vec<String>,
}

/// `on_invalid` hears of each bad row, and of each bad file among several.
pub fn read_trials(
    paths: &[PathBuf],
    options: &ReadOptions,
    on_invalid: OnInvalid,
) -> Result<Loaded, DataError> {
    let found = files::find(paths)?;
    let mut reading = Reading::default();
    let mut kinds = Vec::new();
    for file in &found.files {
        let before = reading.log.trials.len();
        let mut stopped = false;
        let mut on_bad_row = |error| on_invalid(error).inspect_err(|_| stopped = true);
        let read = |sheet| read_sheet(&sheet, file, options, &mut reading, &mut on_bad_row);
        match Sheet::read(&file.path).and_then(read) {
            Ok(kind) => kinds.extend(kind),
            Err(error) if stopped || file.is_only_file => return Err(error),
            Err(error) => {
                reading.log.trials.truncate(before);
                on_invalid(error)?;
            }
        }
    }
    let counted = |(kind, files): (String, Vec<_>)| match kinds.len() {
        1 => kind,
        _ => format!("{kind} ({} of {} files)", files.len(), found.files.len()),
    };
    let mut recognised: Vec<_> = group_by(&kinds, |&kind| kind.clone()).into_iter().map(counted).collect();
    if take_folds_from_names(&mut reading.log, &found.files) {
        recognised.push("folds from the files' names".into());
    }
    if let Some(example) = found.left_out.first() {
        let (count, example) = (found.left_out.len(), Origin::file(example));
        let doubt =
            format!("left out {count} files that stand beside numbered fold files, such as {example}");
        reading.warnings.push(doubt);
    }
    Ok(finish(reading, recognised.join("; ")))
}

/// As [`read_trials`] on one file, from memory. Errors give `name`, and count the rows from 1.
pub fn read_trial_rows(
    name: &str,
    columns: impl Texts,
    rows: impl IntoIterator<Item: Texts>,
    options: &ReadOptions,
    on_invalid: OnInvalid,
) -> Result<Loaded, DataError> {
    let file = InputFile { participant: name.into(), ..InputFile::new(name.into(), false) };
    let (sheet, mut reading) = (Sheet::from_rows(name, columns, rows)?, Reading::default());
    let recognised = read_sheet(&sheet, &file, options, &mut reading, on_invalid)?;
    Ok(finish(reading, recognised.unwrap_or_default()))
}

fn finish(Reading { mut log, mut warnings, .. }: Reading, recognised: String) -> Loaded {
    log.drop_blank_columns();
    warnings.extend(doubts(&log));
    Loaded { log, recognised, warnings }
}

/// Says what was recognised, or `None` for notes among the logs.
pub(super) fn read_sheet(
    sheet: &Sheet,
    file: &InputFile,
    options: &ReadOptions,
    reading: &mut Reading,
    on_invalid: OnInvalid,
) -> Result<Option<String>, DataError> {
    let (name, read) = match layouts::recognise(sheet) {
        Ok(layout) => layout,
        Err(_) if file.may_be_notes => {
            reading.warnings.push(format!("{}: left out, since it is in no known layout", sheet.source));
            return Ok(None);
        }
        Err(error) => return Err(error),
    };
    let before = reading.rows;
    let mut intake = Intake::new(file, sheet.source.clone(), options, reading, on_invalid);
    intake.note(name);
    intake.findings.extend(sheet.remark.clone());
    read(sheet, &mut intake)?;
    let findings = intake.findings.join(", ");
    if reading.rows == before {
        return Err(sheet.error("it holds no trials"));
    }
    Ok(Some(findings))
}

/// Numbered files are folds only if they hold no folds themselves, and one person between them.
fn take_folds_from_names(log: &mut TrialLog, files: &[InputFile]) -> bool {
    let fold_files = files.iter().filter_map(|file| {
        Some((Origin::file(&file.path).to_string(), (file.path.parent()?, file.fold.as_ref()?.number)))
    });
    let by_name: HashMap<_, _> = fold_files.collect();
    let places: Vec<_> = log.files.iter().map(|origin| by_name.get(&origin.to_string()).copied()).collect();
    let (participant, fold) = (log.add_column("participant"), log.add_column("fold"));
    let mut trials = std::mem::take(&mut log.trials);
    let folder = |file: u32| places[file as usize].map(|(folder, _)| folder);
    let mut taken = false;
    for group in trials.chunk_by_mut(|a, b| folder(a.file) == folder(b.file)) {
        let person = log.label(&group[0], participant);
        if folder(group[0].file).is_none()
            || group.iter().any(|trial| trial.fold.is_some() || log.label(trial, participant) != person)
        {
            continue;
        }
        for trial in group {
            trial.fold = places[trial.file as usize].map(|(_, number)| number);
            log.set_label(trial.row, fold, &trial.fold.unwrap_or_default().to_string());
        }
        taken = true;
    }
    log.trials = trials;
    taken
}

fn doubts(log: &TrialLog) -> Vec<String> {
    let mut doubts = doubtful_ids(log.column("participant").map(|at| log.distinct(at)).unwrap_or_default());
    let without_fold = log.trials().iter().find(|trial| trial.fold.is_none());
    if let Some(trial) = without_fold.filter(|_| log.column("fold").is_some()) {
        doubts.push(format!("{}: this trial has no fold, though others have", log.origin(trial)));
    }
    if let (Some(participant), Some(experiment)) = (log.column("participant"), log.column("experiment")) {
        let mut first_seen_in = HashMap::new();
        let reused = log.trials().iter().find(|trial| {
            let this = log.label(trial, experiment);
            *first_seen_in.entry(log.label(trial, participant)).or_insert(this) != this
        });
        if let Some(trial) = reused {
            let (origin, id) = (log.origin(trial), log.label(trial, participant));
            let advice = "if those are different people, fit with --by participant,experiment";
            doubts.push(format!("{origin}: participant {id:?} is in several experiments; {advice}"));
        }
    }
    doubts
}
