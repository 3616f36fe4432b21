//! The files of the project's web site, with no header: participant, colour, black, white, move, time.

use super::columns::{implied_header, parse_player};
use super::lab;
use crate::cell::whole_number;
use crate::error::DataError;
use crate::intake::{Intake, MoveFrom};
use crate::records::Record;
use crate::sheet::Sheet;

pub fn recognises(sheet: &Sheet) -> bool {
    lab::most_rows(sheet, has_shape)
}

const COLUMNS: [&str; 6] = ["participant", "color", "black", "white", "move", "time"];

/// Rounded boards pass, so that they are refused with their cause.
fn has_shape(row: &Record) -> bool {
    let boards = [row.cell(2), row.cell(3)];
    let were_strings = boards.iter().all(|board| lab::may_be_damaged_string(board))
        && boards.iter().any(|board| board.len() > 4)
        && parse_player(row.cell(1)).is_ok()
        && whole_number(row.cell(4)).is_some_and(|square| square < 36);
    row.width() <= COLUMNS.len() && (boards.iter().all(|board| lab::is_board_string(board)) || were_strings)
}

pub fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    let width = lab::usual_width(sheet).clamp(COLUMNS.len() - 1, COLUMNS.len());
    lab::read(sheet, &implied_header(sheet, &COLUMNS[..width])?, MoveFrom::Left, intake)
}
