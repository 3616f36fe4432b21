//! Sandbox logs: ours, and the events that the web task of Amir et al. (2022) saves.

use super::cell::{Decimals, whole_number};
use super::error::{DataError, quoted};
use super::input::Input;
use super::sheet::Header;
use super::table::{Row, Table};
use game::{Player, Rules};
use std::collections::HashMap;

pub(super) const EVENT_COLUMNS: &[&[&str]] = &[&["userid"], &["key"], &["value"], &["boardsize"]];
const COLUMNS: [&str; 7] = ["participant", "board", "step", "action", "player", "square", "time_ms"];

/// A table of actions. Its rows keep the lines of the events that they came from.
pub fn read_actions(input: &Input) -> Result<Table, DataError> {
    let sheet = input.sheet()?;
    match sheet.find_header(EVENT_COLUMNS) {
        Some(header) => from_events(&Table::under(&Header::new(&sheet, &header)?, &sheet)?),
        None => Table::from_sheet(&sheet),
    }
}

/// One person's work on one board.
#[derive(Default)]
struct Attempt {
    began: Option<f64>,
    steps: usize,
    /// The player and the square of each mark that stands.
    marks: Vec<[String; 2]>,
    /// The puzzle has been shown anew since the last action.
    is_reloaded: bool,
}

/// Practice, the check game and the questions have other keys, and are passed over.
fn from_events(events: &Table) -> Result<Table, DataError> {
    let names = ["userid", "key", "value", "time", "boardSize", "boardType", "condition"];
    let [user, key, value, time, size, kind, condition] = names.map(|name| events.require(name));
    let (user, key, value, time, size, kind, condition) =
        (user?, key?, value?, time?, size?, kind?, condition?);
    let (mut attempts, mut rows) = (HashMap::<_, Attempt>::new(), Vec::new());
    for (event, (line, _)) in events.rows().zip(&events.rows) {
        let key = event.text(key).to_ascii_lowercase();
        if !["start", "clickpos", "undopos", "reset"].contains(&key.as_str()) {
            continue;
        }
        let board = [size, kind, condition].map(|at| event.key(at)).join("_").to_lowercase();
        let whose = [event.id(user)?.into_owned(), board];
        let (attempt, now) = (attempts.entry(whose.clone()).or_default(), event.number(time)?);
        if key == "start" {
            // The first start is that of the practice board.
            attempt.began = if attempt.steps == 0 { now } else { attempt.began };
            attempt.is_reloaded = !attempt.marks.is_empty();
            continue;
        }
        if attempt.began.is_none() && now.is_some() {
            let cause = "no event `start` with this user and board comes before it, so its time is unknown";
            return Err(DataError::at(event.origin(), cause));
        }
        let mut actions = Vec::new();
        if std::mem::take(&mut attempt.is_reloaded) || key == "reset" {
            attempt.marks.clear();
            actions.push(("reset", Default::default()));
        }
        if key == "clickpos" {
            let mark = mark(event, value, size)?;
            attempt.marks.push(mark.clone());
            actions.push(("place", mark));
        } else if key == "undopos" {
            // The event itself often names the wrong mark.
            actions.extend(attempt.marks.pop().map(|mark| ("undo", mark)));
        }
        let elapsed =
            now.zip(attempt.began).map(|(now, began)| (now - began).to_string()).unwrap_or_default();
        for (action, mark) in actions {
            attempt.steps += 1;
            let step = [attempt.steps.to_string(), action.into()];
            rows.push((*line, [&whose[..], &step, &mark, std::slice::from_ref(&elapsed)].concat()));
        }
    }
    if rows.is_empty() {
        return Err(DataError::at(events.origin(), "it has no event `clickPos`, so nobody placed a mark"));
    }
    Ok(Table::new(events.origin(), Decimals::Point, COLUMNS.map(String::from).to_vec(), rows))
}

/// From a row, a column and a player, such as `0_4_1`.
fn mark(event: Row, value: usize, size: usize) -> Result<[String; 2], DataError> {
    let side = event.whole(size)?.unwrap_or(0);
    let rules = Rules::new(side, side, 3).map_err(|error| DataError::at(event.origin(), error))?;
    let read = || {
        let numbers: Vec<u64> = event.text(value).split('_').map(whole_number).collect::<Option<_>>()?;
        let [row, col, player @ (1 | 2)] = numbers[..] else { return None };
        let player = if player == 1 { Player::X } else { Player::O };
        let square = rules.square_at(row.try_into().ok()?, col.try_into().ok()?)?;
        Some([player.to_string().to_uppercase(), rules.square_name(square)])
    };
    read().ok_or_else(|| {
        let click = quoted(event.text(value));
        DataError::at(
            event.origin(),
            format!("the click is {click}, not a row, a column and a player as in 0_4_1"),
        )
    })
}
