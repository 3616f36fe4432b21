//! The one way in for trials: from any input to a checked log.

use super::assignments;
use super::decode::require_memory;
use super::doubts::doubts;
use super::error::{DataError, OnInvalid, Origin};
use super::files::{self, InputFile};
use super::input::Input;
use super::intake::{Intake, Reading};
use super::jatos;
use super::layouts;
use super::log::TrialLog;
use super::options::{Need, ReadOptions};
use super::parts::Parts;
use super::repeats::BYTES_PER_KEY;
use super::sheet::Sheet;
use super::task::{self, Runs};
use super::text::counted;
use stats::group_by;

pub struct Loaded {
    /// It is empty if every row was invalid.
    pub log: TrialLog,
    /// One line on the layouts met and the choices made.
    pub recognised: String,
    pub warnings: Vec<String>,
}

/// `on_invalid` hears of each bad row, and of each bad file among several.
pub fn read_trials(
    inputs: &[Input],
    options: &ReadOptions,
    on_invalid: OnInvalid,
) -> Result<Loaded, DataError> {
    let found = files::find(inputs, options)?;
    let mut reading = Reading::default();
    let mut parts = Parts { files: Vec::new(), participant: reading.log.add_column("participant") };
    let (mut kinds, mut runs, mut unread_results) = (Vec::new(), Runs::default(), Vec::new());
    for (at, file) in found.files.iter().enumerate() {
        let before = reading.log.trials.len();
        let mut stopped = false;
        let mut on_bad_row = |error| on_invalid(error).inspect_err(|_| stopped = true);
        let read = |sheet| match task::holds_records(&sheet) {
            true => runs.add(&sheet, at, &mut on_bad_row).map(|()| Some(task::LAYOUT.to_owned())),
            false => read_sheet(&sheet, file, options, &mut reading, &mut on_bad_row),
        };
        match file.input.sheet().and_then(read) {
            Ok(kind) => kinds.extend(kind),
            Err(error) if stopped || file.is_only_file => return Err(error),
            Err(error) => {
                reading.log.trials.truncate(before);
                // A study's other components, such as a consent form, save whatever they like.
                if jatos::is_result(file.input.label()) {
                    unread_results.push(error);
                } else {
                    on_invalid(error)?;
                }
            }
        }
        parts.files.resize(reading.log.files.len(), file);
    }
    let looking_for_copies = require_memory(BYTES_PER_KEY * reading.log.trials.len());
    looking_for_copies.map_err(|fault| fault.at(Origin::named("the log")))?;
    let with_count = |(kind, files): (String, Vec<_>)| match kinds.len() {
        1 => kind,
        _ => format!("{kind} ({} of {} files)", files.len(), found.files.len()),
    };
    let mut recognised: Vec<_> = group_by(&kinds, |&kind| kind.clone()).into_iter().map(with_count).collect();
    if parts.take_folds_from_names(&mut reading.log) {
        recognised.push("folds from the files' names".into());
    }
    if let Some(example) = found.left_out.first() {
        let (count, example) = (found.left_out.len(), Origin::file(example));
        let doubt =
            format!("left out {count} files that stand beside numbered fold files, such as {example}");
        reading.warnings.push(doubt);
    }
    reading.warnings.extend(parts.drop_copies(&mut reading.log, options.needs_order));
    reading.warnings.extend(parts.shared_id(&reading.log));
    let is_named_by_files = recognised.iter().any(|kind| kind.contains("participant from the file's name"));
    if let Some(folder) =
        found.numbered.first().filter(|_| is_named_by_files && options.participant_from.is_none())
    {
        let advice = "if they are one person's folds, give --participant-from folder";
        reading
            .warnings
            .push(format!("{}: each numbered file counts as a person; {advice}", Origin::file(folder)));
    }
    reading.warnings.extend(unread_results.first().map(|first| {
        format!("left out {} in JATOS's export, such as {first}", counted(unread_results.len(), "result"))
    }));
    runs.settle();
    reading.warnings.append(&mut runs.warnings);
    recognised.extend(task::add_trials(&runs, &found.files, options, &mut reading, on_invalid)?);
    finish(reading, recognised.join("; "), options.need, on_invalid)
}

fn finish(
    Reading { mut log, mut warnings, negative_times, assignments, .. }: Reading,
    recognised: String,
    need: Need,
    on_invalid: OnInvalid,
) -> Result<Loaded, DataError> {
    warnings.extend(negative_times.map(|(first, count)| {
        format!(
            "left {} blank, and kept the moves (the first is at {first})",
            counted(count, "negative response time")
        )
    }));
    warnings.extend(assignments::settle(&mut log, &assignments));
    log.drop_blank_columns();
    log.recall_last_moves(on_invalid)?;
    log.read_options(need, on_invalid)?;
    warnings.extend(doubts(&log));
    Ok(Loaded { log, recognised, warnings })
}

/// Says what was recognised, or `None` for notes among the logs.
pub(super) fn read_sheet(
    sheet: &Sheet,
    file: &InputFile,
    options: &ReadOptions,
    reading: &mut Reading,
    on_invalid: OnInvalid,
) -> Result<Option<String>, DataError> {
    let (name, read) =
        match options.own_layout.as_ref().map_or_else(|| layouts::recognise(sheet), |_| Ok(layouts::OWN)) {
            Ok(layout) => layout,
            Err(_) if file.may_be_notes && !jatos::is_result(file.input.label()) => {
                reading.warnings.push(format!("{}: left out, since it is in no known layout", sheet.source));
                return Ok(None);
            }
            Err(error) => return Err(error),
        };
    if options.puzzle_boards.is_some() && name != layouts::WEB_TASK {
        return Err(sheet.error("only the web task's JSON has puzzles; leave out --puzzle-boards"));
    }
    let (before, warned) = (reading.rows, reading.warnings.len());
    let mut intake = Intake::new(file, sheet.source.clone(), options, reading, on_invalid);
    intake.note(name);
    intake.findings.extend(sheet.remark.clone());
    if options.participant_from.is_some() {
        intake.participant_from_path();
    }
    read(sheet, &mut intake)?;
    let findings = intake.findings.join(", ");
    // A layout that has warned has said why, as of a person who did only puzzles.
    if reading.rows == before && reading.warnings.len() == warned {
        return Err(sheet.error("it holds no trials"));
    }
    Ok(Some(findings))
}
