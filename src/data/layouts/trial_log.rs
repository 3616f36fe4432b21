//! Our own layout: `participant,board,move`, and any further columns.

use super::columns::{Columns, PARTICIPANT, parse_player};
use crate::cell::{is_missing, whole_number};
use crate::error::{DataError, Fault, quoted};
use crate::intake::{Intake, Need};
use crate::records::Record;
use crate::sheet::{Header, Sheet};
use crate::times::TimeUnit;
use game::{Position, Rules};

pub fn recognises(sheet: &Sheet) -> bool {
    header_row(sheet).is_some()
}

fn header_row(sheet: &Sheet) -> Option<Record<'_>> {
    // With a move too, it is surely not a title or a row of group names.
    sheet.find_header(&[&["board"], &["move"]]).or_else(|| sheet.find_header(&[&["board"]]))
}

pub fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    let row = header_row(sheet).ok_or_else(|| sheet.error("it has no column `board`"))?;
    let header = Header::new(sheet, &row)?;
    let [board, played, k, to_move] = ["board", "move", "k", "to_move"].map(|name| header.find(&[name]));
    let (need, stated_k) = (intake.options.need, intake.options.k);
    if played.is_none() && need == Need::Moves {
        return Err(DataError::at(sheet.origin(&row), "there is no column `move`, which this command needs"));
    }
    let columns = Columns {
        header: &header,
        own: board.into_iter().chain(played).collect(),
        participant: header.find(PARTICIPANT),
        needs_participant: need == Need::Moves || !intake.file.is_only_file,
        fold: header.find(&["fold"]),
        time: header.find(&["rt_ms"]),
        time_unit: Some(TimeUnit::Milliseconds),
    };
    if columns.participant.is_none() && need == Need::Moves && intake.file.is_only_file {
        intake.warn("there is no column `participant`, so all moves count as one person's");
    }
    columns.read(sheet, intake, |record| {
        let cell = |column: Option<usize>| column.map_or("", |at| record.cell(at));
        if is_missing(cell(board)) {
            return Err("the board is missing".into());
        }
        // A spreadsheet's autocorrection makes one character of three dots.
        let mended = cell(board).contains('…').then(|| cell(board).replace('…', "..."));
        let picture = mended.as_deref().unwrap_or(cell(board));
        let position =
            Position::parse(picture, run_length(cell(k), stated_k)?, parse_player(cell(to_move))?)?;
        let square = (!is_missing(cell(played))).then(|| position.rules().parse_square(cell(played)));
        Ok((position, square.transpose()?))
    })
}

fn run_length(cell: &str, stated: Option<usize>) -> Result<usize, Fault> {
    if is_missing(cell) {
        return Ok(stated.unwrap_or(Rules::FOUR_IN_A_ROW.k()));
    }
    let k =
        whole_number(cell).ok_or_else(|| format!("k is {}, which is not a whole number", quoted(cell)))?;
    match stated {
        Some(stated) if stated as u64 != k => Err(format!("k is {k} here, but --k says {stated}").into()),
        _ => Ok(k as usize),
    }
}
