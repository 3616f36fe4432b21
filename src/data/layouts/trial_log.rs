//! Our own layout: `participant,board,move`, and any further columns.

use super::columns::{Columns, Play, find_times, known_label, parse_player};
use crate::cell::{is_missing, whole_number};
use crate::error::{DataError, Fault, quoted, refuse};
use crate::ids::PARTICIPANT_NAMES;
use crate::intake::Intake;
use crate::options::Need;
use crate::sheet::{Header, Sheet};
use game::{Position, Rules};

pub fn recognises(sheet: &Sheet) -> bool {
    sheet.find_header(&[&["board"]]).is_some()
}

pub fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    // With a move too, it is surely not a title or a row of group names.
    let row = sheet.find_header(&[&["board"], &["move"]]).or_else(|| sheet.find_header(&[&["board"]]));
    let row = row.ok_or_else(|| sheet.error("it has no column `board`"))?;
    let header = Header::new(sheet, &row)?;
    let [board, played, k, to_move] = ["board", "move", "k", "to_move"].map(|name| header.find(&[name]));
    let (need, stated_k) = (intake.options.need, intake.options.k);
    let has_choices = header.find(&["choice"]).is_some()
        && header.names.iter().any(|name| known_label(name) == Some("option_1"));
    if played.is_none() && need == Need::Moves && !has_choices {
        return Err(DataError::at(sheet.origin(&row), "there is no column `move`, which this command needs"));
    }
    let columns = Columns {
        header: &header,
        own: board.into_iter().chain(played).collect(),
        participant: header.find(PARTICIPANT_NAMES),
        needs_participant: need == Need::Moves
            || !intake.file.is_only_file
            || intake.file.is_named_after_folder,
        fold: header.find(&["fold"]),
        time: find_times(&header, false),
    };
    if columns.participant.is_none() && need == Need::Moves && intake.file.is_only_file {
        intake.warn("there is no column `participant`, so all moves count as one person's");
    }
    columns.read(sheet, intake, |record, _| {
        let cell = |column: Option<usize>| column.map_or("", |at| record.cell(at));
        if is_missing(cell(board)) {
            refuse!("the board is missing");
        }
        // A spreadsheet's autocorrection makes one character of three dots.
        let mended = cell(board).contains('…').then(|| cell(board).replace('…', "..."));
        let picture = mended.as_deref().unwrap_or(cell(board));
        let position =
            Position::parse(picture, run_length(cell(k), stated_k)?, parse_player(cell(to_move))?)?;
        let square = (!is_missing(cell(played))).then(|| position.rules().parse_square(cell(played)));
        Ok(Some(Play::new(position, square.transpose()?)))
    })
}

pub fn run_length(cell: &str, stated: Option<usize>) -> Result<usize, Fault> {
    if is_missing(cell) {
        return Ok(stated.unwrap_or(Rules::FOUR_IN_A_ROW.k()));
    }
    let k =
        whole_number(cell).ok_or_else(|| format!("k is {}, which is not a whole number", quoted(cell)))?;
    match stated {
        Some(stated) if stated as u64 != k => refuse!("k is {k} here, but --k says {stated}"),
        _ => Ok(k as usize),
    }
}
