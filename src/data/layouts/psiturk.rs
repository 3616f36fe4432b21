//! The web experiment's `trialdata.csv`: participant, a counter, a time, and an event in JSON.

use super::lab;
use crate::error::{DataError, Fault};
use crate::intake::{Draft, Intake, MoveFrom};
use crate::records::Record;
use crate::sheet::Sheet;
use game::{Position, Rules, Square};
use serde_json::Value;
use std::borrow::Cow;
use std::collections::HashMap;

pub fn recognises(sheet: &Sheet) -> bool {
    let is_event = |cell: &str| cell.starts_with('{') && cell.contains("\"event_type\"");
    sheet.sample().iter().any(|row| is_event(row.cell(EVENT)))
}

const EVENT: usize = 3;

/// Where one participant stands. Their events may be mixed with those of others.
#[derive(Default)]
struct Progress {
    games: u32,
    in_practice: bool,
    turn_began: Option<f64>,
}

pub fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    let rules = lab::rules(intake.options).map_err(|error| sheet.error(error))?;
    let (game, practice) = (intake.column("game"), intake.column("practice"));
    let keep_practice = intake.options.keep_practice;
    let mut people: HashMap<String, Progress> = HashMap::new();
    let mut left_out = false;
    let is_title = |row: &Record| row.fault.is_none() && !row.filled().any(|cell| cell.contains('{'));
    for record in sheet.records().skip_while(is_title) {
        let event = match parse_event(&record) {
            Ok(event) => event,
            Err(fault) => {
                intake.reject(record.line, fault)?;
                continue;
            }
        };
        let participant = sheet.decimals.key(record.cell(0));
        let progress = people.entry(participant.to_string()).or_default();
        let (info, time) = (&event["event_info"], text(&event["event_time"]).parse::<f64>().ok());
        match text(&event["event_type"]).to_lowercase().as_str() {
            "start game" => {
                let in_practice = matches!(&*text(&info["is_practice"]).to_lowercase(), "true" | "1");
                *progress = Progress { games: progress.games + 1, in_practice, turn_began: None };
            }
            "your turn" => progress.turn_began = time,
            "user move" if progress.in_practice && !keep_practice => left_out = true,
            "user move" => {
                let taken = time.zip(progress.turn_began.take()).map(|(end, start)| end - start);
                let mut labels = Vec::new();
                labels.extend((progress.games > 0).then(|| (game, progress.games.to_string().into())));
                labels.extend(keep_practice.then(|| (practice, progress.in_practice.to_string().into())));
                let draft = board_and_move(rules, info).map(|(position, square)| Draft {
                    position,
                    played: Some(square),
                    // A browser's clock can be set back.
                    time: taken.filter(|taken| (0.0..f64::INFINITY).contains(taken)),
                    fold: None,
                    participant: Some(participant),
                    labels,
                });
                intake.add(record.line, draft)?;
            }
            _ => {}
        }
    }
    intake.note("times in milliseconds from `your turn` to `user move`");
    if left_out {
        intake.note("practice games left out (--keep-practice keeps them)");
    }
    Ok(())
}

fn parse_event(record: &Record) -> Result<Value, Fault> {
    record.check_split()?;
    Ok(serde_json::from_str(record.cell(EVENT))
        .map_err(|error| format!("the event is not valid JSON: {error}"))?)
}

/// A value that the experiment writes now as a number, now as a string.
fn text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.trim().into(),
        other => other.to_string().into(),
    }
}

fn board_and_move(rules: Rules, info: &Value) -> Result<(Position, Square), Fault> {
    let black = lab::pieces_from_string(&text(&info["bp"]))?;
    let white = lab::pieces_from_string(&text(&info["wp"]))?;
    let position = lab::position(rules, black, white, &text(&info["user_color"]))?;
    Ok((position, lab::square_from_number(&text(&info["tile"]), MoveFrom::Left)?))
}
