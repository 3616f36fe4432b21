//! What the layouts with one row a trial share: every column but the board and the move.

use crate::cell::{column_key, is_missing, is_number, whole_number};
use crate::error::{DataError, Fault, quoted, refuse};
use crate::intake::{Draft, Intake};
use crate::records::Record;
use crate::sheet::{Header, Sheet};
use crate::times::{TimeColumn, TimeUnit};
use game::{Player, Position, Square};

/// Carried columns that commands know, and that are therefore spelled one way.
const KNOWN_LABELS: [&str; 7] = ["session", "game", "opponent", "k", "to_move", "trial", "experiment"];

/// The header for a file that has none, and whose first trial is the first row that is no title.
pub fn implied_header(sheet: &Sheet, names: &[&str]) -> Result<Header, DataError> {
    let first = sheet.first_full_row().ok_or_else(|| sheet.error("it holds no trials"))?;
    // R names such columns V1, V2, ... and pandas 0, 1, ...
    let numbered = |prefix: &str, start: usize| {
        first.filled().zip(start..).all(|(name, number)| name == format!("{prefix}{number}"))
    };
    let is_made_up = numbered("V", 1) || numbered("", 0);
    if !is_made_up && !first.filled().any(is_number) {
        let cause =
            format!("these column names are not known; use those that apply of `{}`", names.join(","));
        return Err(DataError::at(sheet.origin(&first), cause));
    }
    let names = names.iter().map(|&name| name.to_owned()).collect();
    Ok(Header::of_names(sheet, names, first.line + u32::from(is_made_up)))
}

pub fn parse_player(text: &str) -> Result<Option<Player>, Fault> {
    let is_any = |names: [&str; 3]| names.iter().any(|name| text.eq_ignore_ascii_case(name));
    match whole_number(text) {
        Some(0) => Ok(Some(Player::X)),
        Some(1) => Ok(Some(Player::O)),
        _ if is_any(["black", "x", "b"]) => Ok(Some(Player::X)),
        _ if is_any(["white", "o", "w"]) => Ok(Some(Player::O)),
        _ if is_missing(text) => Ok(None),
        _ => refuse!("the player to move is {}, not x, black or 0, nor o, white or 1", quoted(text)),
    }
}

fn parse_fold(text: &str) -> Result<Option<u32>, Fault> {
    match whole_number(text).and_then(|fold| u32::try_from(fold).ok()) {
        Some(fold @ 1..) => Ok(Some(fold)),
        _ if is_missing(text) => Ok(None),
        _ => refuse!("the fold is {}; folds are whole numbers that count from 1", quoted(text)),
    }
}

/// The part that each column plays. Those that play none are carried through.
pub struct Columns<'a> {
    pub header: &'a Header,
    /// The columns that the layout reads itself.
    pub own: Vec<usize>,
    pub participant: Option<usize>,
    /// Whether a file without that column is one person's, who is named after the file.
    pub needs_participant: bool,
    pub fold: Option<usize>,
    /// With the unit that its name gives.
    pub time: Option<(usize, Option<TimeUnit>)>,
}

impl Columns<'_> {
    pub fn read(
        &self,
        sheet: &Sheet,
        intake: &mut Intake,
        board_and_move: impl Fn(&Record) -> Result<(Position, Option<Square>), Fault>,
    ) -> Result<(), DataError> {
        let (time, time_unit) = self.time.unzip();
        let mut carried = Vec::new();
        for (at, name) in self.header.names.iter().enumerate() {
            let has_part = self.own.contains(&at) || [self.participant, self.fold, time].contains(&Some(at));
            if !has_part && !name.is_empty() {
                let known = KNOWN_LABELS.into_iter().find(|&known| known == column_key(name));
                carried.push((at, intake.column(known.unwrap_or(name))));
            }
        }
        let unnamed = self.participant.is_none() && self.needs_participant;
        let owner = unnamed.then(|| intake.participant_from_path());
        let mut times = TimeColumn::default();
        for record in sheet.records_from(self.header.first_data_line) {
            let cell = |column: Option<usize>| column.map_or("", |at| record.cell(at));
            let key = |at: usize| sheet.decimals.key(record.cell(at));
            let draft = self.header.check(&record).and_then(|()| {
                let (position, played) = board_and_move(&record)?;
                Ok(Draft {
                    position,
                    played,
                    time: times.parse(cell(time), sheet.decimals)?,
                    fold: parse_fold(cell(self.fold))?,
                    participant: self.participant.map(key).or(owner.map(Into::into)),
                    labels: carried.iter().map(|&(at, column)| (column, key(at))).collect(),
                })
            });
            // Files that were joined end to end repeat their header.
            let names = self.header.names.iter().filter(|name| !name.is_empty());
            if draft.is_ok() || !record.filled().eq(names) {
                intake.add(record.line, draft)?;
            }
        }
        intake.settle_times(&times, time_unit.flatten())
    }
}
