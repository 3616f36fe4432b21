//! The lab's 4 by 9 boards: one bitfield or one string of digits a colour.

use super::columns::{Columns, Play, find_times, parse_player};
use crate::cell::{has_exponent, is_missing, is_rounded, whole_number};
use crate::error::{DataError, Fault, quoted, refuse};
use crate::ids::PARTICIPANT_NAMES;
use crate::intake::Intake;
use crate::options::{MoveFrom, ReadOptions};
use crate::records::Record;
use crate::sheet::{Header, Sheet};
use game::{BoardError, Player, Position, Rules, Square, SquareSet};

pub const BLACK: &[&str] = &["black", "black_pieces", "bp"];
pub const WHITE: &[&str] = &["white", "white_pieces", "wp"];
const MOVE: &[&str] = &["move", "tile", "zet", "response"];
const COLOUR: &[&str] = &["color", "colour", "user_color", "player_color"];
const FOLD: &[&str] = &["fold", "cross_validation_group", "group"];
const SQUARES: usize = Rules::FOUR_IN_A_ROW.square_count();
/// Enough rows to tell how a file writes its boards and moves.
const EVIDENCE_ROWS: usize = 10_000;
const EVIDENCE_CELLS: usize = 1_000_000;
/// In place of the colour, where a player ran out of time.
const TIME_OUT: [&str; 2] = ["2", "-1"];
/// The `status` of a move in a game, and of the rows that hold a game's start, a rating or a choice.
const IN_A_GAME: [&str; 3] = ["playing", "win", "draw"];
const NO_MOVE: [&str; 4] = ["ready", "eval", "afc2", "2afc"];

pub fn rules(options: &ReadOptions) -> Result<Rules, BoardError> {
    let usual = Rules::FOUR_IN_A_ROW;
    Rules::new(usual.rows(), usual.cols(), options.k.unwrap_or(usual.k()))
}

fn is_binary(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|digit| matches!(digit, b'0' | b'1'))
}

pub fn is_board_string(text: &str) -> bool {
    text.len() == SQUARES && is_binary(text)
}

/// What is left of a board string that was taken for a number.
pub fn may_be_damaged_string(text: &str) -> bool {
    has_exponent(text) || is_binary(text.split_once(['.', ',']).map_or(text, |(whole, _)| whole))
}

pub fn pieces_from_string(text: &str) -> Result<SquareSet, Fault> {
    if !is_board_string(text) {
        refuse!("the pieces are {}, not a string of {SQUARES} zeros and ones", quoted(text));
    }
    Ok(text.bytes().enumerate().filter(|&(_, digit)| digit == b'1').map(|(at, _)| Square::new(at)).collect())
}

fn bitfield(text: &str, what: &str) -> Result<SquareSet, Fault> {
    match whole_number(text) {
        Some(bits) if bits >> SQUARES == 0 && !is_rounded(text) => Ok(SquareSet::from_bits(bits.into())),
        _ if is_rounded(text) => Err(rounded(text)),
        _ => refuse!("{what} is {}, but a bitfield is a plain whole number below 2^{SQUARES}", quoted(text)),
    }
}

fn rounded(text: &str) -> Fault {
    Fault(format!(
        "a spreadsheet has taken the boards for numbers and rounded them or cut their leading zeros \
         (here {}), so pieces may be lost; go back to the original file, or import those columns as text",
        quoted(text)
    ))
}

pub fn square_from_number(text: &str, from: MoveFrom) -> Result<Square, Fault> {
    let Some(number) = whole_number(text).filter(|&number| number < SQUARES as u64) else {
        refuse!("the move is {}, not a square from 0 to {}", quoted(text), SQUARES - 1)
    };
    Ok(Square::new(if from == MoveFrom::Left { number as usize } else { SQUARES - 1 - number as usize }))
}

fn square_from_bit(text: &str) -> Result<Square, Fault> {
    let bits = bitfield(text, "the move")?;
    let square = bits.iter().next().filter(|_| bits.len() == 1);
    let advice = "beside bitfields it must be one bit, a power of two";
    square.ok_or_else(|| Fault(format!("the move is {text}; {advice}")))
}

/// A position whose piece counts agree with the colour that the file gives the mover.
pub fn position(rules: Rules, black: SquareSet, white: SquareSet, colour: &str) -> Result<Position, Fault> {
    let position = Position::new(rules, black, white, None).map_err(|error| match error {
        BoardError::PieceCounts { x, o } => {
            format!("impossible piece counts: {x} black and {o} white, though black moves first")
        }
        other => other.to_string(),
    })?;
    if parse_player(colour)?.is_some_and(|stated| stated != position.mover()) {
        let (stated, due) =
            if position.mover() == Player::X { ("white", "black") } else { ("black", "white") };
        let pieces = format!("{} black and {} white pieces", black.len(), white.len());
        refuse!("wrong colour: the move is given to {stated}, but with {pieces} it is {due}'s turn");
    }
    Ok(position)
}

