//! Puts each run together from its records, wherever and however often they were saved.

use super::Record;
use super::scan::{holds_records, scan};
use crate::error::{DataError, OnInvalid, Origin};
use crate::files;
use crate::input::Input;
use crate::options::ReadOptions;
use crate::sheet::Sheet;
use crate::text::{counted, some_of};
use stats::group_by;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};

pub(super) struct Saved {
    pub record: Record,
    /// Among the files that were given.
    pub file: usize,
    pub line: u32,
}

/// One start of the task by one person. It has at least one record.
#[derive(Default)]
pub struct Run {
    pub(super) saved: BTreeMap<u32, Saved>,
}

impl Run {
    /// In order, each once.
    pub fn records(&self) -> impl DoubleEndedIterator<Item = &Record> + Clone {
        self.saved.values().map(|saved| &saved.record)
    }

    pub fn first(&self) -> &Record {
        self.records().next().expect("a run has a record")
    }

    pub fn last(&self) -> &Record {
        self.records().next_back().expect("a run has a record")
    }

    pub fn is_finished(&self) -> bool {
        self.last().event == "end"
    }

    fn has_gaps(&self) -> bool {
        self.last().seq as usize != self.saved.len() - 1
    }
}

#[derive(Default)]
pub struct Runs {
    /// In the order in which they began.
    pub runs: Vec<Run>,
    pub warnings: Vec<String>,
    places: HashMap<String, usize>,
}

impl Runs {
    /// Damaged records, and files without any, are left out with a warning.
    pub fn read(inputs: &[Input]) -> Result<Self, DataError> {
        let (mut runs, mut others, mut damaged) = (Self::default(), Vec::new(), Vec::new());
        let mut skip = |error| {
            damaged.push(format!("skipped {error}"));
            Ok(())
        };
        for (at, file) in files::find(inputs, &ReadOptions::default())?.files.iter().enumerate() {
            match file.input.sheet()? {
                sheet if holds_records(&sheet) => runs.add(&sheet, at, &mut skip)?,
                sheet => others.push(sheet.source),
            }
        }
        if runs.runs.is_empty() && damaged.is_empty() {
            let origin = inputs.first().map_or(Origin::named("the input"), Input::origin);
            return Err(DataError::at(origin, "it holds no records of the browser task"));
        }
        runs.warnings.extend(others.first().map(|first| {
            format!("left out {} without records, such as {first}", counted(others.len(), "file"))
        }));
        runs.warnings.append(&mut damaged);
        runs.settle();
        Ok(runs)
    }

    pub(crate) fn add(&mut self, sheet: &Sheet, file: usize, on_invalid: OnInvalid) -> Result<(), DataError> {
        /// Parsed JSON is so much larger than its text.
        const GROWTH: usize = 8;
        sheet.require_memory(GROWTH * sheet.text().len() / sheet.row_count.max(1))?;
        let (found, mut warnings) = scan(sheet);
        warnings.extend(sheet.remark.clone());
        self.warnings.extend(warnings.iter().map(|warning| format!("{}: {warning}", sheet.source)));
        for (line, record) in found {
            let kept = record.and_then(|record| Ok(self.keep(Saved { record, file, line })?));
            kept.or_else(|fault| on_invalid(fault.at(sheet.source.at(line))))?;
        }
        Ok(())
    }

    fn keep(&mut self, saved: Saved) -> Result<(), String> {
        let place = *self.places.entry(saved.record.run.clone()).or_insert(self.runs.len());
        self.runs.resize_with(self.places.len(), Run::default);
        match self.runs[place].saved.entry(saved.record.seq) {
            Entry::Vacant(free) => _ = free.insert(saved),
            Entry::Occupied(earlier) if earlier.get().record == saved.record => {}
            Entry::Occupied(earlier) => {
                let (seq, line) = (saved.record.seq, earlier.get().line);
                let place = if earlier.get().file == saved.file { "this" } else { "an earlier" };
                return Err(format!(
                    "record {seq} of this run differs from its copy in line {line} of {place} file; remove the edited one"
                ));
            }
        }
        Ok(())
    }

    /// Once all files are read.
    pub(crate) fn settle(&mut self) {
        self.places.clear();
        self.runs.sort_by_cached_key(|run| run.first().date.clone());
        let ids = |runs: &[&Run]| {
            let people = group_by(runs, |run| run.first().participant.clone());
            some_of(&Vec::from_iter(people.into_iter().map(|(id, _)| id)))
        };
        if self.runs.iter().any(|run| !run.first().simulated) {
            let simulated = self.runs.extract_if(.., |run| run.first().simulated).count();
            let doubt =
                || format!("left out {}, since there are real ones", counted(simulated, "simulated run"));
            self.warnings.extend((simulated > 0).then(doubt));
        }
        let played = Vec::from_iter(self.runs.iter().filter(|run| run.records().any(Record::is_answer)));
        let those = |test: fn(&Run) -> bool| Vec::from_iter(played.iter().copied().filter(|run| test(run)));
        let sittings =
            group_by(played.iter().copied(), |run| (&run.first().participant, &run.first().session));
        let repeated =
            Vec::from_iter(sittings.iter().filter(|(_, runs)| runs.len() > 1).map(|(_, runs)| runs[0]));
        let doubts = [
            (those(Run::has_gaps), "some records are missing for", "give every file of the study"),
            (those(|run| !run.is_finished()), "there is an unfinished run of", "its trials count"),
            (
                repeated,
                "there are several runs in one session of",
                "all count, and the column `run` tells them apart",
            ),
        ];
        for (runs, finding, advice) in doubts.iter().filter(|(runs, ..)| !runs.is_empty()) {
            self.warnings.push(format!("{finding} {}; {advice}", ids(runs)));
        }
        let designed = played.iter().copied().filter(|run| run.first().design.is_some());
        for (_, runs) in group_by(designed, |run| &run.first().session) {
            let designs = group_by(runs, |run| &run.first().design);
            if let Some((_, fewest)) =
                designs.iter().min_by_key(|(_, runs)| runs.len()).filter(|_| designs.len() > 1)
            {
                let advice = "if that was a pilot, leave it out with --exclude";
                self.warnings.push(format!("the study had other settings for {}; {advice}", ids(fewest)));
            }
        }
    }
}
