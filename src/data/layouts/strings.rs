//! The files of the project's web site, with no header: participant, colour, black, white, response, time.
//!
//! The response is a move, maybe with its fold; or a choice, with two options and their values; or a rating,
//! with the position's value.

use super::columns::{Columns, Play, implied_header, parse_player};
use super::lab;
use crate::cell::whole_number;
use crate::error::{DataError, refuse};
use crate::intake::Intake;
use crate::options::MoveFrom;
use crate::records::Record;
use crate::sheet::Sheet;
use crate::tabular::Cell;

pub fn recognises(sheet: &Sheet) -> bool {
    lab::most_rows(sheet, has_shape)
}

const MOVES: [&str; 7] = ["participant", "color", "black", "white", "move", "time", "fold"];
const RATINGS: [&str; 7] = ["participant", "color", "black", "white", "rating", "time", "value"];
const CHOICES: [&str; 10] = [
    "participant",
    "color",
    "black",
    "white",
    "choice",
    "time",
    "option_1",
    "option_2",
    "value_1",
    "value_2",
];
const RESPONSE: usize = 4;
const TIME: usize = 5;

/// Rounded boards pass, so that they are refused with their cause.
fn has_shape(row: &Record) -> bool {
    let boards = [row.cell(2), row.cell(3)];
    let were_strings = boards.iter().all(|board| lab::may_be_damaged_string(board))
        && boards.iter().any(|board| board.len() > 4)
        && parse_player(row.cell(1)).is_ok()
        && whole_number(row.cell(RESPONSE)).is_some_and(|square| square < 36);
    row.width() <= CHOICES.len() && (boards.iter().all(|board| lab::is_board_string(board)) || were_strings)
}

/// A fold is never 0 or -1, and a few moves do not all fall on the squares 1 to 7.
fn holds_ratings(sheet: &Sheet, least_rows: usize) -> bool {
    let is_rating = |row: &&Record| {
        whole_number(row.cell(RESPONSE)).is_some_and(|rating| (1..=7).contains(&rating))
            && whole_number(row.cell(TIME + 1).trim_start_matches('-')).is_none_or(|value| value <= 1)
    };
    let rows = Vec::from_iter(sheet.sample().into_iter().filter(has_shape));
    rows.len() >= least_rows && 10 * rows.iter().filter(is_rating).count() >= 9 * rows.len()
}

pub fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    match lab::usual_width(sheet) {
        width @ 8.. => read_task(sheet, &CHOICES[..width.min(CHOICES.len())], intake),
        7 if holds_ratings(sheet, 1) => read_task(sheet, &RATINGS, intake),
        6 if holds_ratings(sheet, 10) => read_task(sheet, &RATINGS[..6], intake),
        width => lab::read(sheet, &implied_header(sheet, &MOVES[..width.max(TIME)])?, MoveFrom::Left, intake),
    }
}

fn read_task(sheet: &Sheet, names: &[&str], intake: &mut Intake) -> Result<(), DataError> {
    let rules = lab::rules(intake.options).map_err(|error| sheet.error(error))?;
    let from = intake.options.move_from.unwrap_or(MoveFrom::Left);
    let squares = if names[RESPONSE] == "choice" { &[TIME + 1, TIME + 2, RESPONSE][..] } else { &[] };
    intake.note(if squares.is_empty() { "ratings" } else { "choices between two moves" });
    let labels = Vec::from_iter(squares.iter().map(|&at| (at, intake.column(names[at]))));
    let numbered = |at: &usize| names[*at] == "rating" || names[*at].starts_with("value");
    let numbers = Vec::from_iter((0..names.len()).filter(numbered).map(|at| (at, intake.column(names[at]))));
    let columns = Columns {
        header: &implied_header(sheet, names)?,
        own: (1..names.len()).collect(),
        participant: Some(0),
        needs_participant: true,
        fold: None,
        time: Some((TIME, None)),
    };
    columns.read(sheet, intake, |record, _| {
        let [black, white] = [2, 3].map(|at| lab::pieces_from_string(record.cell(at)));
        let mut play = Play::new(lab::position(rules, black?, white?, record.cell(1))?, None);
        for &(at, column) in &labels {
            let square = lab::square_from_number(record.cell(at), from)?;
            play.position.check_move(square)?;
            play.played = Some(square);
            play.labels.push((column, rules.square_name(square)));
        }
        if let [(_, first), (_, second), (_, chosen)] = &play.labels[..]
            && chosen != first
            && chosen != second
        {
            refuse!("the choice, in column 5, is neither of the options in columns 7 and 8");
        }
        for &(at, column) in &numbers {
            let number = sheet.decimals.number(record.cell(at), names[at])?;
            play.labels.push((column, Cell::from(number).to_string()));
        }
        Ok(Some(play))
    })
}
