//! The lab's fitting input, with no header: black, white, colour, move, time, fold, participant.

use super::columns::{implied_header, parse_player};
use super::lab;
use crate::cell::{is_number, whole_number};
use crate::error::DataError;
use crate::files::{MAX_LAB_FOLDS, USUAL_FOLDS};
use crate::input::Input;
use crate::intake::Intake;
use crate::options::{ColumnSix, MoveFrom};
use crate::records::Record;
use crate::sheet::Sheet;
use std::collections::HashSet;

pub fn recognises(sheet: &Sheet) -> bool {
    lab::most_rows(sheet, has_shape)
}

const COLUMNS: [&str; 8] = ["black", "white", "color", "move", "time", "fold", "participant", "trial"];
const SIXTH: usize = 5;

/// It is loose, so that a bad colour or a number with separators is refused with its cause.
fn has_shape(row: &Record) -> bool {
    (4..=COLUMNS.len()).contains(&row.width())
        && [0, 1, 3].iter().all(|&at| row.cell(at).starts_with(|first: char| first.is_ascii_digit()))
        && (parse_player(row.cell(2)).is_ok() || !is_number(row.cell(2)))
}

pub fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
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

/// Column six as folds: `None` where a cell can be no fold's number.
fn column_six_as_folds(sheet: &Sheet) -> Vec<Option<u64>> {
    let as_fold =
        |cell: &str| whole_number(cell).filter(|&fold| fold <= MAX_LAB_FOLDS && !cell.starts_with('0'));
    let rows = sheet.records().filter(|row| has_shape(row) && !row.cell(SIXTH).is_empty());
    rows.map(|row| as_fold(row.cell(SIXTH))).collect()
}

fn column_six(sheet: &Sheet, intake: &Intake) -> Result<ColumnSix, DataError> {
    let cells = column_six_as_folds(sheet);
    // A few stray cells among folds do not make them people.
    if 10 * cells.iter().filter(|cell| cell.is_none()).count() >= cells.len() {
        return Ok(ColumnSix::Participant);
    }
    let mut runs: Vec<u64> = cells.into_iter().flatten().collect();
    runs.dedup();
    if let (Some(file), &[value]) = (&intake.file.fold, &runs[..]) {
        // In a participant's folder an id is the same in every file, and a fold is the file's number.
        let sibling = Input::from(&file.sibling).sheet().map(|sibling| column_six_as_folds(&sibling));
        match sibling.as_deref() {
            Ok([Some(other), ..]) if *other == value => return Ok(ColumnSix::Participant),
            _ if value == u64::from(file.number) => return Ok(ColumnSix::Fold),
            _ => {}
        }
    }
    let largest = runs.iter().copied().max().unwrap_or(0);
    let is_in_blocks = runs.iter().collect::<HashSet<_>>().len() == runs.len();
    if largest > USUAL_FOLDS && is_in_blocks {
        return Ok(ColumnSix::Participant);
    }
    Err(sheet.error(format!(
        "column six holds numbers up to {largest}, which could be folds or participants; \
         say which with --column-six fold or --column-six participant"
    )))
}
