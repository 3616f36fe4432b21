//! What the layouts with one row a trial share: every column but the board and the move.

use crate::cell::{column_key, is_missing, is_number, whole_number};
use crate::error::{DataError, Fault, quoted, refuse};
use crate::intake::{Draft, Intake};
use crate::log::ColumnId;
use crate::records::Record;
use crate::sheet::{Header, Sheet};
use crate::times::{TimeColumn, TimeUnit};
use game::{Player, Position, Square};

/// Carried columns that commands know, and that are therefore spelled one way.
const KNOWN_LABELS: [&str; 7] = ["session", "game", "opponent", "k", "to_move", "trial", "experiment"];
/// More of them, which are also known without their underscore.
const JOINED_LABELS: [&str; 4] = ["option_1", "option_2", "last_x", "last_o"];

pub fn known_label(name: &str) -> Option<&'static str> {
    let key = column_key(name);
    let joined = JOINED_LABELS.into_iter().find(|known| *known == key || known.replace('_', "") == key);
    joined.or_else(|| KNOWN_LABELS.into_iter().find(|&known| known == key))
}

/// The column of response times, with the unit that its name gives. Only in the lab's tables is a bare `time`
/// sure to be no time of day.
pub fn find_times(header: &Header, is_labs: bool) -> Option<(usize, Option<TimeUnit>)> {
    const UNITS: [(&str, Option<TimeUnit>); 3] =
        [("_ms", Some(TimeUnit::Milliseconds)), ("_s", Some(TimeUnit::Seconds)), ("", None)];
    let names = &["response_time", "reaction_time", "rt", "time"][..3 + usize::from(is_labs)];
    let find = |ending| names.iter().find_map(|name| header.find(&[&format!("{name}{ending}")]));
    let own = header.find(&["rt_ms"]).map(|at| (at, UNITS[0].1));
    own.or_else(|| UNITS.into_iter().find_map(|(ending, unit)| Some((find(ending)?, unit))))
}

/// The header for a file that has none, and whose first trial is the first row that is no title.
pub fn implied_header(sheet: &Sheet, names: &[&str]) -> Result<Header, DataError> {
    let first = sheet.first_full_row().ok_or_else(|| sheet.error("it holds no trials"))?;
    if !first.filled().any(is_number) {
        let cause =
            format!("these column names are not known; use those that apply of `{}`", names.join(","));
        return Err(DataError::at(sheet.origin(&first), cause));
    }
    let names = names.iter().map(|&name| name.to_owned()).collect();
    Ok(Header::of_names(sheet, names, first.line))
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

/// What a layout reads from a row itself.
pub struct Play {
    pub position: Position,
    pub played: Option<Square>,
    /// Where no one column holds it.
    pub participant: Option<String>,
    pub labels: Vec<(ColumnId, String)>,
}

impl Play {
    pub fn new(position: Position, played: Option<Square>) -> Self {
        Self { position, played, participant: None, labels: Vec::new() }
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
    /// `play` gives `None` for a row that is no trial.
    pub fn read(
        &self,
        sheet: &Sheet,
        intake: &mut Intake,
        mut play: impl FnMut(&Record, &mut Intake) -> Result<Option<Play>, Fault>,
    ) -> Result<(), DataError> {
        let (time, time_unit) = self.time.unzip();
        let mut carried = Vec::new();
        for (at, name) in self.header.names.iter().enumerate() {
            let has_part = self.own.contains(&at) || [self.participant, self.fold, time].contains(&Some(at));
            if !has_part && !name.is_empty() {
                let known = known_label(name);
                let column = intake.column(known.unwrap_or(name));
                intake.declare_levels(column, sheet.levels(at));
                carried.push((at, column, known.is_some()));
            }
        }
        for (at, ours) in [(self.participant, "participant"), (self.fold, "fold")] {
            at.into_iter().for_each(|at| intake.alias(&self.header.names[at], ours));
        }
        let unnamed = self.participant.is_none() && self.needs_participant;
        let owner = unnamed.then(|| intake.participant_from_path());
        let mut times = TimeColumn::default();
        let above = sheet.records().take_while(|row| row.line < self.header.first_data_line).count();
        intake.expect_trials(sheet.row_count.saturating_sub(above))?;
        for record in sheet.records_from(self.header.first_data_line) {
            let cell = |column: Option<usize>| column.map_or("", |at| record.cell(at));
            let key = |at: usize| sheet.decimals.key(record.cell(at));
            let Some(play) = self.header.check(&record).and_then(|()| play(&record, intake)).transpose()
            else {
                continue;
            };
            let draft = play.and_then(|Play { position, played, participant, labels }| {
                let own = labels.into_iter().map(|(column, text)| (column, text.into()));
                let label = |&(at, column, is_id): &(usize, ColumnId, bool)| {
                    (column, if is_id { key(at) } else { sheet.decimals.value(record.cell(at)) })
                };
                Ok(Draft {
                    position,
                    played,
                    time: times.parse(cell(time), sheet.decimals)?,
                    fold: parse_fold(cell(self.fold))?,
                    participant: participant
                        .map(Into::into)
                        .or(self.participant.map(key))
                        .or(owner.map(Into::into)),
                    labels: carried.iter().map(label).chain(own).collect(),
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