/// Reads any table whose header, real or implied, has the lab's column names.
///
/// `usual` is the end from which this layout counts a move, should its boards be strings.
pub fn read(sheet: &Sheet, header: &Header, usual: MoveFrom, intake: &mut Intake) -> Result<(), DataError> {
    let [Some(black), Some(white), Some(played)] = [BLACK, WHITE, MOVE].map(|names| header.find(names))
    else {
        return Err(sheet.error("beside the columns `black` and `white` there must be one named `move`"));
    };
    let colour = header.find(COLOUR);
    let rules = rules(intake.options).map_err(|error| sheet.error(error))?;
    let status = header.find(&["status"]).filter(|_| header.find(&["response"]) == Some(played));
    let is_computer = header.find(&["is_comp"]);
    let is_time_out = |row: &Record| {
        colour.is_some_and(|at| TIME_OUT.contains(&&*sheet.decimals.key(row.cell(at))))
            && is_board_string(row.cell(black))
    };
    let is_any = |row: &Record, at: usize, texts: &[&str]| {
        texts.iter().any(|text| sheet.decimals.key(row.cell(at)).eq_ignore_ascii_case(text))
    };
    let is_other = |row: &Record| {
        status.is_some_and(|at| is_any(row, at, &NO_MOVE))
            || is_computer.is_some_and(|at| is_any(row, at, &["1", "true"]))
    };
    let moves = sheet.records_from(header.first_data_line).filter(|row| !is_time_out(row) && !is_other(row));
    let rows: Vec<Record> = moves.take(EVIDENCE_ROWS.min(EVIDENCE_CELLS / header.names.len())).collect();
    let evidence = Evidence { sheet, rows: &rows, boards: [black, white], played };
    let move_from = evidence.holds_strings()?.then(|| evidence.move_from(usual, intake)).transpose()?;
    intake.note(match move_from {
        None => "boards as bitfields",
        Some(MoveFrom::Left) => "boards as strings, moves counted from the left",
        Some(MoveFrom::Right) => "boards as strings, moves counted from the right",
    });
    let columns = Columns {
        header,
        own: [black, white, played].into_iter().chain(colour).chain(header.find(&["board"])).collect(),
        participant: header.find(PARTICIPANT_NAMES),
        needs_participant: true,
        fold: header.find(FOLD),
        time: find_times(header, true),
    };
    let (mut has_time_outs, mut has_others, mut lost) = (false, false, SquareSet::EMPTY);
    columns.read(sheet, intake, |record, intake| {
        let pieces = || [black, white].map(|at| pieces_from_string(record.cell(at)).unwrap_or_default());
        let occupied = || pieces()[0] | pieces()[1];
        if is_time_out(record) {
            (has_time_outs, lost) = (true, occupied());
            // On an empty board the last trial was another game's.
            if let Some(at) = columns.participant.filter(|_| !lost.is_empty()) {
                intake.lose_on_time(&sheet.decimals.key(record.cell(at)));
            }
            return Ok(None);
        }
        // A click that came just too late may still play on in the lost game.
        if lost.len() > 1 && occupied().contains_all(lost) {
            return Ok(None);
        }
        lost = SquareSet::EMPTY;
        if is_other(record) {
            has_others = true;
            return Ok(None);
        }
        if let Some(at) = status.filter(|&at| !is_any(record, at, &IN_A_GAME)) {
            refuse!("the status is {}, but that of a move is playing, win or draw", quoted(record.cell(at)));
        }
        let (black, white, played) = (record.cell(black), record.cell(white), record.cell(played));
        if is_missing(played) {
            refuse!("the move is missing");
        }
        let (black, white, square) = match move_from {
            Some(from) => {
                (pieces_from_string(black)?, pieces_from_string(white)?, square_from_number(played, from)?)
            }
            None => (bitfield(black, "black")?, bitfield(white, "white")?, square_from_bit(played)?),
        };
        Ok(Some(Play::new(
            position(rules, black, white, colour.map_or("", |at| record.cell(at)))?,
            Some(square),
        )))
    })?;
    if has_time_outs {
        intake.note("time-outs are lost games and no trials");
    }
    if has_others {
        intake.note("rows left out whose `status` is no move in a game, or whose `is_comp` is 1");
    }
    Ok(())
}

/// The first rows of a file, from which its way of writing boards and moves is judged.
struct Evidence<'a> {
    sheet: &'a Sheet,
    rows: &'a [Record<'a>],
    boards: [usize; 2],
    played: usize,
}

