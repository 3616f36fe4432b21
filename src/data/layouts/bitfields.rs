//! The lab's fitting input, with no header: black, white, colour, move, time, fold, participant.

use super::columns::{implied_header, parse_player};
use super::{Layout, lab};
use crate::data::cell::{is_number, whole_number};
use crate::data::error::DataError;
use crate::data::files::MAX_LAB_FOLDS;
use crate::data::intake::{ColumnSix, Intake, MoveFrom};
use crate::data::records::Record;
use crate::data::sheet::Sheet;
use std::collections::HashSet;

pub const LAYOUT: Layout = Layout {
    name: "lab table without a header",
    counted_in: None,
    recognises: |sheet| lab::most_rows(sheet, has_shape),
    read,
};

const COLUMNS: [&str; 8] = ["black", "white", "color", "move", "time", "fold", "participant", "trial"];
const SIXTH: usize = 5;
const USUAL_FOLDS: u64 = 5;

fn has_shape(row: &Record) -> bool {
    (4..=COLUMNS.len()).contains(&row.width())
        && [0, 1, 3].iter().all(|&at| is_number(row.cell(at)))
        && matches!(parse_player(row.cell(2)), Ok(Some(_)))
}

fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    let mut names = COLUMNS[..lab::usual_width(sheet).clamp(4, COLUMNS.len())].to_vec();
    if names.len() == SIXTH + 1 {
        names[SIXTH] = match intake.options.column_six.map_or_else(|| column_six(sheet, intake), Ok)? {
            ColumnSix::Participant => "participant",
            ColumnSix::Fold => "fold",
        };
        intake.note(format!("column six is the {}", names[SIXTH]));
    }
    lab::read(sheet, &implied_header(sheet, &names)?, MoveFrom::Left, intake)
}

/// Each run of equal values in column six; `None` for text that is no fold's number.
fn runs_in_column_six(sheet: &Sheet) -> Vec<Option<u64>> {
    let mut runs = Vec::new();
    for row in sheet.records().filter(|row| has_shape(row) && !row.cell(SIXTH).is_empty()) {
        let is_padded = row.cell(SIXTH).starts_with('0');
        let fold = whole_number(row.cell(SIXTH)).filter(|&fold| fold <= MAX_LAB_FOLDS as u64 && !is_padded);
        if runs.last() != Some(&fold) {
            runs.push(fold);
        }
    }
    runs
}

fn column_six(sheet: &Sheet, intake: &Intake) -> Result<ColumnSix, DataError> {
    let runs = runs_in_column_six(sheet);
    if let (Some(file), &[Some(value)]) = (&intake.file.fold, &runs[..]) {
        // In a participant's folder an id is the same in every file, and a fold is the file's number.
        match Sheet::read(&file.sibling).map(|sibling| runs_in_column_six(&sibling) == runs) {
            Ok(true) => return Ok(ColumnSix::Participant),
            _ if value == u64::from(file.number) => return Ok(ColumnSix::Fold),
            _ => {}
        }
    }
    let values: HashSet<u64> = runs.iter().flatten().copied().collect();
    let largest = values.iter().copied().max().unwrap_or(0);
    // One stray cell among scattered folds does not make them people.
    let has_ids = 10 * runs.iter().filter(|run| run.is_none()).count() >= runs.len();
    let is_in_blocks = runs.len() == values.len();
    if has_ids || (largest > USUAL_FOLDS && is_in_blocks) {
        return Ok(ColumnSix::Participant);
    }
    Err(sheet.error(format!(
        "column six holds numbers up to {largest}, which could be folds or participants; \
         say which with --column-six fold or --column-six participant"
    )))
}
