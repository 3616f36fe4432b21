//! The games of the project's web site: nested lists whose innermost hold colour, black, white, move and
//! participant.

use super::lab;
use super::web::{self, text};
use crate::error::{DataError, Fault, refuse};
use crate::intake::{Draft, Intake};
use crate::options::MoveFrom;
use crate::sheet::Sheet;
use game::Rules;
use serde_json::Value;

const FIRST_COMPUTER: u64 = 1000;

pub fn recognises(sheet: &Sheet) -> bool {
    web::opens_with(sheet, "[[")
}

/// A game is a list of lists that hold no further lists.
fn find_games<'a>(value: &'a Value, games: &mut Vec<&'a [Value]>) {
    let list = value.as_array().map_or(&[][..], Vec::as_slice);
    if list.iter().any(|inner| inner.get(0).is_some_and(|first| !first.is_array())) {
        games.push(list);
    } else {
        list.iter().for_each(|inner| find_games(inner, games));
    }
}

pub fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    intake.count_in("game");
    let rules = lab::rules(intake.options).map_err(|error| sheet.error(error))?;
    let (saved, mut games, column) = (web::parse(sheet)?, Vec::new(), intake.column("game"));
    find_games(&saved, &mut games);
    let from = intake.options.move_from.unwrap_or(MoveFrom::Left);
    let mut last_computer = None;
    for (moves, number) in games.into_iter().zip(1_u32..) {
        for entry in moves {
            last_computer = last_computer.max(entry[4].as_u64().filter(|&id| id >= FIRST_COMPUTER));
            let labels = vec![(column, number.to_string().into())];
            intake.add(number, draft(entry, rules, from).map(|draft| Draft { labels, ..draft }))?;
        }
    }
    if let Some(last) = last_computer {
        intake.warn(format!(
            "on the paper's web site, ids from {FIRST_COMPUTER} on are computers; to fit only people, give \
             --exclude {FIRST_COMPUTER}..{last}"
        ));
    }
    Ok(())
}

fn draft(entry: &Value, rules: Rules, from: MoveFrom) -> Result<Draft<'_>, Fault> {
    let Some([colour, black, white, square, participant]) = entry.as_array().map(Vec::as_slice) else {
        refuse!("a move must be a list of colour, black, white, square and participant");
    };
    let [black, white] = [black, white].map(|pieces| lab::pieces_from_string(&text(pieces)));
    let position = lab::position(rules, black?, white?, &text(colour))?;
    let played = Some(lab::square_from_number(&text(square), from)?);
    Ok(Draft {
        position,
        played,
        time: None,
        fold: None,
        participant: Some(text(participant)),
        labels: Vec::new(),
    })
}