impl Evidence<'_> {
    fn board_cells(&self) -> impl Iterator<Item = (&Record<'_>, &str)> {
        self.rows.iter().flat_map(|row| self.boards.map(|at| (row, row.cell(at))))
    }

    fn most_boards(&self, test: impl Fn(&str) -> bool) -> bool {
        self.board_cells().filter(|(_, cell)| test(cell)).count() > self.rows.len()
    }

    /// Rounding refuses the whole file: the rows that survive it are only the early moves.
    fn holds_strings(&self) -> Result<bool, DataError> {
        let moves = self.rows.iter().filter_map(|row| whole_number(row.cell(self.played)));
        let numbered = moves.filter(|&number| number < SQUARES as u64 && !number.is_power_of_two());
        let moves_are_numbered = 2 * numbered.count() > self.rows.len();
        let strings = self.most_boards(is_board_string);
        let were_strings = !strings
            && self.most_boards(may_be_damaged_string)
            && (moves_are_numbered || self.board_cells().any(|(_, cell)| cell.len() > 11 && is_binary(cell)));
        let cut = || self.board_cells().find(|(_, cell)| were_strings && !is_board_string(cell));
        match self.board_cells().find(|(_, cell)| is_rounded(cell)).or_else(cut) {
            Some((row, cell)) => Err(rounded(cell).at(self.sheet.origin(row))),
            None if !strings && moves_are_numbered => Err(self.sheet.error(
                "the moves are square numbers, but the boards are not strings of 36 digits; \
                 beside bitfields, a move must be one bit: 2 to the power of the square's number",
            )),
            None => Ok(strings),
        }
    }

    /// Those that land on a piece, or whose mirror image is what the next board gains.
    fn illegal_moves(&self, from: MoveFrom) -> usize {
        let pieces =
            |row: &Record| self.boards.map(|at| pieces_from_string(row.cell(at)).unwrap_or_default());
        let is_illegal = |&(at, row): &(usize, &Record)| {
            let Ok(square) = square_from_number(row.cell(self.played), from) else { return false };
            let ([black, white], mirrored) = (pieces(row), Square::new(SQUARES - 1 - square.index()));
            let gained = |[later_black, later_white]: [SquareSet; 2]| {
                let follows = later_black.contains_all(black) && later_white.contains_all(white);
                Some((later_black | later_white) - (black | white)).filter(|new| follows && new.len() <= 2)
            };
            let new = self.rows.get(at + 1).map(pieces).and_then(gained);
            (black | white).contains(square)
                || new.is_some_and(|new| new.contains(mirrored) && !new.contains(square))
        };
        self.rows.iter().enumerate().filter(is_illegal).count()
    }

    /// Counted from the wrong end, many moves land on pieces. Going against the layout's habit takes
    /// more of them than one bad row could give.
    fn move_from(&self, usual: MoveFrom, intake: &mut Intake) -> Result<MoveFrom, DataError> {
        let [left, right] = [MoveFrom::Left, MoveFrom::Right].map(|from| self.illegal_moves(from));
        let wins = |from, own: usize, other: usize| other >= 3 * own + if from == usual { 1 } else { 3 };
        let sides = [(MoveFrom::Left, left, right), (MoveFrom::Right, right, left)];
        let shown = sides.into_iter().find_map(|(from, own, other)| wins(from, own, other).then_some(from));
        let counts = format!(
            "{left} moves do not fit the boards if counted from the left, and {right} from the right"
        );
        let from = intake.options.move_from.or(shown).ok_or_else(|| {
            self.sheet.error(format!(
                "cannot tell from which end of the board's string `move` counts: {counts}; \
                 say which with --move-from left or --move-from right"
            ))
        })?;
        if shown.is_some_and(|shown| shown != from) {
            intake.warn(format!("--move-from seems wrong: {counts}"));
        }
        Ok(from)
    }
}

/// Whether most rows of a file without a header have this shape.
pub fn most_rows(sheet: &Sheet, has_shape: impl Fn(&Record) -> bool) -> bool {
    let first = sheet.first_full_row().map_or(0, |row| row.line);
    let rows: Vec<Record> = sheet.sample().into_iter().filter(|row| row.line >= first).collect();
    2 * rows.iter().filter(|row| has_shape(row)).count() >= rows.len()
}

/// The width that most rows have, less any columns at the end that are blank throughout.
pub fn usual_width(sheet: &Sheet) -> usize {
    let first = sheet.first_full_row().map_or(0, |row| row.line);
    let rows: Vec<Record> = sheet.records_from(first).take(EVIDENCE_ROWS).collect();
    let mut counts: Vec<usize> = rows.iter().map(|row| row.cells.len()).collect();
    counts.sort_unstable();
    let usual = counts.get(counts.len() / 2).copied().unwrap_or(0);
    rows.iter().map(Record::width).filter(|&width| width <= usual).max().unwrap_or(usual)
}
