//! The web experiment's events: psiTurk's `trialdata.csv`, with participant, a counter, a time and an event in
//! JSON; or the list of events that the experiment saves when it runs by itself.

use super::lab;
use super::web::{self, GameColumns, text};
use crate::cell::whole_number;
use crate::error::{DataError, Fault};
use crate::intake::{Draft, Intake};
use crate::options::MoveFrom;
use crate::records::Record;
use crate::sheet::Sheet;
use game::{Position, Rules, Square};
use serde_json::Value;
use std::collections::HashMap;

const EVENT: usize = 3;

pub fn recognises(sheet: &Sheet) -> bool {
    let is_event = |cell: &str| cell.starts_with('{') && cell.contains("\"event_type\"");
    sheet.sample().iter().any(|row| is_event(row.cell(EVENT)))
}

pub fn recognises_list(sheet: &Sheet) -> bool {
    web::opens_with(sheet, "[{") && sheet.text().contains("\"event_type\"")
}

pub fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    let is_title = |row: &Record| row.fault.is_none() && !row.filled().any(|cell| cell.contains('{'));
    let records = sheet.records().skip_while(is_title);
    let mut events = records.map(|row| (row.line, sheet.decimals.key(row.cell(0)).into(), parse_event(&row)));
    read_events(sheet, &mut events, intake)
}

pub fn read_list(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    intake.count_in("event");
    let list: Vec<Value> = serde_json::from_value(web::parse(sheet)?).map_err(|error| sheet.error(error))?;
    // The experiment calls everybody "test" unless it is made to ask.
    let named = |event: &Value| {
        Some(text(&event["credentials"]).into_owned()).filter(|id| !["", "test"].contains(&&**id))
    };
    let owner =
        if list.iter().any(|event| named(event).is_some()) { "" } else { intake.participant_from_path() };
    let mut events =
        (1..).zip(list).map(|(number, event)| (number, named(&event).unwrap_or(owner.into()), Ok(event)));
    read_events(sheet, &mut events, intake)
}

/// One participant's present game. Their events may be mixed with those of others.
#[derive(Default)]
struct Progress {
    game: Option<u64>,
    in_practice: bool,
    level: String,
    result: Option<&'static str>,
    turn_began: Option<f64>,
    rows: Vec<usize>,
}

impl Progress {
    /// Some versions of the experiment give the level only with the opponent's moves, or at the end.
    fn learn(
        &mut self,
        info: &Value,
        result: Option<&'static str>,
        columns: &GameColumns,
        intake: &mut Intake,
    ) {
        if self.level.is_empty() {
            self.level = text(&info["level"]).into();
        } else if result.is_none() {
            return;
        }
        self.result = self.result.or(result);
        let mut labels = columns.labels(None, &self.level, "unfinished");
        labels.extend(self.result.map(|result| (columns.result, result.into())));
        for &row in &self.rows {
            labels.iter().for_each(|(column, text)| intake.set_label(row, *column, text));
        }
    }
}

/// Each event comes with its line and its participant.
fn read_events(
    sheet: &Sheet,
    events: &mut dyn Iterator<Item = (u32, String, Result<Value, Fault>)>,
    intake: &mut Intake,
) -> Result<(), DataError> {
    let rules = lab::rules(intake.options).map_err(|error| sheet.error(error))?;
    let (columns, practice) = (GameColumns::new(intake), intake.column("practice"));
    let keep_practice = intake.options.keep_practice;
    let mut people: HashMap<String, Progress> = HashMap::new();
    let mut left_out = false;
    for (line, participant, event) in events {
        let event = match event {
            Ok(event) => event,
            Err(fault) => {
                intake.reject(line, fault)?;
                continue;
            }
        };
        let progress = people.entry(participant.clone()).or_default();
        let (info, time) =
            (&event["event_info"], text(&event["event_time"]).parse().ok().map(in_milliseconds));
        match text(&event["event_type"]).to_lowercase().as_str() {
            // It may come twice for one game, the second time with the details.
            "start game" => {
                let in_practice = matches!(&*text(&info["is_practice"]).to_lowercase(), "true" | "1");
                let before = whole_number(&text(&info["game_num"])).or(progress.game).unwrap_or(0);
                let (game, level) = (Some(before.saturating_add(1)), text(&info["level"]).into());
                *progress = Progress { game, in_practice, level, ..Progress::default() };
            }
            "your turn" => progress.turn_began = time,
            "user move" if progress.in_practice && !keep_practice => left_out = true,
            "opponent move" => progress.learn(info, None, &columns, intake),
            "user move" => {
                if progress.result.take().is_some() {
                    progress.rows.clear();
                }
                let taken = time.zip(progress.turn_began.take()).map(|(end, start)| end - start);
                let mut labels = columns.labels(progress.game, &progress.level, "unfinished");
                labels.extend(keep_practice.then(|| (practice, progress.in_practice.to_string().into())));
                let draft = board_and_move(rules, info).map(|(position, square)| Draft {
                    position,
                    played: Some(square),
                    time: taken.filter(|taken| taken.is_finite()),
                    fold: None,
                    participant: Some(participant.into()),
                    labels,
                });
                intake.add(line, draft)?;
                progress.rows.push(intake.row());
            }
            kind @ ("end game" | "user win" | "opponent win" | "draw") => {
                let result =
                    if kind == "end game" { web::result(&info["result"]) } else { web::result(&kind.into()) };
                progress.learn(info, Some(result), &columns, intake);
            }
            _ => {}
        }
    }
    people.keys().filter(|id| id.contains(':')).for_each(|id| intake.mark_as_assignment(id));
    intake.note("times in milliseconds from `your turn` to `user move`");
    if left_out {
        intake.note("practice games left out (--keep-practice keeps them)");
    }
    Ok(())
}

/// A time since 1970 that has ten digits is in seconds.
fn in_milliseconds(time: f64) -> f64 {
    if (1e9..1e10).contains(&time) { (1000.0 * time).round() } else { time }
}

fn parse_event(record: &Record) -> Result<Value, Fault> {
    record.check_split()?;
    Ok(serde_json::from_str(record.cell(EVENT))
        .map_err(|error| format!("the event is not valid JSON: {error}"))?)
}

fn board_and_move(rules: Rules, info: &Value) -> Result<(Position, Square), Fault> {
    let black = lab::pieces_from_string(&text(&info["bp"]))?;
    let white = lab::pieces_from_string(&text(&info["wp"]))?;
    let position = lab::position(rules, black, white, &text(&info["user_color"]))?;
    Ok((position, lab::square_from_number(&text(&info["tile"]), MoveFrom::Left)?))
}
